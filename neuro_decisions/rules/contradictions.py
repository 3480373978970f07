"""A decision that chooses what another, on the same subject, rejected."""

from __future__ import annotations

from neuro_decisions.rules.conflicts import Conflict
from neuro_decisions.rules.globs import matches
from neuro_decisions.rules.keys import fold
from neuro_decisions.rules.similarity import chosen_part, option_name, terms
from neuro_decisions.rules.text import shorten
from neuro_decisions.rules.titles import cite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from neuro_decisions.rules.model import Decision
    from neuro_decisions.rules.records import Record

    Stated = Decision | Record


def _choice(stated: Stated) -> frozenset[str]:
    """A file's title may only name the question, and leave the answer to its decision."""
    parts = stated.rationale.split(" — ", 1) if stated.path else [stated.rationale]
    return terms(" ".join(map(chosen_part, parts)))


def echoes(rejecters: Sequence[Stated], choosers: Sequence[Stated]) -> set[tuple[str, str, str]]:
    """By words alone: who chooses, who rejected, and what. Every word of the option must recur."""
    choosing: dict[str, set[str]] = {}
    for chooser in choosers:
        for term in _choice(chooser):
            choosing.setdefault(term, set()).add(chooser.id)
    found = set()
    for rejecter in rejecters:
        for option in rejecter.rejected:
            name = option_name(option)
            words = terms(name)
            if words and words <= choosing.keys() and not words <= _choice(rejecter):
                takers = set.intersection(*sorted((choosing[word] for word in words), key=len))
                found |= {(taker, rejecter.id, name) for taker in takers - {rejecter.id}}
    return found


def _governs(one: Decision, other: Decision) -> bool:
    return any(matches(glob, path) for glob in one.areas for path in (*other.areas, *other.files))


def _share_a_subject(one: Decision, other: Decision) -> bool:
    shared = set(map(fold, one.subjects)) & set(map(fold, other.subjects))
    return bool(shared) or _governs(one, other) or _governs(other, one)


def _is_deliberate(one: Decision, other: Decision) -> bool:
    return any(to == other.id and kind in ("overrides", "supersedes") for kind, to in one.links)


def contradiction(chooser: Decision, rejecter: Decision, option: str) -> Iterator[Conflict]:
    """The conflict, if any, between two decisions in force of which one `echoes` the other."""
    deliberate = _is_deliberate(chooser, rejecter) or _is_deliberate(rejecter, chooser)
    if not deliberate and _share_a_subject(chooser, rejecter):
        yield Conflict(
            "rejected_choice",
            (chooser.id, rejecter.id),
            f"{chooser.id} chooses '{shorten(option, 80)}', which {rejecter.id} rejected",
            (cite(chooser.commit, chooser.path), cite(rejecter.commit, rejecter.path)),
            (
                (chooser.id, f"it chooses what {rejecter.id} rejected"),
                (rejecter.id, f"{chooser.id} chooses what it rejected"),
            ),
        )
