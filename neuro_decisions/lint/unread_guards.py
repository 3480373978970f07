"""Lines beside a decision that were meant for guards, and will be read as prose."""

import re
from collections.abc import Iterator, Sequence

from neuro_decisions.lint.misspellings import distance
from neuro_decisions.trailers.vocabulary import GUARD_KEYS, known_key

_LINE = re.compile(r"([-*] )?(\**)([A-Za-z]{5,10})\** ?[:：]\**\s*(\S.*)")
_OTHER_FORMS = {"forbidden": "Forbid", "forbidding": "Forbid", "requiring": "Require"}
# A metavariable, a call, a setting, one name or quotation alone, or a place at the end.
_LIKE_CODE = re.compile(
    r"""\$\$\$|\$[A-Z]|\w\((?!s\))|\w=\w|^[\w.-]+(?::| =) \S+$|^\S*(?:\w[_.]\w|[a-z][A-Z])\S*$"""
    r"""|^["'“‘].*["'”’]$|(?:^|\s)in \S*(?:[/*]|\w\.\w)\S*$"""
)


def _meant(typed: str) -> str | None:
    near = (key for key in GUARD_KEYS if distance(typed.lower(), key.lower()) <= 1)
    return _OTHER_FORMS.get(typed.lower()) or next(near, None)


def unread_guards(lines: Sequence[str]) -> Iterator[tuple[int, bool, str]]:
    """The position, whether it is the key that is wrong, and what to say."""
    for at, line in enumerate(lines):
        found = _LINE.fullmatch(line.rstrip()[:1000]) if at and not known_key(line) else None
        if not found or not (key := _meant(found[3])):
            continue
        typed, value = line[: found.start(4)].rstrip(), found[4]
        if value.startswith("`"):
            yield at, True, f"'{typed}' is not read as a trailer; write '{key}:'"
        elif found[3].capitalize() == key and _LIKE_CODE.search(value):
            advice = "open it with the pattern in backticks"
            if value.startswith("in "):
                advice = "a shell may have taken its backticks; put the message in single quotes"
            yield at, False, f"this '{key}:' is read as prose, and checks nothing; {advice}"
