"""The detached process, one for each worktree, that does what nobody should wait for."""

import os

from neuro_decisions.drift.grading import grade
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.defined_names import parse
from neuro_decisions.index.later import LOCK
from neuro_decisions.index.moves import verify
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.semantic import model_home
from neuro_decisions.search.semantic.kept_vectors import lacking, passages_of
from neuro_decisions.search.semantic.model_files import DamagedModel
from neuro_decisions.status.lookup import load
from neuro_decisions.store.hook_log import log_fault
from neuro_decisions.store.index.key_rows import unparsed
from neuro_decisions.store.index.records import all_ids
from neuro_decisions.store.sql import SqliteError, exclusive, is_busy

_MOST_GRADED_AHEAD = 2000  # the newest
_BATCH = 100


def _finished(ws: Workspace) -> bool:
    if not verify(ws.repo, ws.index, ws.graph, ws.progress):
        return False
    # With no snapshot held after that, the write-ahead log does not grow through the parsing.
    while ws.folder and (commits := unparsed(ws.index)) and parse(ws, commits):
        pass
    return True


def _encode_ahead(ws: Workspace) -> None:
    """A hook confirms a match by meaning only with the vectors that it finds made."""
    if model_home.serves_recall(ws.settings):
        passages = passages_of(ws, all_ids(ws.index))
        if lacking(ws, passages):
            from neuro_decisions.search.semantic.vectors import encode_missing

            encode_missing(ws, passages, threads=1)


def finish(facade: Facade) -> None:
    """Does here and now what syncs have left for later."""
    while not facade.ask(_finished):
        pass
    try:
        facade.ask(_encode_ahead)
    except DamagedModel as error:
        facade.warn(str(error))


def _grade_ahead(ws: Workspace) -> None:
    """Fills the cache, so that a hook is left to measure only the files changed since."""
    ids = all_ids(ws.index)[:_MOST_GRADED_AHEAD]
    for start in range(0, len(ids), _BATCH):
        grade(ws, load(ws, ids[start : start + _BATCH]))
        ws.cache.save()


def _work(facade: Facade) -> None:
    if folder := facade.ask(lambda ws: ws.folder):
        with exclusive(os.path.join(folder, LOCK), 1):
            if hasattr(os, "nice"):
                os.nice(15)
            finish(facade)
            facade.ask(_grade_ahead)


def _main() -> None:
    repository = locate(os.curdir, inherit=True, offline=True)
    try:
        _work(Facade(repository.located_again, background=False))
    except (DecisionsError, SqliteError, OSError) as error:
        another = isinstance(error, SqliteError) and is_busy(error)
        if not another and os.path.isdir(repository.index_folder):
            log_fault(repository.index_folder, "background", error)


if __name__ == "__main__":
    _main()
