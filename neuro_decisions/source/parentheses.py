"""Dropping the parentheses that change nothing, since formatters add and remove them freely.

`(a + b) * c` keeps its pair; `return (a + b)` and `(a && b) || c` lose theirs.
"""

import re
from itertools import islice
from typing import NamedTuple

from neuro_decisions.source.masking import CLOSES

ONE_TUPLE = "¹"  # stands for the comma of Python's `(x,)`, which is no trailing comma

_BRACKET = re.compile(r"[()\[\]{}]")
_PIECE = re.compile(r"\w+|\?\.|\.\.\.|=>|->|[=!]==?|\*\*=?|//=?|&&|\|\||\?\?|<<|>>>?|[-+*/<>:]=|\S")
_COMMA, _LOOSE, _CHOICE, _PREFIX, _POSTFIX, _ATOM = 0, 1, 2, 20, 21, 22
_ASSOCIATIVE = ("&&", "||", "??")
_NEIGHBOURHOOD = 200
_MOST_BRACKETS = 1000
_MOST_PASSES = 10


class _Dialect(NamedTuple):
    keywords: tuple[str, ...]  # after which a parenthesis groups, and does not call
    binding: dict[str, int]
    opening: str  # a pattern that passes over most calls


def _dialect(keywords: str, *loosest_first: str) -> _Dialect:
    levels = enumerate([",", *loosest_first, "<< >> >>>", "+ -", "* / // %", "**"])
    binding = {operator: level for level, listed in levels for operator in listed.split()}
    prefixes = dict.fromkeys(("!", "~", "await", "typeof"), _PREFIX)
    words = tuple(keywords.split())
    after_a_keyword = "".join(rf"|(?<={word}\()" for word in words)
    return _Dialect(words, binding | prefixes, rf"\((?!\))(?:(?<![\w)\]]\(){after_a_keyword})")


_PYTHON = _dialect(
    "and as assert await case del elif else except for from if import in is match not or raise "
    "return while with yield",
    *("= := lambda yield for", "if else", "or", "and", "not", "== != < > <= >= in is"),
    *("|", "^", "&"),
)
_BRACES = _dialect(
    "as async await case default else extends in new of return throw typeof void yield",
    *("= => += -= *= /= yield", "?", "|| ??", "&&", "|", "^", "&", "== != === !=="),
    "< > <= >= in instanceof as satisfies",
)


def without_idle_parentheses(text: str, *, python: bool) -> tuple[str, bool]:
    """`text`, which is masked, with a space for each such parenthesis; and whether all closed."""
    dialect = _PYTHON if python else _BRACES
    edits: list[tuple[int, str]] = []
    closed = True
    brackets = _Brackets(text)
    for found in re.finditer(dialect.opening, text):
        if not _groups(text, found.start(), dialect):
            continue
        if edges := brackets.own_level(found.end()):
            edits += _edits(text, edges, dialect)
        else:
            closed = False
    pieces, done = [], 0
    for at, replacement in sorted(edits):
        pieces += [text[done:at], replacement]
        done = at + 1
    return "".join([*pieces, text[done:]]), closed


class _Brackets:
    """Reading them again for each parenthesis is quadratic in the depth, so it has a limit."""

    def __init__(self, text: str) -> None:
        self._text, self._allowance = text, _MOST_PASSES * _MOST_BRACKETS + len(text)

    def own_level(self, start: int) -> list[int] | None:
        """The edges of what stands directly inside a parenthesis. None if long or unclosed."""
        edges, depth = [start], 0
        most = min(_MOST_BRACKETS, self._allowance)
        for found in islice(_BRACKET.finditer(self._text, start), most):
            self._allowance -= 1
            if found[0] in "([{":
                edges += [] if depth else [found.start()]
                depth += 1
            elif depth:
                depth -= 1
                edges += [] if depth else [found.end()]
            else:
                return [*edges, found.start()] if found[0] == ")" else None
        return None


def _before(text: str, at: int) -> str:
    return text[max(at - _NEIGHBOURHOOD, 0) : at].rstrip()[-12:]


def _groups(text: str, at: int, dialect: _Dialect) -> bool:
    if text[max(at - _NEIGHBOURHOOD, 0) : at].rpartition("\n")[2].startswith("#define"):
        return False  # what a macro's parentheses guard against is not in sight
    before = _before(text, at)
    if not before[-1:].isalnum():
        return not before.endswith((")", "]", "_", "$", CLOSES))
    *earlier, word = _PIECE.findall(before)
    return word in dialect.keywords and earlier[-1:] != ["."]


def _edits(text: str, edges: list[int], dialect: _Dialect) -> list[tuple[int, str]]:
    start, end = edges[0] - 1, edges[-1]
    own = " _ ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    inside = _PIECE.findall(own)
    if not inside:
        return []
    left = "".join(_PIECE.findall(_before(text, start))[-1:])
    following = _PIECE.search(text, end + 1, end + _NEIGHBOURHOOD)
    right = following[0] if following else ""
    if text.startswith(("++", "--"), end + 1):
        right = "++"
    edits = []
    if inside[-1] == ",":
        inside.pop()
        if dialect is _PYTHON and "," not in inside and left not in ("import", "with"):
            edits.append((text.rindex(",", start, end), ONE_TUPLE))
    if not _needed(left, _loosest(inside, dialect), right, dialect):
        edits += [(start, " "), (end, " ")]
    return edits


def _loosest(inside: list[str], dialect: _Dialect) -> int:
    if inside[:1] == ["<"]:  # a JSX element
        return _ATOM
    loosest, after_operand = _ATOM, False
    for piece in inside:
        level = dialect.binding.get(piece)
        if level is not None and not (piece == "!" and after_operand):
            signs = not after_operand and piece in "+-*&"
            loosest = min(loosest, _PREFIX if signs else level)
        after_operand = level is None
    return loosest


def _needed(left: str, inside: int, right: str, dialect: _Dialect) -> bool:
    if inside == _COMMA and (left in ("(", "[", "{", ",") or right == ","):
        return True
    # `in` also belongs to `for`, where it binds nothing.
    pulls_left = _COMMA if left == "in" else dialect.binding.get(left, _COMMA)
    pulls_right = _COMMA if right in ("in", "as") else dialect.binding.get(right, _COMMA)
    if right in (".", "?.", "(", "[", "->", "++"):
        pulls_right = _POSTFIX
    chains = dialect is _PYTHON and inside == dialect.binding["<"]  # `a < b < c`
    if inside == pulls_right and (right == "**" or chains):
        return True
    if pulls_right > _LOOSE and inside < pulls_right:
        return True
    if inside == pulls_left:
        return _CHOICE < inside < _PREFIX and left not in (*_ASSOCIATIVE, "**", "not")
    return pulls_left > _CHOICE and inside < pulls_left
