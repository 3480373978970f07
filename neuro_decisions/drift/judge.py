"""The drift rule: from what became of each file of a decision, to a grade and its evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from neuro_decisions.model.decision import DIRECT, DRIFTS, INCIDENTAL, PARTIAL, WatchedFile
from neuro_decisions.model.text import counted, shorten
from neuro_decisions.model.tuples import NamedTuple

Span = Sequence[int]  # a first and a last line, from 1

# The kinds of change to a file.
EDITED = "edited"
REFORMATTED = "reformatted"
GENERATED = "generated"
DATA = "data"  # or release notes
OPAQUE = "opaque"  # a binary file or a submodule: it has no lines, and `gone` is 1 if deleted
DELETED = "deleted"

# What a decision has in a file. It is about the files in which it has the highest stake of these.
NOTHING, ASSET, TESTS, TOOLING, DOCS, WIRING, SOURCE, USES_SUBJECT, HAS_SUBJECT = range(9)

LOST_AREAS = "its areas no longer match any file"
_FEW_LINES = 10  # in so few, every word matters
_REWORDED = 0.25  # of a line
_LONGEST_NAME = 80


class Grade(NamedTuple):
    drift: str | None  # None when it could not be worked out
    evidence: str = ""
    # When the evidence is about a subject's definition: which, and in what file.
    subject: str = ""
    file: WatchedFile | None = None


class Redefinition(NamedTuple):
    """A subject's definitions in one file, as fingerprints, where they changed."""

    subject: str
    old: Sequence[str]
    new: Sequence[str]
    returned: bool = False  # the decision's commit had deleted it


class FileDrift(NamedTuple):
    """What became of one file. Lines are lines of code: not blank, and not comments."""

    kind: str = EDITED
    added: int = 0  # by the decision's commit
    gone: int = 0
    deleted: int = 0  # by that commit, if it added none here
    back: int = 0
    redefined: Sequence[Redefinition] = ()
    old_spans: Sequence[Span] = ()  # where to look for all that counts, before the change
    new_spans: Sequence[Span] = ()  # and after it
    gone_spans: Sequence[Span] = ()  # of `old_spans`, the decision's own lines
    back_spans: Sequence[Span] = ()  # of `new_spans`, the lines that came back
    stake: int = NOTHING
    defines: Sequence[str] = ()  # which of its subjects
    reworded: int = 0  # of those that are gone
    extended: int = 0  # of those that were reworded
    regrouped: int = 0  # of those that are gone and were not reworded: new lines have their words
    inserted: int = 0  # inside its definitions
    tests_gone: int = 0  # of the tests that it wrote beside its code
    missing: Sequence[int] = ()  # lines that may be in another file, as indices into the base
    huge: bool = False  # it is opaque for its size

    @property
    def weight(self) -> tuple[bool, int, bool]:
        """Sorts files by how much of the decision's code changed in them."""
        lines = self.gone + self.back + self.inserted + self.tests_gone
        return bool(self.redefined) or self.kind == OPAQUE, lines, self.kind in (EDITED, DELETED)

    def loss(self, whole: int) -> float:
        """In lines, for a decision that has `whole`. Upkeep rewords a few in any long stretch."""
        share = _REWORDED if whole > _FEW_LINES else 1
        reworded = 0 if self.stake == DOCS else self.reworded - self.extended
        return self.gone - self.reworded - self.regrouped + share * (reworded + self.regrouped)


class Change(NamedTuple):
    """What became of a file of a decision, or of one that its code moved to."""

    file: WatchedFile
    base: str | None  # the blob that it is measured from
    drift: FileDrift | None  # None where a version cannot be read
    source: str = ""  # the file that the code came from, if it moved here
    brought: Sequence[str] = ()  # the subjects that came with it

    @property
    def rank(self) -> tuple[bool, bool, int, tuple[bool, int, bool]]:
        """Sorts the file that decides the grade last."""
        drift = self.drift or FileDrift()
        return bool(drift.redefined), any(drift.weight[:2]), drift.stake, drift.weight


Measured = Sequence[tuple[Change, FileDrift]]


def severity(drift: str | None) -> int:
    """Higher is worse. An unknown drift may be anything, so it ranks just above incidental."""
    return 2 * DRIFTS.index(drift) if drift else 1


def judge(
    subjects: Sequence[str],
    changes: Sequence[Change],
    unchanged: Iterable[FileDrift],
    threshold: float,
) -> Grade:
    """`unchanged` is read only as far as the answer needs: it may be thousands of files."""
    changed = [(change, change.drift) for change in changes if change.drift]
    files = [file for _, file in changed]
    redefined = (_redefined(subject, changed, in_tests=False) for subject in subjects)
    if grade := next(filter(None, redefined), None):
        return grade
    in_tests = {s: grade for s in subjects if (grade := _redefined(s, changed, in_tests=True))}
    vanished = [c.file.path for c, f in changed if f.kind == DELETED and not f.deleted]
    harmed = max((f.stake for f in files if f.gone or f.back or f.kind == OPAQUE), default=NOTHING)
    if not (harmed or vanished or in_tests):
        return _short_of_direct(changed, NOTHING)

    def direct(so_far: _AtStake) -> Grade | None:
        if stand_ins := [s for s in in_tests if s not in so_far.defined]:
            return in_tests[stand_ins[0]]  # no mock, but the subject itself
        if not so_far.stake:  # a commit that only moved or created files has nothing else
            return Grade(DIRECT, f"{_name(vanished[0])} is gone") if vanished else None
        return _direct(changed, so_far, threshold)

    totals = _AtStake()
    for file in files:
        totals.add(file)
    for file in unchanged:
        if not direct(totals) and totals.stake != WIRING:
            break
        totals.add(file)
    return direct(totals) or _short_of_direct(changed, totals.stake)


class _AtStake:
    """The lines of the files that a decision is about."""

    def __init__(self) -> None:
        self.stake = NOTHING
        self.added = self.deleted = 0
        self.defined: set[str] = set()  # outside its tests

    def add(self, file: FileDrift) -> None:
        if file.stake > TESTS:
            self.defined.update(file.defines)
        if file.stake > self.stake:
            self.stake, self.added, self.deleted = file.stake, 0, 0
        if file.stake == self.stake:
            self.added += file.added
            self.deleted += file.deleted


def _direct(changed: Measured, totals: _AtStake, threshold: float) -> Grade | None:
    central = [(change, file) for change, file in changed if file.stake == totals.stake]
    for change, file in central:
        if file.kind == OPAQUE:
            flaw = "too large to compare" if file.huge else "not text"
            fate = "is gone" if file.gone else f"changed, and is {flaw}"
            return Grade(DIRECT, f"{_name(change.file.path)} {fate}")
    loss, back = sum(f.loss(totals.added) for _, f in central), sum(f.back for _, f in central)
    if loss and loss / (totals.added or 1) >= threshold:
        return Grade(DIRECT, _share_gone(sum(f.gone for _, f in central), totals.added))
    if back and back / (totals.added + totals.deleted) >= threshold:
        return Grade(DIRECT, _came_back(back))
    return None


def _redefined(subject: str, changed: Measured, *, in_tests: bool) -> Grade | None:
    """A definition that went unchanged to another of the decision's files has not changed."""
    found = [
        (change, each)
        for change, file in changed
        for each in file.redefined
        if each.subject == subject and (file.stake == TESTS) == in_tests
    ]
    surviving = [fingerprint for _, each in found for fingerprint in each.new]
    for change, each in found:
        if each.returned:
            fate = "brought back"
        elif not includes(surviving, each.old):
            fate = "rewritten" if surviving else "removed"
        else:
            continue
        where = f"its code moved to {_name(change.file.path)}, where " if change.source else ""
        return Grade(DIRECT, f"{where}`{_name(subject)}` was {fate}", subject, change.file)
    return None


def includes(whole: Sequence[str], part: Sequence[str]) -> bool:
    """Copy for copy: two sections of a file may each set the same key to the same value."""
    return Counter(whole) >= Counter(part)


def _short_of_direct(changed: Measured, stake: int) -> Grade:
    """Imports, pinned versions and binary files matter only to a decision that has no more."""
    files = [f for _, f in changed if f.kind != OPAQUE and (f.stake != WIRING or stake == WIRING)]
    tests = [f for f in files if f.stake == TESTS]
    if gone := sum(f.gone for f in files if f.stake != TESTS):
        if gone == sum(f.reworded for f in files if f.stake != TESTS):
            return Grade(PARTIAL, f"{gone:,} of its lines {_were(gone)} edited")
        return Grade(PARTIAL, f"{gone:,} of its lines {_are(gone)} gone")
    if back := sum(f.back for f in files):
        return Grade(PARTIAL, _came_back(back))
    if more := sum(f.inserted for f in files if f.stake != TESTS):
        return Grade(PARTIAL, f"{counted(more, 'line')} {_were(more)} added inside its code")
    if gone := sum(f.tests_gone for f in files) + sum(f.gone for f in tests):
        return Grade(PARTIAL, f"{counted(gone, 'line')} of its tests {_are(gone)} gone")
    if any(f.inserted for f in tests):
        return Grade(PARTIAL, "its tests were extended")
    return _moved(changed) or _incidental([file for _, file in changed])


def _moved(changed: Measured) -> Grade | None:
    arrived = [change for change, _ in changed if change.source]
    if not arrived:
        return None
    last = max(reversed(arrived), key=lambda change: bool(change.brought))
    where = _name(last.file.path)
    for subject in last.brought[:1]:
        left = next((c.file for c, _ in changed if c.file.path == last.source), None)
        return Grade(INCIDENTAL, f"`{_name(subject)}` was moved to {where}", subject, left)
    return Grade(INCIDENTAL, f"its lines are intact, and some were moved to {where}")


def _incidental(files: Sequence[FileDrift]) -> Grade:
    kinds = {file.kind for file in files}
    if kinds == {GENERATED}:
        return Grade(INCIDENTAL, "only lockfiles, changelogs or generated files changed")
    if DATA in kinds and kinds <= {DATA, GENERATED}:
        return Grade(INCIDENTAL, "only data, release notes or generated files changed")
    if kinds == {REFORMATTED}:
        return Grade(INCIDENTAL, "only formatting or comments changed")
    if files and all(file.deleted for file in files):
        return Grade(INCIDENTAL, "what it deleted has not come back")
    return Grade(INCIDENTAL, "its own lines are intact")


def _name(name: str) -> str:
    return shorten(name, _LONGEST_NAME)


def _are(number: int) -> str:
    return "is" if number == 1 else "are"


def _were(number: int) -> str:
    return "was" if number == 1 else "were"


def _share_gone(gone: int, added: int) -> str:
    if gone < added:
        return f"{gone:,} of its {added:,} lines {_are(gone)} gone"
    return "its one line is gone" if added == 1 else f"all {added:,} of its lines are gone"


def _came_back(back: int) -> str:
    return f"{counted(back, 'line')} that it deleted came back"
