"""The one door to ast-grep, which some texts make abort, hang or fill the memory."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

from neuro_decisions.source.grammars import SETTINGS, Found
from neuro_decisions.source.languages import language_of, settings_form
from neuro_decisions.source.masking import checksum, scanner
from neuro_decisions.source.syntax import Syntax, syntax_of

_WALK = "neuro_decisions.source.parsing.tree_walk.walk"
_LEAST_SECONDS, _SECONDS_A_CHARACTER = 1.0, 4e-6  # several times what any ordinary code takes
_TEXTS_KEPT = 128  # one commit's new version is the next one's old
_LONGEST_KEPT = 60_000  # characters
_LONG_RUN = 50  # lines


class Unparsable(Exception):
    """Nothing is known of this file's definitions, not even that it has none."""


class Refusals(Protocol):
    """Where the texts that defeated the parser are remembered."""

    def __contains__(self, key: str) -> bool: ...

    def add(self, key: str, path: str, reason: str) -> None: ...


def warm_up(paths: Iterable[str]) -> None:
    """For a caller in a hurry: the parser takes longer to start than to parse most files."""
    if any(language_of(path) or settings_form(path) in SETTINGS for path in paths):
        from neuro_decisions.confined import calls

        calls.prepare(_WALK.rpartition(".")[0])


def parse(
    path: str, language: str, text: str, refusals: Refusals | None, *, strict: bool = False
) -> Sequence[Found] | None:
    """With `strict`, None for a text with a syntax error."""
    if not text:
        return ()
    key = f"{language} {len(text)} {checksum(text):x}"
    if refusals is not None and key in refusals:
        raise Unparsable
    walk = _remembered if len(text) <= _LONGEST_KEPT else _latest
    found = walk(language, syntax_of(path, ""), text, strict)
    if isinstance(found, str):
        if refusals is not None:
            refusals.add(key, path, found)
        raise Unparsable
    return found


def _walked(language: str, syntax: Syntax, text: str, strict: bool) -> Sequence[Found] | str | None:
    """A string is the reason for a failure."""
    from neuro_decisions.confined import calls

    seconds = _LEAST_SECONDS + len(text) * _SECONDS_A_CHARACTER
    text = _without_comment_runs(text, syntax)
    try:
        found: Sequence[Found] | None = calls.call(seconds, _WALK, language, text, strict)
    except calls.Crashed as error:
        return str(error)
    return found


_remembered, _latest = lru_cache(_TEXTS_KEPT)(_walked), lru_cache(2)(_walked)


def _without_comment_runs(text: str, syntax: Syntax) -> str:
    """With spaces for all but the ends of a long run: at each line, a grammar may read the rest."""
    if not re.search(rf"\n[ \t]*+#(?:[^\n]*+\s++#){{{_LONG_RUN}}}", text):
        return text
    comments = [m.span() for m in scanner(syntax).finditer(text) if m[0].startswith("#")]
    pieces, done = [], 0
    for (_, above), (start, end), (below, _) in zip(
        comments, comments[1:], comments[2:], strict=False
    ):
        if text[above:start].isspace() and text[end:below].isspace():
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])
