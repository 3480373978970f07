"""Reading the output of a code search: `rg --json`, `git grep -n`, or a list of paths."""

import base64
import codecs
import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

_EVENTS = ("begin", "match", "context", "end", "summary")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_QUOTED = re.compile(r'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])+)"')
_NUMBERED = re.compile(r"[:\0](\d{1,9})[:\0]")
_LONGEST_PATH = 4096
_MOST_GUESSES = 20


class GrepHit(NamedTuple):
    path: str  # as the search printed it
    line: int | None = None
    text: str | None = None


def ripgrep_event(line: str) -> dict[str, Any] | None:
    try:
        event = json.loads(line) if line.startswith("{") else None
    except (ValueError, RecursionError):
        return None
    sound = event and event.get("type") in _EVENTS and isinstance(event.get("data"), dict)
    return event if sound else None


def _ripgrep_text(value: dict[str, str]) -> str:
    raw = base64.b64decode(value["bytes"]) if "bytes" in value else value["text"].encode()
    return raw.decode("utf-8", "surrogateescape")


def ripgrep_hit(event: dict[str, Any]) -> GrepHit | None:
    """None for an event that is not a match. Raises ValueError for one that is malformed."""
    if event["type"] != "match":
        return None
    data = event["data"]
    try:
        text = _ripgrep_text(data["lines"]).rstrip("\r\n") if "lines" in data else None
        return GrepHit(
            _ripgrep_text(data["path"]).partition("\0")[0], data.get("line_number"), text
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("it is not a match as `rg --json` writes one") from error


def _after(path: str, rest: str) -> GrepHit:
    if numbered := _NUMBERED.match(f"{rest}:"):
        return GrepHit(path, int(numbered[1]), rest[numbered.end() :] or None)
    return GrepHit(path, None, rest[1:] or None)


def text_hit(line: str, exists: Callable[[str], bool]) -> GrepHit | None:
    """None for a separator or a line of context. A path may hold colons, so `exists` decides."""
    line = _COLOUR.sub("", line)
    if line.strip() in ("", "--"):
        return None
    if binary := re.fullmatch(r"Binary file (.+) matches", line):
        line = binary[1]
    # `git grep PATTERN REVISION` puts the revision first.
    revision = line.find(":") + 1
    quoted = _QUOTED.match(line) or _QUOTED.match(line, revision)
    if quoted and not (quoted.start() and exists(line[: revision - 1])):
        raw = quoted[1].encode("utf-8", "surrogateescape")
        name = codecs.decode(raw, "unicode_escape").encode("latin-1")
        rest = line[quoted.end() :]
        path = name.decode("utf-8", "surrogateescape")
        return None if rest.startswith(("-", "=")) else _after(path, rest)
    marks = [found.start() for found in re.finditer(r"[:\0]|$", line[:_LONGEST_PATH])]
    for start in (0, marks[0] + 1):
        for end in marks[:_MOST_GUESSES]:
            if start < end and "\0" not in line[start:end] and exists(line[start:end]):
                return _after(line[start:end], line[end:])
        context = list(re.finditer(r"([-=])\d+\1", line[:_LONGEST_PATH]))[:_MOST_GUESSES]
        if any(start < found.start() and exists(line[start : found.start()]) for found in context):
            return None
    return _after(line[: marks[0]], line[marks[0] :]) if marks[0] else None
