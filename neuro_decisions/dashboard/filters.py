"""Which decisions the address of the list asks for, and how many each other choice would give."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.places import about
from neuro_decisions.errors import DecisionsError
from neuro_decisions.model.decision import DRIFTS, IN_FORCE, SOURCES, STATUSES, Decision
from neuro_decisions.review.queue import UNGRADED, drift_of
from neuro_decisions.search.query import Filters

ALL = "ALL"
_MOST_AUTHORS = 8
CHOICES = {
    "status": (*STATUSES, ALL),
    "drift": (*reversed(DRIFTS), UNGRADED),
    "source": tuple(source for source in SOURCES if source != "journal"),
}


class Selection(NamedTuple):
    """Each field is the query parameter of the same name."""

    q: str = ""
    status: str = ""  # in force, unless it says otherwise
    drift: str = ""
    source: str = ""
    path: str = ""
    author: str = ""
    since: str = ""
    until: str = ""
    repository: str = ""  # on a hub

    def parameters(self, **changes: object) -> dict[str, object]:
        return {name: value for name, value in (self._asdict() | changes).items() if value}


def chosen(name: str, typed: str) -> str:
    """One of a parameter's CHOICES, typed in any case."""
    found = next((c for c in CHOICES[name] if c.lower() == typed.lower()), "")
    if typed and not found:
        raise DecisionsError(f"'{typed}' is no {name}; it takes {', '.join(CHOICES[name])}")
    return found


def read_selection(parameters: Mapping[str, str]) -> Selection:
    values = {name: parameters.get(name, "").strip() for name in Selection._fields}
    values |= {name: chosen(name, values[name]) for name in CHOICES}
    for name in ("since", "until"):
        try:
            values[name] = values[name] and date.fromisoformat(values[name]).isoformat()
        except ValueError:
            raise DecisionsError(f"{name} takes a date such as 2026-03-01") from None
    return Selection(**values)


def statuses_of(selection: Selection) -> tuple[str, ...]:
    status = selection.status
    return STATUSES if status == ALL else (status,) if status else IN_FORCE


def searchable(decision: Decision) -> str:
    parts = (decision.rationale, *decision.subjects, *decision.rejected, *decision.constraints)
    return " ".join((decision.id, decision.commit or decision.path or "", *parts)).lower()


def containing(board: Board, text: str) -> list[Decision]:
    words = text.lower().split()
    return [d for d in board.newest_first if all(map(searchable(d).__contains__, words))]


class Selected:
    """Those of `pool` that pass the filters. Searching for the text is left to the caller."""

    def __init__(self, pool: Sequence[Decision], selection: Selection) -> None:
        self._pool, s = pool, selection
        statuses = statuses_of(selection)
        tests: dict[str, Callable[[Decision], bool] | None] = {
            "status": lambda d: d.status in statuses,
            "drift": (lambda d: drift_of(d) == s.drift) if s.drift else None,
            "source": Filters(source=s.source).admit if s.source else None,
            "author": Filters(author=s.author).admit if s.author else None,
            "path": about(s.path) if s.path else None,
            "date": (lambda d: _within(d, s.since, s.until)) if s.since or s.until else None,
        }
        self._failing = {
            name: {d.id for d in self._pool if not test(d)} for name, test in tests.items() if test
        }
        self.decisions = self.without("")

    def without(self, name: str) -> list[Decision]:
        """The decisions that pass every filter but this one."""
        out = set[str]().union(*(ids for other, ids in self._failing.items() if other != name))
        return [decision for decision in self._pool if decision.id not in out]

    def counts(self) -> dict[str, Counter[str]]:
        def count(values: Iterable[str | None]) -> Counter[str]:
            return Counter(filter(None, values))

        counted = {
            "status": count(decision.status for decision in self.without("status")),
            "drift": count(map(drift_of, self.without("drift"))),
            "source": count(decision.source for decision in self.without("source")),
            "author": count(decision.author for decision in self.without("author")),
        }
        return as_facets(counted)


def as_facets(counts: dict[str, Counter[str]]) -> dict[str, Counter[str]]:
    """With the statuses that stand for several, and only the busiest authors."""
    statuses = counts["status"].copy()
    statuses[ALL], statuses[""] = statuses.total(), sum(statuses[one] for one in IN_FORCE)
    return counts | {"status": statuses, "author": _busiest(counts["author"])}


def _busiest(authors: Counter[str]) -> Counter[str]:
    """A few names, each counting every author that the filter would take it for."""
    spellings: dict[str, str] = {}
    for name, _ in authors.most_common(_MOST_AUTHORS):
        spellings.setdefault(name.casefold(), name)
    return Counter(
        {
            name: sum(number for other, number in authors.items() if folded in other.casefold())
            for folded, name in spellings.items()
        }
    )


def _within(decision: Decision, since: str, until: str) -> bool:
    day = (decision.date or "")[:10]
    return bool(day) and since <= day <= (until or day)
