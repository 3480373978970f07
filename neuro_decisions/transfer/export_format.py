"""The format in which verdicts and the journal travel between clones."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from neuro_decisions.errors import DecisionsError
from neuro_decisions.model import journal
from neuro_decisions.model.journal import Entry, Mark
from neuro_decisions.model.rulings import INVALIDATE, KINDS, RESTORE
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.store.local.rows import Approval, Row
from neuro_decisions.trailers.message import LONGEST_VALUE

FORMAT = 2

Test = Callable[[Any], object]


class Parcel(NamedTuple):
    """What one line of an export carries that git does not."""

    id: str
    verdicts: dict[str, Row]  # by uid, the oldest first
    entry: Entry | None
    suggestions: Sequence[Suggestion] = ()
    approval: Approval | None = None


def _text(longest: int) -> Test:
    return re.compile(f"[^\ud800-\udfff]{{0,{longest}}}").fullmatch


def _optional(test: Test) -> Test:
    return lambda value: value is None or test(value)


def _is_date(value: str) -> bool:
    return bool(_DATE(value) and datetime.fromisoformat(value))


def _bytes(value: str) -> bytes:
    return base64.b64decode(value, validate=True)


def _is_string(value: object) -> bool:
    return isinstance(value, str)


def _is_number(value: object) -> bool:
    return type(value) is int


def _is_list(value: object) -> bool:
    return isinstance(value, list)


_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII).fullmatch
_ID = re.compile(r"[0-9a-f]{12}").fullmatch
_HASH = _optional(re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}").fullmatch)
_PATH = re.compile("[^\0\ud800-\udc7f\udd00-\udfff]+").fullmatch  # bytes that are not UTF-8 pass
_SIGNED: dict[str, Test] = {"author": _text(LONGEST_VALUE), "date": _is_date}
_UID: dict[str, Test] = {"uid": _text(LONGEST_VALUE)}

_LINE: dict[str, Test] = {
    "id": _ID,
    "verdicts": _is_list,
    "journal": lambda value: True,
    "suggestions": _optional(_is_list),
    "approval": lambda value: True,
}
_APPROVAL: dict[str, Test] = {"proposed": _bytes, "approved": _bytes}
_VERDICT: dict[str, Test] = {
    "kind": KINDS.__contains__,
    "reason": _text(LONGEST_VALUE),
    **_SIGNED,
    "seen": _is_list,
    "accepted": _is_list,
    **_UID,
    "about": _optional(_text(LONGEST_VALUE)),
}
_SUGGESTION: dict[str, Test] = {
    **_UID,
    "kind": (INVALIDATE, RESTORE).__contains__,
    "reason": _text(LONGEST_VALUE),
    **_SIGNED,
    "basis": _text(LONGEST_VALUE),
    "dismissed": lambda value: isinstance(value, bool),
}
_EVENT: dict[str, Test] = {
    "kind": _is_string,
    "commit": _HASH,
    "text": _is_string,
    "path": _optional(_PATH),
    "marks": _optional(_is_string),
    "again": _HASH,
    "stamp": _optional(_is_string),
}
_ACCEPTED: dict[str, Test] = {"path": _PATH, "baseline": _optional(_is_string), "blob": _HASH}
_ENTRY: dict[str, Test] = {
    "node_type": _is_string,
    "title": _is_string,
    "description": _is_string,
    "confidence": _optional(_is_number),
    "parent_id": _optional(_ID),
    "edge_type": _optional(_is_string),
    **_SIGNED,
    "head": _HASH,
    "branch": _optional(_text(LONGEST_VALUE)),
    "changes": _is_list,
}
_CHANGE: dict[str, Test] = {
    **_UID,
    "kind": (*journal.STATES, journal.PROMOTED).__contains__,
    "note": _text(journal.LONGEST_TEXT),
    **_SIGNED,
}
# An earlier release wrote none of these.
_ADDED = dict.fromkeys(("suggestions", "approval", "about", "marks", "again", "stamp"))


def _fields(what: str, value: object, tests: Mapping[str, Test]) -> dict[str, Any]:
    """Those that the format names. Others are left for the later versions that know them."""
    if not isinstance(value, dict):
        raise DecisionsError(f"{what} is not a JSON object")
    value = _ADDED | value
    for key, test in tests.items():
        try:
            sound = key in value and test(value[key])
        except (TypeError, ValueError):
            sound = False
        if not sound:
            raise DecisionsError(f'{what} has {"a bad" if key in value else "no"} "{key}"')
    return {key: value[key] for key in tests}


def format_for(verdicts: Iterable[Row]) -> int:
    """The lowest that can hold them. A reader of format 1 would revive an undone verdict."""
    return 1 if all(row["kind"] in (INVALIDATE, RESTORE) for row in verdicts) else FORMAT


def pack(parcel: Parcel) -> dict[str, object]:
    suggestions = [{key: getattr(one, key) for key in _SUGGESTION} for one in parcel.suggestions]
    packed = None
    if entry := parcel.entry:
        changes = [change._asdict() for change in entry.changes]
        packed = {key: getattr(entry, key) for key in _ENTRY} | {"changes": changes}
    files = [base64.b64encode(content).decode() for content in parcel.approval or ()]
    return {
        "verdicts": [*parcel.verdicts.values()],
        "suggestions": suggestions,
        "approval": dict(zip(_APPROVAL, files, strict=True)) if files else None,
        "journal": packed,
    }


def declared_records(line: object) -> int:
    """How many lines the export has, as each of them says."""
    if not isinstance(line, dict) or "export" not in line:
        raise DecisionsError("it was not written by `neuro-decisions export`")
    version = _fields('"export"', line["export"], {"format": _is_number})["format"]
    if version > FORMAT:
        raise DecisionsError(
            f"it is in format {version}, and this version reads {FORMAT}; upgrade neuro-decisions"
        )
    return int(_fields('"export"', line["export"], {"records": _is_number})["records"])


def unpack(line: object) -> Parcel:
    """Raises DecisionsError, naming the field at fault."""
    top = _fields("it", line, _LINE)
    verdicts = {}
    for given in top["verdicts"]:
        row = _fields("a verdict", given, _VERDICT)
        verdicts[row["uid"]] = row | {
            "seen": [_fields('"seen"', event, _EVENT) for event in row["seen"]],
            "accepted": [_fields('"accepted"', file, _ACCEPTED) for file in row["accepted"]],
        }
    suggestions = [
        Suggestion(decision=top["id"], **_fields("a suggestion", given, _SUGGESTION))
        for given in top["suggestions"] or ()
    ]
    approval = None
    if top["approval"] is not None:
        proposed, approved = _fields("the approval", top["approval"], _APPROVAL).values()
        approval = _bytes(proposed), _bytes(approved)
    if top["journal"] is None:
        return Parcel(top["id"], verdicts, None, suggestions, approval)
    fields = _fields("the journal entry", top["journal"], _ENTRY)
    fields["changes"] = tuple(Mark(**_fields("a change", c, _CHANGE)) for c in fields["changes"])
    entry = Entry(top["id"], **fields)
    journal.check(entry)
    return Parcel(top["id"], verdicts, entry)


def interleave(ours: Sequence[str], theirs: Sequence[str], dates: Mapping[str, str]) -> list[str]:
    """Two clones' histories of one thing, as uids, merged so that both clones agree.

    Each side keeps its own order, whatever its clock said. Dates decide only between what the two
    did in ignorance of each other.
    """
    shared = set(ours) & set(theirs)
    left, right = list(ours)[::-1], list(theirs)[::-1]
    merged: dict[str, None] = {}
    while left and right:
        if right[-1] in merged:
            side = right
        elif left[-1] in shared or right[-1] in shared:
            side = left if right[-1] in shared else right
        else:
            side = min(left, right, key=lambda s: (datetime.fromisoformat(dates[s[-1]]), s[-1]))
        merged[side.pop()] = None
    return list(merged | dict.fromkeys(left[::-1] + right[::-1]))
