// An export has no server to ask. Its pages hold every row, and this selects and sorts them.
const query = new URLSearchParams(location.search);

if (document.querySelector(".tree")) {
  const asked = query.get("sort")?.toLowerCase();
  const headings = [...document.querySelectorAll("[data-order]")];
  const chosen = headings.find((heading) => heading.dataset.order === asked) ?? headings[0];
  for (const heading of headings) heading.ariaCurrent = heading === chosen ? "true" : null;
  const rank = (folder) => JSON.parse(folder.dataset.ranks)[headings.indexOf(chosen)];
  for (const level of document.querySelectorAll(".tree, .beneath")) {
    const folders = [...level.querySelectorAll(":scope > [data-ranks]")];
    level.append(...folders.sort((a, b) => rank(a)[0] - rank(b)[0] || rank(a)[1] - rank(b)[1]));
  }
}

if (document.getElementById("filters")) {
  const PAGE = 50;
  const byId = (id) => document.getElementById(id);
  const list = document.querySelector(".rows");
  const lines = (text) => text.split("\n").filter(Boolean);
  const rows = [...byId("every-row").content.children].map((element) => ({
    element,
    ...element.dataset,
    files: lines(element.dataset.files),
    areas: lines(element.dataset.areas),
  }));
  const search = searching(rows, JSON.parse(byId("every-row").dataset.rules));

  const asked = (name) => query.get(name)?.trim() ?? "";
  for (const { dataset } of document.querySelectorAll(".facets [data-name]")) {
    const { name, value } = dataset;
    if (value && name !== "author" && asked(name).toLowerCase() === value.toLowerCase()) {
      query.set(name, value);
    }
  }

  const tests = {
    status: (value) => (row) =>
      value ? ["ALL", row.status].includes(value) : ["ACTIVE", "STALE"].includes(row.status),
    drift: (value) => (row) => row.drift === value,
    source: (value) => (row) => row.source === value,
    author: (value) => (row) => row.author.toLowerCase().includes(value.toLowerCase()),
    since: (value) => (row) => row.date >= value,
    until: (value) => (row) => row.date && row.date <= value,
  };
  const passing = (among, name, value) =>
    value || name === "status" ? among.filter(tests[name](value)) : among;
  const selected = (among, apartFrom) =>
    Object.keys(tests)
      .filter((name) => name !== apartFrom)
      .reduce((left, name) => passing(left, name, asked(name)), among);

  const address = (changes) => {
    const merged = Object.entries({ ...Object.fromEntries(query), page: "", ...changes });
    return `?${new URLSearchParams(merged.filter(([, value]) => value))}`;
  };
  const number = (n) => n.toLocaleString("en");

  const showChoices = (among) => {
    const others = {};
    for (const link of document.querySelectorAll(".facets [data-name]")) {
      const { name, value } = link.dataset;
      const chosen = (query.get(name) ?? "") === value;
      link.href = address({ [name]: chosen ? "" : value });
      link.ariaCurrent = chosen ? "true" : null;
      others[name] ??= selected(among, name);
      link.querySelector(".count").textContent = number(passing(others[name], name, value).length);
    }
    for (const bar of document.querySelectorAll(".timeline a")) {
      const { since, until } = bar.dataset;
      const chosen = query.get("since") === since;
      bar.setAttribute("href", address(chosen ? { since: "", until: "" } : { since, until }));
      bar.classList.toggle("aside", query.has("since") && !chosen);
    }
  };

  const drawn = (row, places) => {
    const element = row.element.cloneNode(true);
    const [first, ...more] = places?.(row.files, row.areas) ?? [];
    if (first) element.querySelector(".path").textContent = first + (more.length ? ` +${more.length}` : "");
    return element;
  };

  const show = () => {
    const places = picksOut(asked("path"));
    const placed = (some) => some.filter((row) => !places || places(row.files, row.areas).length);
    const exact = placed(asked("q") ? search.exactly(asked("q")) : rows);
    const loose = selected(exact).length ? [] : search.loosely(asked("q"));
    const among = loose.length ? placed(loose) : exact;
    const found = selected(among);
    byId("loose").hidden = !(loose.length && found.length);
    const page = Math.max(Math.min(parseInt(query.get("page")) || 1, Math.ceil(found.length / PAGE)), 1);
    const [start, end] = [(page - 1) * PAGE, Math.min(page * PAGE, found.length)];
    list.replaceChildren(...found.slice(start, end).map((row) => drawn(row, places)));
    list.hidden = !found.length;
    byId("nothing").hidden = found.length > 0;
    byId("clear").hidden = !query.size;
    byId("total").textContent = `${number(found.length)} decision${found.length === 1 ? "" : "s"}`;
    byId("range").textContent = `${number(start + 1)}–${number(end)} of ${number(found.length)}`;
    byId("range").hidden = found.length <= PAGE;
    Object.assign(byId("previous"), { href: address({ page: page - 1 }), hidden: page === 1 });
    Object.assign(byId("next"), { href: address({ page: page + 1 }), hidden: end === found.length });
    showChoices(among);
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
