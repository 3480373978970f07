"""The decisions that a text describes without naming anything."""

from collections.abc import Mapping, Sequence

from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import Described, Signal
from neuro_decisions.recall.signals.by_words import description_signals
from neuro_decisions.recall.weights import is_hopeful
from neuro_decisions.search.semantic import model_home

_MOST_WORDS = 48
_MOST_CONFIRMED = 20


def _cosines(ws: Workspace, text: str, ids: Sequence[str], by_person: bool) -> Mapping[str, float]:
    """Empty when the words must do alone: a hook leaves missing vectors to the background."""
    from neuro_decisions.search.semantic import kept_vectors

    passages = kept_vectors.passages_of(ws, ids)
    if not by_person and kept_vectors.lacking(ws, passages):
        from neuro_decisions.index.later import start_worker

        start_worker(ws.repo)
        return {}
    try:
        from neuro_decisions.search.semantic.vectors import similarities

        return similarities(ws, text, passages)
    except (DecisionsError, ImportError, OSError) as error:
        ws.warn(f"answering by words alone: {error}")
        return {}


def described(ws: Workspace, text: str, words: Sequence[str], *, by_person: bool) -> list[Signal]:
    """Those above the floor, by their words and, where the model is at hand, by their meaning."""
    signals = description_signals(ws, words[:_MOST_WORDS], by_person=by_person)
    found = {s.decision: (s, s.feature) for s in signals if isinstance(s.feature, Described)}
    hopeful = any(is_hopeful(feature) for _, feature in found.values())
    if hopeful and model_home.serves_recall(ws.settings):
        best = [one.decision for one in ranking.candidates(signals)[:_MOST_CONFIRMED]]
        if cosines := _cosines(ws, text, best, by_person):
            signals = [
                signal._replace(feature=feature._replace(cosine=cosines[signal.decision]))
                for signal, feature in map(found.__getitem__, best)
            ]
    return ranking.above_floor(signals)
