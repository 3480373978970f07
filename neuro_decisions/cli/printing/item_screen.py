"""An item of the review queue, on one screen."""

import os
import sys
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from neuro_decisions.cli.printing.blocks import (
    BLANK,
    Block,
    Row,
    highlighted,
    indented,
    line,
    rendered,
    signed,
    table,
)
from neuro_decisions.cli.printing.output import height
from neuro_decisions.cli.printing.record import described, drift_row, guard_row, record, title
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, cite
from neuro_decisions.model.rulings import RESTORE
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.recall.rendering import STALE_MARK
from neuro_decisions.review import evidence
from neuro_decisions.review.excerpts import OWN, WITHIN
from neuro_decisions.review.item import SYMBOLS, WIDTH, Excerpt, Item, items

_ROWS_IN_A_PIPE, _MOST_ROWS = 40, 50
_AROUND = 3  # rows for the question, and a blank one on each side of the item
_LEAST_ROOM, _FAIR_ROOM = 4, 10  # for code; rather than go below the second, the foot is cut
_MARGIN = 10  # columns before a line of code
_LABELS = 14  # and before the text of a row
_TAB = 4
# From generous to tight: the rows for a rationale or a suggestion, the entries of a list, and the
# rows for each of those.
_ALLOWANCES = ((10, 3, 3), (5, 2, 2), (4, 1, 1), (2, 1, 1))


def suggestion_text(suggestion: Suggestion) -> str:
    verdict = "still holds" if suggestion.kind == RESTORE else "retract"
    return printable(f"{verdict}: {suggestion.reason} ({suggestion.author})")


def _rows(decision: Decision, context: Sequence[str]) -> list[Row]:
    return [
        ("Context", context),
        ("Subjects", [", ".join(decision.subjects)]),
        ("Rejected", decision.rejected),
        ("Constraints", decision.constraints),
    ]


def _source(decision: Decision) -> Row:
    return "Source", [cite(decision.commit, decision.path)]


def in_full(ws: Workspace, decision: Decision, suggestion: Suggestion | None, lead: str) -> str:
    decision = evidence.with_evidence(ws, decision)
    rows = [*_rows(decision, decision.context.split("\n")), _source(decision)]
    rows.append(guard_row(decision, None))
    rows.append(("Suggested", [suggestion_text(suggestion)] if suggestion else []))
    diff, commits = evidence.stale_diff(ws, decision, full=True), evidence.culprits(ws, decision)
    return rendered(record(decision, rows, diff, commits, full=True, lead=lead))


def _code(excerpt: Excerpt, width: int) -> Block:
    name = shorten(printable(described(excerpt)), width)
    rows = [(margin, sign, printable(text, keep="\t")) for margin, sign, text in excerpt.rows()]

    def draw() -> RenderableType:
        drawn = [Text(name, "bold")]
        code = highlighted(excerpt.path, (text.expandtabs(_TAB) for *_, text in rows))
        for (margin, sign, _), tokens in zip(rows, code, strict=False):
            style = "dim" if margin[0] == " " else "bold yellow"
            drawn.append(Text.assemble((margin, style), signed(sign, tokens)))
        for text in drawn:
            text.truncate(width, overflow="ellipsis")
        return Group(*drawn)

    return Block("\n".join([name, *map("".join, rows)]), draw)


def _legend(item: Item) -> str:
    said = []
    if shown := item.shown(OWN):
        share = f"{shown} of its {item.own_lines:,}" if shown < item.own_lines else "its"
        lines = "lines" if item.own_lines > 1 else "line"
        said.append(f"{SYMBOLS[OWN]} marks {share} own changed {lines}")
    if item.shown(WITHIN):
        said.append(f"{SYMBOLS[WITHIN]} marks a change inside its code")
    return f"({'; '.join(said)})" if said else ""


def _and_more(text: str, more: int, width: int) -> str:
    rest = f" (and {more:,} more)" if more else ""
    return shorten(printable(text), width - len(rest)) + rest


def _foot(item: Item, width: int, terse: bool) -> list[Row]:
    commits = [f"{c.commit[:7]} {c.date[:10]} {c.author}: {c.subject}" for c in item.culprits]
    if terse and commits and item.excerpts:
        more = len(commits) - 1 + item.other_commits
        return [("Changed by", [_and_more(commits[0], more, width)])]
    commits = [shorten(printable(text), width) for text in commits]
    if item.other_commits:
        commits.append(f"and {counted(item.other_commits, 'more commit')} to its files")
    others = item.other_files
    files = [_and_more(described(others[0]), len(others) - 1, width)] if others else []
    return [("Changed by", commits), ("Other files" if item.excerpts else "Changed", files)]


def _evidence(item: Item, width: int, terse: bool) -> Iterator[Block]:
    if item.excerpts:
        yield from (BLANK, *(_code(excerpt, width) for excerpt in item.excerpts))
    legend, foot = _legend(item), table(_foot(item, width - _LABELS, terse))
    yield from [line((legend, "yellow")), *foot[1:]] if legend else foot


def _head(
    decision: Decision, suggestion: Suggestion | None, allowance: Sequence[int], width: int
) -> Iterator[Block]:
    prose, most, each = allowance
    width -= _LABELS

    def listed(entries: Sequence[str]) -> list[str]:
        last = min(most, len(entries)) - 1
        return [
            _and_more(entry, len(entries[most:]) if at == last else 0, each * width)
            for at, entry in enumerate(entries[:most])
        ]

    context = [decision.context.replace("\n", " ")]
    rows: list[Row] = [(label, listed(entries)) for label, entries in _rows(decision, context)]
    if allowance != _ALLOWANCES[-1]:
        rows.append(_source(decision))
    if decision.stale:
        rows.append(drift_row(decision.stale))
    rows.append(guard_row(decision, most, width))
    if suggestion:
        rows.append(("Suggested", [shorten(suggestion_text(suggestion), prose * width)]))
    yield indented(shorten(printable(decision.rationale), prose * width), 4)
    yield from [line((STALE_MARK, "yellow"))] if decision.stale else []
    yield from table(rows)[1:]


def on_a_screen(ws: Workspace, decision: Decision, suggestion: Suggestion | None, lead: str) -> str:
    """The words get up to half of the rows, and the code what the commits leave of the rest."""
    columns, rows = os.get_terminal_size() if sys.stdout.isatty() else (0, 0)
    rows = min(rows or _ROWS_IN_A_PIPE, _MOST_ROWS) - _AROUND
    width = max(columns - 1, 2 * _LABELS) if columns else WIDTH + _MARGIN

    def size(text: str) -> int:
        return height(text, columns) if columns else text.count("\n") + 1

    room = max(rows, _LEAST_ROOM)
    (item,) = items(ws, [decision], room=room, width=width - _MARGIN)
    for allowance in _ALLOWANCES:
        blocks = _head(item.decision, suggestion, allowance, width)
        if size(head := rendered([title(decision, lead), *blocks])) <= rows // 2:
            break

    def whole(shown: Item, terse: bool) -> str:
        return "\n".join(filter(None, (head, rendered(_evidence(shown, width, terse)))))

    terse = size(whole(item, False)) - max(item.rows - _FAIR_ROOM, 0) > rows
    while size(text := whole(item, terse)) > rows and room > _LEAST_ROOM:
        room = max(min(room, item.rows) - (size(text) - rows), _LEAST_ROOM)
        (less,) = items(ws, [decision], room=room, width=width - _MARGIN, commits=False)
        item = item._replace(excerpts=less.excerpts, other_files=less.other_files)
    return text
