"""Running git as a child process."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence

from neuro_decisions.errors import GitError

_PIPE_SIZE = 1 << 20  # lets git work on while we are busy with what it has said
_NO_GIT = "git is not on PATH; install it, or add its folder to PATH"


def decode(raw: bytes) -> str:
    """A path or a name from git. Bytes that are not UTF-8 survive the round trip."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def creation_flags() -> int:
    """For `subprocess`. Windows opens a console for the child of a process that has none.

    Where we have one, git shares it: that is quicker, and lets it hear Ctrl-C and ask for a key.
    """
    if sys.platform == "win32":
        import subprocess

        try:
            os.close(os.open("CONOUT$", os.O_WRONLY))
        except OSError:
            return subprocess.CREATE_NO_WINDOW
    return 0


def _failure(stderr: bytes) -> GitError:
    lines = [line.strip() for line in stderr.decode("utf-8", "replace").splitlines()]
    told = " ".join(line.removeprefix("fatal: ") for line in lines[-8:] if line)
    return GitError(f"git: {told or 'the command failed'}")


def outcome(
    arguments: Sequence[str],
    env: Mapping[str, str],
    feed: bytes = b"",
    timeout: float | None = None,
) -> tuple[int, bytes, bytes]:
    """Git's exit code, output and complaints."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", *arguments],
            env=env,
            input=feed,
            capture_output=True,
            timeout=timeout,
            creationflags=creation_flags(),
        )
    except FileNotFoundError:
        raise GitError(_NO_GIT) from None
    return done.returncode, done.stdout, done.stderr


def run(arguments: Sequence[str], env: Mapping[str, str], feed: bytes = b"") -> bytes:
    """What git printed. Raises GitError, in git's own words, when it fails."""
    code, output, complaints = outcome(arguments, env, feed)
    if code:
        raise _failure(complaints)
    return output


def stream(arguments: Sequence[str], env: Mapping[str, str]) -> Iterator[bytes]:
    """Git's output as NUL-terminated records, while it is still being produced."""
    import contextlib
    import subprocess

    with subprocess.Popen(
        ["git", *arguments],
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a pipe could fill, and a file needs room on a disk
        creationflags=creation_flags(),
    ) as child:
        assert child.stdout is not None
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):  # past the user's allowance
                fcntl.fcntl(child.stdout, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
        unfinished: list[bytes] = []
        while chunk := child.stdout.read(1 << 15):
            *records, rest = chunk.split(b"\0")
            if records:
                records[0] = b"".join([*unfinished, records[0]])
                unfinished.clear()
                yield from records
            unfinished.append(rest)
        if child.wait():
            raise _failure(outcome(arguments, env)[2])


class Started:
    """A read-only git command running beside us.

    Where it can, this spawns without `subprocess`, which takes longer to import than git takes
    to answer. The price is git's stderr: `run` the command again to learn why it failed.
    """

    def __init__(self, arguments: Sequence[str], env: Mapping[str, str]) -> None:
        self._arguments = arguments
        self._env = env
        self._pid: int | None = None
        if not hasattr(os, "posix_spawnp"):
            return
        self._output, writing = os.pipe()
        plumbing = [
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._pid = os.posix_spawnp("git", ["git", *arguments], env, file_actions=plumbing)
        except OSError:
            os.close(self._output)
            raise GitError(_NO_GIT) from None
        finally:
            os.close(writing)

    def finish(self) -> tuple[int, bytes]:
        """The exit code and the output."""
        if self._pid is None:
            return outcome(self._arguments, self._env)[:2]
        with open(self._output, "rb") as pipe:
            output = pipe.read()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]), output
