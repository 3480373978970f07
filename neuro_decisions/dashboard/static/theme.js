// Runs before the first paint, so that a chosen theme never flashes the other.
{
  const root = document.documentElement;
  const remembered = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // a browser may deny storage to a page opened from a file
    }
  };
  root.dataset.theme = remembered((store) => store.getItem("neuro-decisions-theme")) ?? "";

  addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    remembered((store) => store.setItem("neuro-decisions-theme", root.dataset.theme));
  });
}
