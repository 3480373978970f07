"""What became of the lines and the definitions that a decision's commit left in one file."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from neuro_decisions.drift import judge
from neuro_decisions.drift.stakes import Stake, is_named, mention_of, stake_in
from neuro_decisions.source import edits
from neuro_decisions.source.canonical import Code
from neuro_decisions.source.edits import Rewording
from neuro_decisions.source.heirs import heirs
from neuro_decisions.source.roles import TESTS, role_of
from neuro_decisions.source.survival import DISTINCTIVE, arrivals, follow, gained, locate, runs
from neuro_decisions.source.version import Version

_MOST_SPANS = 200


class Life(NamedTuple):
    """A file's versions, the oldest first. Where nothing changed, two are the same object."""

    before: Version
    decided: Version
    accepted: Version  # by the latest verdict: what replaced the commit's lines there is its own
    base: Version  # what the change is measured from: `accepted`, or the start of a range
    current: Version


class Away(NamedTuple):
    """What left the base for other files."""

    lines: Set[int] = frozenset()
    reworded: Rewording = Rewording()  # on the way
    subjects: Set[str] = frozenset()
    rewritten: Mapping[str, Sequence[str]] = {}  # on the way: each subject's new fingerprints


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


def measure(
    life: Life,
    subjects: Sequence[str],
    held: Stake | None = None,
    away: Away | None = None,
) -> judge.FileDrift:
    """`held` is what moved into this file, if it is not one of the commit's own."""
    touched = life.decided if life.decided.exists else life.before
    if any(version.binary for version in (touched, life.base, life.current)):
        level = judge.HAS_SUBJECT if is_named(touched.path, subjects) else judge.ASSET
        return judge.FileDrift(judge.OPAQUE, gone=int(not life.current.exists), stake=level)
    if any(version.plain for version in life):  # all must be read in the same way
        plain = Life(*(version if version.plain else version.as_plain for version in life))
        # Its lines are not numbered as those of other files are, so none is followed to or from it.
        found = _measure_text(plain, subjects, None, Away())
        return found._replace(missing=())
    return _measure_text(life, subjects, held, away or Away())


def _measure_text(
    life: Life, subjects: Sequence[str], held: Stake | None, away: Away
) -> judge.FileDrift:
    accepted, base, current = life[2:]
    defines = [subject for subject in subjects if accepted.defining(subject)]
    stake, deleted = (held, set[int]()) if held else _stake(life, subjects, bool(defines))
    counts = judge.FileDrift(
        judge.EDITED if current.exists else judge.DELETED,
        added=0 if held else len(stake.lines),  # the file that they came from counts those
        deleted=len(deleted),
        stake=stake.level,
        defines=defines,
    )
    if base is current:
        return counts
    if base.exists and current.exists and base.reads_as(current):
        return counts._replace(kind=judge.REFORMATTED)
    most = len(stake.lines)
    lost_earlier = {accepted.code.keys[i] for i in stake.lines} - base.keys
    if base is not accepted:
        stake = stake._replace(
            lines=_lines_in(base, accepted, stake.lines),
            tests=_lines_in(base, accepted, stake.tests),
        )

    fate = _fate(life, stake, subjects, away)
    gone = set(fate.lost - stake.tests)
    reworded = gone.intersection(fate.reworded.lines)
    inserted = [j for j in fate.inserted if current.code.keys[j] not in lost_earlier]
    back = _returned_lines(life, deleted) if deleted else set()
    gone_spans, back_spans = spans(base.code, fate.lost), spans(current.code, back)
    old_spans, new_spans = [*gone_spans], back_spans + spans(current.code, inserted)
    redefined = []
    for subject in subjects:
        if subject not in away.subjects and (
            change := _redefinition(life, subject, stake.lines, old_spans, new_spans)
        ):
            redefined.append(change._replace(new=[*change.new, *away.rewritten.get(subject, ())]))
    return counts._replace(
        gone=min(len(gone), most),
        back=min(len(back), len(deleted)),
        redefined=redefined,
        old_spans=old_spans[-_MOST_SPANS:],
        new_spans=new_spans[-_MOST_SPANS:],
        gone_spans=gone_spans[-_MOST_SPANS:],
        back_spans=back_spans[-_MOST_SPANS:],
        stake=_level_after(life, stake, subjects, redefined),
        reworded=min(len(reworded), most),
        extended=min(len(reworded.intersection(fate.reworded.extended)), most),
        regrouped=min(len((gone - reworded).intersection(fate.reworded.regrouped)), most),
        inserted=len(inserted),
        tests_gone=len(fate.lost & stake.tests),
        missing=sorted(fate.missing),
    )


def _stake(life: Life, subjects: Sequence[str], defines: bool) -> tuple[Stake, Set[int]]:
    """In the accepted version; and the lines that the commit deleted, if it did nothing else."""
    before, decided, accepted = life[:3]
    own = added_lines(before, decided)
    if not own and before is not decided:
        removal = stake_in(before, _deleted_lines(before.code, decided.code), subjects)
        level = max(removal.level, stake_in(accepted, own, subjects, defines=defines).level)
        return Stake(level, own), removal.lines
    if accepted is not decided and own:
        own = heirs(decided.code, accepted.code, own)
    return stake_in(accepted, own, subjects, defines=defines), set()


def _lines_in(later: Version, version: Version, lines: Set[int]) -> set[int]:
    places = locate(version.code, later.code, lines) if lines else {}
    return {line for place in places.values() for line in place}


class _Fate(NamedTuple):
    lost: Set[int]  # lines of the base
    reworded: Rewording = Rewording()  # of those
    missing: Set[int] = frozenset()  # of those too: they may be in another file
    inserted: Set[int] = frozenset()  # lines of the current version


def _fate(life: Life, stake: Stake, subjects: Sequence[str], away: Away) -> _Fate:
    before, _, _, base, current = life
    own = (stake.lines | stake.tests) - away.lines
    # A return to the state before the commit undoes it, even if all it did was reorder lines.
    if not own or (current.exists and current.reads_as(before)):
        return _Fate(own, away.reworded, own)
    places = locate(base.code, current.code, own)
    lost, reworded = own - places.keys(), away.reworded
    missing: set[int] = set()
    if lost:
        fresh = [j for j, key in enumerate(current.code.keys) if key not in base.keys]
        if stake.level != judge.WIRING and not is_named(base.path, subjects):
            mention = mention_of(subjects)
            unnamed = [i for i in lost if not (mention and mention.search(base.line(i)))]
            places |= edits.restamped(base, unnamed, current, fresh)
            lost = own - places.keys()
        # A line that is put back as it was before the commit is not merely reworded.
        novel = [j for j in fresh if current.code.keys[j] not in before.keys]
        here = edits.rewording(base, lost, current, novel)
        reworded = reworded.joined(here)
        for run in runs(sorted(lost)):
            if not (set(run).issubset(here.lines) or _was_edited_in_place(base, run, current)):
                missing.update(run)
    if lost - stake.tests or stake.level in (judge.DOCS, judge.WIRING):
        return _Fate(lost, reworded, missing)
    in_code = {line: place for line, place in places.items() if line not in stake.tests}
    return _Fate(lost, reworded, missing, edits.inserted(base, current, in_code))


def _was_edited_in_place(base: Version, run: Sequence[int], current: Version) -> bool:
    """A line or two from the middle of a block that is still there have not moved elsewhere."""
    around = base.code.keys[max(run[0] - 1, 0) : run[0]] + base.code.keys[run[-1] + 1 : run[-1] + 2]
    telling = [key for key in around if len(key) >= DISTINCTIVE // 2]
    is_nested = base.line(run[0])[:1].isspace()
    return len(run) <= 2 and is_nested and bool(telling) and current.keys.issuperset(around)


def _level_after(
    life: Life, stake: Stake, subjects: Sequence[str], redefined: Sequence[judge.Redefinition]
) -> int:
    """A file that has stopped using a subject has more than shared a commit with it."""
    if stake.level == judge.USES_SUBJECT and (mention := mention_of(subjects)):
        current = life.current
        lines = (n for n in range(len(current.code.keys)) if mention.search(current.line(n)))
        if all(current.code.numbers[n] in current.imports for n in lines):
            return judge.HAS_SUBJECT
    if redefined and role_of(life.base.path) == TESTS:
        return stake.level or judge.TESTS
    return stake.level


def _deleted_lines(before: Code, decided: Code) -> set[int]:
    """Less those of punctuation alone, which any new code would bring back."""
    kept = follow(before, decided)
    return {
        index
        for index, key in enumerate(before.keys)
        if index not in kept and any(map(str.isalnum, key))
    }


def _returned_lines(life: Life, deleted: Set[int]) -> set[int]:
    """The lines of the current version that the commit had deleted, and the base did not have."""
    current = life.current.code
    places = locate(life.before.code, current, deleted)
    fresh = set(arrivals(current, follow(life.base.code, current)))
    return {place[0] for place in places.values()} & fresh


def _redefinition(
    life: Life,
    subject: str,
    own: Set[int],
    old_spans: list[judge.Span],
    new_spans: list[judge.Span],
) -> judge.Redefinition | None:
    """Adds the places of a definition that changed to the spans."""
    if not (life.base.can_tell(subject) and life.current.can_tell(subject)):
        return None  # its lines still count
    old, new = life.base.defining(subject), life.current.defining(subject)
    # Of several with the name, such as a method of two classes, it means those it worked on.
    own_spans = spans(life.base.code, own) if len(old) > 1 else []
    if meant := {each.name for each in old if overlap(each.first, each.last, own_spans)}:
        old, new = ([each for each in side if each.name in meant] for side in (old, new))
    if [each.text for each in old] == [each.text for each in new]:
        return None
    was, now = life.base.fingerprints(old), life.current.fingerprints(new)
    if was and judge.includes(now, was):
        return None
    if life.base is not life.accepted and now:
        accepted = life.accepted.fingerprints(life.accepted.defining(subject))
        if judge.includes(accepted, now):  # the change puts it back as it was decided
            return None
    old_spans += [(each.first, each.last) for each in old]
    new_spans += [(each.first, each.last) for each in new]
    returned = not old and not life.accepted.defining(subject) and life.before.defining(subject)
    return judge.Redefinition(subject, was, now, bool(returned))
