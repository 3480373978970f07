"""The child's main loop, and the messages that pass between it and its parent."""

import contextlib
import gc
import marshal
import signal
import sys
from typing import IO, Any

if sys.platform == "win32":
    import faulthandler
else:
    import resource

_MOST_BYTES = 128 << 20


def send(pipe: IO[bytes], value: Any) -> None:
    packed = marshal.dumps(value)
    pipe.write(len(packed).to_bytes(8) + packed)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(8))))


def _allow(seconds: float) -> None:
    """Neither timer needs the interpreter, which native code may never give back."""
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(4 * seconds or 1e6, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def serve() -> None:
    """Any failure ends the child, and so does the end of its input."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_BYTES)):
            with contextlib.suppress(ValueError, OSError):  # it is lower already
                resource.setrlimit(limit, (most, most))
    gc.disable()  # what runs here makes no cycles
    while True:
        seconds, module, name, arguments = receive(sys.stdin.buffer)
        function = getattr(__import__(module, fromlist=[name]), name)
        send(sys.stdout.buffer, True)
        _allow(seconds)
        answer = function(*arguments)
        _allow(0)
        send(sys.stdout.buffer, answer)
