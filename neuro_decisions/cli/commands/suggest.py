from collections.abc import Iterator

import click

from neuro_decisions.cli.printing.output import json_option, print_either, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.lint.scope.draft import ScopeDraft, suggest_scope
from neuro_decisions.lint.suggest import TrailerDraft, suggest
from neuro_decisions.model.decision import title_of
from neuro_decisions.model.text import printable


def _lines(draft: ScopeDraft) -> Iterator[str]:
    decision = draft.decision
    yield f"{decision.id}  {title_of(decision)}  ({decision.path})"
    for heading, proposals in (("Areas:", draft.areas), ("Subjects:", draft.subjects)):
        if proposals:
            width = max(len(proposal.value) for proposal in proposals)
            yield from ("", heading, *(f"  {value:{width}}  {why}" for value, why in proposals))
    if ready := draft.command():
        yield from ("", "Leave out any that are wrong, and run:", f"  {ready}")
    elif draft.areas or draft.subjects:
        yield from ("", "Add those that are right to its file by hand.")
    else:
        more = " more" if decision.areas or draft.stated else ""
        yield f"Neither its text nor a commit ties it to any{more} code."
        yield f"To do that yourself: neuro-decisions edit {decision.id} --area GLOB --subject NAME"


@click.command("suggest")
@click.argument("reference", metavar="[ID]", required=False)
@json_option
def command(reference: str | None, as_json: bool) -> None:
    """Print trailers to fill in for what is staged, or areas for an ADR.

    The subjects are the definitions that the change alters. A guard that would keep the change,
    and the decisions that it may supersede, follow as comments: none counts unless you say so.

    With the ID of a decision file, proposes areas and subjects for it, from its text and the
    commits that name it, and prints the `edit` command that states them. Nothing is written.

    \b
    Example:
      neuro-decisions suggest
      git commit --edit -m "billing: round the total" -m "$(neuro-decisions suggest)"
      neuro-decisions suggest ADR-7
    """
    if reference is not None:
        with opened() as facade:
            draft = facade.graded(suggest_scope, reference)
        return print_either(as_json, draft.to_json(), "\n".join(map(printable, _lines(draft))))
    with opened() as facade:
        suggestion = facade.ask(suggest)
    if suggestion is None:
        click.echo("Nothing is staged; `git add` the change first.", err=True)
    if as_json:
        print_json(
            suggestion.to_json() if suggestion else TrailerDraft().to_json() | {"trailers": ""}
        )
    elif suggestion:
        print_text(suggestion.text())
    return None
