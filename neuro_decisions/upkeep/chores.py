"""What a sync leaves for later: done here and now, or a short turn at a time."""

from collections.abc import Iterator, Sequence

from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import StoreError
from neuro_decisions.facade import Facade
from neuro_decisions.index.later import wanted_grades
from neuro_decisions.index.moves import verify
from neuro_decisions.index.unread_definitions import parse
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.search.query import newest_first
from neuro_decisions.search.semantic import model_home
from neuro_decisions.search.semantic.kept_vectors import lacking, passages_of
from neuro_decisions.search.semantic.model_files import DamagedModel
from neuro_decisions.status.lookup import load
from neuro_decisions.store.backlog import note_of
from neuro_decisions.store.index import cache, database
from neuro_decisions.store.index.departures import guesses
from neuro_decisions.store.index.key_rows import count_unparsed, unparsed

_MOST_GRADED_AHEAD = 2000  # the newest
_BATCH = 500
_SECONDS_A_TURN = 5


def _batches(ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))


def _read_definitions(ws: Workspace, seconds: float = float("inf")) -> bool:
    """Whether there were any to read."""
    commits = unparsed(ws.index) if ws.folder else []
    database.release_snapshot(ws.index)  # or the write-ahead log would grow through the parsing
    parse(ws, commits, seconds)
    return bool(commits)


def _verified(ws: Workspace) -> bool:
    return verify(ws.repo, ws.index, ws.graph, ws.cache, ws.progress)


def _unencoded(ws: Workspace) -> list[str]:
    """A hook confirms a match by meaning only with the vectors that it finds made."""
    if not model_home.serves_recall(ws.settings):
        return []
    found: list[str] = []
    for ids in _batches(newest_first(ws)):
        passages = passages_of(ws, ids)
        texts = set(lacking(ws, passages).values())
        found += (one for one, text in passages.items() if text in texts)
    return found


def _encode(ws: Workspace, ids: Sequence[str]) -> bool:
    """Whether the vectors could be kept."""
    from neuro_decisions.search.semantic.vectors import vectors_of

    vectors_of(ws, passages_of(ws, ids), threads=1)
    return ws.cache.save(ws.wait)


def _grade(ws: Workspace, ids: Sequence[str]) -> None:
    """Fills the cache, so that a hook is left to measure only the files changed since."""
    grade(ws, load(ws, ids))


def undone(ws: Workspace) -> list[str]:
    """What answers still lack. No grade is among it, as any reader makes those that it needs."""
    counts = {
        "the definitions of {} to read": (count_unparsed(ws.index), "commit"),
        "{} to trace for certain": (len(guesses(ws.index)), "moved file"),
        "{} to make": (len(_unencoded(ws)), "vector"),
    }
    return [text.format(counted(*count)) for text, count in counts.items() if count[0]]


def finish(facade: Facade) -> None:
    """Does all that is `undone`."""
    while facade.ask(_read_definitions) or not facade.ask(_verified):
        pass
    try:
        if ids := facade.ask(_unencoded):
            facade.ask(_encode, ids)
    except DamagedModel as error:
        facade.warn(str(error))
    else:
        note_of(facade.locate()).remove()


def turns(facade: Facade) -> Iterator[bool]:
    """Does the same, and grades. After each turn, tells whether it was one that cannot recur."""
    failure: Exception | None = None
    while True:
        while facade.ask(_read_definitions, _SECONDS_A_TURN):
            yield True
        while not facade.ask(_verified):
            yield False
        try:
            for ids in _batches(facade.ask(_unencoded)):
                if not facade.ask(_encode, ids):
                    raise StoreError(f"{cache.FILE_NAME} cannot be written")
                yield False
        except DamagedModel as error:
            failure = error
        for ids in _batches(facade.ask(newest_first)[:_MOST_GRADED_AHEAD]):
            facade.ask(_grade, ids)
            yield False
        facade.ask(lambda ws: _grade(ws, wanted_grades(ws)))
        if failure:
            raise failure
        if not facade.ask(lambda ws: ws.folder and database.has_work_left(ws.index)):
            return
