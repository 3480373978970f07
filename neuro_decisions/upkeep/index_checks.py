"""Whether the index is sound, and what it found wrong in settings and records."""

from collections.abc import Iterator
from pathlib import Path

from neuro_decisions.index.problems import problems
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted
from neuro_decisions.review.totals import count_decisions
from neuro_decisions.store.index import database
from neuro_decisions.store.sql import damage_in
from neuro_decisions.upkeep.checkup import OK, PROBLEM, WARNING, Checkup
from neuro_decisions.userfiles import display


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


def findings(ws: Workspace) -> list[Checkup]:
    return [_index(ws), *_settings_and_records(ws)]
