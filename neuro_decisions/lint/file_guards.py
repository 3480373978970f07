"""The guards of decision files, against the working tree or the tip of a range."""

import contextlib
import os
from collections.abc import Collection, Iterator

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.adr.read.parse import decode
from neuro_decisions.guards.breaches import sought_by
from neuro_decisions.index.adr_files.reader import read_plain_file
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.guard_checks import faults
from neuro_decisions.lint.text_checks import UNCLEAR_GUARD, Finding
from neuro_decisions.model.decision import IN_FORCE, PROPOSED, Guard
from neuro_decisions.review.pending import Pending
from neuro_decisions.status.lookup import load_unguarded
from neuro_decisions.store.index.changes import guarding
from neuro_decisions.store.index.records import with_guards


def _line_of(ws: Workspace, path: str, guard: Guard) -> int | None:
    with contextlib.suppress(Unreadable):
        lines = decode(read_plain_file(os.path.join(ws.repo.root or "", path))).split("\n")
        return next((n for n, line in enumerate(lines, 1) if f"`{guard.pattern}" in line), None)
    return None


def lint_files(ws: Workspace, paths: Collection[str], *, as_edited: bool) -> Iterator[Finding]:
    """Of those paths that are decision files. Unless `as_edited`, the code is HEAD's."""

    def is_guarded(path: str) -> bool:
        return bool(guarding(ws.index, [path]))

    for warning in ws.unread_files():
        path, _, said = warning.partition(": ")
        if path in paths and ("is not checked" in said or "guards are checked" in said):
            yield Finding(UNCLEAR_GUARD, said, path=path)
    for decision in load_unguarded(ws, with_guards(ws.index)):
        if decision.path and decision.path in paths and decision.status in (*IN_FORCE, PROPOSED):
            edited = Pending(ws.repo, None, staged=False) if as_edited else None
            tree = edited.with_new_files(is_guarded).outcome(is_guarded) if edited else ({}, {})
            sought = sought_by(decision.guards, decision.watched, decision.areas)
            for guard, rule, message in faults(ws, sought, *tree):
                line = _line_of(ws, decision.path, guard)
                yield Finding(rule, message, line, path=decision.path)
