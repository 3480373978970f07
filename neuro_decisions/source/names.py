"""Reading a definition's name, from its syntax tree or as a person wrote it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_NAME = r"[~]?[\w$]+[?!=]?"
_NAME_FIELDS = ("name", "declarator", "left", "key", "property", "pattern")
_SEVERAL = frozenset({"pattern_list", "tuple_pattern", "object_pattern", "array_pattern"})
_NAMED_BY_A_CHILD = (
    *("simple_identifier", "type_identifier", "name", "variable_declaration", "variable_list"),
)
_NO_NAME = frozenset({"subscript", "subscript_expression", "computed_property_name", "number"})
# Words on the way to a name that say nothing about which definition is meant.
_FILLERS = frozenset({"prototype", "this", "self", "cls", "super", "crate", "exports"})
_KEYWORD = r"^(?:(?:async|def|class|function|func|fn|struct|type|const|enum|interface)\s+)+"


def name_parts(written: str) -> tuple[str, ...]:
    """`Table.transform()`, `Table::transform` and `(*Table).transform` are all the same two."""
    name = re.sub(_KEYWORD, "", written.strip("` ")[:500])
    name = re.sub(r"^<([\w.]+) ?/?>$", r"\1", name)  # a JSX component
    name = re.sub(r"(?<=[\w$>])\s*\(.*", "", name, flags=re.DOTALL)
    for _ in range(4):
        name = re.sub(r"<[^<>]*>|\[[^\[\]]*\]", "", name)
    if re.search(r"[\w$]\s+[\w$]", name):
        return ()
    *qualifiers, last = re.findall(_NAME, name.replace("module.exports", "")) or [""]
    return (*(part for part in qualifiers if part not in _FILLERS), last) if last else ()


def declared(node: SgNode) -> list[tuple[str, ...]]:
    """The names that a defining node gives, each as its parts."""
    kind = node.kind()
    if kind.endswith("_specifier") and not node.field("body"):
        return []  # `struct point p;` mentions a type, and does not define it
    if kind == "impl_item":
        return [name_parts(target.text())[-1:] for target in node.field_children("type")]
    field = next((field for field in _NAME_FIELDS if node.field(field)), None)
    if field is None:
        found = [child for child in node.named_children() if child.kind() in _NAMED_BY_A_CHILD][:1]
    elif field == "declarator" or kind.endswith("_spec"):
        found = node.field_children(field)
    else:
        found = node.field_children(field)[:1]
    names = [name for target in found for name in _names(target)]
    receiver = node.field("receiver")
    if receiver and (owner := receiver.find(kind="type_identifier")):
        return [(owner.text(), *name) for name in names]
    return names


def _names(node: SgNode) -> list[tuple[str, ...]]:
    while node.kind().endswith("declarator"):  # C wraps a name in its pointers and parameters
        inner = node.field("declarator") or next(iter(node.named_children()), None)
        if inner is None:
            return []
        node = inner
    kind = node.kind()
    if kind in _SEVERAL:
        return [(name.text(),) for name in node.named_children() if name.is_leaf()]
    written = node.text()
    if written.isidentifier():
        return [(written,)]
    if kind == "variable_declaration":
        written = written.partition(":")[0]
    parts = () if kind in _NO_NAME else name_parts(written)
    return [parts] if parts else []
