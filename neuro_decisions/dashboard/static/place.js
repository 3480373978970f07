// Back returns to a page as it was left: what was open, the row in focus, and how far down it was.
{
  const key = () => `neuro-decisions-place ${location.href}`;
  let row = null;
  for (const type of ["focusin", "click"]) {
    addEventListener(type, ({ target }) => (row = target.closest?.("[data-item]") ?? null));
  }

  addEventListener("pagehide", () => {
    const open = [...document.querySelectorAll("details[id]")].map((one) => [one.id, one.open]);
    const top = document.getElementById(row?.id)?.getBoundingClientRect().top;
    stored("sessionStorage", key(), JSON.stringify({ open, row: row?.id, top, scrollY }));
  });

  const [{ type }] = performance.getEntriesByType("navigation");
  const left = type !== "navigate" && JSON.parse(stored("sessionStorage", key()));
  if (left) {
    history.scrollRestoration = "manual"; // the browser would measure the page with its folders shut
    for (const [id, open] of left.open) document.getElementById(id)?.toggleAttribute("open", open);
    scrollTo(0, left.scrollY);
    const was = document.getElementById(left.row);
    was?.focus({ preventScroll: true, focusVisible: true });
    if (was) scrollBy(0, was.getBoundingClientRect().top - left.top);
  }
}
