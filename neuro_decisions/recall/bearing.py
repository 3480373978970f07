"""The lines of a record that bear on an edit or a question, for an entry that is not all of it."""

import re
from collections.abc import Mapping

from neuro_decisions.model.decision import Decision

Note = tuple[str, str]  # a label and a text

_STEM = 5  # letters: `retries` is found in "retried"
_MOST_BEARING = 2
_LONGEST_CONTEXT = 2000


def has_word(lower_text: str, word: str) -> bool:
    return word[:_STEM] in lower_text


def _weight_in(text: str, words: Mapping[str, float]) -> float:
    lower = text.lower()
    return sum(weight for word, weight in words.items() if has_word(lower, word))


def reasons(decision: Decision, most: int | None = None) -> list[Note]:
    return [
        *(("Rejected", text) for text in decision.rejected[:most]),
        *(("Constraint", text) for text in decision.constraints[:most]),
    ]


def _sentences(context: str) -> list[str]:
    paragraphs = context[:_LONGEST_CONTEXT].split("\n")
    pieces = (piece for one in paragraphs for piece in re.split(r"(?<=[a-z)`][.!?]) | [-*] ", one))
    return [piece.lstrip("-* ") for piece in pieces if piece.count(" ") > 2 or not piece.isascii()]


def context_note(decision: Decision, words: Mapping[str, float]) -> list[Note]:
    """The sentence of its commit's prose that has most of the words.

    A rationale that someone wrote as one needs it only for words that it lacks. A subject line
    always does, and then the first sentence is the likeliest to say what was wrong.
    """
    if not decision.context:
        return []
    if decision.source != "lore":
        words = {w: n for w, n in words.items() if not has_word(decision.rationale.lower(), w)}
    best = max(_sentences(decision.context), key=lambda one: _weight_in(one, words), default="")
    helps = best and (decision.source == "lore" or _weight_in(best, words))
    return [("Context", best)] if helps else []


def bearing_notes(decision: Decision, words: Mapping[str, float]) -> list[Note]:
    """The one or two that have most of the words; failing those, the first of each kind."""
    listed = reasons(decision)
    if not words:
        return reasons(decision, 1)
    weighed = [(_weight_in(text, words), (label, text)) for label, text in listed]
    weighed.sort(key=lambda one: -one[0])
    best = weighed[0][0] if weighed else 0
    kept = [note for weight, note in weighed[:_MOST_BEARING] if weight > best / 2] or listed[:1]
    context = [note for note in context_note(decision, words) if _weight_in(note[1], words) > best]
    return kept[: _MOST_BEARING - len(context)] + context
