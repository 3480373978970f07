"""The guards that a decision file states in its `forbid` and `require` fields."""

import re

from neuro_decisions.adr.fields import GUARDS, Field
from neuro_decisions.model.decision import Guard
from neuro_decisions.model.text import shorten
from neuro_decisions.trailers.guard_lines import MOST_GUARDS, UnclearGuard, read_guard

NO_PATTERN = "it must open with a pattern in backticks, as in `eval($$$)` in src/**"

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_NOTHING = re.compile(r"\W*(?:n/?a|none|nothing|tbd)?\W*", re.IGNORECASE)


def _entries(field: Field) -> list[str]:
    """A list's items; or else lines, each with those that only continue it."""
    if field.items:
        return list(field.items)
    text = field.text.replace("\\|", "|") if field.style in ("row", "cell") else field.text
    entries: list[str] = []
    for line in re.split(r"\n|<br ?/?>(?=\s*`)", text):
        bullet = _BULLET.match(line)
        opens = bullet or line.lstrip().startswith("`")
        if entries and not bullet and (not opens or is_unfinished(entries[-1])):
            entries[-1] += f" {line.strip()}"
        else:
            entries.append(line[bullet.end() if bullet else 0 :].strip())
    return entries


def is_unfinished(guard: str) -> bool:
    return guard.count("`") % 2 == 1 or guard.endswith((" in", ",", " and"))


def guards_in(fields: tuple[Field, ...]) -> tuple[tuple[Guard, ...], list[str]]:
    """The guards, and a warning for each that was meant as one and cannot be read."""
    found: dict[Guard, None] = {}
    warnings = []
    stated = [
        (field, entry) for field in fields if field.key in GUARDS for entry in _entries(field)
    ]
    for field, entry in stated:
        try:
            if guard := read_guard(field.key, entry):
                found[guard] = None
            elif field.in_front_matter and not _NOTHING.fullmatch(entry[:40]):
                raise UnclearGuard(NO_PATTERN)  # in the header, it may well be prose
        except UnclearGuard as error:
            warnings.append(f"its {field.key} '{shorten(entry, 60)}' is not checked: {error}")
    del warnings[MOST_GUARDS:]
    if len(found) > MOST_GUARDS:
        warnings.append(f"only its first {MOST_GUARDS} guards are checked")
    return tuple(found)[:MOST_GUARDS], warnings
