"""The day of a decision, as people write it."""

import re
from datetime import date

from neuro_decisions.adr.languages import LANGUAGES, listed, unaccented

_ENGLISH = (
    "january, february, march, april, may, june, july, august, september, october, november, "
    "december"
)
_MONTHS = {
    name: number
    for months in (_ENGLISH, *(language["prose"].get("months", "") for language in LANGUAGES))
    for number, month in enumerate(listed(unaccented(months)), 1)
    for name in ((month, month[:3]) if months == _ENGLISH else (month,))
}
_FORMS = (
    r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)",
    r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.|º)? (?:de )?(?P<m>[a-z]{3,9}),? (?:de )?(?P<y>\d{4})",
    r"(?P<m>[a-z]{3,9}) (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d{4})",
    # 01/02/2026 could be either, and is not read.
    r"\b(?P<d>1[3-9]|[23]\d)[/-](?P<m>\d\d?)[/-](?P<y>\d{4})",
    r"\b(?P<m>\d\d?)/(?P<d>1[3-9]|[23]\d)/(?P<y>\d{4})",
)


def date_in(text: str) -> str | None:
    """The first, outside any link, as YYYY-MM-DD."""
    text = unaccented(re.sub(r"\[.*\]\(.*|\[\[.*", "", text[:200]))
    for found in sorted(filter(None, (re.search(f, text) for f in _FORMS)), key=re.Match.start):
        month = int(found["m"]) if found["m"].isdecimal() else _MONTHS.get(found["m"], 0)
        try:
            return date(int(found["y"]), month, int(found["d"])).isoformat()
        except ValueError:
            continue
    return None
