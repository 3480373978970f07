"""Writing each line's depth into it, for the languages in which indentation has a meaning.

Depth counts blocks and not columns, so re-indenting a whole file changes nothing.
"""

import re

from neuro_decisions.source.masking import CLOSES, OPENS, STRING
from neuro_decisions.source.parentheses import ONE_TUPLE

DEPTH = "¶"

_NOT_A_BRACKET = re.compile(rf"[^()\[\]{{}}{OPENS}{CLOSES}\n]+")
_DOCSTRING = re.compile(rf"\s*+[rRuU]?(?:{STRING}\d++|{OPENS}[^{CLOSES}]*+{CLOSES})\s*+")
_HEADER = re.compile(r"(?:if|elif|else|for|while|try|except|finally|with|def|class|async|case)\b")
_YAML_ENTRY = re.compile(r"((?: *- )+ *)| *(?=[^\s:]+ *:(?:\s|$))")


def _mark(depth: int) -> str:
    return f"{DEPTH}{depth}{DEPTH}"


def _depth(widths: list[int], width: int) -> int:
    while widths and widths[-1] >= width:
        widths.pop()
    widths.append(width)
    return len(widths)


def mark_python(text: str) -> str:
    """`text`, which is masked, with its statements marked and its docstrings taken out."""
    marked: list[str] = []
    widths: list[int] = []
    for statement in _statements(text):
        code = statement.lstrip(" \t\f")
        if not code.strip() or _DOCSTRING.fullmatch(code):
            marked.append("\n" * statement.count("\n"))
            continue
        depth = _depth(widths, len(statement[: -len(code)].expandtabs()))
        code = code.replace("\\\n", "\n").rstrip("; \t")
        if code.endswith(","):
            code = code[:-1] + ("" if "," in _outermost(code)[:-1] else ONE_TUPLE)
        header = ""
        if not code.endswith(":") and _HEADER.match(code):  # as in `if done: return`
            colon = _outermost(code).replace(":=", "  ").find(":") + 1
            if colon:
                header, code, depth = _mark(depth) + code[:colon], code[colon:], depth + 1
        marked.append(header + _mark(depth) + code.replace(";", _mark(depth)))
    return "\n".join(marked)


def _statements(text: str) -> list[str]:
    statements, lines, unclosed = [], [], 0
    brackets = _NOT_A_BRACKET.sub("", text).split("\n")
    for line, found in zip(text.split("\n"), brackets, strict=True):
        lines.append(line)
        for bracket in found:
            unclosed += 1 if bracket in f"([{{{OPENS}" else -1
        if unclosed <= 0 and not line.endswith("\\"):
            statements.append("\n".join(lines))
            lines, unclosed = [], 0
    return statements + lines


def _outermost(code: str) -> str:
    """`code` with spaces for all that is inside brackets."""
    kept, unclosed = [], 0
    for character in code:
        unclosed += (character in "([{") - (character in ")]}")
        kept.append(" " if unclosed else character)
    return "".join(kept)


def mark_yaml(text: str) -> str:
    """A dash counts as indentation, as a list may start level with its key or further in."""
    marked = []
    widths: list[int] = []
    for line in text.split("\n"):
        entry = _YAML_ENTRY.match(line)
        marked.append(_mark(_depth(widths, entry.end())) + line if entry else line)
    return "\n".join(marked)
