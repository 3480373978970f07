"""One decision in full, and the change that made it STALE, as `show` and `review` print them."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from neuro_decisions.cli.printing.blocks import BLANK, Block, Row, indented, line, patch, table
from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.model.decision import ACTIVE, STALE, Decision, Staleness
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.recall.rendering import STALE_MARK
from neuro_decisions.review.guard_states import BROKEN, guard_states, place_of
from neuro_decisions.review.item import Excerpt

_MOST_ITEMS = 10  # files or commits in one list
_MOST_DIFF_LINES = 200
_WIDEST_DIFF_LINE = 400
_UNDER = " " * (len(BROKEN) + 2)


def some(items: Sequence[str], full: bool) -> list[str]:
    if full or len(items) <= _MOST_ITEMS + 1:
        return list(items)
    return [*items[:_MOST_ITEMS], f"and {len(items) - _MOST_ITEMS:,} more"]


def drift_row(stale: Staleness) -> Row:
    grade = f"{stale.drift}: {stale.evidence}" if stale.drift else "unknown: a blob is not here"
    return "Drift", [printable(grade)]


def guard_row(decision: Decision, most: int | None = _MOST_ITEMS, width: int = sys.maxsize) -> Row:
    """Each guard, and under a broken one its lines. `most` bounds both the guards and the lines."""
    states = guard_states(decision)
    lines, room = [], most
    for each in states[:most]:
        lines.append(f"{each.state:{len(BROKEN)}}  {each.written}" if each.state else each.written)
        shown = each.breaches[:room]
        lines += (f"{_UNDER}{place_of(one)}  {one.text}".rstrip() for one in shown)
        if more := len(each.breaches) - len(shown):
            lines.append(f"{_UNDER}and {more:,} more")
        room = room and max(room - len(shown), 1)
    if rest := states[most:] if most else []:
        broken = sum(bool(each.breaches) for each in rest)
        lines.append(f"and {len(rest):,} more" + (f", {broken:,} broken" if broken else ""))
    return "Guards", [shorten(printable(text), width) for text in lines]


def _stale_rows(
    stale: Staleness, diff: Sequence[FileDiff], commits: Sequence[str], full: bool
) -> list[Row]:
    changed = [described(file) for file in diff] or stale.files
    return [
        drift_row(stale),
        ("Changed", some([*map(printable, changed)], full)),
        ("Changed by", some([*map(printable, commits)], full)),
    ]


def described(file: FileDiff | Excerpt) -> str:
    notes = [f"was {file.old_path}"] if file.old_path != file.path else []
    notes += [file.note] if file.note else []
    return f"{file.path} ({'; '.join(notes)})" if notes else file.path


def _patch(diff: Sequence[FileDiff], full: bool) -> tuple[list[tuple[str, list[str]]], str]:
    """Each file's path with the lines of its diff that are shown, and what is left out."""
    files, room = [], sys.maxsize if full else _MOST_DIFF_LINES
    for file in diff:
        lines = file.lines()
        shown = [
            text if full else shorten(text, _WIDEST_DIFF_LINE) for text in lines[: max(room, 0)]
        ]
        if shown:
            files.append((file.path, [printable(text, keep="\t") for text in shown]))
        room -= len(lines)
    left_out = [counted(-room, "more line")] if room < 0 else []
    if elsewhere := sum(file.omitted for file in diff):
        left_out.append(f"{counted(elsewhere, 'hunk')} away from its code")
    return files, " and ".join(left_out)


def title(decision: Decision, lead: str = "") -> Block:
    colour = {ACTIVE: "green", STALE: "yellow"}.get(decision.status, "red")
    about = ", ".join(filter(None, (decision.source, decision.author, (decision.date or "")[:10])))
    name = (f"decision {decision.reference}", "bold")
    return line(lead, name, "  ", (decision.status, colour), "  ", (printable(about), "dim"))


def record(
    decision: Decision,
    rows: Iterable[Row],
    diff: Sequence[FileDiff],
    commits: Sequence[str],
    *,
    full: bool,
    lead: str = "",
) -> Iterator[Block]:
    """`commits` has a line for each that made it STALE."""
    yield title(decision, lead)
    yield from (BLANK, indented(printable(decision.rationale), 4), *table(rows))
    if decision.stale is None:
        return
    yield from (BLANK, line((STALE_MARK, "yellow")))
    yield from table(_stale_rows(decision.stale, diff, commits, full))
    files, left_out = _patch(diff, full)
    if files:
        yield from (BLANK, *(patch(path, lines) for path, lines in files))
    if left_out:
        rest = f"Left out: {left_out}. `neuro-decisions show {decision.id} --full` shows all."
        yield from (BLANK, line((rest, "dim")))
