"""The database's own search by word: FTS5 on SQLite, a tsvector on PostgreSQL."""

from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from neuro_decisions.hub.database.engine import is_sqlite
from neuro_decisions.hub.database.tables import decisions
from neuro_decisions.hub.words import Term

_FTS = sa.table("words", sa.column("rowid"), sa.column("words"))
_VECTORS = sa.table("words", sa.column("decision"), sa.column("vector"))
_INTO_FTS = "INSERT INTO words (rowid, gist, rest) VALUES (:number, :gist, :rest)"
_INTO_VECTORS = (
    "INSERT INTO words VALUES (:number, "
    "setweight(to_tsvector('english', :gist), 'A') || to_tsvector('english', :rest))"
)


def add_words(db: Connection, words: Mapping[int, tuple[str, str]]) -> None:
    rows = [{"number": n, "gist": gist, "rest": rest} for n, (gist, rest) in words.items()]
    db.execute(sa.text(_INTO_FTS if is_sqlite(db) else _INTO_VECTORS), rows)


def _spelt(terms: Sequence[Term], phrase: str, star: str, either: str, joiner: str) -> str:
    """A term holds only letters, digits and spaces, so nothing in it needs escaping."""
    return joiner.join(
        f"({either.join(phrase.format(s) + (star if t.is_prefix else '') for s in t.spellings)})"
        for t in terms
    )


def having_words(
    db: Connection, chosen: sa.Select[Any], terms: Sequence[Term], *, any_word: bool
) -> sa.Select[Any]:
    """Narrows a query of `decisions`, and puts the best first."""
    if is_sqlite(db):
        match = _spelt(terms, '"{}"', "*", " OR ", " OR " if any_word else " AND ")
        # Adding 0 keeps SQLite from going through the decisions and searching once for each.
        joined = chosen.join(_FTS, _FTS.c.rowid + 0 == decisions.c.number)
        found = joined.where(_FTS.c.words.op("MATCH")(match))
        return found.order_by(sa.text("bm25(words, 3, 1)"), decisions.c.name)
    match = _spelt(terms, "'{}'", ":*", " | ", " | " if any_word else " & ")
    query = sa.func.to_tsquery("english", match)
    joined = chosen.join(_VECTORS, _VECTORS.c.decision == decisions.c.number)
    rank = sa.func.ts_rank(_VECTORS.c.vector, query, 1)
    return joined.where(_VECTORS.c.vector.op("@@")(query)).order_by(rank.desc(), decisions.c.name)
