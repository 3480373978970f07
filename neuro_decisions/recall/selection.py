"""From everything that matched to the few decisions that are shown."""

from collections.abc import Callable, Iterable, Sequence

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.recall import ranking
from neuro_decisions.recall.features import Signal
from neuro_decisions.recall.rendering import Match
from neuro_decisions.status.lookup import load
from neuro_decisions.status.standing import in_force

Skip = Callable[[Decision], bool]

# Among equally relevant decisions, only the newest few times the limit are compared by drift.
_CONTENDERS_FOR_EACH_PLACE = 3
_FEWEST_CONTENDERS = 15


class Recalled(NamedTuple):
    matches: list[Match]  # in force, graded, the best first
    more: int  # how many others matched
    near_misses: Sequence[str] = ()  # what a name or path that found nothing may stand for

    @property
    def decisions(self) -> list[Decision]:
        return [match.decision for match in self.matches]


NOTHING = Recalled([], 0)


def _contenders(
    ws: Workspace, ranked: list[ranking.Candidate], limit: int, skip: Skip | None
) -> tuple[list[Decision], int]:
    """Those that could be among the first `limit` once graded, and how many were skipped."""
    most = max(limit * _CONTENDERS_FOR_EACH_PLACE, _FEWEST_CONTENDERS)
    kept: list[Decision] = []
    start = 0
    while len(kept) < limit and start < len(ranked):
        end = min(start + limit - len(kept), len(ranked))
        furthest = min(start + most - len(kept), len(ranked))
        while end < furthest and ranked[end].relevance == ranked[end - 1].relevance:
            end += 1
        batch = load(ws, [candidate.decision for candidate in ranked[start:end]])
        kept += [decision for decision in batch if not (skip and skip(decision))]
        start = end
    return kept, start - len(kept)


def select(
    ws: Workspace,
    signals: Iterable[Signal],
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
) -> Recalled:
    """The best `limit` decisions in force, leaving out those that `skip` is true of."""
    ranked = ranking.candidates(signals)
    if not ranked:
        return NOTHING
    holding = in_force(ws, [candidate.decision for candidate in ranked])
    ranked = [candidate for candidate in ranked if candidate.decision in holding]
    decisions, skipped = _contenders(ws, ranked, limit, skip)
    if any(decision.stale for decision in decisions):
        from neuro_decisions.drift.grading import grade

        decisions = grade(ws, decisions, progress=ws.progress, deadline=deadline or ws.deadline)
    matched = {candidate.decision: candidate for candidate in ranked[: len(decisions) + skipped]}
    decisions.sort(key=lambda decision: (matched[decision.id].relevance, ranking.doubt(decision)))
    del decisions[limit:]
    from neuro_decisions.graph.conflicts import conflicts_of, flags

    conflicts = flags(conflicts_of(ws, decisions), decisions)
    matches = [Match(d, matched[d.id].because, conflicts.get(d.id, "")) for d in decisions]
    return Recalled(matches, len(ranked) - skipped - len(matches))
