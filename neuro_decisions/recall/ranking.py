"""Which decisions come first: a stated subject over a file, rare over common, intact over
rewritten, new over old."""

from collections.abc import Iterable
from itertools import compress

from neuro_decisions.model.decision import DIRECT, INCIDENTAL, PARTIAL, Decision
from neuro_decisions.model.statements import DEFINED, MENTIONED, STATED, WORD
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall import features
from neuro_decisions.recall.features import Feature, Signal

# The tiers, around those of `keys`: asked for outright; by a file; by an area of the tree.
_ASKED, _FILE, _AREA = -1, WORD + 1, WORD + 2


class Candidate(NamedTuple):
    decision: str
    relevance: tuple[float, ...]  # the lower, the better
    level: int
    because: tuple[str, ...]  # the strongest reason first


def weigh(feature: Feature) -> tuple[int, bool, float]:
    """Every weight is here. A feature's tier, whether it goes last in that, and its weight."""
    match feature:
        case features.ChangedFile(sharing, breadth):
            # A commit of over 30 files says little about any one of them.
            return _FILE, breadth > 30, sharing**-0.5
        case features.SharedName(kind, sharing, last_part):
            # The last part of a qualified name may well belong to something else.
            return kind, False, sharing**-0.5 / (2 if last_part else 1)
        case features.InArea(literal):
            # The narrower the area, the more it has to say about a file in it.
            return _AREA, False, 1 - (literal + 2) ** -0.5
        case features.InFolder(by):
            return *weigh(by)[:2], 1
        case features.BehindLines(them, around, innermost, outer, nothing, age):
            # Each outweighs all after it. Of one commit's decisions, one about another
            # definition goes after the rest.
            near = sum(compress((32, 16, 8, 4, 2), (them, innermost, around, outer, nothing)))
            return _ASKED, False, near + 1 / age
        case features.Touched(lines, names, whole_file, age):
            strongest = total = 0.0
            for (stake, sole, previous, following, latest), count in lines.items():
                # The next line says less: whoever appends a block gives the last one a neighbour.
                sure = 1.0 if sole else 0.1 + (0.6 if previous else 0) + (0.3 if following else 0)
                at_stake = {features.CHANGED: 1.0, features.READ: 0.5, features.BESIDE: 0.25}[stake]
                claim = at_stake * sure * (1 if latest else 0.3)
                strongest, total = max(strongest, claim), total + claim * count
            # Of a file that is read whole, the newest lines are the likeliest to change. Otherwise
            # one line that is surely its own counts for more than many that may be.
            wrote = 0.01 * total**0.5 / age if whole_file else strongest + 0.3 * total**0.5
            worth = {STATED: 1.0, MENTIONED: 0.5, DEFINED: 0.2, WORD: 0.1}
            named = max((worth[kind] * weight for kind, _, weight in map(weigh, names)), default=0)
            return _ASKED, False, 1000 * (wrote + named)  # which outweighs any file
        case features.NamedOutright():
            return _ASKED, False, 1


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


def doubt(decision: Decision) -> int:
    """Breaks ties: 0 while its files are untouched, and most once its own code is rewritten."""
    drift = (decision.stale.drift or PARTIAL) if decision.stale else None
    return (None, INCIDENTAL, PARTIAL, DIRECT).index(drift)
