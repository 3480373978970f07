"""A new value written into JSON text, with all that did not change left as it was typed."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str | int  # its key, or its place in a list
    value: Any
    lead: str  # the white space before it
    label: str  # `"key": `, or nothing in a list
    text: str
    trail: str


def _past_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _members(text: str) -> Iterator[_Member]:
    """Of a valid object or list that is not empty."""
    comma, place = 0, 0
    while comma < len(text) - 1:
        name: str | int = place
        first = start = _past_space(text, comma + 1)
        if text[0] == "{":
            name, end = _DECODER.raw_decode(text, first)
            start = _past_space(text, text.index(":", end) + 1)
        value, end = _DECODER.raw_decode(text, start)
        lead, comma, place = text[comma + 1 : first], _past_space(text, end), place + 1
        yield _Member(name, value, lead, text[first:start], text[start:end], text[end:comma])


def _fresh(value: Any, lead: str, step: str) -> str:
    """On lines of its own if `lead` starts a line, and otherwise on one."""
    line = re.search(r"\r?\n[ \t]*\Z", lead)
    text = json.dumps(value, indent=step if line else None, ensure_ascii=False)
    return text.replace("\n", line[0]) if line else text


def _rewritten(text: str, old: Any, new: Any, lead: str, step: str) -> str:
    if old == new:
        return text
    if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
        return _fresh(new, lead, step)
    members = list(_members(text))
    # An item of a list may have moved; everything else is known by its name.
    moved = isinstance(new, list) and len(new) != len(old)
    parts = []
    for place, (name, value) in enumerate(new.items() if isinstance(new, dict) else enumerate(new)):
        was = next((m for m in members if (m.value == value if moved else m.name == name)), None)
        spaced = members[min(place, len(members) - 1)]
        if was:
            body = was.label + _rewritten(was.text, was.value, value, spaced.lead, step)
        else:
            label = f"{json.dumps(name)}: " if isinstance(new, dict) else ""
            body = label + _fresh(value, spaced.lead, step)
        between = place < min(len(new), len(members)) - 1
        parts.append(spaced.lead + body + (spaced.trail if between else ""))
    return text[0] + ",".join(parts) + members[-1].trail + text[-1]


def rewritten(text: str, value: Any) -> str:
    """Valid JSON `text`, made to hold `value`. What is new follows its indent and line ends."""
    indent = re.search(r'^([ \t]+)"', text, re.M)
    lead, old = "\r\n" if "\r\n" in text else "\n", text.strip()
    new = _rewritten(old, json.loads(old), value, lead, indent[1] if indent else "  ")
    return text.replace(old, new, 1)
