"""Decisions as one Markdown document. Their words are untrusted, and stay text in it."""

import re
from collections.abc import Iterator, Sequence

from neuro_decisions.adr.markdown import escaped
from neuro_decisions.model.decision import Decision, cite, title_of
from neuro_decisions.model.text import printable

_SECTIONS = ("Context", "Decision", "Consequences")


def _text(words: str) -> str:
    """One line in which nothing but backticks is markup."""
    line = escaped(printable(words))
    return re.sub(r"^(?:\d+(?=[.)] )|(?=[#>+=-]))", r"\g<0>\\", line.strip())


def _entry(decision: Decision) -> Iterator[str]:
    title = title_of(decision)
    yield f"## {_text(title)}"
    if decision.rationale != title:
        yield _text(decision.rationale)
    facts = {
        "Id": [decision.id],
        "Status": [": ".join(filter(None, (decision.status, decision.reason)))],
        "Source": [cite(decision.commit, decision.path)],
        "Author": [decision.author or ""],
        "Date": [(decision.date or "")[:10]],
        "Subjects": [", ".join(decision.subjects)],
        "Areas": [", ".join(decision.areas)],
        "Files": [", ".join(decision.files)],
        "Rejected": decision.rejected,
        "Constraint": decision.constraints,
        "Link": [f"{link.type} {link.to}" for link in decision.links],
    }
    yield "\n".join(f"- {key}: {_text(x)}" for key, values in facts.items() for x in values if x)
    for key, value in decision.details if decision.path else ():
        if key in _SECTIONS:
            paragraphs = (part.split("\n") for part in re.split(r"\n\s*\n", value.expandtabs()))
            yield f"### {key}"
            yield from ("\\\n".join(map(_text, lines)) for lines in paragraphs)


def markdown(decisions: Sequence[Decision]) -> str:
    return "\n\n".join(["# Decisions", *(part for d in decisions for part in _entry(d))])
