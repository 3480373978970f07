"""What ties a decision file to code, other than its areas."""

from collections.abc import Iterable, Iterator

from neuro_decisions.model.statements import APPLIES, NAME, PATH, SUBJECT
from neuro_decisions.store.sql import Connection, each

CitationRow = tuple[str, str, int]  # a term, a decision and its level
_CITED = "SELECT term, citations.decision, level FROM citations JOIN records USING (owner)"


def citing_paths(db: Connection, paths: Iterable[str]) -> Iterator[CitationRow]:
    return each(db, f"{_CITED} WHERE kind = '{PATH}' AND term IN (*)", paths)


def applying(db: Connection) -> list[CitationRow]:
    return db.execute(f"{_CITED} WHERE kind = '{APPLIES}'").fetchall()


def cited_names(db: Connection, *, stated: bool) -> list[CitationRow]:
    return db.execute(f"{_CITED} WHERE kind = ?", (SUBJECT if stated else NAME,)).fetchall()
