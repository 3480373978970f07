"""A labelled value in a decision file, and its place there."""

from typing import Literal, NamedTuple

from neuro_decisions.model.decision import FORBID, LINK_TYPES, REQUIRE
from neuro_decisions.model.links import SUPERSEDED_BY

EDGES = (*LINK_TYPES, SUPERSEDED_BY)
GUARDS = (FORBID, REQUIRE)


class Span(NamedTuple):
    start: int
    end: int


class Field(NamedTuple):
    """One value, with its place in the text, so that it can be changed and nothing else."""

    key: str
    style: Literal["yaml", "toml", "line", "definition", "row", "cell", "statement", "badge"]
    text: str
    value: Span
    whole: Span  # what to remove to be rid of it
    items: tuple[str, ...] = ()  # of a list in front matter

    @property
    def in_front_matter(self) -> bool:
        return self.style in ("yaml", "toml")


class Slot(NamedTuple):
    """Where front matter takes a new field, and what must stand on each side of it."""

    at: int
    before: str = ""
    after: str = "\n"
