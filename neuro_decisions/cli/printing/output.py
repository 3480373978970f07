"""Printing for people and for scripts."""

import json
import os
import subprocess
import sys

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


def _page(text: str) -> None:
    """As git does: `git --no-pager` is obeyed, and a pager is a shell command."""
    os.environ.setdefault("LESS", "FRX")
    pager = os.environ.get("GIT_PAGER", os.environ.get("PAGER"))
    if pager is None:
        click.echo_via_pager(text, color=in_colour())
        return
    if pager.strip():
        shown = f"{text if in_colour() else click.unstyle(text)}\n"
        encoded = shown.encode(sys.stdout.encoding, "backslashreplace")
        with left_to_the_child():
            code = subprocess.run(pager, shell=True, input=encoded, check=False).returncode
        if code <= 0 or code == _INTERRUPTED:
            return
    click.echo(text, color=in_colour())


def height(text: str, columns: int) -> int:
    """How many rows of a terminal it takes."""
    return sum(max(cells(line) - 1, 0) // columns + 1 for line in click.unstyle(text).split("\n"))


def print_text(text: str) -> None:
    """Prints text that `click.style` may have coloured, through the pager if it is long."""
    Bar.clear_all()
    if sys.stdout.isatty() and sys.stdin.isatty():
        columns, rows = os.get_terminal_size()
        if rows and columns and height("\n".join(text.split("\n")[:rows]), columns) >= rows:
            _page(text)
            return
    click.echo(text, color=in_colour())


def print_either(as_json: bool, value: object, text: str) -> None:
    return print_json(value) if as_json else print_text(text)
