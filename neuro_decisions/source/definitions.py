"""The definitions in a source file, found with ast-grep, which is imported only to parse."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from neuro_decisions.source import grammars
from neuro_decisions.source.canonical import LARGEST_READ_AS_CODE, canonical, decode, is_binary
from neuro_decisions.source.grammars import FUNCTION, SCOPE, VALUE
from neuro_decisions.source.languages import has_definitions, language_of, settings_form
from neuro_decisions.source.names import declared, name_parts
from neuro_decisions.source.setting_keys import key_parts, settings_in, subject_parts

if TYPE_CHECKING:
    from ast_grep_py import SgNode

__all__ = [
    "Definition",
    "changed_definitions",
    "defines",
    "definitions",
    "fingerprint",
    "has_definitions",
    "may_define",
    "named",
]

_DEEPEST = 12  # definitions inside definitions
_MOST_STEPS_UP = 12
_LARGEST_SETTINGS = 300_000  # bytes; a longer file holds data
_MOST_INDENTS = 200  # tree-sitter aborts the process when it has too many levels to remember


class Definition(NamedTuple):
    name: str  # qualified, with dots in every language: `Table.transform`
    kind: str  # function, type, value or scope
    first: int  # lines, from 1
    last: int
    start: int  # characters
    text: str  # with its decorators, and the indentation before it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def definitions(path: str, source: bytes) -> list[Definition]:
    """In the file's order, each before those inside it. None for a language we do not parse."""
    language, form = language_of(path), settings_form(path)
    largest = _LARGEST_SETTINGS if form else LARGEST_READ_AS_CODE
    if not (language or form) or len(source) > largest or is_binary(path, source):
        return []
    # The parser takes neither; the stand-in for a NUL must differ from that for a stray byte.
    text = re.sub("[\ud800-\udfff]", "\ufffd", decode(source)).replace("\0", "\u2400")
    if (language == "python" or form == "yaml") and _is_too_deep(text):
        return []
    return _in_code(language, text) if language else _in_settings(path, text, str(form))


def _is_too_deep(text: str) -> bool:
    margins = set(re.findall(r"\n[ \t?:-]++", f"\n{text}"))
    return len(margins) > _MOST_INDENTS or any(len(m.split()) > _MOST_INDENTS // 4 for m in margins)


def _in_settings(path: str, text: str, form: str) -> list[Definition]:
    breaks = [found.start() for found in re.finditer("\n", text)]
    found: list[Definition] = []
    around: list[Definition] = []
    for name, start, end in settings_in(path, text, form):
        while around and around[-1].end <= start:
            around.pop()
        if len(around) >= _DEEPEST or not (parts := key_parts(name)):
            continue
        above = bisect_left(breaks, start)
        margin = breaks[above - 1] + 1 if above else 0
        # Its depth is part of a YAML key's text, and the dash before it is not.
        is_first = start - margin < 200 and not text[margin:start].strip(" \t-")
        own = (" " * (start - margin) if is_first else "") + text[start:end].rstrip()
        whole = above + 1, above + 1 + own.count("\n"), margin if is_first else start, own
        qualified = ".".join([*(outer.name for outer in around[-1:]), *parts])
        found.append(Definition(qualified, VALUE, *whole))
        around.append(found[-1])
    return found


def _in_code(language: str, text: str) -> list[Definition]:
    from ast_grep_py import SgRoot

    grammar = grammars.GRAMMARS[language]
    found: list[Definition] = []
    around: list[Definition] = []
    for node in SgRoot(text, language).root().find_all(any=[{"kind": k} for k in grammar.kinds]):
        start = node.range().start.index
        while around and around[-1].end <= start:
            around.pop()
        outer = around[-1] if around else None
        kind = _kind(node, grammar, outer) if len(around) < _DEEPEST else None
        if kind is None or not (names := declared(node)):
            continue
        if outer and node.kind() == "assignment" and outer.kind == VALUE:  # `a = b = 1`
            outer = around[-2] if len(around) > 1 else None
        whole = _extent(node, grammar, text)
        for name in filter(None, names):
            found.append(Definition(".".join([outer.name, *name] if outer else name), kind, *whole))
        around += found[-1:]
    return found


def _kind(node: SgNode, grammar: grammars.Grammar, outer: Definition | None) -> str | None:
    """None for a local variable."""
    kind = grammar.kinds[node.kind()]
    if kind != VALUE:
        return kind
    value = node.field("value") or node.field("right")
    if value and value.kind() in grammars.FUNCTION_VALUES:
        return FUNCTION
    if outer and outer.kind == FUNCTION:
        return None
    for _ in range(_MOST_STEPS_UP):
        parent = node.parent()
        if parent is None or parent.kind() in grammar.kinds:
            return VALUE
        if parent.kind() in grammars.ANONYMOUS and not _is_a_namespace_body(parent, grammar):
            break
        node = parent
    return None


def _is_a_namespace_body(node: SgNode, grammar: grammars.Grammar) -> bool:
    parent = node.parent()
    return parent is not None and grammar.kinds.get(parent.kind()) == SCOPE


def _extent(node: SgNode, grammar: grammars.Grammar, text: str) -> tuple[int, int, int, str]:
    while (parent := node.parent()) and parent.kind() in grammar.wrappers:
        if any(other and other.kind() == node.kind() for other in _declared_beside(node)):
            break
        node = parent
    end = node.range().end
    if node.kind().endswith(("_item", "method_definition")):  # their attributes are siblings
        while (above := node.prev()) and above.kind() in ("attribute_item", "decorator"):
            node = above
    start = node.range().start
    margin = start.column if start.column < 200 else 0
    begins = start.index - (margin if text[start.index - margin : start.index].isspace() else 0)
    last = end.line + (1 if end.column else 0)
    return start.line + 1, last, begins, text[begins : end.index]


def _declared_beside(node: SgNode) -> list[SgNode | None]:
    """What stands beyond the commas on either side."""
    before, after = node.prev(), node.next()
    return [before and before.prev(), after and after.next()]


def _wanted(path: str, subject: str) -> tuple[str, ...]:
    """In Rust, `retry!` is the macro `retry`; in Ruby it is a name of its own."""
    if form := settings_form(path):
        return subject_parts(subject, form)
    return name_parts(subject.replace("!", "") if language_of(path) == "rust" else subject)


def named(path: str, found: Sequence[Definition], subject: str) -> list[Definition]:
    """The definitions that `subject` may mean. It may add the file's folders and name in front."""
    wanted = _wanted(path, subject)
    places = {*re.split(r"[/.]", path), *re.findall(r"\w+", path)}
    meant = []
    for definition in found if wanted else ():
        parts = tuple(definition.name.split("."))
        shared = min(len(parts), len(wanted))
        if parts[-shared:] == wanted[-shared:] and places.issuperset(wanted[:-shared]):
            meant.append(definition)
    return meant


def may_define(path: str, source: bytes, subject: str) -> bool:
    """A quick look, to spare the parser."""
    parts = _wanted(path, subject)
    return has_definitions(path) and bool(parts) and parts[-1].encode() in source


def defines(path: str, source: bytes, subject: str) -> bool:
    return may_define(path, source, subject) and bool(
        named(path, definitions(path, source), subject)
    )


def fingerprint(path: str, texts: Iterable[str]) -> str:
    """Equal for the same definitions, in whatever order and however they are formatted."""
    return " ".join(sorted(f"{canonical(path, text).fingerprint():x}" for text in texts))


def changed_definitions(path: str, old: bytes | None, new: bytes | None) -> list[str]:
    """The names of those added, changed or removed. A change counts for the innermost only."""
    if max(len(old or b""), len(new or b"")) > LARGEST_READ_AS_CODE:
        return []
    before, after = (_own_texts(definitions(path, side) if side else []) for side in (old, new))
    return [
        name
        for name in after | before
        if name not in before
        or name not in after
        or (
            before[name] != after[name]
            and fingerprint(path, before[name]) != fingerprint(path, after[name])
        )
    ]


def _own_texts(found: Sequence[Definition]) -> dict[str, list[str]]:
    """The text under each name, less that of the definitions inside it."""
    texts: dict[str, list[str]] = {}
    for index, definition in enumerate(found):
        pieces, done = [], 0
        for later in range(index + 1, len(found)):
            inner = found[later]
            if inner.start >= definition.end:
                break
            if inner.start - definition.start >= done and inner.text != definition.text:
                pieces.append(definition.text[done : inner.start - definition.start])
                done = inner.end - definition.start
        if definition.kind != SCOPE:
            texts.setdefault(definition.name, []).append("".join(pieces) + definition.text[done:])
    return texts
