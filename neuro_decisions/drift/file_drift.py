"""What became of the lines and the definitions that a decision's commit left in one file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from neuro_decisions.drift import judge
from neuro_decisions.source.canonical import Code
from neuro_decisions.source.heirs import heirs
from neuro_decisions.source.survival import arrivals, follow, gained, locate, runs
from neuro_decisions.source.version import Version

_MOST_SPANS = 200


class Life(NamedTuple):
    """A file's versions, the oldest first. Where nothing changed, two are the same object."""

    before: Version
    decided: Version
    accepted: Version  # by the latest verdict: what replaced the commit's lines there is its own
    base: Version  # what the change is measured from: `accepted`, or the start of a range
    current: Version


def added_lines(before: Version, decided: Version) -> set[int]:
    """Indices into `decided.code`. A line that the commit moved is its own: order is meaning."""
    if before is decided:
        return set()
    return gained(before.code, decided.code)


def is_a_move(old: Version, new: Version) -> bool:
    """Whether a deleted file and an added one are alike enough to be one file."""
    shared = len(set(old.code.keys) & set(new.code.keys))
    return 2 * shared >= max(len(set(old.code.keys)), len(set(new.code.keys)))


def spans(code: Code, lines: Iterable[int]) -> list[judge.Span]:
    return [(code.numbers[run[0]], code.numbers[run[-1]]) for run in runs(sorted(lines))]


def overlap(first: int, last: int, others: Iterable[judge.Span]) -> bool:
    return any(first <= end and start <= last for start, end in others)


def measure(life: Life, subjects: Sequence[str]) -> judge.FileDrift:
    touched = life.decided if life.decided.exists else life.before
    if any(version.binary for version in (touched, life.base, life.current)):
        return judge.FileDrift(judge.OPAQUE, gone=int(not life.current.exists))
    if any(version.plain for version in life):  # all must be read in the same way
        plain = {v: Version(v.path, v.source if v.exists else None, plain=True) for v in life}
        life = Life(*(plain[version] for version in life))
    before, decided, accepted, base, current = life
    own = added_lines(before, decided)
    deleted = set() if own or before is decided else _deleted_lines(before.code, decided.code)
    if accepted is not decided and own:
        own = heirs(decided.code, accepted.code, own)
    counts = judge.FileDrift(
        judge.EDITED if current.exists else judge.DELETED, len(own), deleted=len(deleted)
    )
    if base is current:
        return counts
    if base.exists and current.exists and base.reads_as(current):
        return counts._replace(kind=judge.REFORMATTED)
    if base is not accepted and own:
        own = {line for place in locate(accepted.code, base.code, own).values() for line in place}

    # A return to the state before the commit undoes it, even if all it did was reorder lines.
    undone = current.exists and current.reads_as(before)
    gone = own if undone or not own else own - locate(base.code, current.code, own).keys()
    back = _returned_lines(life, deleted) if deleted else set()
    old_spans, new_spans = spans(base.code, gone), spans(current.code, back)
    redefined = []
    for subject in subjects:
        if change := _redefinition(life, subject, own, old_spans, new_spans):
            redefined.append(change)
    return counts._replace(
        gone=min(len(gone), counts.added),
        back=min(len(back), len(deleted)),
        redefined=redefined,
        old_spans=old_spans[-_MOST_SPANS:],
        new_spans=new_spans[-_MOST_SPANS:],
    )


def _deleted_lines(before: Code, decided: Code) -> set[int]:
    """Less those of punctuation alone, which any new code would bring back."""
    kept = follow(before, decided)
    return {
        index
        for index, key in enumerate(before.keys)
        if index not in kept and any(map(str.isalnum, key))
    }


def _returned_lines(life: Life, deleted: set[int]) -> set[int]:
    """The lines of the current version that the commit had deleted, and the base did not have."""
    current = life.current.code
    places = locate(life.before.code, current, deleted)
    fresh = set(arrivals(current, follow(life.base.code, current)))
    return {place[0] for place in places.values()} & fresh


def _redefinition(
    life: Life,
    subject: str,
    own: set[int],
    old_spans: list[judge.Span],
    new_spans: list[judge.Span],
) -> judge.Redefinition | None:
    """Adds the places of a definition that changed to the spans."""
    old, new = life.base.defining(subject), life.current.defining(subject)
    # Of several with the name, such as a method of two classes, it means those it worked on.
    own_spans = spans(life.base.code, own) if len(old) > 1 else []
    if meant := {each.name for each in old if overlap(each.first, each.last, own_spans)}:
        old, new = ([each for each in side if each.name in meant] for side in (old, new))
    if [each.text for each in old] == [each.text for each in new]:
        return None
    was, now = life.base.fingerprints(old), life.current.fingerprints(new)
    if set(was) <= set(now) and was:
        return None
    if life.base is not life.accepted and now:
        accepted = life.accepted.fingerprints(life.accepted.defining(subject))
        if set(now) <= set(accepted):  # the change puts it back as it was decided
            return None
    old_spans += [(each.first, each.last) for each in old]
    new_spans += [(each.first, each.last) for each in new]
    returned = not old and not life.accepted.defining(subject) and life.before.defining(subject)
    return judge.Redefinition(subject, was, now, bool(returned))
