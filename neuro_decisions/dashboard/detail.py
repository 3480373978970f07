"""All that the page of one decision shows."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from neuro_decisions.dashboard import drawing
from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.graph import traversal
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import PROPOSED, Decision
from neuro_decisions.model.links import ends
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import shorten
from neuro_decisions.review.card import card
from neuro_decisions.review.evidence import stale_diff
from neuro_decisions.review.excerpts import Marks, Run, marked
from neuro_decisions.review.guard_states import broken_in
from neuro_decisions.review.item import Item, items
from neuro_decisions.status import lookup
from neuro_decisions.status.moments import Moment, history
from neuro_decisions.status.suggestions import suggested
from neuro_decisions.status.undo import LastVerdict, last_verdicts
from neuro_decisions.status.verdicts import would_overrule

_LONGEST_GRADING = 10.0
_MOST_LINES, _MOST_LINES_IN_FULL = 400, 10_000
_ROOM = 18  # lines of evidence, which leaves a laptop's screen room for the card and the verdict
_WIDEST_LINE = 500
_MOST_NEIGHBOURS = 100


class Patch(NamedTuple):
    file: FileDiff
    runs: list[Run]
    cut: int  # how many more lines there are


class Detail(NamedTuple):
    decision: Decision
    card: list[tuple[str, tuple[str, ...]]]
    item: Item
    history: list[Moment]
    drawing: drawing.Drawing | None
    patches: Sequence[Patch] = ()
    last: LastVerdict | None = None
    suggestion: Suggestion | None = None
    retired_by: str | None = None  # what a restore would overrule

    @property
    def seen(self) -> str:
        return fingerprint(self.decision)


def fingerprint(decision: Decision) -> str:
    """Of what a verdict would accept or overrule, so that nobody accepts what they did not see."""
    facts = decision.watched, decision.areas, decision.reason, decision.links, decision.details
    return hashlib.sha256(ascii((facts, broken_in(decision))).encode()).hexdigest()[:16]


def _patches(files: Sequence[FileDiff], room: int) -> Iterator[Patch]:
    for file in files:
        runs, cut = [], 0
        for hunk in file.hunks:
            if lines := marked(hunk, Marks(), Marks())[:room]:
                runs.append(tuple(x._replace(text=shorten(x.text, _WIDEST_LINE)) for x in lines))
            room, cut = room - len(lines), cut + len(hunk.lines) - len(lines)
        yield Patch(file, runs, cut)


def evidence(ws: Workspace, decision: Decision, *, commits: bool) -> Item:
    return items(ws.within(_LONGEST_GRADING), [decision], room=_ROOM, commits=commits)[0]


def _changed(runs: Iterable[Run]) -> int:
    return sum(line.sign != " " for run in runs for line in run)


def _detail(ws: Workspace, decision: Decision) -> Detail:
    item = evidence(ws, decision, commits=False) if decision.stale else Item(decision)
    edges = traversal.edges_near(ws, [decision.id], drawing.DEPTH, _MOST_NEIGHBOURS)
    around = {other.id: other for other in lookup.load(ws, ends(edges))}
    return Detail(
        item.decision,
        card(ws, decision).rows(),
        item,
        history(ws, decision),
        drawing.draw(decision.id, edges, around | {decision.id: item.decision}),
    )


def detail(ws: Workspace, decision: Decision, *, full: bool = False) -> Detail:
    """The commits that made it STALE are left out: finding them can take seconds."""
    one, files = decision.id, stale_diff(ws, decision, full=True) if full else []
    return _detail(ws, decision)._replace(
        patches=list(_patches(files, _MOST_LINES_IN_FULL)),
        last=last_verdicts(ws, [one]).get(one),
        suggestion=suggested(ws, [one]).get(one),
        retired_by=None if decision.status == PROPOSED else would_overrule(ws, [one]).get(one),
    )


def exported_detail(ws: Workspace, decision: Decision) -> Detail:
    """Its reader cannot ask for the whole diff, so it has more of it, where there is more."""
    found = _detail(ws, decision)
    patches = list(_patches(stale_diff(ws, decision), _MOST_LINES))
    shown = _changed(run for excerpt in found.item.excerpts for run in excerpt.runs)
    more = _changed(run for patch in patches for run in patch.runs) > shown
    return found._replace(patches=patches) if more else found
