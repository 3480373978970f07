"""Reading the contents of files by blob id."""

from __future__ import annotations

import contextlib
import subprocess
from typing import TYPE_CHECKING, Self

from neuro_decisions.git.repository import Repository

if TYPE_CHECKING:
    import pygit2

# Importing pygit2 costs as much as a few hundred round trips to `git cat-file`.
_READS_THAT_REPAY_PYGIT2 = 300


class Blobs:
    """Reads through `git cat-file`, and in process once there is enough to read.

    `cat-file` also serves what libgit2 cannot: reftable and SHA-256 repositories, and the blobs
    that a partial clone has yet to fetch.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._reads = 0
        self._child: subprocess.Popen[bytes] | None = None
        self._objects: pygit2.Repository | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, blob: str) -> bytes | None:
        """The contents, or None for an id that is missing here or is a submodule's commit."""
        self._reads += 1
        if self._reads == _READS_THAT_REPAY_PYGIT2:
            self._open_in_process()
        if self._objects is not None:
            import pygit2

            with contextlib.suppress(KeyError, pygit2.GitError):
                found = self._objects[blob]
                return found.data if isinstance(found, pygit2.Blob) else None
        return self._ask_git(blob)

    def close(self) -> None:
        if self._child is not None:
            with contextlib.suppress(BrokenPipeError):
                self._child.communicate()
            self._child = None

    def _open_in_process(self) -> None:
        import pygit2

        # Git itself does not hash an object again each time that it reads one.
        pygit2.option(pygit2.enums.Option.ENABLE_STRICT_HASH_VERIFICATION, False)
        with contextlib.suppress(pygit2.GitError, ValueError):
            self._objects = pygit2.Repository(self._repository.git_dir)

    def _ask_git(self, blob: str) -> bytes | None:
        if self._child is None:
            self._child = subprocess.Popen(
                ["git", *self._repository.command("cat-file", "--batch")],
                env=self._repository.environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        request, reply = self._child.stdin, self._child.stdout
        assert request is not None and reply is not None
        with contextlib.suppress(BrokenPipeError):
            request.write(f"{blob}\n".encode())
            request.flush()
        header = reply.readline().split()
        if not header:  # an older git dies when it may not fetch a promised blob
            self.close()
        if len(header) != 3:
            return None
        contents = reply.read(int(header[2]) + 1)[:-1]
        return contents if header[1] == b"blob" else None
