"""The parts of `why` that read ordinary commits. It loads them only when no decision answers."""

import click

from neuro_decisions.cli.printing.output import print_either, print_json, print_text, warn
from neuro_decisions.cli.printing.quoted_history import history_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.facade import Facade
from neuro_decisions.history import answers, keeping
from neuro_decisions.model.text import printable
from neuro_decisions.status import lookup


def in_place_of_decisions(facade: Facade, asked: str, limit: int) -> str:
    quotes = facade.ask(answers.failing_decisions, asked, limit)
    return history_text(quotes) if quotes else ""


def print_history(asked: str, limit: int, as_json: bool) -> None:
    with opened() as facade:
        quotes = facade.ask(answers.from_history, asked, limit)
    if as_json:
        print_json([one.to_json() for one in quotes])
    elif quotes:
        print_text(history_text(quotes))
    else:
        click.echo("No commit message was found that bears on that.", err=True)


def keep(reference: str, words: str, as_json: bool) -> None:
    with opened() as facade:
        kept, (commit, warnings) = facade.ask(keeping.keep, reference, words)
        decision = facade.graded(lookup.get, kept)
    for warning in warnings:
        warn(warning)
    done = f"Recorded decision {decision.id} ({decision.status}) in commit {str(commit)[:7]}"
    print_either(as_json, decision.to_json(), f"{done}: {printable(decision.rationale)}")
