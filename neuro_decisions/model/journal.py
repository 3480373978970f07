"""A journal entry: a goal, a choice or a finding that was noted while working."""

from collections.abc import Sequence
from typing import NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.text import shorten, storable

NODE_TYPES = ("goal", "decision", "option", "action", "outcome", "observation", "revisit")
EDGE_TYPES = ("leads_to", "blocks", "enables", "requires")
ACTIVE, COMPLETED, ABANDONED = STATES = ("active", "completed", "abandoned")
PROMOTED = "promoted"

LONGEST_TITLE = 200
LONGEST_TEXT = 8_000  # with a title, it still fits in one trailer


class Mark(NamedTuple):
    """Something that became of an entry."""

    uid: str
    kind: str  # one of STATES, or PROMOTED
    note: str  # of a promotion, the id of the decision that it became
    author: str
    date: str


class Entry(NamedTuple):
    id: str
    node_type: str
    title: str
    description: str
    confidence: int | None
    parent_id: str | None
    edge_type: str | None  # read from the parent: "parent blocks this"
    author: str
    date: str
    head: str | None
    branch: str | None
    changes: tuple[Mark, ...] = ()  # the oldest first
    promoted_to: str | None = None  # the decision that it became, while HEAD has that

    @property
    def last_mark(self) -> Mark | None:
        return next((change for change in reversed(self.changes) if change.kind in STATES), None)

    @property
    def status(self) -> str:
        return self.last_mark.kind if self.last_mark else ACTIVE

    @property
    def note(self) -> str:
        """What was said when it was given its status."""
        return self.last_mark.note if self.last_mark else ""

    def to_json(self) -> dict[str, object]:
        link = {"from": self.parent_id, "type": self.edge_type, "to": self.id}
        return {
            "id": self.id,
            "node_type": self.node_type,
            "status": self.status,
            "title": self.title,
            "description": self.description,
            "confidence": self.confidence,
            "link": link if self.parent_id else None,
            "note": self.note,
            "promoted_to": self.promoted_to,
            "author": self.author,
            "date": self.date,
            "head": self.head,
            "branch": self.branch,
        }


def one_of(name: str, word: str, choices: Sequence[str]) -> str:
    if word not in choices:
        listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
        raise DecisionsError(f"'{shorten(word, 40)}' is not a valid {name}; use {listed}")
    return word


def checked_text(name: str, text: str, longest: int = LONGEST_TEXT) -> str:
    if "\0" in text or storable(text) != text:
        raise DecisionsError(f"the {name} is not UTF-8 text; pass it as UTF-8")
    if len(text) > longest:
        raise DecisionsError(
            f"the {name} has {len(text):,} characters; shorten it to at most {longest:,}"
        )
    return text


def check(entry: Entry) -> None:
    """Raises unless the entry may be stored."""
    one_of("node_type", entry.node_type, NODE_TYPES)
    if not checked_text("title", entry.title, LONGEST_TITLE).strip():
        raise DecisionsError("the title is empty; say in a few words what the entry is about")
    checked_text("description", entry.description)
    if entry.confidence is not None and (
        type(entry.confidence) is not int or not 0 <= entry.confidence <= 100
    ):
        raise DecisionsError(
            f"the confidence is {entry.confidence}; give a whole number from 0 to 100"
        )
    if entry.parent_id is not None:
        one_of("edge_type", entry.edge_type or "", EDGE_TYPES)
    elif entry.edge_type is not None:
        raise DecisionsError(f"'{entry.edge_type}' links an entry to its parent; name the parent")
