"""Making sure that one Ctrl-C ends a command.

Python raises KeyboardInterrupt when the main thread next runs Python, and that is not enough. The
thread may have just fallen asleep, or be waiting inside SQLite; a finaliser swallows the exception;
and one that is raised just after a lock was taken leaves it held, so that tidying up never ends.
So another thread hears of the signal too, and ends the process if it does not end by itself. That
is as safe as a kill: every write is whole or absent.
"""

import _thread
import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator

_SECONDS_TO_NOTICE = 1.0
_SHOW_CURSOR = b"\x1b[?25h"  # a progress bar hides it


class _Backstop:
    def __init__(self) -> None:
        self.raised = False
        self.seconds_to_tidy: float | None = None  # set where Ctrl-C is the normal way out
        self._pipe: int | None = None

    def arm(self, *numbers: int) -> None:
        if self._pipe is None:
            signals, self._pipe = os.pipe()
            if os.name == "posix":
                os.set_blocking(self._pipe, False)
            _thread.start_new_thread(self._wait, (signals,))  # `threading` is slow to import
            sys.unraisablehook = self._swallowed
        signal.set_wakeup_fd(self._pipe, warn_on_full_buffer=False)
        for number in numbers:
            signal.signal(number, self._raise)

    def _raise(self, *_: object) -> None:
        self.raised = True
        raise KeyboardInterrupt

    def _swallowed(self, what: "sys.UnraisableHookArgs") -> None:
        if what.exc_type is KeyboardInterrupt:
            self.raised = False
        else:
            sys.__unraisablehook__(what)

    def _wait(self, signals: int) -> None:
        while os.read(signals, 1)[0] not in (signal.SIGINT, signal.SIGTERM):
            pass
        time.sleep(_SECONDS_TO_NOTICE)
        if self.seconds_to_tidy is not None:
            time.sleep(self.seconds_to_tidy if self.raised else 0)
            self._end(0, b"")
        elif not self.raised:
            self._end(1, b"\nAborted!\n")  # as click would

    def _end(self, code: int, words: bytes) -> None:
        with contextlib.suppress(OSError):
            os.write(2, (_SHOW_CURSOR if os.isatty(2) else b"") + words)
        os._exit(code)


_BACKSTOP = _Backstop()


def heed_interrupts() -> None:
    """For every command, unless whoever started it wants Ctrl-C ignored."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        _BACKSTOP.arm(signal.SIGINT)


@contextlib.contextmanager
def left_to_the_child() -> Iterator[None]:
    """Ctrl-C belongs to a pager, which would leave the terminal raw if we left it running."""
    pipe = signal.set_wakeup_fd(-1)
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        signal.set_wakeup_fd(pipe, warn_on_full_buffer=False)


@contextlib.contextmanager
def until_interrupted(seconds_to_tidy: float = 0) -> Iterator[None]:
    """Ctrl-C and SIGTERM leave the block, as the normal way out. Nothing long may follow it."""
    _BACKSTOP.seconds_to_tidy = seconds_to_tidy
    with contextlib.suppress(KeyboardInterrupt):
        # SIGINT too: a shell starts a background job with it ignored.
        _BACKSTOP.arm(signal.SIGINT, signal.SIGTERM)
        yield
