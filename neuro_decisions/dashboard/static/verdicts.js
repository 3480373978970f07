// Giving a verdict: once for each click, and with nothing lost that was typed or chosen.
{
  const byId = (id) => document.getElementById(id);
  // Another repository may be served at this address tomorrow.
  const kept = (name, value) =>
    stored("sessionStorage", `neuro-decisions ${document.documentElement.dataset.site} ${name}`, value);
  const draft = (value) => kept(`reason ${byId("verdict").dataset.draft}`, value);
  const ticks = () => [...document.querySelectorAll(".checklist input")];

  const countTicks = () => {
    if (!byId("every")) return;
    const [all, ticked] = [ticks().length, ticks().filter((box) => box.checked).length];
    byId("every").checked = ticked === all;
    byId("every").indeterminate = ticked > 0 && ticked < all;
    byId("ticked").textContent = `${ticked} of ${all} ticked`;
  };

  const resume = () => {
    if (byId("reason") && !byId("reason").value) byId("reason").value = draft() ?? "";
    if (byId("commit")) byId("commit").checked = kept("commit") === "true";
    countTicks();
  };
  for (const type of ["pageshow", "swapped"]) addEventListener(type, resume);
  resume();

  addEventListener("input", ({ target }) => {
    if (target.id === "reason") draft(target.value);
    if (target.id === "commit") kept("commit", target.checked);
    if (target.id === "every") for (const box of ticks()) box.checked = target.checked;
    if (target.type === "checkbox") countTicks();
  });

  // The second half of a double click may land on the next page, and so on another decision.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.form?.method === "post" && event.target.matches("button")) {
      event.preventDefault();
    }
  });

  const say = (form, text, kind = "") =>
    Object.assign((byId(form.getAttribute("id")) ?? form).querySelector("output"), {
      textContent: text,
      className: kind,
    });

  const give = async (form, button) => {
    const body = new URLSearchParams(new FormData(form));
    if ("stays" in button.dataset) body.set("back", location.pathname + location.search);
    const controls = [...document.querySelectorAll("[method=post] :is(button, input):enabled")];
    const focused = document.activeElement;
    for (const control of controls) control.disabled = true;
    const commits = body.has("commit") || "commits" in button.dataset;
    say(form, commits ? "Committing… A hook, or a prompt for your signing key, may hold it up." : "", "quiet");

    const action = button.getAttribute("formaction") ?? form.action;
    const response = await live.leave(action, body);
    if (response?.ok) {
      if (/\/(restore|invalidate)$/.test(action) && body.has("reason")) draft("");
      return location.assign(await response.text());
    }
    const text = (await response?.text()) ?? "The dashboard is not running.";
    for (const control of controls) control.disabled = false;
    focused.focus();
    await live.refresh();
    say(form, live.parse(text).getElementById("problem")?.textContent ?? text);
  };

  addEventListener("submit", (event) => {
    const { target: form, submitter: button } = event;
    if (form.method !== "post") return;
    event.preventDefault();
    if ("needsReason" in button.dataset && !byId("reason").value.trim()) {
      say(form, "Say why it no longer holds.");
      return byId("reason").focus();
    }
    give(form, button);
  });
}
