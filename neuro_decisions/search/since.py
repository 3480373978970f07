"""A moment in the past, as people type one."""

import re
from datetime import datetime, timedelta

_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}
_AGO = re.compile(r"(\d{1,5}|an?|last)[ .]?(h|d|w|y|hour|day|week|month|year)s?(?:[ .]ago)?")


def read_moment(text: str, now: datetime) -> datetime:
    """`2026-03-01`, `2026-03`, `yesterday` or `2 weeks ago`. Raises ValueError.

    Git would take any text at all for some date, and so hide a slip.
    """
    word = " ".join(text.lower().split())
    if word in ("today", "yesterday"):
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
        return midnight - timedelta(days=word == "yesterday")
    if ago := _AGO.fullmatch(word):
        days = next(days for unit, days in _DAYS.items() if unit.startswith(ago[2]))
        try:
            return now - timedelta(days=days * (int(ago[1]) if ago[1].isdigit() else 1))
        except OverflowError:
            raise ValueError(text) from None
    if re.fullmatch(r"\d{4}(-\d\d)?", word):
        word = f"{word}-01-01"[:10]
    return datetime.fromisoformat(word.upper().replace("/", "-"))
