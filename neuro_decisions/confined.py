"""Calling a function in a child process, so that a crash or a hang in it costs only that call.

One child serves all the calls of a program, and ends with it. This module is its main loop too.
"""

from __future__ import annotations

import _thread
import atexit
import contextlib
import marshal
import os
import signal
import sys
from typing import IO, TYPE_CHECKING, Any

from neuro_decisions.errors import DecisionsError

if TYPE_CHECKING:
    from subprocess import Popen

_MOST_BYTES = 150 << 20
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_TOO_SLOW, _CRASHED = "took too long", "crashed or ran out of memory"

_lock = _thread.allocate_lock()
_children: dict[int, Popen[bytes]] = {}  # by parent: a fork must not share the pipes


class Crashed(Exception):
    """The function ended its process, or passed a limit. It would do so again."""


def call(seconds: float, function: str, *arguments: object) -> Any:
    """By its dotted name, with this much CPU time. Only built-in types go in and come out."""
    request = seconds, *function.rsplit(".", 1), arguments
    with _lock:
        for is_last_try in (False, True):
            is_fresh = os.getpid() not in _children
            began, answer = _ask(request)
            if answer:
                return answer[0]
            status = stop()
            if sys.platform != "win32" and status == -signal.SIGPROF:
                raise Crashed(_TOO_SLOW)
            # An earlier call may have worn the child out, or someone may have killed it.
            if began and (is_last_try or (is_fresh and status == -signal.SIGABRT)):
                raise Crashed(_CRASHED)
    raise DecisionsError(f"{sys.executable} cannot run the parser; reinstall neuro-decisions")


def _ask(request: object) -> tuple[bool, list[object]]:
    """Whether the child got as far as the function, and a list of its answer."""
    began = False
    try:
        child = _children.get(os.getpid()) or _start()
        assert child.stdin and child.stdout
        _send(child.stdin, request)
        began = _receive(child.stdout)
        return True, [_receive(child.stdout)]
    except (EOFError, OSError):
        return began, []
    except BaseException:
        stop()  # or its answer would be taken for that of the next call
        raise


def _start() -> Popen[bytes]:
    import subprocess

    places = [*sys.path, os.path.dirname(os.path.dirname(__file__))]
    child = _children[os.getpid()] = subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _START, *places],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the parent to handle
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return child


@atexit.register
def stop() -> int | None:
    """Ends the child, if there is one, and gives its exit status."""
    if (child := _children.pop(os.getpid(), None)) is None:
        return None
    child.kill()
    with contextlib.suppress(OSError), child:
        pass
    return child.wait()


def _send(pipe: IO[bytes], value: Any) -> None:
    packed = marshal.dumps(value)
    pipe.write(len(packed).to_bytes(8) + packed)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(8))))


def _allow(seconds: float) -> None:
    """Neither timer needs the interpreter, which native code may never give back."""
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(4 * seconds or 1e6, exit=True)
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def serve() -> None:
    """Any failure ends the child, and so does the end of its input."""
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_BYTES)):
            with contextlib.suppress(ValueError, OSError):  # it is lower already
                resource.setrlimit(limit, (most, most))
    while True:
        seconds, module, name, arguments = _receive(sys.stdin.buffer)
        function = getattr(__import__(module, fromlist=[name]), name)
        _send(sys.stdout.buffer, True)
        _allow(seconds)
        answer = function(*arguments)
        _allow(0)
        _send(sys.stdout.buffer, answer)
