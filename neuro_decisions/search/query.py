"""Search by word and by meaning, and lists of decisions."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.journal import logbook
from neuro_decisions.journal.wording import EntryTree
from neuro_decisions.model.decision import IN_FORCE, STATUSES, Decision
from neuro_decisions.model.globs import matches
from neuro_decisions.search.passages import LEAST_SIMILARITY, WIDEST_GAP, fuse, passage
from neuro_decisions.search.semantic.kept_vectors import passages_of
from neuro_decisions.search.semantic.model_files import require_extra
from neuro_decisions.status.lookup import load
from neuro_decisions.store.index.fulltext import ranked_ids, search_terms
from neuro_decisions.store.index.records import all_ids

KEYWORD, SEMANTIC, HYBRID = MODES = ("keyword", "semantic", "hybrid")

_BATCH = 500
_DEPTH = 50  # how far down a ranking of loose matches is read, unless more are asked for
TERMS_OF_A_QUESTION = 3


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


def overlaps(area: str, path: str) -> bool:
    """Whether either covers the other, or the area reaches into a folder: `src/**/*.ts`, `src/ui`.

    A name with a suffix is taken for a file, and an area that starts anywhere reaches into none.
    """
    if matches(area, path) or matches(path, area):
        return True
    if area.startswith("**") or "." in path.rpartition("/")[2][1:]:
        return False
    names = area.split("/")
    return any(matches("/".join([*names[:n], "*"]), f"{path}/_") for n in range(1, len(names)))


def _is_about(decision: Decision, path: str) -> bool:
    files = (*decision.files, *(f.origin for f in decision.watched), *filter(None, [decision.path]))
    return any(matches(path, file) for file in files) or any(
        overlaps(area, path) for area in decision.areas
    )


def newest_first(ws: Workspace) -> list[str]:
    """The ids of all decisions, for one who takes them a batch at a time."""
    return all_ids(ws.index)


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


class _Collection(NamedTuple):
    """What a search needs of the index, or of the journal."""

    newest_first: Callable[[], list[str]]
    with_words: Callable[[str, bool], list[str]]  # every word of a text, or any; the best first
    passages: Callable[[], Mapping[str, str]]
    admit: Callable[[Iterable[str], int | None], list[Decision]]


def _index(ws: Workspace, statuses: Collection[str], filters: Filters) -> _Collection:
    return _Collection(
        lambda: newest_first(ws),
        lambda text, any_word: ranked_ids(ws.index, text, any_word=any_word),
        lambda: passages_of(ws, all_ids(ws.index)),
        lambda ids, limit: admitted(ws, ids, statuses, limit, filters),
    )


def _by_meaning(ws: Workspace, among: _Collection, text: str, limit: int | None) -> list[Decision]:
    """Only the ids come from the vectors. Whether a decision stands is asked as for any other."""
    require_extra()
    from neuro_decisions.search.semantic.vectors import similarities

    scores = similarities(ws, text, among.passages())
    near = sorted((-score, one) for one, score in scores.items() if score >= LEAST_SIMILARITY)
    best = among.admit((one for _, one in near), 1)
    floor = scores[best[0].id] - WIDEST_GAP if best else 1
    return among.admit((one for _, one in near if scores[one] >= floor), limit)


def _search(
    ws: Workspace, among: _Collection, text: str, mode: str, limit: int | None
) -> list[Decision]:
    if mode == SEMANTIC:
        return _by_meaning(ws, among, text, limit)
    exact = among.with_words(text, False)
    if mode == KEYWORD:
        found = among.admit(exact, limit)
        if found or len(search_terms(text)) < TERMS_OF_A_QUESTION:
            return found
        return [d._replace(loose=True) for d in among.admit(among.with_words(text, True), limit)]
    rankings = (
        among.admit(exact, limit and max(limit, _DEPTH)),
        _by_meaning(ws, among, text, max(limit or 0, _DEPTH)),
        among.admit(among.with_words(text, True), max(limit or 0, _DEPTH)),
    )
    known = {decision.id: decision for ranking in rankings for decision in ranking}
    return [known[one] for one in fuse([d.id for d in ranking] for ranking in rankings)[:limit]]


def _journal(ws: Workspace, statuses: Collection[str], filters: Filters) -> _Collection:
    entries = logbook.read(ws)
    outline = EntryTree(entries)
    shaped = {one: logbook.as_decision(entry, outline) for one, entry in entries.items()}
    wanted = STATUSES if statuses == IN_FORCE else statuses  # no entry is ever in force
    passing = {one for one, d in shaped.items() if d.status in wanted and filters.admit(d)}

    def with_words(text: str, any_word: bool) -> list[str]:
        return [e.id for e in logbook.search(list(entries.values()), text, any_word=any_word)]

    return _Collection(
        lambda: list(reversed(shaped)),
        with_words,
        lambda: {one: passage(decision) for one, decision in shaped.items()},
        lambda ids, limit: [shaped[one] for one in ids if one in passing][:limit],
    )


def query(
    ws: Workspace,
    text: str = "",
    *,
    statuses: Collection[str] = IN_FORCE,
    limit: int | None = None,
    filters: Filters = NO_FILTERS,
    mode: str = KEYWORD,
) -> list[Decision]:
    """The best matches first; with no text, every decision, the newest first.

    By keyword, a match has every word. Only when none that passes the filters has, and the text is
    long enough to be a question, will some of the words do; those matches are `loose`. The other
    modes need the model, and never download it.
    """
    among = (_journal if filters.source == "journal" else _index)(ws, statuses, filters)
    if not text.strip():
        return among.admit(among.newest_first(), limit)
    return _search(ws, among, text, mode, limit)
