"""Reading decision files: from the working tree, or from HEAD where it is bare or sparse.

Names come from the repository, so no link is ever followed and nothing but a plain file is opened.
"""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Iterable

from neuro_decisions.adr.limits import LARGEST, TOO_LARGE, Unreadable
from neuro_decisions.git.checkout import left_out
from neuro_decisions.git.trees import blob_sizes, symbolic_links
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files import stamps
from neuro_decisions.store.index.tree import Tree
from neuro_decisions.store.sql import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from neuro_decisions.git.blobs import Blobs

_A_LINK = "it is a symbolic link, which is never followed; put the file there"


def read_plain_file(path: str) -> bytes:
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            raise Unreadable(_A_LINK)
        if not stat.S_ISREG(mode):
            raise Unreadable("it is not a plain file")
        with open(path, "rb") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise Unreadable(f"it cannot be opened: {error.strerror}") from None
    if len(raw) > LARGEST:
        raise Unreadable(TOO_LARGE)
    return raw


class AdrReader:
    """Notes all that it looks at, so that a later process can tell whether to look again."""

    def __init__(self, repository: Worktree, db: Connection) -> None:
        self.repository = repository
        self.tree = Tree(db)
        self.stamps: dict[str, tuple[str, str | None, int | None]] = {}
        self.blobs: dict[str, str] = {}  # the files that are read from HEAD
        self.unfetched = False
        self.warnings: list[str] = []
        self._listings: dict[str, list[str]] = {}
        self._unlinked: dict[str, bool] = {}
        self._objects: Blobs | None = None
        self._sizes: dict[str, int] = {}
        self._linked: dict[str, bool] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._objects:
            self._objects.close()

    def _full(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.repository.root or "", path))

    def real(self, path: str) -> str | None:
        """Where `path` leads once links are followed, or None if it leaves the working tree."""
        if self.repository.root is None:
            return path
        real = os.path.join(os.path.realpath(self._full(path)), "")
        top = os.path.join(os.path.realpath(self.repository.root), "")
        inside = real[len(top) : -1].replace(os.sep, "/")
        private = real.startswith(os.path.join(os.path.realpath(self.repository.common_dir), ""))
        if private or not real.startswith(top) or ".git" in inside.lower().split("/"):
            return None
        return inside

    def names(self, folder: str) -> list[str]:
        """The `stamps.listing` of a folder of the working tree."""
        if self.repository.root is not None and folder not in self._listings:
            seen, names, total = stamps.lasting_stamp(self._full(folder)), [], None
            try:
                if self.real(folder) == folder:
                    names = stamps.listing(self._full(folder))
                    total = stamps.checksum(names)
            except OSError as error:
                self.warnings.append(f"{folder}/ is skipped: {error.strerror}")
            self.stamps[f"{folder}/"] = (folder, seen, total)
            self._listings[folder] = names
        return self._listings.get(folder, [])

    def is_checked_out(self, path: str) -> bool:
        return self.repository.root is not None and os.path.lexists(self._full(path))

    def peek(self, path: str, most: int) -> bytes:
        """How a file opens, or HEAD's where there is none. It is not noted, and no fault is."""
        if not self.is_checked_out(path):
            blob = self.tree.blob(path)
            return (self._blob(blob) or b"")[:most] if blob else b""
        folder = path.rpartition("/")[0]
        if folder not in self._unlinked:
            self._unlinked[folder] = self.real(folder) == folder
        try:
            return read_plain_file(self._full(path))[:most] if self._unlinked[folder] else b""
        except Unreadable:
            return b""

    def _is_listed(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self.names(folder)

    def not_checked_out(self, tracked: Iterable[str]) -> set[str]:
        """Those of HEAD's files that are absent by design, as opposed to deleted."""
        absent = {path for path in tracked if not self._is_listed(path)}
        if absent and self.repository.root is not None:
            folders = {path.rpartition("/")[0] or path for path in absent}
            absent &= left_out(self.repository, folders)
        self.blobs.update((path, self.tree.blob(path) or "") for path in sorted(absent))
        return absent

    def mark(self, path: str) -> str | None:
        """Stays the same while a file does. None when only its contents can tell."""
        if path in self.blobs:
            return self.blobs[path]
        seen = stamps.lasting_stamp(self._full(path))
        self.stamps[path] = (path, seen, None)
        return seen

    def read(self, path: str) -> bytes | None:
        """Raises Unreadable. None for a file that a partial clone has yet to fetch."""
        if path not in self.blobs:
            return read_plain_file(self._full(path))
        if self._is_link(path):
            raise Unreadable(_A_LINK)
        blob = self.blobs[path]
        if self._size(blob) > LARGEST:
            raise Unreadable(TOO_LARGE)
        return self._blob(blob)

    def _blob(self, blob: str) -> bytes | None:
        from neuro_decisions.git.blobs import Blobs

        self._objects = self._objects or Blobs(self.repository)
        raw = self._objects.read(blob)
        self.unfetched |= raw is None
        return raw

    def _is_link(self, path: str) -> bool:
        if path not in self._linked:
            links = symbolic_links(self.repository, str(self.repository.head), [*self.blobs])
            self._linked = {one: one in links for one in self.blobs}
        return self._linked[path]

    def _size(self, blob: str) -> int:
        if blob not in self._sizes:
            self._sizes = blob_sizes(self.repository, self.blobs.values())
        return self._sizes[blob]


def fingerprint(raw: bytes) -> str:
    return f"{len(raw)} {zlib.crc32(raw)} {zlib.adler32(raw)}"
