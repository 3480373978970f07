from datetime import datetime

import click

from neuro_decisions.cli.model_download import provide_model
from neuro_decisions.cli.options import (
    choice_option,
    count_option,
    hub_option,
    limit_option,
    only_with_hub,
    repository_option,
    since_option,
    status_option,
)
from neuro_decisions.cli.pages import GradedPages
from neuro_decisions.cli.printing.listing import print_decisions
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import SOURCES, Decision
from neuro_decisions.search.query import KEYWORD, Filters, newest_first, query

_DEFAULT = click.core.ParameterSource.DEFAULT


@click.command("query")
@click.argument("text", nargs=-1)
@choice_option(
    "--mode",
    of=["keyword", "semantic", "hybrid"],
    default="keyword",
    help="Match words, meaning or both. The last two download a 24 MB model on first use.",
)
@status_option
@click.option("--path", metavar="PATH", help="Only those about a file, a folder or a glob.")
@click.option("--author", metavar="NAME", help="Only those by someone with this in their name.")
@since_option("Only those made since 2026-03-01, yesterday or '2 weeks ago'.")
@click.option(
    "--source",
    type=click.Choice(SOURCES, case_sensitive=False),
    help="Only those of one kind. The journal is searched only when it is named.",
)
@limit_option
@hub_option
@repository_option
@count_option("--depth", 0, "With --hub: add the decisions within N links of each match.")
@json_option
def command(
    text: tuple[str, ...],
    statuses: tuple[str, ...],
    path: str | None,
    author: str | None,
    since: datetime | None,
    source: str | None,
    limit: int | None,
    hub: bool,
    repositories: tuple[str, ...],
    depth: int,
    as_json: bool,
    mode: str,
) -> None:
    """Search decisions by their words or their meaning.

    Any text is a valid query, and a word finds its other forms. Quotes make a phrase, and a
    closing * a prefix. When none has every word, loose matches are given and marked. With no
    TEXT, lists them all, the newest first. A hub's search is by default hybrid, and gives 20.

    \b
    Example:
      neuro-decisions query "rounding invoices" --status ALL
      neuro-decisions query "why are bills summed like this" --mode hybrid --path src
    """
    words = " ".join(text)
    only_with_hub(hub, repository=repositories, depth=depth)
    if hub:
        from neuro_decisions.cli.hub_answers import print_search, questions

        was_chosen = click.get_current_context().get_parameter_source("mode") != _DEFAULT
        answer = questions().search(
            words,
            mode=mode if was_chosen else None,
            statuses=statuses,
            repositories=repositories,
            path=path,
            author=author,
            since=since,
            source=source,
            depth=depth,
            limit=limit,
        )
        print_search(answer, as_json)
        return
    inside = located().inside(path) if path else ""
    filters = Filters(inside or None, author, since, source)

    def search(ws: Workspace) -> list[Decision]:
        if mode != KEYWORD and words.strip():
            provide_model()
        return query(ws, words, statuses=statuses, limit=limit, filters=filters, mode=mode)

    with opened() as facade:
        if as_json or source == "journal":
            first, later = facade.graded(search), None
        else:
            found = facade.ask(search) if words.strip() else None
            ids = facade.ask(newest_first) if found is None else [each.id for each in found]
            pages = GradedPages(
                facade, ids, statuses, limit, filters, bool(found and found[0].loose)
            )
            first, later = next(pages, []), pages if pages.has_more() else None
    if as_json:
        print_json([decision.to_json() for decision in first])
    else:
        nothing = "No decision matches." if text or any(filters) else "No decisions."
        print_decisions(first, later, nothing)
