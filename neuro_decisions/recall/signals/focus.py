"""Which lines of a file a tool call is about, and which names stand in or over them."""

from collections.abc import Iterator, Sequence

from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.features import BESIDE, CHANGED, READ

_MOST_EDITS = 200
_MOST_PARTS = 20  # the last takes in any others
_MOST_LINES_FOR_NAMES = 200
_FARTHEST_HEADING = 1000
_MARGIN = 3  # lines beside a change, where the call quotes fewer


class FileAccess(NamedTuple):
    """A file that is read or edited."""

    path: str
    edits: tuple[tuple[str, str], ...] = ()  # each the old text and the new
    lines: tuple[int, int] | None = None  # the part that is read, counted from 1
    written: str | None = None  # the whole new content, when a tool overwrites or deletes the file

    @property
    def is_read(self) -> bool:
        return not self.edits and self.written is None


class Part(NamedTuple):
    """What is read, or one hunk of what is edited."""

    stakes: dict[int, str]  # what the call does to each line, counted from 0
    added: Sequence[str] = ()
    headings: Sequence[str] = ()  # the lines that open the definitions around it


class Focus(NamedTuple):
    lines: list[str]  # the file before the call
    parts: list[Part]
    whole: bool = False  # the call reads all of it

    def text(self, part: Part, stake: str) -> list[str]:
        lines = (self.lines[number] for number, its in part.stakes.items() if its == stake)
        return [line for line in lines if line.strip()][:_MOST_LINES_FOR_NAMES]

    def wording(self, part: Part) -> str:
        """The text at stake, under the headings of the definitions that hold it."""
        lines = self.text(part, CHANGED) or self.text(part, READ)
        return "\n".join(dict.fromkeys([*part.headings, *lines, *part.added]))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _headings(lines: Sequence[str], number: int, depth: int) -> Iterator[str]:
    """The lines that open the blocks around a place, going by indentation."""
    for line in reversed(lines[max(number - _FARTHEST_HEADING, 0) : number]):
        if not depth:
            return
        # A long signature ends in a line such as `): Fee {`, under the one that has the name.
        if line.lstrip()[:1] not in ("", ")", "]", "}", "{") and _depth(line) < depth:
            depth = _depth(line)
            yield line


def _over(lines: Sequence[str], numbers: Sequence[int]) -> list[str]:
    filled = [n for n in numbers if lines[n].strip()][:_MOST_LINES_FOR_NAMES]
    starts = set(filled).difference(n + 1 for n in filled)
    return [line for n in sorted(starts) for line in _headings(lines, n, _depth(lines[n]))]


def _compared(old: Sequence[str], new: Sequence[str]) -> tuple[int, list[int], list[str]]:
    """Where they part, and the lines of each that have no like in the other from there on."""
    start, end, new_end = 0, len(old), len(new)
    while start < min(end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(end, new_end) and old[end - 1] == new[new_end - 1]:
        end, new_end = end - 1, new_end - 1
    kept, had = set(new[start:new_end]), set(old[start:end])
    added = [line for line in new[start:new_end] if line not in had and line.strip()]
    lost = [number for number in range(start, end) if old[number] not in kept]
    return start, lost, added[:_MOST_LINES_FOR_NAMES]


def _hunk(lines: Sequence[str], quoted: range, at: int, lost: list[int], added: list[str]) -> Part:
    first, end = (lost[0], lost[-1] + 1) if lost else (at, at)
    stakes = dict.fromkeys([*quoted, *range(first, end)], BESIDE)
    # The margin stops at a blank line, beyond which is another matter.
    for side in (range(first - 1, -1, -1), range(end, len(lines))):
        for number in side[:_MARGIN]:
            if not lines[number].strip():
                break
            stakes[number] = BESIDE
    headings = _over(lines, lost) or list(_headings(lines, at, _depth(added[0]) if added else 0))
    return Part(stakes | dict.fromkeys(lost, CHANGED), added, headings)


def _edited(text: str, edits: Sequence[tuple[str, str]]) -> Focus:
    # Some hosts run the hook after the edit, so it is undone first.
    for old, new in reversed(edits):
        if new and (old not in text or (old in new and new in text)):
            text = text.replace(new, old, 1)
    for old, _ in edits:
        if old not in text:
            text = f"{text}\n{old}"
    lines, parts = text.split("\n"), []
    for old, new in edits:
        first = text.count("\n", 0, text.find(old))
        quoted = old.removesuffix("\n").split("\n")
        at, lost, added = _compared(quoted, new.removesuffix("\n").split("\n"))
        span = range(first, first + len(quoted))
        parts.append(_hunk(lines, span, first + at, [first + n for n in lost], added))
    return Focus(lines, parts)


def _overwritten(lines: list[str], written: str) -> Focus:
    at, lost, added = _compared(lines, written.split("\n"))
    runs: list[list[int]] = [[]]
    for number in lost:
        if runs[-1] and number - runs[-1][-1] > 2 * _MARGIN:
            runs.append([])
        runs[-1].append(number)
    return Focus(lines, [_hunk(lines, range(0), at, run, added) for run in runs])


def _fewer(found: Focus) -> Focus:
    if len(found.parts) <= _MOST_PARTS:
        return found
    rest = found.parts[_MOST_PARTS - 1 :]
    changed = {n: stake for part in rest for n, stake in part.stakes.items() if stake == CHANGED}
    last = Part(changed, rest[0].added, [line for part in rest for line in part.headings])
    return found._replace(parts=[*found.parts[: _MOST_PARTS - 1], last])


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def focus(touch: FileAccess, source: str) -> Focus:
    """`source` is the file as it is now; or as it was, if the touch has overwritten it."""
    text = _plain(source)
    if touch.edits:
        edits = [(_plain(old), _plain(new)) for old, new in touch.edits[:_MOST_EDITS]]
        return _fewer(_edited(text, edits))
    lines = text.split("\n")
    if touch.written is not None:
        return _fewer(_overwritten(lines, _plain(touch.written)))
    first, last = touch.lines or (1, len(lines))
    read = range(max(first - 1, 0), min(last, len(lines)))
    if len(read) == len(lines):
        return Focus(lines, [Part(dict.fromkeys(read, READ))], whole=True)
    return Focus(lines, [Part(dict.fromkeys(read, READ), (), _over(lines, read))])
