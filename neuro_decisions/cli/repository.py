"""The repository that a command works on."""

import contextlib
import os
from collections.abc import Iterator

from neuro_decisions.cli.printing.output import warn
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.errors import Unsupported
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import Worktree, locate
from neuro_decisions.index.workspace import Workspace

SHALLOW = "this clone is shallow, so its history is partial; `git fetch --unshallow` completes it"


def located(path: str | None = None, *, offline: bool = False) -> Worktree:
    """The one around `path`, or else the one that git would use here."""
    return locate(path or os.curdir, inherit=not path, offline=offline)


def _usable(path: str | None) -> Worktree:
    """An old git is refused even where the index could answer without it."""
    repository = located(path)
    if repository.refusal:
        raise Unsupported(repository.refusal)
    return repository


def _remark_on(ws: Workspace) -> None:
    Bar.clear_all()
    for complaint in (*ws.complaints, *ws.verdicts.losses()):
        ws.warn(complaint)
    if ws.shallow:
        ws.warn(SHALLOW)
    if ws.moved:  # said when the files are read, and by `scan`; not by every command
        for problem in ws.unread_files():
            ws.warn(problem)


@contextlib.contextmanager
def opened(path: str | None = None, *, quiet: bool = False) -> Iterator[Facade]:
    """With a progress bar on a terminal, and its warnings on stderr when the block ends."""
    warnings: dict[str, None] = {}
    with Bar(enabled=not quiet) as bar:
        yield Facade(lambda: _usable(path), bar, warnings.setdefault, _remark_on)
    for warning in () if quiet else warnings:
        warn(warning)
