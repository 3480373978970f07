"""All that the page of one decision shows."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.dashboard import drawing
from neuro_decisions.dashboard.board import UNGRADED, drift_of
from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.facade import with_drift
from neuro_decisions.graph import traversal
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.links import ends
from neuro_decisions.model.text import shorten
from neuro_decisions.review.card import card
from neuro_decisions.review.evidence import stale_diff
from neuro_decisions.status import lookup
from neuro_decisions.status.moments import Moment, history

_LONGEST_GRADING = 10.0
_MOST_LINES, _MOST_LINES_IN_FULL = 400, 10_000
_WIDEST_LINE = 500
_MOST_NEIGHBOURS = 100
_KINDS = {"+": "added", "-": "removed", " ": "same"}


class Line(NamedTuple):
    kind: str  # added, removed, same, or the header of a hunk
    old: int | None
    new: int | None
    text: str


class Patch(NamedTuple):
    file: FileDiff
    lines: list[Line]
    cut: int  # how many more lines there are


class Detail(NamedTuple):
    decision: Decision
    card: list[tuple[str, tuple[str, ...]]]
    patches: list[Patch]
    history: list[Moment]
    drawing: drawing.Drawing | None
    full: bool

    @property
    def seen(self) -> str:
        return fingerprint(self.decision)


def fingerprint(decision: Decision) -> str:
    """Of what a restore would accept or overrule, so that nobody accepts what they did not see."""
    facts = decision.watched, decision.areas, decision.reason, decision.links
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _numbered(file: FileDiff) -> Iterator[Line]:
    for hunk in file.hunks:
        yield Line("hunk", None, None, hunk.header)
        old, new = map(int, re.findall(r"[-+](\d+)", hunk.header)[:2])
        for line in hunk.lines:
            in_old, in_new = line[0] != "+", line[0] != "-"
            text = shorten(line, _WIDEST_LINE)
            yield Line(_KINDS[line[0]], old if in_old else None, new if in_new else None, text)
            old, new = old + in_old, new + in_new


def _patches(files: Sequence[FileDiff], room: int) -> Iterator[Patch]:
    for file in files:
        lines = list(_numbered(file))
        yield Patch(file, lines[:room], max(len(lines) - room, 0))
        room = max(room - len(lines), 0)


def detail(ws: Workspace, decision: Decision, *, full: bool = False) -> Detail:
    """The commits that made it STALE are left out: finding them can take seconds."""
    if drift_of(decision) == UNGRADED:
        decision = with_drift(ws.within(_LONGEST_GRADING), decision)
    edges = traversal.edges_near(ws, [decision.id], drawing.DEPTH, _MOST_NEIGHBOURS)
    around = {other.id: other for other in lookup.load(ws, ends(edges))}
    room = _MOST_LINES_IN_FULL if full else _MOST_LINES
    return Detail(
        decision,
        card(ws, decision).rows(),
        list(_patches(stale_diff(ws, decision, full=full), room)),
        history(ws, decision),
        drawing.draw(decision.id, edges, around | {decision.id: decision}),
        full,
    )
