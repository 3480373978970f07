// The keyboard. No single key writes: r, i, a and u only move the focus to a verdict.
{
  const one = (selector) => document.querySelector(selector);
  const visible = (selector) =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());

  const moveAmong = (elements, step) => {
    const at = elements.indexOf(document.activeElement);
    elements[Math.max(at + step, 0)]?.focus();
  };
  const move = (step) => {
    const queue = one(".queue");
    if (!queue) return moveAmong(visible("[data-item]"), step);
    const target = step > 0 ? queue.dataset.down : queue.dataset.up;
    if (target) location.assign(target);
  };
  const sideways = (step) => {
    const focused = document.activeElement;
    const folder = focused.closest(".tree summary")?.parentElement;
    if (focused.closest(".timeline")) moveAmong(visible(".timeline a"), step);
    else if (folder) folder.open = step > 0;
    else return false;
  };
  const search = () => {
    if (!one("#q")) return location.assign(`${one("#to-d").href}#q`);
    one("#q").focus();
    one("#q").select();
  };
  const inList = () => document.activeElement.matches("[data-item]");

  // An action that returns false leaves the key to the browser.
  const actions = {
    "/": search,
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: () => inList() && move(1),
    ArrowUp: () => inList() && move(-1),
    ArrowRight: () => sideways(1),
    ArrowLeft: () => sideways(-1),
    "]": () => visible("#next")[0]?.click(),
    "[": () => visible("#previous")[0]?.click(),
    r: () => one("#restore, #approve")?.focus(),
    a: () => one("#accept")?.focus(),
    u: () => one("#undo, #undo-last")?.focus(),
    x: () => document.activeElement.closest(".checklist li")?.querySelector("input").click(),
    i: () => one("#reason")?.focus(),
    t: () => one("#theme").click(),
    "?": () => one("#keys").click(),
  };

  let going = false;
  addEventListener("keydown", (event) => {
    const command = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (command || event.metaKey || event.isComposing || one("#help").open) return;
    if (event.target.matches("input:not([type=checkbox]), select")) {
      if (event.key === "Escape") event.target.blur();
      else if (event.key === "ArrowDown" && event.target.form.id === "filters") move(1);
      else return;
      return event.preventDefault();
    }
    const page = going && document.getElementById(`to-${event.key}`);
    going = event.key === "g";
    if (page) page.click();
    else if (Object.hasOwn(actions, event.key) && actions[event.key]() !== false) {
      event.preventDefault();
    }
  });

  one("#keys").addEventListener("click", () => one("#help").showModal());
  const current = one(".queue [aria-current]");
  if (current) one(".queue").scrollTop = current.offsetTop - one(".queue").clientHeight / 2;
}
