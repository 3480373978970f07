"""Front matter in TOML, between lines of `+++`, as Hugo and Zola have it."""

import json
import re
import tomllib
from collections.abc import Iterator

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import Field, Slot, Span
from neuro_decisions.adr.limits import Malformed

# Zola and Hugo keep a page's own fields in these.
_TABLES: tuple[list[str], ...] = ([], ["extra"], ["params"])
_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"""|#[^\n]*|[\[\]{}=,\n]|[^\s\[\]{}=,#"']+""",
    re.DOTALL,
)


def read_toml(text: str, span: Span) -> tuple[tuple[Field, ...], Slot]:
    """Its fields, and the place for another: beside the status, or else above any table."""
    try:
        tomllib.loads("\n" * text.count("\n", 0, span.start) + text[slice(*span)])
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line \d+", str(error))
        raise Malformed(
            f"its front matter is not valid TOML{f' {line[0]}' if line else ''}; "
            'write each field once, as in status = "accepted"'
        ) from None
    fields = []
    home: list[str] = []
    ends: dict[str, int] = {}
    for table, names, value in _pairs(text, span):
        ends[".".join(table)] = text.find("\n", value.end) + 1
        if [*table, *names[:-1]] in _TABLES and (key := key_of(names[-1])):
            read = tomllib.loads(f"k ={text[slice(*value)]}")["k"]
            items = tuple(filter(None, map(_scalar, read))) if isinstance(read, list) else ()
            fields.append(
                Field(key, "toml", _scalar(read) or ", ".join(items), value, value, items)
            )
            home = table if key == "status" else home
    return tuple(fields), Slot(ends.get(".".join(home), span.start))


def _scalar(value: object) -> str:
    return "" if isinstance(value, list | dict) else str(value).strip()


def _names(dotted: str) -> list[str]:
    return [name.strip(" \t\"'") for name in dotted.split(".")]


def _pairs(text: str, span: Span) -> Iterator[tuple[list[str], list[str], Span]]:
    """The table, the key and the place of each value in valid TOML. No parser gives the places."""
    table: list[str] = []
    opened: list[tuple[int, list[str], int]] = []  # the depth, key and start of unfinished values
    depth, key_start, end = 0, span.start, span.start
    for token in _TOKEN.finditer(text, *span):
        mark = token[0]
        if mark.startswith("#"):
            continue
        if mark == "=":
            above = opened[-1][1] if opened else []
            opened.append((depth, above + _names(text[key_start : token.start()]), token.end()))
        elif mark in ("\n", ",", "}") and opened and opened[-1][0] == depth:
            _, names, start = opened.pop()
            yield table, names, Span(start, end)
        elif mark == "]" and not opened and depth == 1:
            table = _names(text[key_start : token.start()].strip()[1:])
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        if mark in ("\n", ",", "{"):
            key_start = token.end()
        end = token.end()


def toml_value(value: object) -> str:
    """Text and lists of it are spelt as in JSON, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
