// Which files and areas a path picks out, in an export. It mirrors model/globs.py and search/query.py.
const picksOut = (() => {
  const MOST_SPELLINGS = 64;
  const spellings = (pattern) => {
    const found = [pattern];
    for (const spelling of found) {
      const [whole, before, choices, after] = spelling.match(/^([^}]*)\{([^{}]*)\}(.*)$/s) ?? [];
      const made = whole ? choices.split(",").slice(0, MOST_SPELLINGS - found.length) : [];
      found.push(...made.map((choice) => before + choice + after));
    }
    return found;
  };

  const partsOf = (pattern) => {
    const parts = pattern.split("/").flatMap((part) => {
      if (/^\*\*+[^*]/.test(part)) return ["**", part.replace(/^\*+/, "*")];
      if (/[^*]\*\*+$/.test(part)) return [part.replace(/\*+$/, "*"), "**"];
      return part === "" || part === "." ? [] : [part];
    });
    return pattern.endsWith("/") || !/[*?]/.test(parts.at(-1) ?? "") ? [...parts, "**"] : parts;
  };

  // Every position reached is carried forward at once, so nothing is ever retried.
  const covers = (parts, items, anyRun, same) => {
    let reached = [0];
    for (const part of parts) {
      const [first] = reached;
      reached =
        part === anyRun
          ? Array.from({ length: items.length + 1 - first }, (_, step) => first + step)
          : reached.filter((at) => at < items.length && same(part, items[at])).map((at) => at + 1);
      if (!reached.length) return false;
    }
    return reached.includes(items.length);
  };

  const sameLetter = (part, letter) => {
    const [, not, set] = part.match(/^\[(!?)(.+)\]$/su) ?? [];
    if (!set) return part === "?" || part === letter;
    const ranges = [...set.matchAll(/(.)(?:-(.))?/gsu)];
    return ranges.some(([, low, high = low]) => low <= letter && letter <= high) !== Boolean(not);
  };
  const sameName = (part, name) =>
    part === name ||
    (/[*?[]/.test(part) &&
      covers(part.match(/\[(?:!.|[^!])[^\]]*\]|./gsu), [...name], "*", sameLetter));

  const matcher = (pattern) => {
    const spelt = spellings(pattern).map(partsOf);
    return (path) => spelt.some((parts) => covers(parts, path.split("/"), "**", sameName));
  };

  const fromTheTop = (typed) => {
    const names = [];
    for (const name of typed.split("/")) {
      if (name === ".." && names.length && names.at(-1) !== "..") names.pop();
      else if (name && name !== ".") names.push(name);
    }
    return names.join("/");
  };

  const reachesInto = (area, path) => {
    if (area.startsWith("**") || /[^/]\.[^/]*$/.test(path)) return false;
    const names = area.split("/");
    return names.some((_, n) => n && matcher([...names.slice(0, n), "*"].join("/"))(`${path}/_`));
  };

  // Null for a path that stands for the whole repository.
  return (typed) => {
    const path = fromTheTop(typed);
    if (!path) return null;
    const matches = matcher(path);
    return (files, areas) => [
      ...files.filter(matches),
      ...areas.filter((area) => matches(area) || matcher(area)(path) || reachesInto(area, path)),
    ];
  };
})();
