"""Which decisions choose, by their words, what others rejected."""

from collections.abc import Sequence

from neuro_decisions.model.decision import Decision
from neuro_decisions.model.similarity import chosen_part, option_name, terms
from neuro_decisions.model.statements import Record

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
