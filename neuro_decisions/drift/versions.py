"""The versions of files, read from git once and kept while there is room."""

from collections.abc import Mapping

from neuro_decisions.git.blobs import Blobs
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.version import Version
from neuro_decisions.store.refusal_log import RefusalLog

_LARGEST = 64 << 20, 2_000_000  # bytes and lines
_LARGEST_IN_A_HOOK = 2 << 20, 50_000
_GLANCE = 5  # times cheaper than a later version of one file
_MOST_BYTES_KEPT = 12 << 20  # of source; read as code, it takes a few times as much


class MissingBlob(Exception):
    """This clone lacks a version of a file, and cannot or may not fetch it."""


class TooLarge(MissingBlob):
    """A version has more bytes or lines than there is memory to compare."""


class OutOfTime(Exception):
    """The deadline has passed, or a hook's allowance is spent."""


class Versions:
    """`uncommitted` holds contents, by blob id, that git has not stored yet."""

    def __init__(self, ws: Workspace, uncommitted: Mapping[str, bytes], *, in_a_hook: bool) -> None:
        self._most_bytes, self._most_lines = _LARGEST_IN_A_HOOK if in_a_hook else _LARGEST
        self.blobs = Blobs(ws.repo, largest=self._most_bytes)
        self._uncommitted, self._affords = uncommitted, ws.affords
        self._refusals = RefusalLog(ws.repo)
        self._kept: dict[tuple[str, str | None], Version] = {}  # the last used comes last
        self._bytes_kept = 0

    def get(self, path: str, blob: str | None) -> Version:
        found = self._kept.pop((path, blob), None)
        if found is None:
            self._spend(path, 0)
            found = Version(path, None if blob is None else self._read(path, blob), self._refusals)
            self._spend(path, len(found.source))
            if len(found.source) > _MOST_BYTES_KEPT // 4:  # one bundle would push out hundreds
                return found
            self._bytes_kept += len(found.source)
        self._kept[path, blob] = found
        while self._bytes_kept > _MOST_BYTES_KEPT:
            self._bytes_kept -= len(self._kept.pop(next(iter(self._kept))).source)
        return found

    def _spend(self, path: str, size: int) -> None:
        if self._affords and not self._affords(path, size):
            raise OutOfTime

    def source(self, path: str, blob: str) -> bytes:
        """For a glance at a version, which should push out none that is read as code."""
        if kept := self._kept.get((path, blob)):
            return kept.source
        self._spend("", 0)
        source = self._read(path, blob)
        self._spend("", len(source) // _GLANCE)
        return source

    def _read(self, path: str, blob: str) -> bytes:
        source = self._uncommitted[blob] if blob in self._uncommitted else self.blobs.read(blob)
        if blob in self.blobs.too_large or self._is_too_long(source or b""):
            raise TooLarge(path)
        if source is None:
            raise MissingBlob(path)
        return source

    def _is_too_long(self, source: bytes) -> bool:
        return len(source) > self._most_bytes or (
            len(source) > 2 * self._most_lines and source.count(b"\n") > self._most_lines
        )
