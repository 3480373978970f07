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

if sys.platform == "darwin":
    import resource

MOST_BYTES = 150 << 20  # one step may take some more before it is seen
_MILLISECONDS_BETWEEN_LOOKS = 10

_ending = _thread.allocate_lock()


def enforce(deadline: float, last_words: Callable[[], int], most_bytes: int = MOST_BYTES) -> None:
    """From now until `lift`. `deadline` is a `time.monotonic()`; `last_words` gives the exit code.

    It is called between any two steps of the main thread, so it should use little that they do.
    """

    def look(*_: object) -> None:
        if (time.monotonic() >= deadline or _resident() > most_bytes) and _ending.acquire(False):
            code = 0
            try:
                code = last_words()
            finally:
                leave(code)

    if sys.platform == "win32":
        _thread.start_new_thread(_keep_looking, (look,))
        return
    # Signals reach into a regular expression, which a thread cannot. Memory is looked at by CPU
    # time, as a signal would cut short each of the sleeps in which SQLite waits for a lock.
    step = _MILLISECONDS_BETWEEN_LOOKS / 1000
    for number, timer, first in (
        (_signal.SIGALRM, _signal.ITIMER_REAL, max(deadline - time.monotonic(), step)),
        (_signal.SIGPROF, _signal.ITIMER_PROF, step),
    ):
        _signal.signal(number, look)
        _signal.setitimer(timer, first, step)


def lift() -> None:
    """Call this before giving the answer, so that it is given once and whole."""
    _ending.acquire()
    if sys.platform != "win32":
        for timer in (_signal.ITIMER_REAL, _signal.ITIMER_PROF):
            _signal.setitimer(timer, 0)


def leave(code: int) -> None:
    """Exits at once: tidying the interpreter would only cost time."""
    try:
        atexit._run_exitfuncs()  # ends the parser's process
    finally:
        os._exit(code)


def _keep_looking(look: Callable[[], None]) -> None:
    while True:
        time.sleep(_MILLISECONDS_BETWEEN_LOOKS / 1000)
        look()


def _resident() -> int:
    """In bytes; 0 where it cannot be told."""
    if sys.platform == "linux":  # where `getrusage` counts the program that started us, too
        try:
            with open("/proc/self/statm", "rb", buffering=0) as file:
                return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        except OSError:
            return 0
    elif sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    else:
        return 0
