"""One item of the queue: the evidence on a STALE decision, cut to what fits a screen."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from neuro_decisions.drift.causes import Causes
from neuro_decisions.drift.grading import grade
from neuro_decisions.drift.hunks import FileDiff
from neuro_decisions.drift.judge import TESTS, Change, FileDrift
from neuro_decisions.drift.measurer import Measurer
from neuro_decisions.git.history import messages, signatures
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, WatchedFile
from neuro_decisions.model.subjects import unique
from neuro_decisions.review import excerpts
from neuro_decisions.review.culprits import lines_changed
from neuro_decisions.review.evidence import diffs
from neuro_decisions.review.excerpts import OWN, WITHIN, DiffLine, Marks, Run
from neuro_decisions.review.guard_states import breakers

ROOM = 24
WIDTH = 160
MOST_CULPRITS = 3
SYMBOLS = {OWN: ">", WITHIN: "*", "": " "}


class Excerpt(NamedTuple):
    path: str
    old_path: str
    note: str  # "deleted", "generated", "not text"
    runs: Sequence[Run]  # lines were left out between one and the next

    def rows(self) -> list[tuple[str, str, str]]:
        """The margin, sign and text of each line, with a row of dots between runs."""
        digits = len(str(max((line.number for line in _lines(self.runs)), default=0)))
        rows = []
        for run in self.runs:
            rows.append((f"  {'…':>{digits}}", "", ""))
            rows += [(f"{SYMBOLS[x.mark]} {x.number:>{digits}} ", x.sign, x.text) for x in run]
        return rows[1:]


class Culprit(NamedTuple):
    commit: str
    date: str
    author: str
    subject: str
    lines: int  # how many of the marked lines it changed, in the files shown


class Item(NamedTuple):
    decision: Decision  # with its grade, and every commit that made it STALE
    excerpts: Sequence[Excerpt] = ()  # the most telling file first
    other_files: Sequence[Excerpt] = ()  # those that changed too, with no runs
    own_lines: int = 0  # how many of its own lines changed, shown or not
    culprits: Sequence[Culprit] = ()  # the foremost; with no line marked, the newest
    other_commits: int = 0

    @property
    def rows(self) -> int:
        """How much of their room the excerpts take."""
        return sum(len(run) + 1 for each in self.excerpts for run in each.runs)

    def shown(self, mark: str) -> int:
        return sum(line.mark == mark for each in self.excerpts for line in _lines(each.runs))


class _Unblamed(NamedTuple):
    """An item that has no commits yet."""

    item: Item
    marked: Mapping[str, Run]  # each file's marked lines, shown or not
    files: Sequence[WatchedFile]  # its own, and those that its code moved to


def _lines(runs: Sequence[Run]) -> Iterator[DiffLine]:
    return (line for run in runs for line in run)


def _marked(diff: FileDiff, drift: FileDrift | None) -> list[Run]:
    drift = drift or FileDrift()
    before, after = (
        Marks(drift.gone_spans, drift.old_spans),
        Marks(drift.back_spans, drift.new_spans),
    )
    return [excerpts.marked(hunk, before, after) for hunk in diff.hunks]


def _culprits(ws: Workspace, commits: Sequence[str], changed: Counter[str]) -> list[Culprit]:
    """`commits` are the newest first, which settles a tie."""
    guilty = [commit for commit in commits if changed[commit]] or commits
    foremost = sorted(guilty, key=lambda commit: -changed[commit])[:MOST_CULPRITS]
    signed, said = signatures(ws.repo, foremost), messages(ws.repo, foremost)
    return [Culprit(c, *signed[c], said[c].partition("\n")[0], changed[c]) for c in foremost]


def _blamed(ws: Workspace, measurer: Measurer, causes: Causes, draft: _Unblamed) -> Item:
    """With its commits. The files that are not shown are not worth the search."""
    found, marked, files = draft
    decision, shown = found.decision, {each.path for each in found.excerpts}
    if decision.stale is None:
        return found
    changed: Counter[str] = Counter()
    for file in files:
        if file.changed and file.path in shown:
            removed, added = ({x.number for x in marked[file.path] if x.sign == s} for s in "-+")
            edits = takewhile(lambda _: ws.wait > 0, causes.since(file))
            changed += lines_changed(measurer, file, edits, removed, added)
    breaking = breakers(ws, decision)
    commits = unique((*breaking, *causes.stale_commits(files)))
    culprits = _culprits(ws, breaking or commits, changed)
    return found._replace(
        decision=decision._replace(stale=decision.stale._replace(commits=commits)),
        culprits=culprits,
        other_commits=len(commits) - len(culprits),
    )


def _to_mark(changes: Sequence[Change]) -> dict[str, FileDrift]:
    """By path. Its tests are left out where it lost lines elsewhere, as the grade leaves them."""
    found = {change.file.path: change.drift for change in reversed(changes) if change.drift}
    rest = {path: drift for path, drift in found.items() if drift.stake != TESTS}
    return rest if any(drift.gone or drift.back for drift in rest.values()) else found


def _excerpted(measurer: Measurer, decision: Decision, room: int, width: int) -> _Unblamed:
    watched = decision.watched if decision.stale else ()
    changes = measurer.trace(decision.subjects, watched)
    measured = _to_mark(changes)
    changed = list(diffs(measurer, changes))
    hunks = [_marked(diff, measured.get(diff.path)) for diff in changed]
    about = " ".join((decision.rationale, *decision.subjects, *decision.constraints))
    chosen = excerpts.cut(hunks, excerpts.words_of(about), room, width)
    files, marked = [], {}
    for diff, whole, runs in zip(changed, hunks, chosen, strict=True):
        files.append(Excerpt(diff.path, diff.old_path, diff.note, runs))
        marked[diff.path] = tuple(line for line in _lines(whole) if line.mark)
    own = sum(line.mark == OWN for line in _lines([*marked.values()]))
    shown, others = [f for f in files if f.runs], [f for f in files if not f.runs]
    reached = [change.file for change in changes if change.source]
    return _Unblamed(Item(decision, shown, others, own), marked, [*watched, *reached])


def items(
    ws: Workspace,
    decisions: Sequence[Decision],
    *,
    room: int = ROOM,
    width: int = WIDTH,
    commits: bool = True,
) -> list[Item]:
    """The excerpts of each take `room` lines at most, counting one above each run.

    The `commits` cost a walk of the history, which serves all the decisions.
    """
    graded = grade(ws, decisions, deadline=ws.deadline, blame=commits)
    with Measurer(ws) as measurer:
        found = [_excerpted(measurer, each, room, width) for each in graded]
        if not commits:
            return [draft.item for draft in found]
        causes = Causes(ws, (file for draft in found for file in draft.files))
        return [_blamed(ws, measurer, causes, draft) for draft in found]
