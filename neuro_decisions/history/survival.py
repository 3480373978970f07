"""How much of what a commit wrote is still there at HEAD."""

import contextlib
from collections.abc import Collection, Iterable, Sequence

from neuro_decisions.errors import GitError
from neuro_decisions.git import diffs, history
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import SOURCE, role_of

_MOST_FILES = 8  # of one commit
_LARGEST = 1 << 20  # bytes
_SHORTEST_LINE = 8  # characters, less layout: shorter ones are in any file
_MOST_LINES = 200  # of one file
_MOST_RENAMES = 3  # one after another
_LAYOUT = b" \t\r'\"`(),;"


def changes_of(ws: Workspace, commits: Iterable[str]) -> dict[str, list[FileChange]]:
    """Against the first parent. Nothing for a commit of which this clone cannot tell."""
    cut_off = set(ws.repo.shallow_boundary())
    steps = [(c, next(iter(ws.graph[c].parents), None)) for c in commits if c not in cut_off]
    try:
        return diffs.commit_changes(ws.repo._replace(offline=True), steps)
    except GitError:  # a clone without trees
        return {}


def _telling(changes: Sequence[FileChange]) -> list[FileChange]:
    """The code, if it changed any: tests and release notes outlive what they were written for."""
    own = [change for change in changes if not is_generated_path(change.path)]
    return ([change for change in own if role_of(change.path) == SOURCE] or own)[:_MOST_FILES]


def _present_names(ws: Workspace, paths: Collection[str]) -> dict[str, str]:
    """Each path with the name that its file has now, or had last."""
    repo = ws.repo._replace(offline=True)
    names = {path: ws.tree.trail(path)[-1] for path in paths}
    asked: set[str] = set()
    for _ in range(_MOST_RENAMES):
        gone = {name for name in names.values() if not ws.tree.blob(name)} - asked
        if not gone:
            break
        asked |= gone
        moved: dict[str, str] = {}
        with contextlib.suppress(GitError):
            found, _ = diffs.renames(repo, history.deleting(repo, sorted(gone)))
            for changes in reversed(found.values()):
                moved |= {c.path: c.renamed_to for c in changes if c.renamed_to and c.path in gone}
        names = {path: moved.get(name, name) for path, name in names.items()}
    return names


def _lines(source: bytes) -> list[bytes]:
    return source.translate(None, _LAYOUT).split(b"\n")


def surviving(ws: Workspace, commits: Iterable[str]) -> dict[str, float]:
    """For each commit, from 0 to 1: the share of the lines that it added which HEAD still has.

    Layout and quotes do not count, and a file is followed through renames. A commit that only
    removed lines survives as far as they are still gone from a file that is still there. One is
    left out where that cannot be told; nothing is fetched.
    """
    changed = {commit: _telling(each) for commit, each in changes_of(ws, commits).items()}
    names = _present_names(ws, {change.path for each in changed.values() for change in each})
    at_head: dict[str, bytes | None] = {}
    shares = {}
    with Blobs(ws.repo._replace(offline=True), largest=_LARGEST) as blobs:

        def read(blob: str | None) -> bytes | None:
            return blobs.read(blob) if blob else b""

        for commit, changes in changed.items():
            added: list[bool] = []
            removed: list[bool] = []
            for change in changes:
                if (name := names[change.path]) not in at_head:
                    source = read(ws.tree.blob(name))
                    at_head[name] = source and b"".join(_lines(source))
                old, new, now = read(change.old), read(change.new), at_head[name]
                if old is None or new is None or now is None:
                    continue
                before, after = _lines(old), _lines(new)
                added += [line in now for line in _only_in(after, before)]
                stays = bool(now) == bool(change.new)
                removed += [stays and line not in now for line in _only_in(before, after)]
            if judged := added or removed:
                shares[commit] = sum(judged) / len(judged)
    return shares


def _only_in(lines: list[bytes], others: list[bytes]) -> list[bytes]:
    own = sorted(set(lines).difference(others))
    long = [line for line in own if len(line) >= _SHORTEST_LINE]
    return long[:: len(long) // _MOST_LINES + 1]
