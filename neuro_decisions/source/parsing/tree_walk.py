"""Finding definitions in ast-grep's tree. It can end the process: call it through `parser`."""

from __future__ import annotations

import re

from ast_grep_py import SgNode, SgRoot

from neuro_decisions.source import grammars
from neuro_decisions.source.grammars import (
    DEEPEST,
    FUNCTION,
    LONGEST_NAME,
    SCOPE,
    SETTINGS,
    VALUE,
    Found,
)
from neuro_decisions.source.names import declared

_MOST_STEPS_UP = 12
_MOST_NAMES = 100  # of one statement: each has all its text
_FUNCTION_SIGN = re.compile("=>|function")  # quicker to look for than a field
_ITEM_NAME = r"- +name: +(\S+)"


def walk(language: str, text: str, strict: bool) -> list[Found] | None:
    """In the text's order, each before those inside it. If `strict`, None for a syntax error."""
    kinds = SETTINGS.get(language) or grammars.GRAMMARS[language].kinds
    root = SgRoot(text, language).root()
    nodes = root.find_all(any=[{"kind": kind} for kind in (*kinds, "ERROR")])
    sound = [node for node in nodes if node.kind() != "ERROR"]
    if strict and len(sound) < len(nodes):
        return None
    if language not in SETTINGS:
        return _in_code(sound, grammars.GRAMMARS[language], text)
    named = ((_key(node), node.range()) for node in sound)
    return [(name, VALUE, at.start.index, at.end.index) for name, at in named if name]


def _key(node: SgNode) -> str:
    kind = node.kind()
    if kind == "block_sequence_item":  # as in a list of environment variables
        named = re.match(_ITEM_NAME, node.text())
        return named[1] if named else ""
    if kind in ("block", "attribute"):
        labels = (c for c in node.named_children() if c.kind() in ("identifier", "string_lit"))
        return ".".join(label.text() for label in labels)
    key = node.field("key")
    return key.text() if key else ""


def _in_code(nodes: list[SgNode], grammar: grammars.Grammar, text: str) -> list[Found]:
    found: list[Found] = []
    around: list[Found] = []
    for node in nodes:
        place = node.range()
        start = place.start.index
        while around and around[-1][3] <= start:
            around.pop()
        outer, outer_kind = around[-1][:2] if around else ("", "")
        kind = grammar.kinds[node.kind()]
        if kind == VALUE:
            if _FUNCTION_SIGN.search(text, start, place.end.index) and _holds_a_function(node):
                kind = FUNCTION
            elif outer_kind == FUNCTION or _is_local(node, grammar):
                continue
        if len(around) >= DEEPEST or not (names := declared(node)):
            continue
        if node.kind() == "assignment" and outer_kind == VALUE:  # `a = b = 1`
            outer = around[-2][0] if len(around) > 1 else ""
        extent = _extent(node, grammar)
        for name in filter(None, dict.fromkeys(names[:_MOST_NAMES])):
            qualified = ".".join([outer, *name] if outer else name)
            found.append((qualified[:LONGEST_NAME], kind, *extent))
        around += found[-1:]
    return found


def _holds_a_function(node: SgNode) -> bool:
    value = node.field("value") or node.field("right")
    return value is not None and value.kind() in grammars.FUNCTION_VALUES


def _is_local(node: SgNode, grammar: grammars.Grammar) -> bool:
    for _ in range(_MOST_STEPS_UP):
        parent = node.parent()
        if parent is None or parent.kind() in grammar.kinds:
            return False
        if parent.kind() in grammars.ANONYMOUS and not _is_a_namespace_body(parent, grammar):
            return True
        node = parent
    return True


def _is_a_namespace_body(node: SgNode, grammar: grammars.Grammar) -> bool:
    parent = node.parent()
    return parent is not None and grammar.kinds.get(parent.kind()) == SCOPE


def _extent(node: SgNode, grammar: grammars.Grammar) -> tuple[int, int]:
    while (parent := node.parent()) and parent.kind() in grammar.wrappers:
        if any(other and other.kind() == node.kind() for other in _declared_beside(node)):
            break
        node = parent
    end = node.range().end.index
    if node.kind().endswith(("_item", "method_definition")):  # their attributes are siblings
        while (above := node.prev()) and above.kind() in ("attribute_item", "decorator"):
            node = above
    return node.range().start.index, end


def _declared_beside(node: SgNode) -> list[SgNode | None]:
    """What stands beyond the commas on either side."""
    before, after = node.prev(), node.next()
    return [before and before.prev(), after and after.next()]
