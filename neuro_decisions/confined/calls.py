"""One child serves all the calls of a program, and ends with it."""

import _thread
import atexit
import contextlib
import os
import signal
import subprocess
import sys
from subprocess import Popen
from typing import Any

from neuro_decisions.confined.child import receive, send, serve
from neuro_decisions.errors import DecisionsError

_START = "import sys; sys.path[:] = sys.argv[1:]; import {modules}; {child}.serve()"
_TOO_SLOW, _CRASHED = "took too long", "crashed or ran out of memory"

_lock = _thread.allocate_lock()
_children: dict[int, Popen[bytes]] = {}  # by parent: a fork must not share the pipes


class Crashed(Exception):
    """The function ended its process, or passed a limit. It would do so again."""


def prepare(module: str) -> None:
    """Has the child start and import this while the caller works. `call` reports any failure."""
    with _lock, contextlib.suppress(OSError):
        if os.getpid() not in _children:
            _start(module)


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
        send(child.stdin, request)
        began = receive(child.stdout)
        return True, [receive(child.stdout)]
    except (EOFError, OSError):
        return began, []
    except BaseException:
        stop()  # or its answer would be taken for that of the next call
        raise


def _start(*modules: str) -> Popen[bytes]:
    code = _START.format(modules=", ".join((serve.__module__, *modules)), child=serve.__module__)
    places = [*sys.path, os.path.abspath(f"{__file__}/../../..")]
    child = _children[os.getpid()] = subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", code, *places],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        process_group=None if sys.platform == "win32" else 0,  # Ctrl-C is for the parent to handle
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return child


@atexit.register
def stop() -> int | None:
    """Ends the child, if there is one, and gives its exit status."""
    if (child := _children.pop(os.getpid(), None)) is None:
        return None
    child.kill()
    child.wait()
    with contextlib.suppress(OSError, RuntimeError), child:  # a pipe may be in use
        pass
    return child.returncode
