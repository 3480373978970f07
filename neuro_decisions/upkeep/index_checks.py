"""Whether the index is sound and finished, and what it found wrong in settings and records."""

import math
from collections.abc import Iterator
from pathlib import Path

from neuro_decisions.index import later
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.review.problems import problems
from neuro_decisions.review.totals import count_decisions
from neuro_decisions.store.backlog import is_running, note_of
from neuro_decisions.store.index import database
from neuro_decisions.store.sql import damage_in
from neuro_decisions.upkeep.checkup import OK, PROBLEM, WARNING, Checkup
from neuro_decisions.upkeep.chores import undone
from neuro_decisions.userfiles import display


def _index(ws: Workspace, *, finished: bool) -> Checkup:
    path = display(Path(ws.repo.index_folder, database.FILE_NAME), ws.repo.root)
    if cause := damage_in(ws.index):
        fix = f"delete {path}; the next command builds it again, and nothing is lost"
        return Checkup(database.FILE_NAME, PROBLEM, f"damaged ({cause})", fix)
    if ws.folder != ws.repo.index_folder:
        detail = f"{path} cannot be written, so the index is kept in {ws.folder or 'memory'}"
        return Checkup(database.FILE_NAME, WARNING, detail, f"make {ws.repo.index_folder} writable")
    state = "sound and current" if finished else "sound but unfinished"
    total = counted(count_decisions(ws), "decision")
    return Checkup(database.FILE_NAME, OK, f"{state}, with {total}")


def _background(ws: Workspace, left: list[str]) -> Iterator[Checkup]:
    """Nothing, where nothing waits for it."""
    if left and ws.folder:
        later.start_worker(ws.repo)
    note = note_of(ws.repo)
    if not (left or note.exists()):
        return
    work = f"left: {', '.join(left or ['drift to grade ahead'])}"
    fix = "neuro-decisions scan --wait does it now"
    if is_running(note.folder):
        yield Checkup("background", OK, f"running; {work}")
    elif not later.is_allowed():
        yield Checkup("background", WARNING, f"{later.SWITCH}=0 keeps it off; {work}", fix)
    elif rest := note.rest():
        stopped = f"it stopped early {note.starts()} times in a row"
        minutes = counted(math.ceil(rest / 60), "minute")
        yield Checkup("background", WARNING, f"{stopped}, and rests for {minutes}; {work}", fix)
    else:
        yield Checkup("background", WARNING, f"not running; {work}", fix)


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


def findings(ws: Workspace) -> list[Checkup]:
    left = undone(ws)
    return [_index(ws, finished=not left), *_background(ws, left), *_settings_and_records(ws)]
