"""A guard as it is written, in a trailer or a decision file: "`pattern` in glob, glob"."""

import re
from collections.abc import Iterable
from itertools import pairwise

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.decision import Guard
from neuro_decisions.model.text import shorten
from neuro_decisions.trailers.vocabulary import GUARD_KEYS, Trailer

LONGEST_PATTERN = 300
MOST_GLOBS = 20
LONGEST_GLOB = 200
MOST_GUARDS = 20  # of one decision

NOT_A_GUARD = "the guard"

_LONGEST_LINE = 5000
# Left as text: most messages have no guard.
_PATTERN = r"(?s)(`+)(?!`)(.+?)(?<!`)\1(?!`)"
_WORD = r"""`([^`]+)`|"([^"]+)"|'([^']+)'|((?:\{[^{}\s]*\}|[^\s,])+)"""
_REMARK = r"(?:^|\s)(?:[—–#]|--?\s|\((?![^\s()]*\)/)|(?:because|since|as|so)\s)|[;:]\s"
_JOINS = ("and", "or", "in")


class UnclearGuard(DecisionsError):
    """It opens with a pattern, so it is meant for a guard, and cannot be read as one."""


def _globs(scope: str) -> tuple[str, ...]:
    """Commas part them. So do spaces, where no word could be prose."""
    words = [found for found in re.finditer(_WORD, scope) if found[4] not in _JOINS]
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
    if text.startswith("\\`"):  # escaped for a shell that then left the backslashes in
        text = text.replace("\\`", "`")
    if not text.startswith("`"):
        return None
    if len(text) > _LONGEST_LINE:
        raise UnclearGuard(f"it is over {_LONGEST_LINE:,} characters")
    found = re.match(_PATTERN, text)
    if not found or not (pattern := " ".join(found[2].split())):
        raise UnclearGuard("its pattern is empty, or lacks its closing backtick")
    if len(pattern) > LONGEST_PATTERN:
        raise UnclearGuard(f"its pattern is over {LONGEST_PATTERN} characters")
    rest = re.split(_REMARK, text[found.end() :], maxsplit=1)[0].strip(" \t\xa0,;")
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


def guards_among(lines: Iterable[Trailer], warnings: list[str]) -> tuple[Guard, ...]:
    """Those of one decision. Each warning starts with NOT_A_GUARD."""
    found: dict[Guard, None] = {}
    for key, value in lines:
        if key not in GUARD_KEYS:
            continue
        try:
            guard = read_guard(key.lower(), value)
        except UnclearGuard as unclear:
            warnings.append(skipped(Trailer(key, value), str(unclear)))
            continue
        if guard and guard not in found and len(found) == MOST_GUARDS:
            warnings.append(skipped(Trailer(key, value), f"a decision may have {MOST_GUARDS}"))
            break
        if guard:
            found[guard] = None
    return tuple(found)


def skipped(line: Trailer, cause: str) -> str:
    return f"{NOT_A_GUARD} '{line.key}: {shorten(line.value, 60)}' was skipped: {cause}"


def write_guard(guard: Guard) -> str:
    """What `read_guard` reads back: the value of its trailer."""
    fence = "`" * (max(map(len, re.findall("`+", guard.pattern)), default=0) + 1)
    pattern = f"{fence} {guard.pattern} {fence}" if len(fence) > 1 else f"`{guard.pattern}`"
    globs = (g if re.fullmatch(r"[\w*/.-]*[\w*/]", g) else f"`{g}`" for g in guard.globs)
    return f"{pattern} in {', '.join(globs)}" if guard.globs else pattern
