"""The message of a commit that gives back what pull requests lost."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from neuro_decisions.model.statements import Record, Reference, Revert
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.pulls.carried import written
from neuro_decisions.pulls.recover_findings import Salvage, key_of
from neuro_decisions.trailers.fenced import REVERT
from neuro_decisions.trailers.message import (
    LONGEST_CONTEXT,
    LONGEST_MESSAGE,
    MOST_RECORDS,
    read_message,
    read_sections,
)
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.vocabulary import DECIDED_IN, Trailer

_ROOM = LONGEST_MESSAGE // 2  # the rest is for the subject and the authors
_NOUNS = {Record: "decision", Reference: "verdict", Revert: "revert"}


def _section(found: Salvage) -> MessageSection:
    said, section = found.said, found.section
    prose = shorten(section.prose, LONGEST_CONTEXT - 200) if isinstance(said, Record) else ""
    credit = f"From pull request {found.request.pull.number}, by {shorten(found.author, 100)}."
    if isinstance(said, Reference):
        value = f"{said.target} — {said.reason}" if said.reason else said.target
        trailer = Trailer(said.type.capitalize().replace("_", "-"), value)
        section = section._replace(trailers=(trailer,))
    if isinstance(said, Revert):
        kept = f", reversing changes made to {said.mainline}" if said.mainline else ""
        section = section._replace(title="Undo", lines=(f"{REVERT} commit {said.commit}{kept}.",))
    elif read_sections([section]).reverts:  # by its title alone, and that is not ours to repeat
        section = section._replace(lines=(f"{REVERT} part of an earlier change.",))
    where = Trailer(DECIDED_IN, ", ".join(found.anchors))
    return section._replace(trailers=(*section.trailers, where), prose=f"{prose}\n{credit}")


def can_be_written(found: Salvage) -> bool:
    """Whether it would be read back as itself, and nothing else."""
    if len(block := written([_section(found)])) > _ROOM:
        return False
    read = read_message(f"Title\n\n{block}")
    said = [one for one in read.statements if not (isinstance(one, Reference) and one.holder)]
    if isinstance(found.said, Revert):
        return [one.commit for one in read.reverts] == [found.said.commit]
    return [(key_of(one), one.decided_in) for one in said] == [(key_of(found.said), found.anchors)]


def summary(found: Sequence[Salvage]) -> str:
    """`2 decisions and 1 verdict from 2 pull requests`."""
    kinds = Counter(type(one.said) for one in found)
    *others, last = [counted(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind]]
    requests = counted(len({one.request.name for one in found}), "pull request")
    return f"{', '.join(others)}{' and ' if others else ''}{last} from {requests}"


def _plain(text: str) -> str:
    return shorten(re.sub(r"[\\<>:`#]", "", printable(text)), 100)


def _message(found: Sequence[Salvage]) -> str:
    names = ", ".join(dict.fromkeys(one.request.name for one in found))
    authors = dict.fromkeys(
        f"Co-authored-by: {_plain(one.author).replace('@', '')} <{_plain(one.source.email)}>"
        for one in found
        if one.source
    )
    parts = (
        f"Recover {summary(found)}",
        textwrap.fill(f"These were lost in the merging of {names}."),
        written([_section(one) for one in found]),
        "\n".join(authors),
    )
    return "\n\n".join(parts).rstrip() + "\n"


def messages(found: Sequence[Salvage]) -> Iterator[str]:
    """One, unless there is more than a message can hold."""
    batch: list[Salvage] = []
    size = 0
    for one in found:
        length = len(written([_section(one)]))
        if len(batch) == MOST_RECORDS - 1 or size + length > _ROOM:
            yield _message(batch)
            batch, size = [], 0
        batch.append(one)
        size += length
    if batch:
        yield _message(batch)
