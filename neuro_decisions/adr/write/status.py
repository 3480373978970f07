"""Changing the status of a decision file, and keeping what is said beside it."""

import re

from neuro_decisions.adr.fields import Field, Span
from neuro_decisions.adr.limits import Unchangeable
from neuro_decisions.adr.read import statuses
from neuro_decisions.adr.read.parse import deciding_field
from neuro_decisions.adr.read.translation import in_english, in_its_language
from neuro_decisions.adr.write.field_values import add_field, removed, rewritten
from neuro_decisions.adr.write.revision import Revision
from neuro_decisions.adr.write.unlink import mentions_in, remove_links
from neuro_decisions.model.decision import SUPERSEDED
from neuro_decisions.model.links import SUPERSEDED_BY

_NAMES_ANOTHER = re.compile(
    rf"(?:amended|{statuses.REPLACED}) (?:by|{statuses.PARTLY})", re.IGNORECASE
)


def set_status(revision: Revision, path: str, word: str) -> None:
    wanted = statuses.status_of(word)
    badges = [field for field in revision.found.fields if field.style == "badge"]
    if other := next((b for b in badges if statuses.status_of(b.text) != wanted), None):
        line = revision.text.count("\n", 0, other.value.start) + 1
        raise Unchangeable(f"its status is a badge, at line {line}; change the badge by hand")
    if wanted != SUPERSEDED:
        remove_links(revision, path, lambda link: link.type == SUPERSEDED_BY)
    deciding = deciding_field(revision.found)
    stated = revision.found.all("status")
    if badges and deciding and statuses.status_of(deciding.text) == wanted:
        return
    headings = revision.found.named("status")
    if not stated and headings:
        revision.insert_block(headings[0].body.start, word.capitalize())
        return
    if not stated:
        add_field(revision, "status", word)
        return
    deciding = deciding or stated[0]
    is_remark = deciding.style == "statement" and not statuses.opens_with_status(deciding.text)
    unknown = not statuses.status_of(deciding.text) and _says_more(deciding.text)
    if is_remark and (unknown or mentions_in(revision, path, deciding)):  # "Amended by …" stays
        revision.insert_block(deciding.whole.start, word.capitalize())
        return
    changes = [_restated(revision, deciding, word)]
    rank = statuses.LATEST_FIRST.index
    for field in stated:
        said = statuses.status_of(field.text)
        if field is deciding or not said or not wanted or said == wanted:
            continue
        if field.style != "statement" or deciding.style != "statement":
            if statuses.opens_with_status(field.text):
                changes.append(_restated(revision, field, word))  # the file says it twice
        elif rank(said) < rank(wanted) and (
            field is stated[0] or statuses.opens_with_status(field.text)
        ):
            changes.append(removed(revision, field))  # a later step would outrank the new status
    revision.replace(*changes)


def _restated(revision: Revision, field: Field, word: str) -> tuple[Span, str]:
    old = statuses.WORD.search(field.text)
    theirs = in_its_language(field.text, word)
    if theirs and not (old and old.start() <= theirs[0].start()):
        old, word = theirs
    sample = old[0] if old else "x" if field.in_front_matter else "Xx"
    word = word.upper() if sample.isupper() else word.capitalize() if sample[0].isupper() else word
    wanted = statuses.status_of(word)
    choices = []
    names_another = old and _NAMES_ANOTHER.match(in_english(field.text[old.start() :]))
    if old and not (names_another and wanted != SUPERSEDED):
        # A date or a remark beside the word stays. An emoji spoke of the old status, and goes.
        before = field.text[: old.start()]
        before = before if re.search(r"\w", before) else re.sub(r"[^*_`(\[]", "", before)
        kept = before + word + field.text[old.end() :]
        if statuses.opens_with_status(kept) or _says_more(field.text):
            choices.append(kept)
    if _says_more(field.text):
        # As the last step of a history, the word holds whatever stands before it.
        if not statuses.opens_with_status(field.text):
            choices.append(f"{word} · {field.text}")
        choices.append(f"{field.text} → {word}")
    if statuses.is_placeholder(field.text.replace("*", "")):
        choices = []  # a menu, with the old status in bold
    new = next((text for text in choices if statuses.status_of(text) == wanted), word)
    return rewritten(revision, field, new)


def _says_more(status: str) -> bool:
    """Whether there is a remark here to keep, besides a status in a word or two."""
    return len(re.findall(r"\w+", status)) > 2
