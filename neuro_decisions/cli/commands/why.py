import click

from neuro_decisions.cli.options import count_option, hub_option, only_with_hub, repository_option
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.model.text import counted, printable
from neuro_decisions.recall import why
from neuro_decisions.recall.rendering import HEADING, Match, Quoted, entry
from neuro_decisions.recall.selection import Recalled


def _styled(match: Match, explain: bool) -> str:
    plain = entry(match)
    matched = [("Matched", printable(because)) for because in match.because if explain]
    return Quoted(
        plain.subjects and click.style(plain.subjects, bold=True),
        plain.rationale,
        click.style(plain.source, dim=True),
        plain.stale and click.style(plain.stale, fg="yellow"),
        tuple((click.style(label, fg="cyan"), text) for label, text in (*plain.notes, *matched)),
    ).text()


def _as_json(match: Match, explain: bool) -> dict[str, object]:
    shape = match.decision.to_json() | {"conflict": match.conflict or None}
    return shape | {"matched": list(match.because)} if explain else shape


def _here(asked: str, limit: int, as_json: bool) -> tuple[Recalled, str]:
    with opened() as facade:
        found = facade.ask(why.why, asked, limit)
        if found.matches or found.more or as_json:
            return found, ""
        from neuro_decisions.cli.why_history import in_place_of_decisions

        return found, in_place_of_decisions(facade, asked, limit)


def _from_hub(asked: str, limit: int, repositories: tuple[str, ...]) -> Recalled:
    from neuro_decisions.cli.hub_answers import noted, questions

    answer = noted(questions().why(asked, limit, repositories))
    return Recalled(answer.matches, answer.more)


def _print(found: Recalled, history: str, limit: int, explain: bool, as_json: bool) -> None:
    matches, more, near_misses = found
    rest = f"{counted(more, 'more decision')}; --limit {limit + more} shows all."
    if as_json:
        print_json([_as_json(match, explain) for match in matches])
        if more:
            click.echo(rest, err=True)
    elif matches or more:
        lines = [click.style(HEADING, bold=True), "", *(_styled(m, explain) for m in matches)]
        print_text("\n".join([*lines, "", rest] if more else lines))
    elif history:
        print_text(history)
    elif not near_misses:
        click.echo("No decision was found. `neuro-decisions query` searches more widely.", err=True)
    if near_misses:
        meant = " or ".join(map(printable, near_misses))
        click.echo(f"No decision was found. Did you mean {meant}?", err=True)


@click.command("why")
@click.argument("question", nargs=-1, required=True, metavar="QUESTION|PATH|PATH:LINE")
@count_option("--limit", why.DEFAULT_LIMIT, "Show at most N.")
@click.option("--explain", is_flag=True, help="Say why each decision matched.")
@click.option("--history", is_flag=True, help="Quote only commits that record no decision.")
@click.option(
    "--keep",
    is_flag=True,
    help="Take a commit in place of QUESTION, and make its reason a decision in an empty commit. "
    "Any words after it replace the commit's own.",
)
@hub_option
@repository_option
@json_option
def command(
    question: tuple[str, ...],
    limit: int,
    explain: bool,
    history: bool,
    keep: bool,
    hub: bool,
    repositories: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show the decisions in force about a name, a file or a line.

    Looks for the identifiers and paths in QUESTION, and failing those for its words. What only
    its words found is marked "may bear on this". When no decision answers, quotes the commit
    messages that do; the JSON has those only with --history.

    \b
    Example:
      neuro-decisions why "why does roundFee run on each line?"
      neuro-decisions why "why must invoices add up?"
      neuro-decisions why src/fees.ts:2
      neuro-decisions why --history src/fees.ts:2
    """
    asked = " ".join(question)
    only_with_hub(hub, repository=repositories)
    if hub and (history or keep):
        raise click.UsageError("A hub has no commits, so --hub takes no --history or --keep.")
    if hub:
        return _print(_from_hub(asked, limit, repositories), "", limit, explain, as_json)
    if not (history or keep):
        return _print(*_here(asked, limit, as_json), limit, explain, as_json)
    if explain:
        raise click.UsageError("--explain is for decisions; leave it out with --history or --keep.")
    from neuro_decisions.cli import why_history

    if keep:
        return why_history.keep(question[0], " ".join(question[1:]), as_json)
    return why_history.print_history(asked, limit, as_json)
