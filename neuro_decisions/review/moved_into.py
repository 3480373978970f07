"""The decisions whose code may have moved into the files that a change edits."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import lru_cache, partial

from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git import blame
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.diffs import FileChange, commit_changes
from neuro_decisions.git.process import decode
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.alignment import align
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.roles import DATA, TESTS, are_alike, role_of
from neuro_decisions.source.survival import runs
from neuro_decisions.source.version import Version
from neuro_decisions.store.index.changes import watchers
from neuro_decisions.store.index.records import read_records

_CONTEXT = 3  # lines
_MOST_SPANS = 50
_SHORTEST_SIGN = 10  # characters
_MOST_EDITS_KEPT = 4096


def _edited_lines(old: Version, new: Version) -> list[int]:
    """Those of `old` at and around each edit, as indices into its code."""
    count, pairs = len(old.code.keys), align(old.code.keys, new.code.keys)
    ends = {-1: -1, **pairs, count: len(new.code.keys)}
    edited = (i for i in range(-1, count) if i not in ends or ends.get(i + 1) != ends[i] + 1)
    near = {j for i in edited for j in range(i + 1 - _CONTEXT, i + 1 + _CONTEXT)}
    return sorted(j for j in near if 0 <= j < count)


def _spans(version: Version, lines: list[int]) -> list[tuple[int, int]]:
    spans = [(version.code.numbers[run[0]], version.code.numbers[run[-1]]) for run in runs(lines)]
    return spans if len(spans) <= _MOST_SPANS else [(spans[0][0], spans[-1][1])]


def _edits(
    ws: Workspace, measurer: Measurer, changes: Iterable[FileChange]
) -> Iterator[tuple[Version, list[int]]]:
    for path, *blobs, _ in changes:
        is_aside = role_of(path) in (DATA, TESTS) or is_generated_path(path, ws.settings.generated)
        if is_aside or not blobs[0]:
            continue
        with suppress(MissingBlob):
            old, new = (measurer.version(path, blob) for blob in blobs)
            is_read = not (looks_generated(path, old.source) or old.binary or old.plain)
            if is_read and (lines := _edited_lines(old, new)):
                yield old, lines


def _lost(blobs: Blobs, change: FileChange) -> Set[str]:
    old, new = (
        set(map(str.strip, decode((blob and blobs.read(blob)) or b"").split("\n")))
        for blob in (change.old, change.new)
    )
    return {line for line in old - new if len(line) >= _SHORTEST_SIGN}


def _first_written(
    ws: Workspace, edits: Sequence[tuple[Version, list[int]]]
) -> Iterator[tuple[str, str]]:
    """Commits, each with another file in which it wrote some of these lines.

    Git is slow to follow moves, so it is asked only about lines that came in a commit which took
    the same text out of another file.
    """
    authors = [
        {commit for commit, _ in blame.sources(ws.repo, old.path, _spans(old, lines), moves=False)}
        for old, lines in edits
    ]
    changed = commit_changes(ws.repo, [(commit, None) for commit in set().union(*authors)])
    with Blobs(ws.repo) as blobs:
        lost = lru_cache(_MOST_EDITS_KEPT)(partial(_lost, blobs))
        for (old, lines), commits in zip(edits, authors, strict=True):
            beside = (change for commit in commits for change in changed.get(commit, ()))
            alike = (c for c in beside if c.old and are_alike(old.path, c.path))
            gone = set[str]().union(*map(lost, alike))
            if moved := [line for line in lines if old.line(line).strip() in gone]:
                found = blame.sources(ws.repo, old.path, _spans(old, moved), moves=True)
                yield from (each for each in found if each[1] != old.path)


def likely_moved_into(ws: Workspace, measurer: Measurer, changes: Iterable[FileChange]) -> set[str]:
    """Git says where the edited lines were first written; grading then confirms each decision."""
    if ws.repo.partial:  # blame would fetch every earlier version, one by one
        return set()
    written = list(_first_written(ws, list(_edits(ws, measurer, changes))))
    commits = {commit for commit, _ in written}
    watching = {decision for _, decision, _, _ in watchers(ws.index, {path for _, path in written})}
    return {
        decision
        for decision, stated in read_records(ws.index, watching).items()
        if any(owner in commits or record.stated or record.mentioned for owner, record in stated)
    }
