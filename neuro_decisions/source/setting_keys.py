"""The keys of settings files: how they are named, and reading TOML and INI by the line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.source.masking import CLOSES, OPENS, mask
from neuro_decisions.source.syntax import syntax_of

_TERRAFORM_BLOCKS = {"var": "variable", "local": "locals"}  # as an expression refers to them
_SECTION = re.compile(r"\s*+\[\[?+([^\[\]]++)\]\]?+\s*+(?:[#;].*)?$")
_KEY = re.compile(r"""\s*+((?:"[^"]*+"|'[^']*+'|[\w./@-]++| (?=[\w.]))++)\s*+[=:]""")
_INLINE_KEY = re.compile(
    r"""[{,] *+(([\w-]++) *+= *+(?:"[^"]*+"|'[^']*+'|\[[^\]]*+\]|[\w.+-]++))"""
)


class Setting(NamedTuple):
    """A key with its value, or a section with its keys."""

    name: str  # its own, without those of the settings around it
    start: int  # characters
    end: int


def key_parts(written: str) -> tuple[str, ...]:
    """`db.max-retries`, `[db] max-retries` and `db/max-retries` are all the same two."""
    return tuple(re.findall(r"""[^\s./:\[\]"'`]+""", written))


def subject_parts(subject: str, form: str) -> tuple[str, ...]:
    """A subject may give the value too: `max_retries: 0`."""
    parts = key_parts(re.split(r"=|: ", subject[:500])[0])
    if form == "hcl" and len(parts) > 1:
        return (_TERRAFORM_BLOCKS.get(parts[0], parts[0]), *parts[1:])
    return parts


def settings_in(path: str, text: str, form: str) -> list[Setting]:
    """Those of TOML or INI in the file's order, each before those inside it."""
    found = _by_line(path, text, toml=form == "toml")
    return sorted(found, key=lambda setting: (setting.start, -setting.end))


def _by_line(path: str, text: str, *, toml: bool) -> Iterator[Setting]:
    section: Setting | None = None
    key: Setting | None = None
    start = unclosed = key_margin = 0
    masked = mask(text, syntax_of(path, text)).split("\n")
    for line, code in zip(text.split("\n"), masked, strict=False):
        end, margin = start + len(line), len(line) - len(line.lstrip())
        goes_on = unclosed > 0 if toml else margin > key_margin
        if not code.strip():
            pass
        elif key and goes_on:
            key = key._replace(end=end)
        elif found := _SECTION.match(line):
            yield from filter(None, (key, section))
            section, key, unclosed = Setting(found[1], start, end), None, 0
        elif found := _KEY.match(line):
            yield from filter(None, [key])
            key, key_margin, unclosed = Setting(found[1], start, end), margin, 0
            for inline in _INLINE_KEY.finditer(line) if toml and "{" in code else ():
                yield Setting(inline[2], start + inline.start(1), start + inline.end(1))
        if section and code.strip():
            section = section._replace(end=end)
        unclosed += sum(map(code.count, f"[{{{OPENS}")) - sum(map(code.count, f"]}}{CLOSES}"))
        start = end + 1
    yield from filter(None, (key, section))
