"""Taking comments out of source text and making its strings opaque. Every line keeps its number."""

import re
from functools import cache
from zlib import crc32

from neuro_decisions.source.syntax import INTERPOLATION, SCRIPT, Syntax

STRING = "§"  # a string becomes this, and a checksum of what it says
OPENS, CLOSES = "«", "»"  # around a string of several lines, each of which is masked alone
_ESCAPE = r"\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]{1,90}\}|.)"


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


@cache
def scanner(syntax: Syntax) -> re.Pattern[str]:
    """Finds each comment and string."""
    # An empty group after each comment tells it from a string, and leaves the first literal first.
    comments = [rf"{comment}(?P<comment{n}>)" for n, comment in enumerate(syntax.comments)]
    escapes = [r"\\[\"'](?P<escape>)"] if syntax.strings else []
    return re.compile("|".join([*comments, *syntax.strings, *escapes]), re.DOTALL)


def mask(text: str, syntax: Syntax) -> str:
    if not syntax.comments:
        return text
    script = syntax.name == SCRIPT.name

    def replace(found: re.Match[str]) -> str:
        written, kind = found[0], found.lastgroup
        if kind == "escape":
            return written
        if kind and kind.startswith("comment"):
            return "\n" * written.count("\n") or " "
        if script and written[0] == "`":
            return _template(written[1:].removesuffix("`"), syntax)
        if written[0] not in "\"'":
            return _string(written)
        quotes = 3 if written[:3] == written[0] * 3 else 1
        said = written[quotes:-quotes]
        if syntax.verbatim and written[0] == "'" and re.search(syntax.verbatim, said):
            return _string(f"'{said}")
        return said if script and _is_property_name(found, said) else _string(said)

    return scanner(syntax).sub(replace, text)


def _is_property_name(found: re.Match[str], said: str) -> bool:
    """Prettier takes the quotes off `{"a": 1}`."""
    text, (start, end) = found.string, found.span()
    if not text.startswith((":", " :", "?:"), end) or not said.replace("$", "_").isidentifier():
        return False
    return not text[max(start - 200, 0) : start].rstrip().endswith(("?", "case"))


def _plain_escape(found: re.Match[str]) -> str:
    escape = found[0]
    if escape[1] in "\"'":
        return escape[1]
    return escape[:2] + escape[2:].lower()


def _string(said: str) -> str:
    if "\\" in said:
        said = re.sub(_ESCAPE, _plain_escape, said)
    if "\n" not in said:
        return f"{STRING}{checksum(said)}"
    lines = [line.strip() for line in said.split("\n")]
    return OPENS + "\n".join(line and f"{STRING}{checksum(line)}" for line in lines) + CLOSES


def _template(said: str, syntax: Syntax) -> str:
    """What stands inside `${…}` is code, and formatters treat it so."""
    pieces, done = [], 0
    if "${" in said:
        for found in re.finditer(INTERPOLATION, said, re.DOTALL):
            if found[1] is not None:
                # Code that is nested past the pattern's limit must not recurse without one.
                code = mask(found[1], syntax) if found[1].count("`") < 40 else found[1]
                pieces += [_string(said[done : found.start()]), "{", code]
                done = found.end()
    return "".join([*pieces, _string(said[done:])])
