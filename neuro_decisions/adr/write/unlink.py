"""Taking links out of a decision file, and leaving the rest of it."""

import re
from collections.abc import Callable

from neuro_decisions.adr.fields import Field, Span
from neuro_decisions.adr.markdown import link_definitions
from neuro_decisions.adr.read import statuses
from neuro_decisions.adr.read.references import Mention, mentions, values_of
from neuro_decisions.adr.write.revision import Revision
from neuro_decisions.model.decision import Link
from neuro_decisions.model.links import SUPERSEDED_BY

_GONE = "a former record"
_JOINT = r"(?:\s*(?:,|\band\b|&)\s*)+"
# The words that led up to a link, and mean nothing once it is gone.
_BY = re.compile(r"[*_]*\s+(?:by|durch|von|par|por|pel[oa])[*_]*:?[*_]*\s*$", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:\s?[,;(.—–·]|\s-|\sand\b)[^,;().—–·]{0,40}$")


def unlink(path: str, raw: bytes, doomed: Callable[[Link], bool]) -> bytes:
    """The file without the links that `doomed` picks. The status that it states stays."""
    revision = Revision(raw)
    remove_links(revision, path, doomed)
    return revision.encoded()


def mentions_in(revision: Revision, path: str, field: Field) -> list[Mention]:
    return mentions(field, path.rpartition("/")[0], link_definitions(revision.text))


def remove_links(
    revision: Revision, path: str, doomed: Callable[[Link], bool], spare: str | None = None
) -> None:
    """`spare` names the labelled fields to leave alone."""
    changes = []
    for field in revision.found.fields:
        named = mentions_in(revision, path, field)
        going = [mention for mention in named if doomed(mention.link)]
        if going and (field.key != spare or field.style == "statement"):
            changes.append(_without(revision, field, going, named))
    if changes:
        revision.replace(*changes)


def _without(
    revision: Revision, field: Field, going: list[Mention], named: list[Mention]
) -> tuple[Span, str]:
    # A list may also hold what is no decision, such as a ticket.
    listed = values_of(field) if any(mention.value for mention in going) else []
    last = going == named and {mention.value for mention in going}.issuperset(listed)
    if field.in_front_matter and field.key != "status":
        return field.value, _list_without(revision, field, {mention.value for mention in going})
    beneath_status = any(
        s.body.start <= field.whole.start < s.body.end for s in revision.found.named("status")
    )
    if last and beneath_status and field.key == SUPERSEDED_BY and not revision.found.all("status"):
        return field.whole, "Superseded\n"  # the link was all that said so
    says_status = field.key == "status" and (
        statuses.opens_with_status(field.text) or field.style != "statement"
    )
    explained = last and re.search(r"[^\W\d]", field.text[going[-1].span.end :])
    in_a_sentence = not says_status or (explained and going[0].link.type != SUPERSEDED_BY)
    if in_a_sentence and _has_prose(field, named):
        text = field.text
        for mention in reversed(going):
            text = f"{text[: mention.span.start]}{_GONE}{text[mention.span.end :]}"
        return _restated(revision, field, text)
    if last and not says_status:
        in_table = field.style in ("row", "cell")
        return (field.value, "") if in_table else revision.without_lines(field.whole)
    text = field.text
    for mention in reversed(going):
        before, after = text[: mention.span.start], text[mention.span.end :]
        if last and mention is going[0]:
            text = _status_alone(before, after, mention)
        elif joint := re.match(_JOINT, after):
            text = before + after[joint.end() :]
        else:
            text = re.sub(rf"{_JOINT}$", "", before[-40:]).join((before[:-40], after)).rstrip()
    return _restated(revision, field, text)


def _restated(revision: Revision, field: Field, text: str) -> tuple[Span, str]:
    spelt = revision.found.front_matter.spelt
    return field.value, f" {spelt(text)}" if field.in_front_matter else text


def _has_prose(field: Field, named: list[Mention]) -> bool:
    """Whether someone wrote more here than a verb and a title, which must not go with a link."""
    edges = [0, *(at for mention in named for at in mention.span), len(field.text)]
    rest = " ".join(
        field.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    return len(re.findall(r"(?!and\b)\b\w+", rest)) > 4


def _status_alone(before: str, after: str, mention: Mention) -> str:
    if mention.link.type == SUPERSEDED_BY:
        kept = (
            _BY.sub("", before).rstrip(": ").removesuffix("see").rstrip(" →>,.(-") or "Superseded"
        )
        rest = after if re.search(r"\w", after) else ""
        if rest.count(")") > rest.count("(") and "(" not in kept:
            rest = rest.replace(")", "", 1)
        whole = kept + rest
        bold = "**" if whole.count("**") % 2 else ""
        return kept + bold + rest + (")" if whole.count("(") > whole.count(")") else "")
    kept = _LEAD_IN.sub("", before)
    if kept == before and statuses.status_of(before):
        kept = "Accepted" if "supers" in before.lower() or "amend" in before.lower() else before
    closed = after.removeprefix(")") if "(" in before[len(kept) :] else after
    return (kept + re.sub(r"^ \([\d-]+\)|^\.", "", closed)).rstrip()


def _list_without(revision: Revision, field: Field, going: set[str]) -> str:
    lines = revision.text[slice(*field.value)].split("\n")
    entries = [at for at, line in enumerate(lines) if line.lstrip().startswith("- ")]
    values = values_of(field)
    kept = [value for value in values if value not in going]
    if not kept or len(entries) != len(values):
        return f" {revision.found.front_matter.spelt(kept)}"
    dropped = {at for at, value in zip(entries, values, strict=True) if value in going}
    return "\n".join(line for at, line in enumerate(lines) if at not in dropped)
