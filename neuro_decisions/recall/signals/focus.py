"""Which lines of a file a tool call is about, and which names stand in or over them."""

from collections.abc import Iterator, Sequence

from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.features import BESIDE, CHANGED, READ

_MOST_EDITS = 200
_MOST_LINES_FOR_NAMES = 200
_FARTHEST_HEADING = 1000


class FileAccess(NamedTuple):
    """A file that is read or edited."""

    path: str
    edits: tuple[tuple[str, str], ...] = ()  # each the old text and the new
    lines: tuple[int, int] | None = None  # the part that is read, counted from 1
    written: str | None = None  # the whole new content, when a tool overwrites the file


class Focus(NamedTuple):
    lines: list[str]  # the file before the call
    stakes: dict[int, str]  # what the call does to each line, counted from 0
    whole: bool = False  # the call singles out no part of the file


def _lost(old: Sequence[str], new: Sequence[str]) -> Iterator[int]:
    """The old lines that have no like among the new, once the ends that agree are set aside."""
    start, end, new_end = 0, len(old), len(new)
    while start < min(end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(end, new_end) and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    kept = set(new[start:new_end])
    return (number for number in range(start, end) if old[number] not in kept)


def _edited(text: str, edits: Sequence[tuple[str, str]]) -> Focus:
    # Some hosts run the hook after the edit, so it is undone first.
    for old, new in reversed(edits):
        if new and (old not in text or (old in new and new in text)):
            text = text.replace(new, old, 1)
    stakes: dict[int, str] = {}
    for old, new in edits:
        if (start := text.find(old)) < 0:
            start, text = len(text) + 1, f"{text}\n{old}"
        first = text.count("\n", 0, start)
        quoted = old.removesuffix("\n").split("\n")
        for number in range(first, first + len(quoted)):
            stakes.setdefault(number, BESIDE)
        lost = _lost(quoted, new.removesuffix("\n").split("\n"))
        stakes.update((first + number, CHANGED) for number in lost)
    return Focus(text.split("\n"), stakes)


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def focus(touch: FileAccess, source: str) -> Focus:
    """`source` is the file as it is now; or as it was, if the touch has overwritten it."""
    text = _plain(source)
    if touch.edits:
        return _edited(text, [(_plain(old), _plain(new)) for old, new in touch.edits[:_MOST_EDITS]])
    lines = text.split("\n")
    if touch.written and (lost := list(_lost(lines, _plain(touch.written).split("\n")))):
        return Focus(lines, dict.fromkeys(lost, CHANGED))
    first, last = touch.lines or (1, len(lines))
    read = range(max(first - 1, 0), min(last, len(lines)))
    return Focus(lines, dict.fromkeys(read, READ), whole=len(read) == len(lines))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _headings(lines: Sequence[str], number: int) -> Iterator[str]:
    """The lines that open the blocks around a line, going by indentation."""
    depth = _depth(lines[number])
    for line in reversed(lines[max(number - _FARTHEST_HEADING, 0) : number]):
        if not depth:
            return
        # A long signature ends in a line such as `): Fee {`, under the one that has the name.
        if line.lstrip()[:1] not in ("", ")", "]", "}", "{") and _depth(line) < depth:
            depth = _depth(line)
            yield line


def wording(found: Focus) -> str:
    """The text at stake, under the headings of the definitions that hold it."""
    if found.whole:
        return ""
    at_stake = [n for n, stake in found.stakes.items() if stake == CHANGED] or list(found.stakes)
    numbers = [n for n in at_stake if found.lines[n].strip()][:_MOST_LINES_FOR_NAMES]
    starts = [n for n in numbers if n - 1 not in numbers]
    over = [line for n in starts for line in _headings(found.lines, n)]
    return "\n".join(dict.fromkeys([*over, *(found.lines[n] for n in numbers)]))
