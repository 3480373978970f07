"""Laying out the links around a decision in columns, so that most arrows point right.

Each label has a slot of its own between two columns, and its arrow is led through that slot.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.model.decision import Decision, title_of
from neuro_decisions.model.links import Edge

DEPTH = 2
MOST_IN_A_COLUMN = 8
WIDTH, HEIGHT = 200, 66
_BEND, _LABEL, LABEL_LINE = 36, 84, 17  # the room for a curve, and for one line of a label
_ACROSS, _DOWN = WIDTH + _LABEL + 2 * _BEND, HEIGHT + 16
_MARGIN = 4

Pair = tuple[str, str]


class Box(NamedTuple):
    x: float
    y: float
    text: str
    decision: Decision | None  # None for a commit, a ticket, or a name that matches nothing


class Arrow(NamedTuple):
    path: str  # as SVG writes one
    x: float  # where its label goes
    y: float
    kinds: Sequence[str]  # a line each, from `y` upwards


class Drawing(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    arrows: list[Arrow]
    left_out: int


def _ends(edge: Edge) -> Pair:
    """A space sets what is no decision apart from any id."""
    return edge.source or f" {edge.citation}", edge.target if edge.resolved else f" {edge.target}"


def _columns(centre: str, pairs: Sequence[Pair]) -> dict[int, list[str]]:
    """The nearest are placed first, so that they are the last to be left out."""
    neighbours: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for source, target in pairs:
        neighbours[source].append((target, 1))
        neighbours[target].append((source, -1))
    columns, placed, latest = {0: [centre]}, {centre: 0}, [centre]
    for _ in range(DEPTH):
        reached = [(other, placed[one] + step) for one in latest for other, step in neighbours[one]]
        latest = []
        for other, column in reached:
            if other not in placed and len(columns.setdefault(column, [])) < MOST_IN_A_COLUMN:
                placed[other] = column
                columns[column].append(other)
                latest.append(other)
    columns[0].insert((len(columns[0]) - 1) // 2, columns[0].pop(0))
    return columns


def _slots(links: Mapping[Pair, list[str]], boxes: Mapping[str, Box]) -> dict[Pair, float]:
    """How far down each arrow runs under its label. One that skips a column runs below them all."""
    gaps: defaultdict[float | None, list[tuple[float, Pair]]] = defaultdict(list)
    for pair in links:
        a, b = (boxes[name] for name in pair)
        gap = min(a.x, b.x) if abs(a.x - b.x) <= _ACROSS else None
        gaps[gap].append(((a.y + b.y + HEIGHT) / 2, pair))
    slots: dict[Pair, float] = {}
    for gap in sorted(gaps, key=lambda gap: gap is None):
        lowest = max([*slots.values(), *(box.y + HEIGHT for box in boxes.values())])
        y = lowest if gap is None else _MARGIN
        for wanted, pair in sorted(gaps[gap]):
            y = slots[pair] = max(wanted, y + LABEL_LINE * len(links[pair]) + _MARGIN)
    return slots


def _arrows(links: Mapping[Pair, list[str]], boxes: Mapping[str, Box]) -> Iterator[Arrow]:
    slots = _slots(links, boxes)
    # The ends that meet one side of a box are spread along it, in the order of their slots.
    sides: defaultdict[tuple[str, float], list[tuple[Pair, int]]] = defaultdict(list)
    for pair in sorted(links, key=slots.__getitem__):
        for end in (0, 1):
            box, other = boxes[pair[end]], boxes[pair[1 - end]]
            sides[pair[end], box.x + WIDTH if box.x <= other.x else box.x].append((pair, end))
    ports = {
        end: (x, round(boxes[name].y + HEIGHT * (place + 1) / (len(ends) + 1), 1))
        for (name, x), ends in sides.items()
        for place, end in enumerate(ends)
    }
    for pair, y in slots.items():
        (x1, y1), (x2, y2) = ports[pair, 0], ports[pair, 1]
        if x1 == x2:
            far = x1 + _BEND
            path = f"M{far},{y} h{_LABEL} M{x1},{y1} Q{far},{y1} {far},{y} Q{far},{y2} {x2},{y2}"
        else:
            half = _BEND / 2 if x1 < x2 else -_BEND / 2
            out, back = x1 + half, x2 - half
            path = (
                f"M{x1},{y1} C{out},{y1} {out},{y} {out + half},{y} "
                f"H{back - half} C{back},{y} {back},{y2} {x2},{y2}"
            )
        yield Arrow(path, min(x1, x2) + _BEND + _LABEL / 2, y, links[pair])


def draw(centre: str, edges: Sequence[Edge], decisions: Mapping[str, Decision]) -> Drawing | None:
    labels: defaultdict[Pair, list[str]] = defaultdict(list)
    for edge in edges:
        labels[_ends(edge)].append(edge.type.replace("_", " "))
    if not labels:
        return None
    columns = _columns(centre, list(labels))
    tallest = max(map(len, columns.values()))
    boxes = {}
    for column, names in columns.items():
        for row, name in enumerate(names):
            x = _MARGIN + (column - min(columns)) * _ACROSS
            y = _MARGIN + (row + (tallest - len(names)) / 2) * _DOWN
            decision = decisions.get(name)
            boxes[name] = Box(x, y, title_of(decision) if decision else name.strip(), decision)
    arrows = list(_arrows({p: kinds for p, kinds in labels.items() if boxes.keys() >= {*p}}, boxes))
    width = max([box.x + WIDTH for box in boxes.values()] + [a.x + _LABEL / 2 for a in arrows])
    height = max([box.y + HEIGHT for box in boxes.values()] + [arrow.y for arrow in arrows])
    left_out = len({name for pair in labels for name in pair} - boxes.keys())
    return Drawing(width + _MARGIN, height + _MARGIN, list(boxes.values()), arrows, left_out)
