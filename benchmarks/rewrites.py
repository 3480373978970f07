"""The recall benchmark's answer key, from git alone: whose lines each commit rewrote."""

import re
import subprocess
from typing import NamedTuple

from neuro_decisions.source.generated import is_generated_path, looks_generated

_HUNK = re.compile(r"^@@ -(\d+).*\n", re.M)
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+)", re.M)


class Hunk(NamedTuple):
    path: str
    lines: list[str]  # each begins with a space, a minus or a plus
    authors: list[str]  # the commits that wrote the lines that it takes away

    def side(self, sign):
        return "\n".join(line[1:] for line in self.lines if line[0] in f" {sign}")


def git(folder, *arguments):
    """The output, or None when git fails, as it does over a blob that a mirror lacks."""
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    return None if done.returncode else done.stdout


def text(folder, *arguments):
    return (git(folder, *arguments) or b"").decode("utf-8", "replace")


def _file_hunks(folder, commit, path):
    source = git(folder, "cat-file", "blob", f"{commit}^:{path}")
    if source is None or looks_generated(path, source):
        return []
    options = ("-p", "-U3", "--no-ext-diff")
    _, *pieces = _HUNK.split(text(folder, "diff-tree", *options, f"{commit}^", commit, "--", path))
    hunks = []
    for start, body in zip(pieces[::2], pieces[1::2], strict=True):
        lines = [line for line in body.split("\n") if line.startswith((" ", "-", "+"))]
        old = enumerate((line for line in lines if line[0] != "+"), int(start))
        hunks.append((lines, [n for n, line in old if line[0] == "-" and line[1:].strip()]))
    ranges = [f"-L{removed[0]},{removed[-1]}" for _, removed in hunks if removed]
    blame = ranges and text(folder, "blame", "--porcelain", *ranges, f"{commit}^", "--", path)
    author = {int(number): by for by, number in _BLAMED.findall(blame or "")}
    return [
        Hunk(path, lines, sorted({author[n] for n in removed if n in author}))
        for lines, removed in hunks
    ]


def hunks_of(folder, commit):
    """Every hunk of the files that a commit modified, bar those that a program writes."""
    options = ("-r", "-z", "--name-only", "--diff-filter=M")
    paths = text(folder, "diff-tree", *options, f"{commit}^", commit).split("\0")[:-1]
    written = (path for path in paths if not is_generated_path(path))
    return [hunk for path in written for hunk in _file_hunks(folder, commit, path)]
