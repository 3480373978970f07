// Keeps a served page true. The server renders everything; this swaps in the regions that differ.
const live = (() => {
  const root = document.documentElement;
  const regionsOf = (page) => [...page.querySelectorAll("[data-region]")];
  const names = (page) => regionsOf(page).map((region) => region.dataset.region).join();
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  // What the server last sent for each region: the region itself changes as it is used.
  const sent = new Map(regionsOf(document).map((r) => [r.dataset.region, r.outerHTML]));

  const fillIn = (within) => {
    for (const place of within.querySelectorAll("[data-load]")) {
      fetch(place.dataset.load)
        .then(async (response) => response.ok && (place.innerHTML = await response.text()))
        .catch(() => {}); // the header says so when the server has gone
    }
  };

  const swap = (old, fresh) => {
    const focused = old.contains(document.activeElement) && document.activeElement;
    const { scrollTop } = old;
    old.replaceWith(fresh);
    fresh.scrollTop = scrollTop;
    for (const was of old.querySelectorAll("details[id], input[id]")) {
      const now = document.getElementById(was.id);
      if (now && was.matches("input")) now.replaceWith(was);
      else if (now) now.open = was.open;
    }
    // Never back onto a verdict's button: what it would accept has just changed.
    if (focused?.id && !focused.matches("[method=post] button")) {
      document.getElementById(focused.id)?.focus({ preventScroll: true });
    }
    fillIn(fresh);
    dispatchEvent(new Event("swapped"));
  };

  const show = (page) => {
    if (names(page) !== names(document)) return location.reload();
    root.dataset.version = page.documentElement.dataset.version;
    const present = regionsOf(document);
    regionsOf(page).forEach((fresh, at) => {
      if (sent.get(fresh.dataset.region) === fresh.outerHTML) return;
      sent.set(fresh.dataset.region, fresh.outerHTML);
      swap(present[at], fresh);
    });
  };

  // One request at a time, and one more if anything was asked for meanwhile.
  let running = null;
  let again = false;
  let leaving = false;
  const refresh = () => {
    again = true;
    running ??= (async () => {
      while (again && !leaving) {
        again = false;
        const address = location.href;
        const html = await fetch(address).then((response) => response.text(), () => null);
        if (html && address === location.href && !leaving) show(parse(html));
      }
    })().finally(() => (running = null));
    return running;
  };

  // A hidden tab lets go of its stream, as a browser allows a site only six connections.
  let stream = null;
  const hangUp = () => stream?.close();
  const listen = () => {
    hangUp();
    if (document.hidden || !root.dataset.version) return; // a hub sends no updates
    const link = document.getElementById("link");
    const say = (state) => link.textContent !== state && (link.className = link.textContent = state);
    let silence;
    stream = new EventSource("/events");
    stream.onmessage = ({ data }) => {
      silence = clearTimeout(silence);
      say("live");
      if (data !== root.dataset.version) refresh();
    };
    stream.onerror = () => (silence ??= setTimeout(() => say("offline"), 2500));
  };
  document.addEventListener("visibilitychange", listen);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", () => {
    if (leaving) return location.reload(); // Back, to a page that a verdict has outdated
    listen();
  });

  const filters = document.getElementById("filters");
  const filter = () => {
    const query = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    return refresh();
  };
  filters?.addEventListener("input", filter);

  filters?.addEventListener("submit", async (event) => {
    event.preventDefault();
    await filter();
    document.querySelector("[data-item]")?.focus();
  });

  // Posts a form that leads to another page. Unless it is refused, this one stays as it was.
  const leave = async (action, body) => {
    leaving = true;
    const headers = { Accept: "text/uri-list" };
    const response = await fetch(action, { method: "POST", body, headers }).catch(() => null);
    leaving = Boolean(response?.ok);
    return response;
  };

  // The address names the decision in view, so that a queue that reorders does not replace it.
  const address = new URL(document.querySelector("link[rel=canonical]")?.href ?? location.href);
  for (const once of ["notice", "all"]) if (address.searchParams.has(once)) address.searchParams.delete(once);
  address.hash = location.hash;
  history.replaceState(null, "", address);
  fillIn(document);
  return { leave, parse, refresh };
})();
