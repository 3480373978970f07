"""The YAML block that may open a decision file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml

from neuro_decisions.rules.adr.fields import Field, Span, key_of
from neuro_decisions.rules.adr.limits import Unreadable

LONGEST = 64_000
DEEPEST = 20
MOST_ALIASES = 100

_OPENING = re.compile(r"\s*^---[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_NULLS = ("", "~", "null", "Null", "NULL")


class FrontMatter(NamedTuple):
    fields: tuple[Field, ...] = ()
    closing: int | None = None  # where its last `---` starts
    end: int = 0


def read_front_matter(text: str) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter()
    start = opening.end()
    closing = _CLOSING.search(text, start)
    if not closing:
        if re.match(r"[\w-]+:", text[start : start + 80]):
            raise Unreadable("its front matter never ends; close it with a line of ---")
        return FrontMatter()
    root = _compose(text[start : closing.start()], text.count("\n", 0, start))
    if root is None:
        return FrontMatter((), closing.start(), closing.end())
    if not isinstance(root, yaml.MappingNode):
        return FrontMatter()  # text between two horizontal rules
    fields = (_field(text, start, label, node) for label, node in root.value)
    return FrontMatter(tuple(filter(None, fields)), closing.start(), closing.end())


def _compose(source: str, lines_before: int) -> yaml.Node | None:
    """Nodes, not objects: no tag runs, no alias is expanded, and `0010` stays as typed."""
    if len(source) > LONGEST:
        raise Unreadable(f"its front matter is over {LONGEST:,} characters; shorten it")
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
        raise Unreadable(
            f"its front matter is not valid YAML{place}; "
            "quote any value that holds `: ` or starts with `*`, `@` or `[`"
        ) from None
    return root


def _scalar(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode) or (not node.style and node.value in _NULLS):
        return ""
    # An escape can spell half of a surrogate pair, which no store or terminal takes.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _end(node: yaml.Node) -> int:
    # A block list's own mark lies after the comments that follow it.
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return int(max(item.end_mark.index for item in node.value))
    return int(node.end_mark.index)


def _field(text: str, offset: int, label: yaml.Node, node: yaml.Node) -> Field | None:
    key = key_of(_scalar(label))
    if not key:
        return None
    start = text.find(":", offset + label.end_mark.index) + 1
    end = offset + _end(node)
    if node.start_mark.index < label.end_mark.index:  # an alias has the marks of its anchor
        end = text.find("\n", start)
    end = start + len(text[start:end].rstrip())
    items = tuple(filter(None, map(_scalar, node.value))) if isinstance(node.value, list) else ()
    whole = Span(offset + label.start_mark.index, text.find("\n", end) + 1)
    return Field(key, "yaml", _scalar(node) or ", ".join(items), Span(start, end), whole, items)


def yaml_value(value: object) -> str:
    """`value` on one line, quoted only where YAML needs it."""
    plain = list(value) if isinstance(value, Sequence) and not isinstance(value, str) else value
    line = yaml.safe_dump({"k": plain}, default_flow_style=True, allow_unicode=True, width=LONGEST)
    return line.strip().removeprefix("{k: ").removesuffix("}")
