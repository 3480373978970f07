"""Reading the contents of files by blob id."""

import contextlib
import subprocess
from typing import Self

from neuro_decisions.git.process import creation_flags, encode
from neuro_decisions.git.worktree import Worktree

LARGEST = 4 << 20  # bytes; what a hook has the memory to work on


class Blobs:
    """Reads through one `git cat-file`, started at the first read.

    Without `contents`, every file that is there reads as empty. One of more than `largest` bytes
    reads as missing, and is listed in `too_large`.
    """

    def __init__(
        self, repository: Worktree, *, contents: bool = True, largest: int = LARGEST
    ) -> None:
        self.too_large: set[str] = set()
        self._contents, self._largest = contents, largest
        self._repository = repository
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child is not None:
            with contextlib.suppress(BrokenPipeError):
                self._child.communicate()
            self._child = None

    def read(self, blob: str) -> bytes | None:
        """The contents, or None for an id that is missing here or is a submodule's commit."""
        return None if blob in self.too_large else self._ask(blob)[1]

    def blob_at(self, commit: str, path: str) -> str | None:
        """The id of a file in a commit, if it is there."""
        return None if "\n" in path else self._ask(f"{commit}:{path}")[0]

    def _ask(self, name: str) -> tuple[str, bytes] | tuple[None, None]:
        if self._child is None:
            mode = "--batch" if self._contents else "--batch-check"
            self._child = subprocess.Popen(
                ["git", *self._repository.command("cat-file", mode)],
                env=self._repository.environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=creation_flags(),
            )
        request, reply = self._child.stdin, self._child.stdout
        assert request is not None and reply is not None
        with contextlib.suppress(BrokenPipeError):
            request.write(encode(f"{name}\n"))
            request.flush()
        header = reply.readline().split()
        if not header:  # an older git dies when it may not fetch a promised blob
            self.close()
            return None, None
        if len(header) != 3 or not header[2].isdigit():
            return None, None
        if self._contents and int(header[2]) > self._largest:
            self.too_large.add(name)
            self._child.kill()  # before it has unpacked much
            self.close()
            return None, None
        contents = b""
        if self._contents:
            contents = reply.read(int(header[2]))
            reply.readline()
        return (header[0].decode(), contents) if header[1] == b"blob" else (None, None)
