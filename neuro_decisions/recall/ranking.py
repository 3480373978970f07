"""Which decisions come first: a stated subject over a file, rare over common, intact over
rewritten, new over old."""

from __future__ import annotations

from neuro_decisions.model.decision import DIRECT, INCIDENTAL, PARTIAL
from neuro_decisions.model.keys import WORD
from neuro_decisions.model.tuples import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from neuro_decisions.model.decision import Decision

# The tiers, around those of `keys`: asked for outright; by a file; by an area of the tree.
ASKED = -1
FILE = WORD + 1
AREA = FILE + 1

_SWEEPING = 30  # files; a commit this wide says little about any one of them
_DOUBT = {INCIDENTAL: 1, PARTIAL: 2, None: 2, DIRECT: 3}


class Hit(NamedTuple):
    """One reason to recall one decision."""

    decision: str
    tier: int
    term: str  # the name or path that matched; a term counts once for each decision
    weight: float  # from 1 for a term that no other decision has, towards 0
    because: str
    level: int  # seconds since 1970
    breadth: int = 0


class Candidate(NamedTuple):
    decision: str
    relevance: tuple[float, ...]  # the lower, the better
    level: int
    hits: list[Hit]


def rarity(sharing: int) -> float:
    return float(sharing**-0.5)


def candidates(hits: Iterable[Hit]) -> list[Candidate]:
    """Best first, as far as that can be told without looking at the code."""
    grouped: dict[str, list[Hit]] = {}
    for hit in hits:
        grouped.setdefault(hit.decision, []).append(hit)
    found = []
    for decision, own in grouped.items():
        level = own[0].level
        if len(own) > 1:
            level = max(hit.level for hit in own)
            own.sort(key=lambda hit: (hit.tier, -hit.weight))
            own = list({hit.term: hit for hit in reversed(own)}.values())
            own.sort(key=lambda hit: (hit.tier, -hit.weight, hit.term))
        best = own[0]
        weight = best.weight if len(own) == 1 else round(sum(hit.weight for hit in own), 9)
        sweeping = best.tier >= FILE and best.breadth > _SWEEPING
        found.append(Candidate(decision, (best.tier, sweeping, -weight), level, own))
    return sorted(found, key=lambda one: (one.relevance, -one.level, one.decision))


def doubt(decision: Decision) -> int:
    """0 while its files are untouched, and highest once its own code has been rewritten."""
    return _DOUBT[decision.stale.drift] if decision.stale else 0
