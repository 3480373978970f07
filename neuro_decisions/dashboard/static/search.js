// Which rows of an export a text finds. It mirrors store/index/fulltext.py and the served list.
const searching = (rows, rules) => {
  const HUMP = /(?<=[a-z0-9])(?=[A-Z])/g;
  const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Mymr}\p{sc=Khmr}]/gu;

  // With a space on each side of every stem, so that a phrase is found as one string in another.
  const stems = (text) => {
    const bare = text.normalize("NFKD").replace(/(?<=\p{sc=Latn})\p{Mn}+/gu, "").normalize("NFC");
    const words = bare.toLowerCase().replace(UNSPACED, " $& ").match(/[\p{L}\p{N}\p{Co}]+/gu);
    return ` ${(words ?? []).map(stemOf).join(" ")} `;
  };
  // A line for each statement of the decision, and a tab between its fields.
  const statements = (row) =>
    (row.stems ??= row.indexed.split("\n").map((line) => line.split("\t").map(stems).join()));

  // Each term is a list of phrases, of which any will do.
  const termsOf = (text) => {
    const [telling, fillers] = [new Map(), new Map()];
    for (const [, phrase, word = ""] of text.matchAll(/"([^"]*)"|(\S+)/g)) {
      const [typed, lower] = [phrase ?? word, word.toLowerCase()];
      if (!stems(typed).trim()) continue;
      const forms = rules.forms.find((forms) => forms.includes(lower.replace(/^[?.,]+|[?.,]+$/g, "")));
      const whole = word.endsWith("*") ? stems(typed).trimEnd() : stems(typed);
      const humped = word.search(HUMP) < 0 ? [] : [stems(word.replace(HUMP, " "))];
      const kind = rules.fillers.includes(lower.replace(/\?+$/, "")) ? fillers : telling;
      kind.set(typed, forms?.map(stems) ?? [whole, ...humped]);
    }
    return [...(telling.size ? telling : fillers).values()];
  };
  const has = (statement, term) => term.some((phrase) => statement.includes(phrase));

  const exactly = (text) => {
    const [terms, letters] = [termsOf(text), text.toLowerCase().split(/\s+/)];
    return rows.filter(
      (row) =>
        letters.every((word) => row.text.includes(word)) ||
        (terms.length && statements(row).some((one) => terms.every((term) => has(one, term)))),
    );
  };

  // The rows with some of the words of a question; those with the rarest first.
  const loosely = (text) => {
    const [terms, scores] = [termsOf(text), new Map()];
    for (const term of terms.length < rules.question ? [] : terms) {
      const holding = rows.filter((row) => statements(row).some((one) => has(one, term)));
      const rarity = Math.log(1 + rows.length / holding.length);
      for (const row of holding) scores.set(row, (scores.get(row) ?? 0) + rarity);
    }
    return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a));
  };

  return { exactly, loosely };
};
