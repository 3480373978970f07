"""Whether the history is whole, the stores are sound, and the hooks have logged anything."""

import time
from pathlib import Path

from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.model.progress import Progress
from neuro_decisions.model.text import counted
from neuro_decisions.store import conversations
from neuro_decisions.store.conversations import Injection as Injection
from neuro_decisions.store.home import home
from neuro_decisions.store.hook_log import log_path
from neuro_decisions.store.index import database
from neuro_decisions.store.refusal_log import RefusalLog
from neuro_decisions.upkeep import index_checks
from neuro_decisions.upkeep.checkup import OK, PROBLEM, WARNING, Checkup, refused
from neuro_decisions.upkeep.status_checks import status_store
from neuro_decisions.userfiles import display

_LOG_LINES_SHOWN = 10
_INJECTIONS_SHOWN = 5
_FILES_SHOWN = 10
_WEEK = 7 * 24 * 3600


def history(repository: Worktree) -> Checkup:
    if repository.shallow_boundary():
        detail = "this clone is shallow, so older decisions are missing"
        return Checkup("history", WARNING, detail, "git fetch --unshallow")
    if repository.partial:
        detail = "whole, in a partial clone: hooks never fetch, and grade only what is here"
        return Checkup("history", OK, detail)
    return Checkup("history", OK, "whole" if repository.head else "no commits yet")


def stores(repository: Worktree, progress: Progress) -> list[Checkup]:
    findings = [status_store(repository)]
    if findings[0].state == PROBLEM:
        return findings  # nothing opens until it is mended
    try:
        facade = Facade(lambda: repository, progress)
        return findings + facade.ask(index_checks.findings) + _parser(repository)
    except DecisionsError as error:
        failure = refused(database.FILE_NAME, error)
        return [*findings, failure._replace(fix=failure.fix or "neuro-decisions scan --rebuild")]


def _parser(repository: Worktree) -> list[Checkup]:
    refusals = RefusalLog(repository)
    if not (reasons := refusals.by_path()):
        return []
    named = [f"{path} (it {reason})" for path, reason in reasons.items()]
    if more := len(named[_FILES_SHOWN:]):
        named[_FILES_SHOWN:] = [f"and {more:,} more"]
    detail = f"could not take some version of these, so only their lines count: {', '.join(named)}"
    fix = f"none is needed; they are listed in {display(Path(refusals.path), repository.root)}"
    return [Checkup("parser", WARNING, detail, fix)]


def log(repository: Worktree) -> tuple[Checkup, list[str]]:
    """What to make of the hooks' log, and its last lines."""
    folders = dict.fromkeys((repository.index_folder, repository.status_folder))
    files = [path for folder in folders if (path := Path(log_path(folder))).is_file()]
    lines = sorted(line for f in files for line in f.read_text("utf-8", "replace").splitlines())
    if not lines:
        return Checkup("log", OK, "empty"), []
    since = time.strftime("%Y-%m-%d", time.gmtime(time.time() - _WEEK))
    names = " and ".join(display(file, repository.root) for file in files)
    finding = Checkup("log", OK, f"nothing in the last week ({names})")
    if recent := sum(line >= since for line in lines):
        detail = f"hooks logged {counted(recent, 'fault')} in the last week"
        finding = Checkup("log", WARNING, detail, f"see to the causes below, then delete {names}")
    return finding, lines[-_LOG_LINES_SHOWN:]


def last_injections(repository: Worktree) -> list[Injection]:
    return conversations.latest(home(repository.status_folder), _INJECTIONS_SHOWN)
