"""A guard as it is written, in a trailer or a decision file: "`pattern` in glob, glob"."""

import re
from itertools import pairwise

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.decision import Guard
from neuro_decisions.model.text import shorten

LONGEST_PATTERN = 300
MOST_GLOBS = 20
LONGEST_GLOB = 200
MOST_GUARDS = 20  # of one decision

_LONGEST_LINE = 5000
_PATTERN = re.compile(r"(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_WORD = re.compile(r"""`([^`]+)`|"([^"]+)"|'([^']+)'|((?:\{[^{}\s]*\}|[^\s,])+)""")
_REMARK = re.compile(r"(?:^|\s)(?:[—–#]|--?\s|\((?![^\s()]*\)/)|(?:because|since|as|so)\s)|[;:]\s")
_JOINS = ("and", "or", "in")


class UnclearGuard(DecisionsError):
    """It opens with a pattern, so it is meant for a guard, and cannot be read as one."""


def _globs(scope: str) -> tuple[str, ...]:
    """Commas part them. So do spaces, where no word could be prose."""
    words = [found for found in _WORD.finditer(scope) if found[4] not in _JOINS]
    for before, after in pairwise(words):
        parted = scope[before.end() : after.start()].strip()
        if not parted and any(w[4] and not {*w[4]} & {*"/.*"} for w in (before, after)):
            raise UnclearGuard(
                f"'{shorten(scope, 60)}' is not a list of paths or globs: part them with commas, "
                "and put one that has a space in backticks"
            )
    spelt = (word[word.lastindex or 0].replace("\\", "/") for word in words)
    return tuple(dict.fromkeys(glob.removeprefix("./").lstrip("/") or "." for glob in spelt))


def read_guard(kind: str, text: str) -> Guard | None:
    """None for prose, which is whatever does not open with a pattern in backticks."""
    text = text.strip()
    found = _PATTERN.match(text[:_LONGEST_LINE])
    if not found or not (pattern := " ".join(found[2].split())):
        return None
    if len(pattern) > LONGEST_PATTERN:
        raise UnclearGuard(f"its pattern is over {LONGEST_PATTERN} characters")
    rest = _REMARK.split(text[found.end() : _LONGEST_LINE], maxsplit=1)[0].strip(" \t\xa0,;")
    if not rest.endswith((" .", "/.")):
        rest = rest.removesuffix(".")
    if not rest:
        return Guard(kind, pattern)
    opening, *scope = rest.split(maxsplit=1)
    if opening.lower() != "in" or not scope or not (globs := _globs(scope[0])):
        raise UnclearGuard(
            f"'{shorten(rest, 60)}' follows its pattern, where only `in` and paths or globs may"
        )
    if len(globs) > MOST_GLOBS or max(map(len, globs)) > LONGEST_GLOB:
        raise UnclearGuard(f"it may have {MOST_GLOBS} globs, of {LONGEST_GLOB} characters each")
    return Guard(kind, pattern, globs)


def write_guard(guard: Guard) -> str:
    """What `read_guard` reads back: the value of its trailer."""
    fence = "`" * (max(map(len, re.findall("`+", guard.pattern)), default=0) + 1)
    pattern = f"{fence} {guard.pattern} {fence}" if len(fence) > 1 else f"`{guard.pattern}`"
    globs = (g if re.fullmatch(r"[\w*/.-]*[\w*/]", g) else f"`{g}`" for g in guard.globs)
    return f"{pattern} in {', '.join(globs)}" if guard.globs else pattern
