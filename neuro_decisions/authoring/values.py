"""Checking what a person or an agent gives for each field of a decision file."""

import datetime
import os
from collections.abc import Sequence

from neuro_decisions.adr.fields import GUARDS
from neuro_decisions.adr.read import statuses
from neuro_decisions.adr.read.guards import NO_PATTERN
from neuro_decisions.adr.read.parse import LONGEST_TITLE
from neuro_decisions.adr.write.field_values import Value
from neuro_decisions.errors import DecisionsError
from neuro_decisions.following.catalogue import meant
from neuro_decisions.following.faults import fault_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import CLOSED_LINKS, looks_like_decision
from neuro_decisions.model.decision import LINK_TYPES
from neuro_decisions.model.identity import qualified
from neuro_decisions.model.journal import checked_text
from neuro_decisions.model.subjects import unique
from neuro_decisions.model.text import shorten
from neuro_decisions.status import lookup
from neuro_decisions.trailers.guard_lines import MOST_GUARDS, UnclearGuard, read_guard, write_guard

_PROSE = ("context", "decision", "consequences")
_LISTS = ("alternatives", "areas", "subjects", "deciders", "approved_by", *GUARDS)


def _line(key: str, text: str) -> str:
    return " ".join(checked_text(key, text, len(text)).split())


def _title(title: str) -> str:
    if not 0 < len(title) <= LONGEST_TITLE:
        raise DecisionsError(
            f"a title takes 1 to {LONGEST_TITLE} characters; the rest can go in --decision"
        )
    return title


def _status(word: str) -> str:
    if not statuses.WORD.fullmatch(word):
        raise DecisionsError(
            f"'{word}' is not a status; use accepted, proposed, rejected, deprecated or superseded"
        )
    return "accepted" if word == "active" else word


def _date(text: str) -> str:
    try:
        return text and datetime.datetime.fromisoformat(text).date().isoformat()
    except ValueError:
        raise DecisionsError(f"'{text}' is not a date; write it as YYYY-MM-DD") from None


def _area(ws: Workspace, glob: str) -> str:
    inside = ws.repo.relative(glob) if os.path.isabs(glob) else glob.replace(os.sep, "/")
    if inside is None or ".." in inside.split("/"):
        raise DecisionsError(
            f"the area {glob} leaves the repository; write it from the top, as in src/billing/**"
        )
    if inside and glob.endswith("/") and not inside.endswith("/"):
        inside += "/"  # `*/` covers folders, and `*` does not
    return inside.removeprefix("./") or "**"


def _guard(kind: str, written: str) -> str:
    try:
        guard = read_guard(kind, written)
        if guard is None:
            raise UnclearGuard(f"{NO_PATTERN}; in a shell, put it all in single quotes")
        if outside := [glob for glob in guard.globs if ".." in glob.split("/")]:
            raise UnclearGuard(f"write {outside[0]} from the top of the repository")
    except UnclearGuard as error:
        raise DecisionsError(f"cannot {kind} '{shorten(written, 60)}': {error}") from None
    return write_guard(guard)


def _target(ws: Workspace, kind: str, written: str) -> str:
    """A full id, which stays right when a number or a prefix comes to name two decisions."""
    if qualified(written):
        found = meant(ws, [written]).get(written)
        if fault := fault_of(ws, kind, written, found):
            raise DecisionsError(f"'{written}' {fault}")
        return found.reference if found else written
    if kind in CLOSED_LINKS or looks_like_decision(written, strictly=True):
        return lookup.resolve(ws, written)
    return written


def checked(ws: Workspace, key: str, value: Value) -> Value:
    """The value as it is to be written. Raises DecisionsError."""
    if key in (*_LISTS, *LINK_TYPES):
        given: Sequence[str] = [value] if isinstance(value, str) else value
        items = unique(_line(key, item) for item in given)
        if key == "areas":
            return unique(_area(ws, item) for item in items)
        if key in GUARDS:
            if len(items) > MOST_GUARDS:
                raise DecisionsError(f"a decision may have {MOST_GUARDS} guards; split it in two")
            return unique(_guard(key, item) for item in items)
        if key == "subjects":
            return unique(item.strip("`") for item in items)
        return unique(_target(ws, key, item) for item in items) if key in LINK_TYPES else items
    if not isinstance(value, str) or key not in (*_PROSE, "title", "status", "date", "inferred"):
        raise DecisionsError(f"a decision file has no text field called {key}")
    if key in _PROSE:
        return checked_text(key, value, len(value)).strip()
    line = _line(key, value)
    if key == "status":
        return _status(line.lower())
    return _title(line) if key == "title" else _date(line) if key == "date" else line
