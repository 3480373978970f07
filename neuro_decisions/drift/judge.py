"""The drift rule: from what became of each file of a decision, to a grade and its evidence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from neuro_decisions.model.decision import DIRECT, DRIFTS, INCIDENTAL, PARTIAL
from neuro_decisions.model.text import counted, shorten
from neuro_decisions.model.tuples import NamedTuple

Span = Sequence[int]  # a first and a last line, from 1

# The kinds of change to a file.
EDITED = "edited"
REFORMATTED = "reformatted"
GENERATED = "generated"
OPAQUE = "opaque"  # a binary file or a submodule: it has no lines, and `gone` is 1 if deleted
DELETED = "deleted"

LOST_AREAS = "its areas no longer match any file"
_LONGEST_NAME = 80


class Grade(NamedTuple):
    drift: str | None  # None when it could not be worked out
    evidence: str = ""
    # When a subject's definition is the cause: which, and in what file.
    subject: str = ""
    path: str = ""
    removed: bool = False  # from every file of the decision

    def moved_to(self, path: str) -> Grade:
        """It stays `direct`: the decision does not watch that file, and needs stating again."""
        return self._replace(evidence=f"`{_name(self.subject)}` was moved to {_name(path)}")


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
    old_spans: Sequence[Span] = ()  # where to look for the above, before the change
    new_spans: Sequence[Span] = ()  # and after it

    @property
    def weight(self) -> tuple[bool, int, bool]:
        """Sorts files by how much they say about the decision."""
        direct = bool(self.redefined) or self.kind == OPAQUE
        return direct, self.gone + self.back, self.kind in (EDITED, DELETED)


def severity(drift: str | None) -> int:
    """Higher is worse. An unknown drift may be anything, so it ranks just above incidental."""
    return 2 * DRIFTS.index(drift) if drift else 1


def judge(
    subjects: Sequence[str],
    changed: Mapping[str, FileDrift],
    unchanged: Iterable[FileDrift],
    threshold: float,
) -> Grade:
    """`unchanged` is read only as far as the answer needs: it may be thousands of files."""
    for subject in subjects:
        if grade := _redefined(subject, changed):
            return grade
    for path, file in changed.items():
        if file.kind == OPAQUE:
            fate = "is gone" if file.gone else "changed, and is not text"
            return Grade(DIRECT, f"{_name(path)} {fate}")
    files = changed.values()
    gone, back = sum(f.gone for f in files), sum(f.back for f in files)
    added, deleted = sum(f.added for f in files), sum(f.deleted for f in files)
    vanished = [path for path, f in changed.items() if f.kind == DELETED and not f.deleted]
    if not (gone or back or vanished):
        return _incidental(changed)

    def reaches(part: int, whole: int) -> bool:
        return part > 0 and part / whole >= threshold

    for file in unchanged:
        if added and not reaches(gone, added) and not reaches(back, added + deleted):
            break
        added, deleted = added + file.added, deleted + file.deleted
    if reaches(gone, added):
        return Grade(DIRECT, _share_gone(gone, added))
    if reaches(back, added + deleted):
        return Grade(DIRECT, _came_back(back))
    if gone:
        return Grade(PARTIAL, f"{gone:,} of its lines {_are(gone)} gone")
    if back:
        return Grade(PARTIAL, _came_back(back))
    # A commit that only moved or created files has nothing but those files to stand on.
    return _incidental(changed) if added else Grade(DIRECT, f"{_name(vanished[0])} is gone")


def _redefined(subject: str, changed: Mapping[str, FileDrift]) -> Grade | None:
    """A definition that went unchanged to another of the decision's files has not changed."""
    found = [
        (path, change)
        for path, file in changed.items()
        for change in file.redefined
        if change.subject == subject
    ]
    surviving = {fingerprint for _, change in found for fingerprint in change.new}
    name = f"`{_name(subject)}`"
    for path, change in found:
        if change.returned:
            return Grade(DIRECT, f"{name} was brought back", subject, path)
        if not surviving.issuperset(change.old):
            verb = "rewritten" if surviving else "removed"
            return Grade(DIRECT, f"{name} was {verb}", subject, path, removed=not surviving)
    return None


def _incidental(changed: Mapping[str, FileDrift]) -> Grade:
    kinds = {file.kind for file in changed.values()}
    if kinds == {GENERATED}:
        return Grade(INCIDENTAL, "only lockfiles, changelogs or generated files changed")
    if kinds == {REFORMATTED}:
        return Grade(INCIDENTAL, "only formatting or comments changed")
    if all(file.deleted for file in changed.values()) and changed:
        return Grade(INCIDENTAL, "what it deleted has not come back")
    return Grade(INCIDENTAL, "its own lines are intact")


def _name(name: str) -> str:
    return shorten(name, _LONGEST_NAME)


def _are(number: int) -> str:
    return "is" if number == 1 else "are"


def _share_gone(gone: int, added: int) -> str:
    if gone < added:
        return f"{gone:,} of its {added:,} lines {_are(gone)} gone"
    return "its one line is gone" if added == 1 else f"all {added:,} of its lines are gone"


def _came_back(back: int) -> str:
    return f"{counted(back, 'line')} that it deleted came back"
