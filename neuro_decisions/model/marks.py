"""The brackets in which a verdict's trailer says exactly what it is about.

A rebase or a squash moves a trailer to other code and another history, so its place cannot say it.
"""

import zlib
from collections.abc import Callable, Sequence

from neuro_decisions.model.rulings import Ruling
from neuro_decisions.model.statements import TAKES_BACK

CODE = "code"
VERDICT = "verdict"
AS_DECIDED = "as-decided"  # no file differed from what the decision left

_DIGITS = 10
_GONE = "gone-"


def checksum(*parts: str) -> str:
    return f"{zlib.crc32(chr(0).join(parts).encode(errors='backslashreplace')):08x}"


def version_mark(name: str, blob: str | None) -> str:
    """One version of a file: the start of its blob's id, or that there is none at this name."""
    return blob[:_DIGITS] if blob else _GONE + checksum(name)


def _is_mark(word: str) -> bool:
    digits = word.removeprefix(_GONE)
    return word == AS_DECIDED or (len(digits) >= 7 and not digits.strip("0123456789abcdef"))


def split_marks(label: str, value: str) -> tuple[str, str | None]:
    """A trailer's words, and what stands in their last `[label: …]`, if they have one."""
    before, opened, rest = value.rpartition(f"[{label}: ")
    inside, closed, after = rest.partition("]")
    if opened and closed and inside.split() and all(map(_is_mark, inside.split())):
        return f"{before.rstrip()}{after}".strip(), " ".join(inside.split())
    return value, None


def wording(event: Ruling) -> str:
    """A checksum of what a verdict says, wherever it is said."""
    return checksum(event.kind, *event.text.split(), event.marks or "")


def taking_back(event: Ruling) -> Ruling:
    """Names a trailer by its commit, and by its words for when that has been rewritten."""
    return Ruling(TAKES_BACK, marks=f"{str(event.commit)[:_DIGITS]} {wording(event)}")


def _taken_by(
    undoing: Ruling, earlier: dict[int, Ruling], is_ancestor: Callable[[str, str], bool]
) -> list[int]:
    """The trailers that a `Takes-back:` could mean, the likeliest first."""
    marks = (undoing.marks or "").split()
    known = [
        at
        for at, event in reversed(earlier.items())
        if not marks or wording(event) == marks[-1]
        if event.commit == undoing.commit or is_ancestor(str(event.commit), str(undoing.commit))
    ]
    if marks and not known:  # a corrected reading has changed its words, or its holder's id
        there = [at for at, event in earlier.items() if str(event.commit).startswith(marks[0])]
        return there if len(there) == 1 else []
    return [at for at in known if marks and str(earlier[at].commit).startswith(marks[0])] or known


def taken_back(
    events: Sequence[Ruling], is_ancestor: Callable[[str, str], bool]
) -> tuple[list[Ruling], list[Ruling]]:
    """Of events given the newest first: those that count, and those that a trailer took back."""
    earlier: dict[int, Ruling] = {}
    taken: set[int] = set()
    for at, event in reversed(list(enumerate(events))):
        if event.kind == TAKES_BACK:
            taken.update([n for n in _taken_by(event, earlier, is_ancestor) if n not in taken][:1])
        elif event.is_trailer:
            earlier[at] = event
    counting = [e for at, e in enumerate(events) if at not in taken and e.kind != TAKES_BACK]
    return counting, [events[at] for at in taken]
