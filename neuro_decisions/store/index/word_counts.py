"""How often words stand in the full-text index, for a ranking that is not the index's own."""

import json
from collections.abc import Collection, Iterable, Mapping
from math import log

from neuro_decisions.model.text import is_unspaced
from neuro_decisions.store.sql import Connection, each

# A rationale and its subjects say most, and the prose around them least.
_BM25 = "bm25(search, 1, 1, 1, 0.6, 0.25)"


def _term(word: str) -> str:
    """A word is letters and digits. A script without spaces is indexed a character at a time."""
    return f'"{" ".join(word) if is_unspaced(word[0]) else word}"'


def records_having(db: Connection, words: Iterable[str]) -> dict[str, int]:
    sql = "SELECT count(*) FROM search WHERE search MATCH ?"
    return {word: db.execute(sql, (_term(word),)).fetchone()[0] for word in words}


def best_worded(db: Connection, words: Collection[str], most: int) -> dict[str, tuple[int, int]]:
    """The decisions that have most of these words, each with its level and intent."""
    best = f"SELECT rowid FROM search WHERE search MATCH ? ORDER BY {_BM25} LIMIT ?"
    sql = f"SELECT decision, level, intent FROM records WHERE number IN ({best})"
    rows = db.execute(sql, (" OR ".join(map(_term, words)), most)) if words else ()
    return {decision: (level, intent) for decision, level, intent in rows}


def frequencies(
    db: Connection, having: Mapping[str, int], records: int, ids: Iterable[str]
) -> dict[str, dict[str, float]]:
    """For each decision, the words that it has, with BM25's term frequency.

    FTS5 gives that only multiplied by its own measure of rarity, which is 0 for any word in a
    repository of one decision. So that is divided out again.
    """
    numbers = dict(each(db, "SELECT number, decision FROM records WHERE decision IN (*)", ids))
    words = [word for word, count in having.items() if count]
    sql = (
        f"SELECT word.key, search.rowid, {_BM25} FROM json_each(?) word CROSS JOIN search "
        "WHERE search MATCH word.value AND +search.rowid IN (SELECT value FROM json_each(?))"
    )
    found: dict[str, dict[str, float]] = {}
    given = json.dumps([*map(_term, words)]), json.dumps([*numbers])
    for place, number, score in db.execute(sql, given):
        word, own = words[place], found.setdefault(numbers[number], {})
        rarity = log((records - having[word] + 0.5) / (having[word] + 0.5))
        own[word] = max(own.get(word, 0), -score / (rarity if rarity > 0 else 1e-6))
    return found
