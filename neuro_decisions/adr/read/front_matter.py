"""The YAML or TOML block that may open a decision file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml

from neuro_decisions.adr.field_names import key_of
from neuro_decisions.adr.fields import GUARDS, Field, Slot, Span
from neuro_decisions.adr.limits import Malformed, Unreadable
from neuro_decisions.adr.read.toml_matter import read_toml, toml_value

LONGEST = 64_000
DEEPEST = 20
MOST_ALIASES = 100

_OPENING = re.compile(r"\s*^(---|\+\+\+)[ \t]*\n", re.MULTILINE)
_CLOSING = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*(?:\n|\Z)", re.MULTILINE),
}
_COLON = re.compile(r"\s*:")
_ALIAS = re.compile(r"\s*\*[^\s,\]}]*")
_NULLS = ("", "~", "null", "Null", "NULL")
# YAML lets no bare value open with a backtick, though a guard does. While the parser looks, each
# mark in such a value has a private character for its stand-in, so that every offset holds.
_MARKS = "`:#,[]{}'\""
_STAND_INS = "".join(chr(0xF8E0 + n) for n in range(len(_MARKS)))
_HIDE, _SHOW = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_BACKTICKED = re.compile(
    r"^[ \t]*(?:- +|[\w -]{1,40}:\s+)"
    r"(?:(?P<bare>`(?:[^`]{0,400}`)?(?:`[^`\n]*`|(?! #).)*+)|\[\s*(?P<listed>`.*))",
    re.MULTILINE,
)


class FrontMatter(NamedTuple):
    fields: tuple[Field, ...] = ()
    slot: Slot | None = None
    end: int = 0
    is_toml: bool = False

    def spelt(self, value: object) -> str:
        return toml_value(value) if self.is_toml else yaml_value(value)


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter()
    start = opening.end()
    closing = _CLOSING[opening[1]].search(text, start)
    if not closing:
        if re.match(r"[ \t]*[\w-]+(?::| *=)", text[start : start + 80]):
            raise Unreadable(f"its front matter never ends; close it with a line of {opening[1]}")
        return FrontMatter()
    if closing.start() - start > LONGEST:
        raise Unreadable(f"its front matter is over {LONGEST:,} characters; shorten it")
    if opening[1] == "+++":
        return FrontMatter(*read_toml(text, Span(start, closing.start())), closing.end(), True)
    source, lines_before = text[start : closing.start()], text.count("\n", 0, start)
    try:
        root = _compose(source, lines_before)
    except Malformed:
        root = _compose(_BACKTICKED.sub(_hidden, source), lines_before)
    if root is None:
        return FrontMatter((), Slot(closing.start()), closing.end())
    if not isinstance(root, yaml.MappingNode):
        return FrontMatter()  # text between two horizontal rules
    fields = (_field(text, start, label, node) for label, node in root.value)
    slot = _slot(text, Span(start, closing.start()), root)
    return FrontMatter(tuple(filter(None, fields)), slot, closing.end())


def _hidden(line: re.Match[str]) -> str:
    if line["bare"]:
        return line[0].removesuffix(line["bare"]) + line["bare"].translate(_HIDE)
    return re.sub(r"`[^`]*`|,(?=\s*[^\s`'\"\]])", lambda code: code[0].translate(_HIDE), line[0])


def _slot(text: str, span: Span, root: yaml.MappingNode) -> Slot:
    if not root.value:
        return Slot(span.start + root.end_mark.index - 1, "", "")
    label, node = root.value[-1]
    at = span.start + label.start_mark.index
    lead = text[text.rfind("\n", 0, at) + 1 : at]
    if not root.flow_style:
        return Slot(span.end, " " * (len(lead) - len(lead.lstrip(" "))))
    value = _value(text, span.start, label, node)
    end = value.end if value else span.start + label.end_mark.index
    return Slot(end, ", " if lead.strip() else f",\n{lead}", "")


def _compose(source: str, lines_before: int) -> yaml.Node | None:
    """Nodes, not objects: no tag runs, no alias is expanded, and `0010` stays as typed."""
    try:
        depth = aliases = 0
        for event in yaml.parse(source, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > DEEPEST:
                raise Unreadable(f"its front matter nests over {DEEPEST} deep; flatten it")
            if aliases > MOST_ALIASES:
                raise Unreadable(f"its front matter has over {MOST_ALIASES} aliases; use fewer")
        root: yaml.Node | None = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two: a bad \U escape
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        place = f" at line {mark.line + lines_before + 1}" if mark else ""
        raise Malformed(
            f"its front matter is not valid YAML{place}; "
            "quote any value that holds `: ` or starts with `*`, `@` or `[`"
        ) from None
    return root


def _only_item(node: yaml.Node | None) -> yaml.Node | None:
    is_one = isinstance(node, yaml.SequenceNode) and node.flow_style and len(node.value) == 1
    return node.value[0] if node and is_one else None


def _scalar(node: yaml.Node) -> str:
    if isinstance(name := _only_item(_only_item(node)), yaml.ScalarNode):
        return f"[[{_scalar(name)}]]"  # a wiki link without quotes is a list in a list to YAML
    if not isinstance(node, yaml.ScalarNode) or (not node.style and node.value in _NULLS):
        return ""
    # An escape can spell half of a surrogate pair, which no store or terminal takes.
    value = str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value.translate(_SHOW).strip()


def _end(node: yaml.Node) -> int:
    # A block list's own mark lies after the comments that follow it.
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return int(max(item.end_mark.index for item in node.value))
    return int(node.end_mark.index)


def _value(text: str, offset: int, label: yaml.Node, node: yaml.Node) -> Span | None:
    colon = _COLON.match(text, offset + label.end_mark.index)
    if not colon:
        return None
    alias = _ALIAS.match(text, colon.end())  # it has the marks of its anchor
    end = alias.end() if alias else offset + _end(node)
    return Span(colon.end(), colon.end() + len(text[colon.end() : end].rstrip()))


def _field(text: str, offset: int, label: yaml.Node, node: yaml.Node) -> Field | None:
    key, value = key_of(_scalar(label)), _value(text, offset, label, node)
    if not key or not value:
        return None
    items = tuple(filter(None, map(_scalar, node.value))) if isinstance(node.value, list) else ()
    if key in GUARDS and not isinstance(node, yaml.ScalarNode):
        # `pool_size: 5` is a mapping to YAML. It is kept as typed, to be warned of.
        items = tuple(
            text[offset + item.start_mark.index : offset + item.end_mark.index].strip()
            if isinstance(item, yaml.CollectionNode)
            else _scalar(item)
            for item in (node.value if isinstance(node, yaml.SequenceNode) else [node])
        )
    whole = Span(offset + label.start_mark.index, text.find("\n", value.end) + 1)
    return Field(key, "yaml", _scalar(node) or ", ".join(items), value, whole, items)


def yaml_value(value: object) -> str:
    """`value` on one line, quoted only where YAML needs it."""
    plain = list(value) if isinstance(value, Sequence) and not isinstance(value, str) else value
    line = yaml.safe_dump({"k": plain}, default_flow_style=True, allow_unicode=True, width=LONGEST)
    return line.strip().removeprefix("{k: ").removesuffix("}")
