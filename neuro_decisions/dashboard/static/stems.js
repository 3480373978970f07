// A word as the index holds it: Porter's algorithm, in the form that SQLite's tokenizer has.
const stemOf = (() => {
  // A letter for each consonant and vowel. A y is a vowel after a consonant.
  const shape = (word) =>
    word.replace(/[^aeiouy]/g, "C").replace(/[aeiou]/g, "V").replace(/(C?)(y+)/g, (_, before, run) =>
      before + [...run].map((_, at) => ((at + before.length) % 2 ? "V" : "C")).join(""));
  const measure = (stem) => shape(stem).split("VC").length - 1;
  const hasVowel = (stem) => shape(stem).includes("V");
  const endsShort = (stem) => shape(stem).endsWith("CVC") && !/[wxy]$/.test(stem);

  // Only the longest ending that a word has is tried. What follows a colon takes its place.
  const step = (endings, allows) => {
    const rules = endings.split(/\s+/).map((rule) => rule.split(":"));
    rules.sort(([a], [b]) => b.length - a.length);
    return (word) => {
      const [ending, replacement = ""] =
        rules.find(([ending]) => word.length > ending.length && word.endsWith(ending)) ?? [];
      const stem = ending && word.slice(0, -ending.length);
      return ending && allows(stem, ending) ? stem + replacement : word;
    };
  };

  const untensed = step("eed:ee ed ing", (stem, end) => (end === "eed" ? measure(stem) : hasVowel(stem)));
  const tense = (word) => {
    const stem = untensed(word);
    if (stem === word || word.endsWith("eed")) return stem;
    if (/.(at|bl|iz)$/.test(stem)) return `${stem}e`;
    if (/([^aeioulsz])\1$/.test(stem)) return stem.slice(0, -1);
    return measure(stem) === 1 && endsShort(stem) ? `${stem}e` : stem;
  };

  const steps = [
    step("sses:ss ies:i ss:ss s", () => true),
    tense,
    step("y:i", hasVowel),
    step(
      `ational:ate tional:tion enci:ence anci:ance izer:ize logi:log bli:ble alli:al entli:ent eli:e
      ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al
      iviti:ive biliti:ble`,
      measure,
    ),
    step("icate:ic ative alize:al iciti:ic ical:ic ful ness", measure),
    step(
      "al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize",
      (stem, ending) => measure(stem) > 1 && (ending !== "ion" || /[st]$/.test(stem)),
    ),
    step("e", (stem) => measure(stem) > 1 || (measure(stem) === 1 && !endsShort(stem))),
    step("ll:l", (stem) => measure(`${stem}l`) > 1),
  ];

  const known = new Map();
  return (word) => {
    if (word.length < 3 || word.length > 64) return word;
    if (!known.has(word)) known.set(word, steps.reduce((stem, next) => next(stem), word));
    return known.get(word);
  };
})();
