"""The failures that a user can act on. Each message names the cause and the way out."""

import os
import sys


class DecisionsError(Exception):
    """Something was refused, and nothing was changed."""


class NotARepository(DecisionsError):
    """Git finds no repository here, or will not use the one it finds."""


class GitError(DecisionsError):
    """A git command failed."""


class Unsupported(DecisionsError):
    """This machine's git or SQLite is too old, or lacks a part that we need."""


class UnknownDecision(DecisionsError):
    """An id names no decision, or more than one."""


class StoreError(DecisionsError):
    """A store is damaged, out of reach or from a newer version."""


class Busy(StoreError):
    """Another process held a store for longer than the caller would wait."""


class IndexDiscarded(StoreError):
    """A query met damage in the index, which was deleted. Asking again rebuilds it."""


class NotWritten(DecisionsError, OSError):
    """A file could not be written, and is as it was."""

    def __init__(self, path: object, cause: OSError) -> None:
        super().__init__(f"{path} was not written: {cause.strerror or cause}")
        self.errno = cause.errno


class PartlyDone(DecisionsError):
    """The exception to the rule: something had been changed, and the message says what."""


def no_onnxruntime_here() -> str | None:
    """Why the `semantic` extra leaves it out on this Python, if it does."""
    intel_mac = sys.platform == "darwin" and os.uname().machine == "x86_64"
    newest = (3, 13) if intel_mac else (3, 14)
    if sys.version_info[:2] <= newest:
        return None
    return (
        f"search by meaning needs onnxruntime, which is built for Python 3.{newest[1]} at the "
        f"latest{' on an Intel Mac' if intel_mac else ''}.\n"
        f"From a checkout of neuro-decisions, run: uv tool install --python 3.{newest[1]} '.[all]'"
    )


class MissingExtra(DecisionsError):
    """An optional part of the program is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(
            (extra == "semantic" and no_onnxruntime_here())
            or f"this needs the '{extra}' extra, which is not installed.\n"
            f"From a checkout of neuro-decisions, run: pip install '.[{extra}]'"
        )
