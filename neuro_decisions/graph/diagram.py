"""The graph as Mermaid or DOT. Titles are untrusted, and stay text in both."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from neuro_decisions.model.decision import IN_FORCE, title_of
from neuro_decisions.model.links import Edge, Graph
from neuro_decisions.model.text import printable, shorten

_WIDTH = 36


class _Node(NamedTuple):
    name: str
    lines: list[str]
    kind: str  # `decision`, `retired`, or `other` for a commit, a component or a document


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(printable(shorten(text, 3 * _WIDTH)), _WIDTH) or ["?"]


def _layout(graph: Graph) -> tuple[list[_Node], list[tuple[str, str, str]]]:
    nodes = [
        _Node(
            f"d{decision.id}",
            [*_wrapped(title_of(decision)), f"{decision.id} {decision.status}"],
            "decision" if decision.status in IN_FORCE else "retired",
        )
        for decision in graph.decisions
    ]
    others: dict[str, str] = {}

    def other(text: str) -> str:
        return others.setdefault(text, f"x{len(others) + 1}")

    def arrow(edge: Edge) -> tuple[str, str, str]:
        source = f"d{edge.source}" if edge.source else other(edge.citation)
        return source, edge.type, f"d{edge.target}" if edge.resolved else other(edge.target)

    arrows = list(map(arrow, graph.edges))
    return nodes + [_Node(name, _wrapped(text), "other") for text, name in others.items()], arrows


def _mermaid(graph: Graph) -> Iterator[str]:
    nodes, arrows = _layout(graph)
    yield "flowchart LR"
    for name, lines, kind in nodes:
        escaped = (
            "".join(f"#{ord(c)};" if c in '"#$%&*:;<>[\\]_`{|}~' else c for c in line)
            for line in lines
        )
        label = f'"{"<br/>".join(escaped)}"'
        shape = f"([{label}])" if kind == "other" else f"[{label}]"
        yield f"    {name}{shape}{':::retired' if kind == 'retired' else ''}"
    for source, label, target in arrows:
        yield f"    {source} -->|{label}| {target}"
    yield "    classDef retired stroke-dasharray: 4 4,opacity:0.7"


def _dot(graph: Graph) -> Iterator[str]:
    nodes, arrows = _layout(graph)
    looks = {"decision": "", "retired": ", style=dashed", "other": ", shape=ellipse"}
    yield from ("digraph decisions {", "    rankdir=LR;", "    node [shape=box];")
    for name, lines, kind in nodes:
        escaped = (x.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for x in lines)
        label = "\\n".join(escaped)
        yield f'    {name} [label="{label}"{looks[kind]}];'
    for source, label, target in arrows:
        yield f'    {source} -> {target} [label="{label}"];'
    yield "}"


def mermaid(graph: Graph) -> str:
    return "\n".join(_mermaid(graph))


def dot(graph: Graph) -> str:
    return "\n".join(_dot(graph))
