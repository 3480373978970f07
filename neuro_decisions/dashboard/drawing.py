"""Laying out the links around a decision in columns, so that most arrows point right."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neuro_decisions.model.decision import Decision, title_of
from neuro_decisions.model.links import Edge

DEPTH = 2
MOST_IN_A_COLUMN = 8
WIDTH, HEIGHT = 200, 66
_ACROSS, _DOWN = WIDTH + 120, HEIGHT + 16
_MARGIN, _BOW = 4, 44
_LABELLED = 0.625  # of the gap between two columns


class Box(NamedTuple):
    x: float
    y: float
    text: str
    decision: Decision | None  # None for a commit, a ticket, or a name that matches nothing


class Arrow(NamedTuple):
    path: str  # as SVG writes one
    x: float  # where its label goes
    y: float
    label: str


class Drawing(NamedTuple):
    width: float
    height: float
    boxes: list[Box]
    arrows: list[Arrow]
    left_out: int


def _ends(edge: Edge) -> tuple[str, str]:
    """A space sets what is no decision apart from any id."""
    return edge.source or f" {edge.citation}", edge.target if edge.resolved else f" {edge.target}"


def _columns(centre: str, pairs: Sequence[tuple[str, str]]) -> dict[int, list[str]]:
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


def _arrow(a: Box, b: Box, label: str, *, two_way: bool, fans_out: bool) -> Arrow:
    y1, y2 = a.y + HEIGHT / 2, b.y + HEIGHT / 2
    if a.x == b.x:
        x, spread = a.x + WIDTH, 12 if y1 == y2 else 0
        path = f"M{x},{y1 - spread} C{x + _BOW},{y1} {x + _BOW},{y2} {x},{y2 + spread}"
        return Arrow(path, x + _BOW, (y1 + y2) / 2, label)
    x1, x2 = (a.x + WIDTH, b.x) if a.x < b.x else (a.x, b.x + WIDTH)
    middle = (x1 + x2) / 2
    if abs(a.x - b.x) > _ACROSS:  # it passes under the boxes between
        low = max(a.y, b.y) + HEIGHT + _DOWN / 2
        path = f"M{x1},{y1 + 20} C{middle},{low} {middle},{low} {x2},{y2 + 20}"
        return Arrow(path, middle, (y1 + y2 + 40) / 8 + low * 3 / 4, label)
    shift = (-12 if a.x < b.x else 12) if two_way else 0
    y1, y2 = y1 + shift, y2 + shift
    # Arrows fan out from one box, so the label goes on a straight run beside the other.
    run = (x2 - x1) * _LABELLED
    if fans_out:
        bend = (x1 + x2 - run) / 2
        path = f"M{x1},{y1} C{bend},{y1} {bend},{y2} {x2 - run},{y2} H{x2}"
        return Arrow(path, x2 - run / 2 - run / 16, y2, label)
    bend = (x1 + x2 + run) / 2
    path = f"M{x1},{y1} H{x1 + run} C{bend},{y1} {bend},{y2} {x2 - run / 8},{y2} H{x2}"
    return Arrow(path, x1 + run / 2 + run / 16, y1, label)


def draw(centre: str, edges: Sequence[Edge], decisions: Mapping[str, Decision]) -> Drawing | None:
    labels: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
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
    drawn = {pair: ", ".join(kinds) for pair, kinds in labels.items() if boxes.keys() >= {*pair}}
    leaving, arriving = Counter(a for a, _ in drawn), Counter(b for _, b in drawn)
    arrows = [
        _arrow(
            boxes[a], boxes[b], text, two_way=(b, a) in drawn, fans_out=leaving[a] >= arriving[b]
        )
        for (a, b), text in drawn.items()
    ]
    width = max([box.x + WIDTH for box in boxes.values()] + [arrow.x + _BOW for arrow in arrows])
    height = max([box.y + HEIGHT for box in boxes.values()] + [arrow.y + 8 for arrow in arrows])
    left_out = len({name for pair in labels for name in pair} - boxes.keys())
    return Drawing(width + _MARGIN, height + _MARGIN, list(boxes.values()), arrows, left_out)
