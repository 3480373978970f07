"""Printing for people and for scripts."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator

import click

from neuro_decisions.cli.interrupts import left_to_the_child
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.model.text import cells, printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_INTERRUPTED = 130


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def warn(text: str) -> None:
    click.echo(f"warning: {printable(text)}", err=True)


def print_json(value: object) -> None:
    """In ASCII, so that no locale mangles it and no escape sequence reaches a terminal."""
    Bar.clear_all()
    click.echo(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def _piped_to(pager: str, pieces: Iterable[str]) -> bool:
    """Whether the pager could be run."""
    with left_to_the_child(), subprocess.Popen(pager, shell=True, stdin=subprocess.PIPE) as child:
        assert child.stdin
        with contextlib.suppress(BrokenPipeError), child.stdin:  # the reader has seen enough
            for piece in pieces:
                shown = piece if in_colour() else click.unstyle(piece)
                child.stdin.write(f"{shown}\n".encode(sys.stdout.encoding, "backslashreplace"))
                child.stdin.flush()
    return child.returncode <= 0 or child.returncode == _INTERRUPTED


def _page(pieces: Iterator[str]) -> Iterator[str]:
    """As git does: `git --no-pager` is obeyed, and a pager is a shell command.

    Returns what is still to be printed.
    """
    os.environ.setdefault("LESS", "FRX")
    pager = os.environ.get("GIT_PAGER", os.environ.get("PAGER"))
    if pager is None:
        joined = (f"\n{piece}" if number else piece for number, piece in enumerate(pieces))
        click.echo_via_pager(joined, color=in_colour())
        return iter(())
    paged, again = itertools.tee(pieces)
    return iter(()) if pager.strip() and _piped_to(pager, paged) else again


def height(text: str, columns: int) -> int:
    """How many rows of a terminal it takes."""
    return sum(max(cells(line) - 1, 0) // columns + 1 for line in click.unstyle(text).split("\n"))


def print_pieces(pieces: Iterable[str]) -> None:
    """As `print_text`, for runs of lines that are made only as the reader asks for them."""
    Bar.clear_all()
    left = iter(pieces)
    if sys.stdout.isatty() and sys.stdin.isatty():
        columns, rows = os.get_terminal_size()
        ahead, left = itertools.tee(left)
        heights = (height("\n".join(piece.split("\n")[:rows]), columns) for piece in ahead)
        if rows and columns and any(total >= rows for total in itertools.accumulate(heights)):
            left = _page(left)
    for piece in left:
        click.echo(piece, color=in_colour())


def print_text(text: str) -> None:
    """Prints text that `click.style` may have coloured, through the pager if it is long."""
    print_pieces([text])


def print_either(as_json: bool, value: object, text: str) -> None:
    return print_json(value) if as_json else print_text(text)
