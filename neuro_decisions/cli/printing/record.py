"""One decision in full, and the change that made it STALE, as `show` and `review` print them."""

from collections.abc import Iterable, Sequence

import click

from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.git.history import summaries
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import ACTIVE, STALE, Decision
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.recall.rendering import STALE_MARK

Row = tuple[str, Sequence[str]]

_MOST_ITEMS = 10  # files or commits in one list
_MOST_DIFF_LINES = 200
_WIDEST_DIFF_LINE = 400
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def heading(decision: Decision) -> list[str]:
    colour = {ACTIVE: "green", STALE: "yellow"}.get(decision.status, "red")
    about = (decision.source, decision.author, (decision.date or "")[:10])
    first = (
        click.style(f"decision {decision.id}", bold=True),
        click.style(decision.status, fg=colour),
        click.style(printable(", ".join(filter(None, about))), dim=True),
    )
    return ["  ".join(first), "", f"    {printable(decision.rationale)}"]


def some(items: Sequence[str], full: bool) -> list[str]:
    if full or len(items) <= _MOST_ITEMS + 1:
        return list(items)
    return [*items[:_MOST_ITEMS], f"and {len(items) - _MOST_ITEMS:,} more"]


def table(rows: Iterable[Row]) -> list[str]:
    """Each label once, beside the first of its lines; after a blank line, if there are any."""
    filled = [(f"{printable(label)}:", lines) for label, lines in rows if any(lines)]
    width = max((len(label) for label, _ in filled), default=0)
    text = [""] if filled else []
    for label, items in filled:
        lines = [line for item in items for line in item.split("\n")]
        for number, line in enumerate(lines):
            margin = click.style(label.ljust(width), fg="cyan") if not number else " " * width
            text.append(f"{margin} {printable(line, keep=chr(9))}".rstrip())
    return text


def staleness(ws: Workspace, decision: Decision, diff: Sequence[FileDiff], full: bool) -> list[str]:
    if decision.stale is None:
        return []
    stale = decision.stale
    grade = f"{stale.drift}: {stale.evidence}" if stale.drift else "unknown: a blob is not here"
    rows = [
        ("Drift", [printable(grade)]),
        ("Changed", some([printable(_described(file)) for file in diff], full)),
        ("Changed by", some([*map(printable, summaries(ws.repo, stale.commits or ()))], full)),
    ]
    return ["", click.style(STALE_MARK, fg="yellow"), *table(rows), *_patch(decision, diff, full)]


def _described(file: FileDiff) -> str:
    notes = [f"was {file.old_path}"] if file.old_path != file.path else []
    notes += [file.note] if file.note else []
    return f"{file.path} ({'; '.join(notes)})" if notes else file.path


def _patch(decision: Decision, diff: Sequence[FileDiff], full: bool) -> list[str]:
    lines = [(n < 2, line) for file in diff for n, line in enumerate(file.lines())]
    shown = lines if full else lines[:_MOST_DIFF_LINES]
    text = [""] if shown else []
    for is_header, line in shown:
        plain = printable(line if full else shorten(line, _WIDEST_DIFF_LINE), keep="\t")
        colour = None if is_header else _DIFF_COLOURS.get(line[0])
        text.append(click.style(plain, fg=colour, bold=is_header or None))
    elsewhere = sum(file.omitted for file in diff)
    left_out = [counted(len(lines) - len(shown), "more line")] * (len(lines) > len(shown))
    left_out += [f"{counted(elsewhere, 'hunk')} away from its code"] * bool(elsewhere)
    if left_out:
        rest = f"Left out: {' and '.join(left_out)}. `neuro-decisions show {decision.id} --full`"
        text += ["", click.style(f"{rest} shows all.", dim=True)]
    return text
