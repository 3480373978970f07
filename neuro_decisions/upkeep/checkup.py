"""One finding of `doctor`."""

from typing import NamedTuple

OK = "ok"
OFF = "off"  # never set up, which is the user's choice
WARNING = "warning"
PROBLEM = "problem"  # something is set up, and does not work


class Checkup(NamedTuple):
    check: str
    state: str
    detail: str
    fix: str | None = None


def refused(check: str, error: Exception) -> Checkup:
    cause, _, way_out = str(error).partition("\n")
    return Checkup(check, PROBLEM, cause, way_out or None)
