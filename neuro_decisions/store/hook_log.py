"""The hooks' log: where a hook, which must stay quiet, says what went wrong."""

import contextlib
import os
import time

from neuro_decisions.model.text import printable, shorten

_LARGEST = 256 * 1024


def log_path(folder: str) -> str:
    return os.path.join(folder, "hooks.log")


def log(folder: str, source: str, message: str) -> None:
    """Appends one line. A log that cannot be written is no reason to fail a hook."""
    path = log_path(folder)
    moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    with contextlib.suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        if os.path.exists(path) and os.path.getsize(path) > _LARGEST:
            os.replace(path, f"{path}.1")
        with open(path, "a", encoding="utf-8") as file:
            file.write(f"{moment} {source} {shorten(printable(message), 2000)}\n")


def log_fault(folder: str, source: str, error: BaseException) -> None:
    """Logs an exception with the place where it was raised."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = ""
    if trace:
        place = f" ({os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno})"
    log(folder, source, f"{type(error).__name__}: {error}{place}")
