"""The commits that last wrote some lines, as of any commit."""

import codecs
import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from neuro_decisions.git.process import decode
from neuro_decisions.git.worktree import Worktree

_ENTRY = rb"(?ms)^([0-9a-f]{40,}) (\d+) \d+ (\d+)$.*?^(?:previous (\w+) ([^\n]*)\n)?filename (.*?)$"
_MOST_RANGES = 200


class FileAt(NamedTuple):
    commit: str
    path: str


class LastWrite(NamedTuple):
    file: FileAt  # as the commit that wrote the lines left it
    before: FileAt | None  # None if that commit made the file
    lines: set[int]  # from 0, in `file`


def _unquoted(name: bytes) -> str:
    return decode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)


def _ranges(lines: Collection[int]) -> list[str]:
    runs = groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0])
    spans = [[line + 1 for _, line in run] for _, run in runs]
    return [f"-L{span[0]},{span[-1]}" for span in spans[:_MOST_RANGES]]


def _entries(output: bytes) -> list[LastWrite]:
    found: dict[FileAt, LastWrite] = {}
    for commit, first, count, parent, former, path in re.findall(_ENTRY, output):
        file = FileAt(commit.decode(), _unquoted(path))
        before = FileAt(parent.decode(), _unquoted(former)) if parent else None
        lines = found.setdefault(file, LastWrite(file, before, set())).lines
        lines.update(range(int(first) - 1, int(first) - 1 + int(count)))
    return list(found.values())


def writers(
    repository: Worktree, asked: Sequence[tuple[FileAt, Collection[int]]]
) -> list[list[LastWrite] | None]:
    """For each file's lines, side by side. None where git lacks an earlier version.

    White space is ignored, and a file is followed through renames.
    """
    options = ("--incremental", "-w", "--no-textconv", "--no-ignore-revs-file")
    started = [
        repository.start("blame", *options, *_ranges(lines), file.commit, "--", file.path)
        for file, lines in asked
    ]
    finished = [one.finish() for one in started]
    return [None if code else _entries(output) for code, output in finished]
