"""The full-text index: text as it holds it, and any text as a query of it."""

import contextlib
import re
import unicodedata
from collections.abc import Sequence

from neuro_decisions.model.statements import Record
from neuro_decisions.model.text import is_unspaced, storable
from neuro_decisions.store.sql import Connection, column, insert, open_database

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_HUMPED_WORD = re.compile(r"\b[A-Z]*[a-z0-9]+[A-Z]\w*")
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_MOST_TERMS = 64
# The Porter stemmer gives the forms of these everyday words different stems.
STEMMED_APART = (
    ("add", "adds", "added", "adding"),
    ("queue", "queues", "queued", "queuing", "queueing"),
)
_WORDS_OF_ANY_QUESTION = """
    a an and are as at be by did do does for from how i in is it like of on or so that the this to
    was we what when where which why with
"""
FILLERS = frozenset(_WORDS_OF_ANY_QUESTION.split())


def _tokenisable(text: str) -> str:
    """A script without spaces is indexed a character at a time, and sought as a phrase."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", storable(text))
    return text.translate({ord(c): f" {c} " for c in set(text) if is_unspaced(c)})


def with_parts(text: str) -> str:
    """`roundFee` is also indexed as `round Fee`."""
    if _HUMP.search(text):
        text = f"{text} {_HUMP.sub(' ', ' '.join(_HUMPED_WORD.findall(text)))}"
    return _tokenisable(text)


def search_columns(record: Record) -> list[str]:
    """The rationale, the subjects, the rejected options, the rest, and the prose around them."""
    sections = (value for key, value in record.details if record.path or key == "Scope")
    parts = (
        (record.rationale,),
        record.stated,
        record.rejected,
        (*record.constraints, *record.aliases, record.path or ""),
        (record.context, *sections),
    )
    return [with_parts(" ".join(texts)) for texts in parts]


def search_terms(text: str) -> list[str]:
    """FTS5 terms for what was typed. Quotes make a phrase and a closing `*` a prefix."""
    terms: dict[str, bool] = {}
    for phrase, word in _TERM.findall(text.replace("\0", " ")):
        typed = _tokenisable(phrase or word).replace('"', " ")
        if any(map(str.isalnum, typed)):
            term = f'"{typed}"{"*" if word.endswith("*") else ""}'
            if _HUMP.search(word):
                term = f'({term} OR "{_HUMP.sub(" ", typed)}")'
            for forms in STEMMED_APART:
                if word.lower().strip("?.,") in forms:
                    term = f"({' OR '.join(forms)})"
            terms[term] = word.lower().rstrip("?") in FILLERS
    return ([term for term, filler in terms.items() if not filler] or list(terms))[:_MOST_TERMS]


def ranked_ids(db: Connection, text: str, *, any_word: bool = False) -> list[str]:
    """The decisions of any status that have every word of `text`, or any, the best first."""
    if not (terms := search_terms(text)):
        return []
    sql = (
        "SELECT decision FROM search JOIN records ON number = search.rowid WHERE search MATCH ? "
        "ORDER BY bm25(search, 3, 4, 1, 1, 1), level DESC, decision"
    )
    rows = db.execute(sql, ((" OR " if any_word else " AND ").join(terms),))
    return list(dict.fromkeys(column(rows)))


def worded_alike(db: Connection, rationale: str) -> list[str]:
    """The decisions whose rationales share the most with this one."""
    if not (terms := search_terms(rationale.replace('"', " ").replace("*", " "))):
        return []
    best = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank LIMIT 100"
    sql = f"SELECT decision FROM records JOIN ({best}) AS found ON number = found.rowid"
    return column(db.execute(sql, (f"rationale : ({' OR '.join(terms)})",)))


def search_among(records: Sequence[Record], text: str, *, any_word: bool) -> list[int]:
    """For records in no index: the places of those with every word, or any, the best first."""
    if not (terms := search_terms(text)):
        return []
    with contextlib.closing(open_database(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE s USING fts5 (a, b, c, d, e, tokenize = 'porter unicode61')"
        )
        rows = ((number, *search_columns(record)) for number, record in enumerate(records))
        insert(db, "s (rowid, a, b, c, d, e)", rows)
        sql = "SELECT rowid FROM s WHERE s MATCH ? ORDER BY bm25(s, 3), rowid DESC"
        return column(db.execute(sql, ((" OR " if any_word else " AND ").join(terms),)))
