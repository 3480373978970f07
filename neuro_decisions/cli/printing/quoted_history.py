"""Commit messages, as `why` quotes them."""

from collections.abc import Iterator, Sequence

import click

from neuro_decisions.history.quotes import NOT_DECISIONS, QuotedCommit
from neuro_decisions.model.text import printable


def _lines(one: QuotedCommit) -> Iterator[str]:
    is_untold = one.pull_request and one.pull_request not in one.subject
    request = f", pull request {one.pull_request}" if is_untold else ""
    source = f"(commit {one.commit[:7]}{request}, {printable(one.author)}, {one.date[:10]})"
    yield f"- {click.style(printable(one.subject), bold=True)} {click.style(source, dim=True)}"
    if one.quote not in " ".join(one.subject.split()):
        yield f"  > {printable(one.quote)}"
    yield click.style(f"  To keep it as a decision: {one.keep}", dim=True)


def history_text(quotes: Sequence[QuotedCommit]) -> str:
    heading = click.style(f"## From history: {NOT_DECISIONS}", bold=True)
    return "\n".join([heading, "", *(line for one in quotes for line in _lines(one))])
