// An exported list has no server to ask. It holds every row, and this shows those selected.
if (document.getElementById("filters")) {
  const PAGE = 50;
  const byId = (id) => document.getElementById(id);
  const list = document.querySelector(".rows");
  const rows = [...byId("every-row").content.children].map((element) => ({
    element,
    ...element.dataset,
  }));
  const query = new URLSearchParams(location.search);

  const isUnder = (file, path) =>
    path === "*" ? !file.includes("/") : `${file}/`.startsWith(path.replace(/\/?$/, "/"));
  const tests = {
    status: (row, value) =>
      value ? ["ALL", row.status].includes(value) : ["ACTIVE", "STALE"].includes(row.status),
    drift: (row, value) => row.drift === value,
    source: (row, value) => row.source === value,
    author: (row, value) => row.author.toLowerCase().includes(value.toLowerCase()),
    path: (row, value) => row.paths.split("\n").some((file) => file && isUnder(file, value)),
    since: (row, value) => row.date >= value,
    until: (row, value) => row.date && row.date <= value,
    q: (row, value) => value.toLowerCase().split(/\s+/).every((word) => row.text.includes(word)),
  };
  const passing = (among, name, value) =>
    value || name === "status" ? among.filter((row) => tests[name](row, value)) : among;
  const selected = (apartFrom) =>
    Object.keys(tests)
      .filter((name) => name !== apartFrom)
      .reduce((among, name) => passing(among, name, query.get(name)?.trim()), rows);

  const address = (changes) => {
    const merged = Object.entries({ ...Object.fromEntries(query), page: "", ...changes });
    return `?${new URLSearchParams(merged.filter(([, value]) => value))}`;
  };
  const number = (n) => n.toLocaleString("en");

  const showChoices = () => {
    const others = {};
    for (const link of document.querySelectorAll(".facets a")) {
      const { name, value } = link.dataset;
      const chosen = (query.get(name) ?? "") === value;
      link.href = address({ [name]: chosen ? "" : value });
      link.ariaCurrent = chosen ? "true" : null;
      others[name] ??= selected(name);
      link.querySelector(".count").textContent = number(passing(others[name], name, value).length);
    }
    for (const bar of document.querySelectorAll(".timeline a")) {
      const { since, until } = bar.dataset;
      const chosen = query.get("since") === since;
      bar.setAttribute("href", address(chosen ? { since: "", until: "" } : { since, until }));
      bar.classList.toggle("aside", query.has("since") && !chosen);
    }
  };

  const show = () => {
    const found = selected();
    const page = Math.max(Math.min(parseInt(query.get("page")) || 1, Math.ceil(found.length / PAGE)), 1);
    const [start, end] = [(page - 1) * PAGE, Math.min(page * PAGE, found.length)];
    list.replaceChildren(...found.slice(start, end).map((row) => row.element.cloneNode(true)));
    list.hidden = !found.length;
    byId("nothing").hidden = found.length > 0;
    byId("clear").hidden = !query.size;
    byId("total").textContent = `${number(found.length)} decision${found.length === 1 ? "" : "s"}`;
    byId("range").textContent = `${number(start + 1)}–${number(end)} of ${number(found.length)}`;
    byId("range").hidden = found.length <= PAGE;
    Object.assign(byId("previous"), { href: address({ page: page - 1 }), hidden: page === 1 });
    Object.assign(byId("next"), { href: address({ page: page + 1 }), hidden: end === found.length });
    showChoices();
  };

  for (const name of ["q", "path", "author"]) byId(name).value = query.get(name) ?? "";
  byId("filters").addEventListener("input", ({ target }) => {
    if (target.value) query.set(target.name, target.value);
    else query.delete(target.name);
    query.delete("page");
    history.replaceState(null, "", address({}));
    show();
  });
  byId("filters").addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  show();
}
