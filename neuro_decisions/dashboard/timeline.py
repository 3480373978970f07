"""When decisions were made: days, weeks, months or years, whichever fills the width."""

import calendar
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from neuro_decisions.dashboard.board import condition_of
from neuro_decisions.model.decision import Decision

_MOST_PERIODS = 110


class Period(NamedTuple):
    first: date
    last: date
    label: str
    counts: Counter[str]  # by condition


class Timeline(NamedTuple):
    unit: str
    periods: list[Period]
    tallest: int
    conditions: set[str]


def _week(day: date) -> tuple[date, date]:
    monday = day.toordinal() - day.weekday()
    return date.fromordinal(monday), date.fromordinal(min(monday + 6, date.max.toordinal()))


def _month(day: date) -> tuple[date, date]:
    return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])


def _year(day: date) -> tuple[date, date]:
    return date(day.year, 1, 1), date(day.year, 12, 31)


# A unit's name, its length in days, the period around a day, and how much of a date labels it.
_UNITS: tuple[tuple[str, int, Callable[[date], tuple[date, date]], int], ...] = (
    ("day", 1, lambda day: (day, day), 10),
    ("week", 7, _week, 10),
    ("month", 30, _month, 7),
    ("year", 365, _year, 4),
)


def _by_day(days: Counter[tuple[str, str]]) -> dict[tuple[date, str], int]:
    found = {}
    for (day, condition), n in days.items():
        try:
            found[date.fromisoformat(day), condition] = n
        except ValueError:
            continue  # a decision file need not say when
    return found


def timeline(decisions: Iterable[Decision]) -> Timeline | None:
    return timeline_of(Counter(((d.date or "")[:10], condition_of(d)) for d in decisions))


def timeline_of(days: Counter[tuple[str, str]]) -> Timeline | None:
    """From how many there are of each day and condition."""
    if not (counted := _by_day(days)):
        return None
    first, last = min(counted)[0], max(counted)[0]
    span = (last - first).days
    fitting = [unit for unit in _UNITS if span < unit[1] * _MOST_PERIODS]
    name, _, around, width = (fitting or _UNITS[-1:])[0]
    periods: dict[tuple[date, date], Counter[str]] = {}
    # Where one wild date makes the span centuries, the empty years are left out.
    for ordinal in range(first.toordinal(), last.toordinal() + 1) if fitting else ():
        periods.setdefault(around(date.fromordinal(ordinal)), Counter())
    for (day, condition), number in counted.items():
        periods.setdefault(around(day), Counter())[condition] += number
    listed = [Period(a, b, a.isoformat()[:width], periods[a, b]) for a, b in sorted(periods)]
    tallest = max(period.counts.total() for period in listed)
    return Timeline(name, listed, tallest, {condition for _, condition in counted})
