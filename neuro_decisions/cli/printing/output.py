"""What the commands share: opening the repository, and printing for people and for scripts."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.model.text import cells, printable

if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace
    from neuro_decisions.model.decision import Decision

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_INTERRUPTED = 130
SHALLOW = "this clone is shallow, so its history is partial; `git fetch --unshallow` completes it"


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def warn(text: str) -> None:
    click.echo(f"warning: {printable(text)}", err=True)


@contextlib.contextmanager
def opened(
    path: str | None = None, *, rebuild: bool = False, quiet: bool = False
) -> Iterator[Workspace]:
    """The workspace, with a progress bar on a terminal, and its warnings on stderr."""
    from neuro_decisions.index.workspace import open_workspace

    with Bar(enabled=not quiet) as bar, open_workspace(path, progress=bar, rebuild=rebuild) as ws:
        bar.clear()
        if ws.meta.get("shallow"):
            ws.warn(SHALLOW)
        if ws.moved:  # said when the files are read, and by `scan`; not by every command
            from neuro_decisions.review.totals import unread

            for problem in unread(ws, files_only=True):
                ws.warn(problem)
        yield ws
        bar.clear()
        for warning in () if quiet else ws.warnings:
            warn(warning)


def graded(ws: Workspace, decisions: Sequence[Decision]) -> list[Decision]:
    from neuro_decisions.drift.grading import grade

    return grade(ws, decisions, progress=ws.progress)


def print_json(value: object) -> None:
    """In ASCII, so that no locale mangles it and no escape sequence reaches a terminal."""
    Bar.clear_all()
    click.echo(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def _page(text: str) -> None:
    """As git does: `git --no-pager` is obeyed, and a pager is a shell command."""
    import signal
    import subprocess

    os.environ.setdefault("LESS", "FRX")
    pager = os.environ.get("GIT_PAGER", os.environ.get("PAGER"))
    if pager is None:
        click.echo_via_pager(text, color=in_colour())
        return
    if pager.strip():
        shown = f"{text if in_colour() else click.unstyle(text)}\n"
        encoded = shown.encode(sys.stdout.encoding, "backslashreplace")
        # Ctrl-C belongs to the pager, which would leave the terminal raw if we left it running.
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            code = subprocess.run(pager, shell=True, input=encoded, check=False).returncode
        finally:
            signal.signal(signal.SIGINT, handler)
        if code <= 0 or code == _INTERRUPTED:
            return
    click.echo(text, color=in_colour())


def print_text(text: str) -> None:
    """Prints text that `click.style` may have coloured, through the pager if it is long."""
    Bar.clear_all()
    if sys.stdout.isatty() and sys.stdin.isatty():
        columns, rows = os.get_terminal_size()
        lines = click.unstyle(text).split("\n")
        if rows and columns and sum(cells(line) // columns + 1 for line in lines[:rows]) >= rows:
            _page(text)
            return
    click.echo(text, color=in_colour())
