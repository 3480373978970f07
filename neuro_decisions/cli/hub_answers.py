"""What the commands that take `--hub` share."""

import os

import click

from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import print_json, print_text, warn
from neuro_decisions.hub_client.asking import HubAnswer, HubQuestions
from neuro_decisions.model.text import printable


def questions() -> HubQuestions:
    return HubQuestions(os.curdir)


def noted(answer: HubAnswer) -> HubAnswer:
    if answer.note:
        warn(answer.note)
    return answer


def print_search(answer: HubAnswer, as_json: bool) -> None:
    decisions = [match.decision for match in noted(answer).matches]
    if as_json:
        print_json(answer.shapes())
    elif decisions:
        lines = []
        for decision, line in zip(decisions, decision_lines(decisions), strict=True):
            lines.append(line)
            if link := answer.via.get(decision.reference):
                said = printable(f"  linked: {link['from']} {link['type']} {link['to']}")
                lines.append(click.style(said, dim=True))
        print_text("\n".join(lines))
    elif not answer.more:
        click.echo("No decision matches.", err=True)
    if answer.more:
        click.echo("More match; raise --limit, or add a filter.", err=True)
