"""Full-text search, and lists of decisions."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from neuro_decisions.core.lookup import all_ids, load
from neuro_decisions.rules.globs import matches
from neuro_decisions.rules.model import IN_FORCE, Decision
from neuro_decisions.rules.search import search_terms

if TYPE_CHECKING:
    from neuro_decisions.core.workspace import Workspace

_BATCH = 500
_TERMS_OF_A_QUESTION = 3


class Filters(NamedTuple):
    path: str | None = None  # a file, a folder or a glob, from the root
    author: str | None = None  # any part of the name, in any case
    since: datetime | None = None
    source: str | None = None

    def admit(self, decision: Decision) -> bool:
        if self.source and decision.source != self.source:
            return False
        if self.author and self.author.casefold() not in (decision.author or "").casefold():
            return False
        if self.since and not _is_since(decision.date, self.since):
            return False
        return not self.path or _is_about(decision, self.path)


NO_FILTERS = Filters()


def _is_since(date: str | None, since: datetime) -> bool:
    try:
        moment = datetime.fromisoformat(date or "")
    except ValueError:
        return False
    zone = since.tzinfo or moment.tzinfo or UTC
    return moment.replace(tzinfo=moment.tzinfo or zone) >= since.replace(tzinfo=zone)


def _is_about(decision: Decision, path: str) -> bool:
    files = (*decision.files, *(f.origin for f in decision.watched), *filter(None, [decision.path]))
    return any(matches(path, file) for file in files) or any(
        matches(area, path) or matches(path, area) for area in decision.areas
    )


def ranked_ids(ws: Workspace, text: str, *, any_word: bool = False) -> list[str]:
    """The decisions of any status that have every word of `text`, or any, the best first."""
    if not (terms := search_terms(text)):
        return []
    sql = (
        "SELECT decision FROM search JOIN records ON number = search.rowid WHERE search MATCH ? "
        "ORDER BY bm25(search, 3, 4, 1), level DESC, decision"
    )
    rows = ws.index.execute(sql, ((" OR " if any_word else " AND ").join(terms),))
    return list(dict.fromkeys(decision for (decision,) in rows))


def admitted(
    ws: Workspace,
    ids: Iterable[str],
    statuses: Collection[str] = IN_FORCE,
    limit: int | None = None,
    filters: Filters = NO_FILTERS,
) -> list[Decision]:
    """The first `limit` of these decisions that have one of the statuses and pass the filters."""
    listed = list(ids)
    step = _BATCH if limit is None else min(max(limit * 2, 20), _BATCH)
    found: list[Decision] = []
    for start in range(0, len(listed), step):
        if limit is not None and len(found) >= limit:
            break
        batch = load(ws, listed[start : start + step])
        found += [d for d in batch if d.status in statuses and filters.admit(d)]
    return found[:limit]


def query(
    ws: Workspace,
    text: str = "",
    *,
    statuses: Collection[str] = IN_FORCE,
    limit: int | None = None,
    filters: Filters = NO_FILTERS,
) -> list[Decision]:
    """The best matches first; with no text, every decision, the newest first.

    A match has every word. Only when none has, and the text is long enough to be a question,
    will some of the words do.
    """
    if not text.strip():
        return admitted(ws, all_ids(ws), statuses, limit, filters)
    ids = ranked_ids(ws, text)
    if not ids and len(search_terms(text)) >= _TERMS_OF_A_QUESTION:
        ids = ranked_ids(ws, text, any_word=True)
    return admitted(ws, ids, statuses, limit, filters)
