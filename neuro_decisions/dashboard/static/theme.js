// Runs before the first paint, so that a chosen theme never flashes the other.

// Reads what the browser keeps under a key, or with a value, writes it.
const stored = (storage, key, value) => {
  try {
    return value === undefined ? window[storage].getItem(key) : window[storage].setItem(key, value);
  } catch {
    return null; // a browser may deny storage to a page opened from a file
  }
};

{
  const root = document.documentElement;
  root.dataset.theme = stored("localStorage", "neuro-decisions-theme") ?? "";

  addEventListener("click", (event) => {
    if (event.target.id !== "theme") return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    stored("localStorage", "neuro-decisions-theme", root.dataset.theme);
  });
}
