"""Which decisions come first: a stated subject over a file, rare over common, intact over
rewritten, new over old."""

from collections.abc import Iterable, Sequence

from neuro_decisions.model.decision import DIRECT, INCIDENTAL, PARTIAL, Decision
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall.features import Edited, Signal
from neuro_decisions.recall.weights import overlap, weigh


class Candidate(NamedTuple):
    decision: str
    relevance: tuple[float, ...]  # the lower, the better
    level: int
    because: tuple[str, ...]  # the strongest reason first


def above_floor(signals: Iterable[Signal]) -> list[Signal]:
    return [signal for signal in signals if weigh(signal.feature)[2] > 0]


def among_rivals(signals: Sequence[Signal]) -> list[Signal]:
    """The signals of one part of an edit, each told how well the others' words fit it."""
    edited = [(one, one.feature) for one in signals if isinstance(one.feature, Edited)]
    best: dict[int, float] = {}  # by level, which the decisions of one commit share
    for signal, feature in edited:
        best[signal.level] = max(best.get(signal.level, 0), overlap(feature.words))
    top = max(best.values(), default=0)
    return [
        signal._replace(feature=feature._replace(best=top, best_of_commit=best[signal.level]))
        for signal, feature in edited
    ]


def _candidate(decision: str, signals: list[Signal]) -> Candidate:
    """Its strongest signal gives its tier, and each term adds its weight."""
    if len(signals) == 1:  # as nearly all are, of the hundreds on a busy file
        tier, last, weight = weigh(signals[0].feature)
        return Candidate(decision, (tier, last, -weight), signals[0].level, (signals[0].because,))
    weighed = [(*weigh(signal.feature), signal) for signal in signals]
    weighed.sort(key=lambda one: (one[0], -one[2], one[3].term))
    by_term: dict[str, tuple[float, str]] = {}
    for _, _, weight, signal in weighed:
        by_term.setdefault(signal.term, (weight, signal.because))
    weights, reasons = zip(*by_term.values(), strict=True)
    total = round(sum(weights), 9) if len(weights) > 1 else weights[0]
    return Candidate(decision, (*weighed[0][:2], -total), max(s.level for s in signals), reasons)


def candidates(signals: Iterable[Signal]) -> list[Candidate]:
    """Best first, as far as that can be told without looking at the code."""
    grouped: dict[str, list[Signal]] = {}
    for signal in signals:
        grouped.setdefault(signal.decision, []).append(signal)
    found = (_candidate(decision, own) for decision, own in grouped.items())
    return sorted(found, key=lambda one: (one.relevance, -one.level, one.decision))


def of_the_best(signals: Sequence[Signal], most: int) -> list[Signal]:
    few = {one.decision for one in candidates(signals)[:most]}
    return [signal for signal in signals if signal.decision in few]


def doubt(decision: Decision) -> int:
    """Breaks ties: 0 while its files are untouched, and most once its own code is rewritten."""
    drift = (decision.stale.drift or PARTIAL) if decision.stale else None
    return (None, INCIDENTAL, PARTIAL, DIRECT).index(drift)
