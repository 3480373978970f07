"""Whether the history is whole, the stores are sound, and the hooks have logged anything."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError, StoreError
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.problems import problems
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.progress import Progress
from neuro_decisions.model.text import counted
from neuro_decisions.review.totals import count_decisions
from neuro_decisions.store import conversations
from neuro_decisions.store.conversations import Injection as Injection
from neuro_decisions.store.hook_log import log_path
from neuro_decisions.store.index import database
from neuro_decisions.store.local import status_db
from neuro_decisions.store.sql import damage_in
from neuro_decisions.userfiles import display

OK = "ok"
OFF = "off"  # never set up, which is the user's choice
WARNING = "warning"
PROBLEM = "problem"  # something is set up, and does not work

_LOG_LINES_SHOWN = 10
_INJECTIONS_SHOWN = 5
_WEEK = 7 * 24 * 3600


class Checkup(NamedTuple):
    check: str
    state: str
    detail: str
    fix: str | None = None


def history(repository: Worktree) -> Checkup:
    if repository.shallow_boundary():
        detail = "this clone is shallow, so older decisions are missing"
        return Checkup("history", WARNING, detail, "git fetch --unshallow")
    if repository.partial:
        detail = "whole, in a partial clone: hooks never fetch, and grade only what is here"
        return Checkup("history", OK, detail)
    return Checkup("history", OK, "whole" if repository.head else "no commits yet")


def _refused(check: str, error: Exception) -> Checkup:
    cause, _, way_out = str(error).partition("\n")
    return Checkup(check, PROBLEM, cause, way_out or None)


def _status_store(repository: Worktree) -> Checkup:
    try:
        verdicts = status_db.verified_count(repository.status_folder)
    except StoreError as error:
        return _refused(status_db.FILE_NAME, error)
    if verdicts is None:
        return Checkup(status_db.FILE_NAME, OK, "no verdicts or journal yet")
    return Checkup(status_db.FILE_NAME, OK, f"sound, with {counted(verdicts, 'verdict')}")


def _index(ws: Workspace) -> Checkup:
    path = display(Path(ws.repo.index_folder, database.FILE_NAME), ws.repo.root)
    if cause := damage_in(ws.index):
        fix = f"delete {path}; the next command builds it again, and nothing is lost"
        return Checkup(database.FILE_NAME, PROBLEM, f"damaged ({cause})", fix)
    if ws.folder != ws.repo.index_folder:
        detail = f"{path} cannot be written, so the index is kept in {ws.folder or 'memory'}"
        return Checkup(database.FILE_NAME, WARNING, detail, f"make {ws.repo.index_folder} writable")
    total = count_decisions(ws)
    return Checkup(database.FILE_NAME, OK, f"sound and current, with {counted(total, 'decision')}")


def _settings_and_records(ws: Workspace) -> Iterator[Checkup]:
    for complaint in ws.complaints:
        yield Checkup("settings", WARNING, complaint, "correct it in git config or .decisions.toml")
    for name, limit in (
        ("maxDecisions", ws.settings.max_decisions),
        ("maxCharacters", ws.settings.max_characters),
    ):
        if not limit:
            detail = f"decisions.{name} is 0, so agents are told nothing"
            yield Checkup("settings", WARNING, detail, "raise it in git config or .decisions.toml")
    if found := problems(ws):
        detail = f"{counted(len(found), 'warning')}, such as {found[0]}"
        yield Checkup("records", WARNING, detail, "neuro-decisions scan lists them")


def stores(repository: Worktree, progress: Progress) -> list[Checkup]:
    findings = [_status_store(repository)]
    if findings[0].state == PROBLEM:
        return findings  # nothing opens until it is mended
    try:
        facade = Facade(lambda: repository, progress)
        return findings + facade.ask(lambda ws: [_index(ws), *_settings_and_records(ws)])
    except DecisionsError as error:
        failure = _refused(database.FILE_NAME, error)
        return [*findings, failure._replace(fix=failure.fix or "neuro-decisions scan --rebuild")]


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
    return conversations.latest(conversations.home(repository.status_folder), _INJECTIONS_SHOWN)
