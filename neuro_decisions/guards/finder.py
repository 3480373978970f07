"""Which files of a tree hold a pattern, at a cost that follows what has changed.

Two things are cached. One is a pattern's matches in a blob. The other is the files that held it at
the last HEAD that was asked about, so that only those which differ since are read again.
"""

from __future__ import annotations

import json
import time
from collections.abc import Collection, Iterable, Mapping

from neuro_decisions.errors import GitError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.source.languages import guarded_language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.git.blobs import Blobs
    from neuro_decisions.guards.matching import Lines

Differences = Mapping[str, str | None]  # the blobs of the files that are not as at HEAD

# Raise this whenever a pattern could match the same file differently.
_RULES = "guard1"
_MOST_READ_BY_A_HOOK = 400  # files


class Scope(NamedTuple):
    globs: tuple[str, ...]
    files: tuple[str, ...] = ()  # paths, in which no character is a wildcard

    def covers(self, path: str) -> bool:
        return path in self.files or any(
            path.startswith(literal_prefix(glob)) and matches(glob, path) for glob in self.globs
        )


EVERYWHERE = Scope(("**",))


class Sought(NamedTuple):
    pattern: str
    scope: Scope
    as_text: bool = False  # in any language


class Unsearched(Exception):
    """A hook has no time to read these files, or may not fetch one."""


class Finder:
    """`contents` holds, by blob id, what git has not stored."""

    def __init__(self, ws: Workspace, contents: Mapping[str, bytes] | None = None) -> None:
        self._ws, self.contents = ws, dict(contents or {})
        self._deadline = ws.deadline if ws.repo.offline else None
        self._blobs: Blobs | None = None
        self._changed: dict[str, list[str] | None] = {}
        self._files: dict[Scope, list[str]] = {}

    def __enter__(self) -> Finder:
        return self

    def __exit__(self, *_: object) -> None:
        if self._blobs:
            self._blobs.close()

    def _read(self, blob: str) -> bytes:
        """A submodule, or a file that is too large, reads as empty."""
        from neuro_decisions.git.blobs import LARGEST, Blobs

        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise Unsearched
        self._blobs = self._blobs or Blobs(self._ws.repo)
        source = self.contents[blob] if blob in self.contents else self._blobs.read(blob)
        may_be_unfetched = self._ws.repo.partial and self._ws.repo.offline
        if source is None and may_be_unfetched and blob not in self._blobs.too_large:
            raise Unsearched
        return source if source and len(source) <= LARGEST else b""

    def lines(self, sought: Iterable[Sought], path: str, blob: str | None) -> dict[Sought, Lines]:
        """The matches in one version of a file, of those that have any, whatever their scopes."""
        if blob is None:
            return {}
        language = guarded_language(path)
        ways = {one: (None if one.as_text else language, one.pattern) for one in sought}
        found = self._matches(set(ways.values()), blob)
        return {one: found[way] for one, way in ways.items() if found.get(way)}

    def _matches(
        self, ways: Collection[tuple[str | None, str]], blob: str
    ) -> dict[tuple[str | None, str], Lines]:
        def key(way: tuple[str | None, str]) -> str:
            return f"{_RULES} {blob} {way!a}"

        def cached(asked: Collection[tuple[str | None, str]]) -> None:
            known = self._ws.cache.get([*map(key, asked)])
            found.update((way, json.loads(known[key(way)])) for way in asked if key(way) in known)

        found: dict[tuple[str | None, str], Lines] = {}
        if len(ways) == 1:  # for many, reading the file is quicker than asking about each
            cached(ways)
        if len(found) == len(ways):
            return found
        from neuro_decisions.guards.matching import find, may_match, text_of

        text = text_of(self._read(blob))
        cached(likely := [way for way in ways if may_match(way[1], text)])
        left = [way for way in likely if way not in found]
        for language in {language for language, _ in left}:
            alike = [way for way in left if way[0] == language]
            found.update(zip(alike, find(language, text, [way[1] for way in alike]), strict=True))
        self._ws.cache.put({key(way): json.dumps(found[way]) for way in left})
        return found

    def files(self, scope: Scope, differences: Differences | None = None) -> list[str]:
        if scope not in self._files:
            tree = self._ws.tree
            named = (path for path in scope.files if tree.blob(path))
            self._files[scope] = sorted(
                {*named, *(p for g in scope.globs for p in tree.matching(g))}
            )
        if not differences:
            return self._files[scope]
        added = (path for path, blob in differences.items() if blob and scope.covers(path))
        return sorted({*self._files[scope]}.difference(differences).union(added))

    def _changed_since(self, commit: str) -> list[str] | None:
        """None if that commit is gone."""
        ws = self._ws
        if commit not in self._changed:
            changes = ws.moved.changes if ws.moved and ws.moved.old_head == commit else None
            if changes is None:
                from neuro_decisions.git.diffs import tree_changes

                try:
                    changes = tree_changes(ws.repo, commit, str(ws.repo.head))
                except GitError:
                    changes = None
            self._changed[commit] = None if changes is None else [one.path for one in changes]
        return self._changed[commit]

    def _look(
        self,
        held: Mapping[Sought, set[str]],
        paths: Mapping[Sought, Collection[str]],
        differences: Differences,
    ) -> None:
        """Puts right, for these paths, which of them hold each pattern."""
        asked: dict[str, list[Sought]] = {}
        for one, own in paths.items():
            held[one].difference_update(own)
            for path in own:
                asked.setdefault(path, []).append(one)
        self._ws.tree.prefetch(asked)
        for done, (path, sought) in enumerate(asked.items()):
            self._ws.progress("Checking guards", done, len(asked))
            blob = differences[path] if path in differences else self._ws.tree.blob(path)
            for one in self.lines(sought, path, blob):
                held[one].add(path)

    def _at_head(self, sought: Collection[Sought]) -> dict[Sought, set[str]]:
        keys = {one: f"{_RULES} {json.dumps(one)}" for one in sought}
        known, head = self._ws.cache.get([*keys.values()]), self._ws.repo.head
        held: dict[Sought, set[str]] = {}
        unread: dict[Sought, Collection[str]] = {}
        for one, key in keys.items():
            commit, paths = json.loads(known.get(key, "[null, []]"))
            if commit == head:
                held[one] = set(paths)
            elif commit and head and (changed := self._changed_since(commit)) is not None:
                held[one], unread[one] = set(paths), [*filter(one.scope.covers, changed)]
            else:
                held[one], unread[one] = set(), self.files(one.scope)
        if self._deadline is not None:
            read: set[str] = set()
            for one in sorted(unread, key=lambda one: len(unread[one])):
                read.update(unread[one])
                if unread[one] and len(read) > _MOST_READ_BY_A_HOOK:
                    del unread[one], held[one]
        self._look(held, unread, {})
        self._ws.cache.put({keys[one]: json.dumps([head, sorted(held[one])]) for one in unread})
        return held

    def holders(
        self, sought: Collection[Sought], differences: Differences
    ) -> dict[Sought, set[str]]:
        """The files that hold each pattern. One that a hook could not search for is left out."""
        try:
            held = self._at_head(sought)
            paths = {one: [*filter(one.scope.covers, differences)] for one in held}
            self._look(held, paths, differences)
        except Unsearched:
            return {}
        return held
