"""Ending a hook at its limit of time or of memory, whatever it is in the middle of.

The process exits on the spot, as unwinding could wait for git. That leaves the stores as a kill
would: SQLite drops an unfinished transaction, and what was not saved is worked out again.
"""

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`
import _thread
import atexit
import os
import sys
import time
from collections.abc import Callable

_MOST_BYTES = 160 << 20  # one step may take some more before it is seen
_MILLISECONDS_BETWEEN_LOOKS = 15

_ending = _thread.allocate_lock()


def enforce(deadline: float, last_words: Callable[[], int]) -> None:
    """From now until `lift`. `deadline` is a `time.monotonic()`; `last_words` gives the exit code.

    It is called between any two steps of the main thread, so it should use little that they do.
    """

    def end(*_: object) -> None:
        if _ending.acquire(False):
            code = 0
            try:
                for child in _children():  # none can vanish, as none is being waited for now
                    os.kill(child, _signal.SIGKILL)
                code = last_words()
            finally:
                leave(code)

    def watch() -> None:
        while True:
            time.sleep(_MILLISECONDS_BETWEEN_LOOKS / 1000)
            if time.monotonic() >= deadline or _memory() > _MOST_BYTES:
                break
        if sys.platform == "win32":
            end()
        else:  # the main thread must stand still, or it would take git's death for an answer
            _signal.pthread_kill(main, _signal.SIGALRM)

    main = _thread.get_ident()
    if sys.platform != "win32":  # a signal reaches into a regular expression; a thread cannot
        _signal.signal(_signal.SIGALRM, end)
        _signal.setitimer(_signal.ITIMER_REAL, max(deadline - time.monotonic(), 1e-3))
    _thread.start_new_thread(watch, ())


def lift() -> None:
    """Call this before giving the answer, so that it is given once and whole."""
    _ending.acquire()
    if sys.platform != "win32":
        _signal.signal(_signal.SIGALRM, _signal.SIG_IGN)


def leave(code: int) -> None:
    """Exits at once: tidying the interpreter would only cost time."""
    try:
        atexit._run_exitfuncs()  # ends the parser's process
    finally:
        os._exit(code)


def _numbers(path: str) -> list[int]:
    try:
        with open(path, "rb", buffering=0) as file:
            return list(map(int, file.read().split()))
    except OSError:
        return []


def _children() -> list[int]:
    """On Linux: git and the parser. The background process has a session of its own."""
    children = _numbers(f"/proc/self/task/{os.getpid()}/children")
    try:
        return [child for child in children if os.getsid(child) == os.getsid(0)]
    except OSError:  # one has just gone
        return []


def _memory() -> int:
    """On Linux, in bytes: ours and our children's, less the libraries and packs that are mapped."""
    if not (own := _numbers("/proc/self/statm")):
        return 0
    others = (_numbers(f"/proc/{child}/statm") for child in _children())
    pages = sum(sizes[1] - sizes[2] for sizes in (own, *others) if sizes)
    return pages * os.sysconf("SC_PAGE_SIZE")
