"""The ids that a message's records had when it was first read, which still have to name them.

That reading knew fewer keys, and nothing of Markdown, YAML or quoted notes. It is had again by
disguising the later keys and leaving those rules out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from neuro_decisions.model.identity import decision_id
from neuro_decisions.trailers.fenced import FENCE, OPENING
from neuro_decisions.trailers.groups import Group, hashed_text, naming_lines, share_out
from neuro_decisions.trailers.vocabulary import (
    ACTIONS,
    DECISION,
    FORMER_ID,
    LATER_KEYS,
    REASON_KEYS,
    Trailer,
)

Said = Sequence[tuple[Trailer, ...]]  # the trailers of each section

_NAMING = (DECISION, *REASON_KEYS)
_ANY_NAMING = "|".join(_NAMING).replace("-", "[-_]")
_LATER = rf"(?:{'|'.join(LATER_KEYS).replace('-', '[-_]')})\s{{0,3}}[:：]|(?:{'|'.join(ACTIONS)})\("
_FIRST_NAMING = re.compile(rf"\n[ \t*]*+(?i:{_ANY_NAMING})\s{{0,3}}[:：]")
# It may only err towards yes.
_READ_OTHERWISE_NOW = re.compile(
    rf"\n[^\S\n]*+(?:[-*+•#_=|<!]|\d{{1,3}}[.)]|[a-z_][\w./-]{{0,60}}+:|(?i:{_LATER}))"
)
_DISGUISE = "\u01c2"  # a letter, so that a key with it still looks like someone else's
_MOST_MATCHED = 1_000
_MOST_LINES = 20  # of one record
_LONGEST_OPENING = 500


def may_have_former_ids(message: str, said: Said) -> bool:
    if not any(key in _NAMING for trailers in said for key, _ in trailers):
        return False
    if "\\n" in message or "\r" in message or not (first := _FIRST_NAMING.search(f"\n{message}")):
        return True
    return bool(_READ_OTHERWISE_NOW.search(f"\n{message}", first.start()))


def disguised(message: str) -> str:
    """But for a block of our own, in which nothing was ever guessed."""

    def disguise(found: re.Match[str]) -> str:
        return found[1] or f"{found[0][0]}{_DISGUISE}{found[0][1:]}"

    return re.sub(f"(?is)({OPENING}.*?(?:{FENCE}|$))|{_LATER}", disguise, message)


def _records(said: Said) -> Iterator[tuple[str, Group, Group]]:
    """The id of each, the lines that give it that, and all its lines."""
    for trailers in said:
        for group in share_out(trailers):
            if naming := naming_lines(group):
                yield decision_id(hashed_text(naming)), naming, group


def _opening(line: Trailer) -> str:
    return f"\n{line.key}: {line.value[:_LONGEST_OPENING]}"


def with_former_ids(now: Said, first: Said) -> list[tuple[Trailer, ...]]:
    """With a `Former-id:` under each record that had another, so that a copy of it has too.

    What was corrected made a line longer, or added lines. So a record is heir to one that had a
    line which starts as its decision does, or else as its first reason does.
    """
    today = [*islice(_records(now), _MOST_MATCHED)]
    heirs = [(naming[0], naming[0]) for _, naming, _ in today if naming[0].key == DECISION]
    heirs.sort(key=lambda heir: -len(heir[0].value))
    for _, naming, group in today:
        heirs += islice(((line, naming[0]) for line in group if line.key in REASON_KEYS), 1)
    openings = [(_opening(line), heir) for line, heir in heirs]
    ids = {one for one, _, _ in today}
    plain = [tuple(Trailer(k, v.replace(_DISGUISE, "")) for k, v in lines) for lines in first]
    former: dict[Trailer, dict[Trailer, None]] = {}
    for one, _, group in islice(_records(plain), _MOST_MATCHED):
        if one not in ids:
            text = "".join(map(_opening, group[:_MOST_LINES])).replace("\\n", " ")
            if heir := next((heir for opening, heir in openings if opening in text), None):
                former.setdefault(heir, {})[Trailer(FORMER_ID, one)] = None
    return [tuple(t for line in lines for t in (line, *former.get(line, ()))) for lines in now]
