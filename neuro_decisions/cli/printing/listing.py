"""Decisions as lines of text."""

import itertools
import os
import sys
from collections.abc import Iterable, Sequence

import click

from neuro_decisions.cli.printing.output import print_pieces
from neuro_decisions.model.decision import ACTIVE, INCIDENTAL, STALE, Decision
from neuro_decisions.model.text import cells, printable, shorten

_COLOURS = {ACTIVE: "green", STALE: "yellow"}
_WIDEST_STATUS = len(f"{STALE}:{INCIDENTAL}")


def status_text(decision: Decision) -> str:
    """`ACTIVE`, or `STALE:direct`."""
    drift = decision.stale.drift if decision.stale else None
    return f"{decision.status}:{drift}" if drift else decision.status


def _fitted(text: str, room: int) -> str:
    length = room
    while cells(shorten(text, length)) > room:
        length -= 1
    return shorten(text, length)


def decision_lines(decisions: Sequence[Decision], width: int = 0) -> list[str]:
    """Id, status, date and rationale. On a terminal, each is cut to one line."""
    columns = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    width = width or max((len(status_text(decision)) for decision in decisions), default=0)
    lines, named = [], max((len(decision.reference) for decision in decisions), default=0)
    for decision in decisions:
        status = status_text(decision).ljust(width)
        date = printable(decision.date or "")[:10].ljust(10)
        rationale = f"{'[loose] ' if decision.loose else ''}{printable(decision.rationale)}"
        if columns:
            rationale = _fitted(rationale, max(columns - named - width - 17, 30))
        parts = (
            click.style(decision.reference.ljust(named), fg="cyan"),
            click.style(status, fg=_COLOURS.get(decision.status, "red")),
            click.style(date, dim=True),
            rationale,
        )
        lines.append("  ".join(parts))
    return lines


def print_decisions(
    first: Sequence[Decision], later: Iterable[Sequence[Decision]] | None, nothing: str
) -> None:
    """`nothing` goes to stderr, so that a pipe gets only decisions."""
    if not first:
        click.echo(nothing, err=True)
        return
    if first[0].loose:
        click.echo("No decision has every word. These loose matches have some.", err=True)
    width = 0 if later is None else _WIDEST_STATUS
    pages = itertools.chain([first], later or ())
    print_pieces("\n".join(decision_lines(page, width)) for page in pages)
