"""The decisions that have the words of a prompt or an edit."""

from collections.abc import Collection, Mapping, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall.features import (
    ASKED,
    WORKADAY,
    Described,
    SharedWords,
    Signal,
    Wording,
)
from neuro_decisions.recall.words import SHOP_TALK
from neuro_decisions.store.index.records import count_records
from neuro_decisions.store.index.word_counts import best_worded, frequencies, records_having

_MOST_CANDIDATES = 40
_MOST_HAVING = 1000  # a word that more records have finds no candidates, as it would cost too much


def _wordings(ws: Workspace, texts: Sequence[Mapping[str, str]]) -> list[Wording]:
    having = records_having(ws.index, {word for text in texts for word in text})
    records = count_records(ws.index)
    return [Wording({w: (how, having[w]) for w, how in text.items()}, records) for text in texts]


def _shared(
    ws: Workspace, wordings: Sequence[Wording], ids: Collection[str]
) -> list[dict[str, SharedWords]]:
    having = {word: count for one in wordings for word, (_, count) in one.words.items()}
    found = frequencies(ws.index, having, wordings[0].records, ids)
    return [
        {
            one: SharedWords(of, {w: n for w, n in found.get(one, {}).items() if w in of.words})
            for one in ids
        }
        for of in wordings
    ]


def shared_words(
    ws: Workspace, texts: Sequence[Mapping[str, str]], ids: Collection[str]
) -> list[dict[str, SharedWords]]:
    """What each decision has of each text, which is its words and where each comes from."""
    return _shared(ws, _wordings(ws, texts), ids)


def _as_asked(words: Sequence[str]) -> dict[str, str]:
    return {word: WORKADAY if word in SHOP_TALK else ASKED for word in words}


def _because(shared: SharedWords) -> str:
    return (
        f"it has the words: {', '.join(word for word in shared.of.words if word in shared.found)}"
    )


def tie_breakers(ws: Workspace, words: Sequence[str], ids: Collection[str]) -> list[Signal]:
    """For decisions that are tied to a prompt already."""
    (shared,) = shared_words(ws, [_as_asked(words)], ids)
    return [Signal(one, own, "", _because(own)) for one, own in shared.items() if own.found]


def description_signals(ws: Workspace, words: Sequence[str], *, by_person: bool) -> list[Signal]:
    """One word in common is chance, unless a person asked about just that one."""
    (wording,) = _wordings(ws, [_as_asked(words)])
    sought = [word for word, (_, count) in wording.words.items() if 0 < count <= _MOST_HAVING]
    found = best_worded(ws.index, sought, _MOST_CANDIDATES)
    (shared,) = _shared(ws, [wording], found)

    def is_enough(own: SharedWords) -> bool:
        telling = own.found.keys() if by_person else own.found.keys() - SHOP_TALK
        return len(telling) >= min(len(words), 2)

    return [
        Signal(one, Described(own, intent, by_person), "", _because(own), level)
        for one, (level, intent) in found.items()
        if is_enough(own := shared[one])
    ]
