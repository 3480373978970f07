import click

from neuro_decisions.cli.options import hub_option
from neuro_decisions.cli.printing.output import json_option, print_either
from neuro_decisions.cli.repository import opened
from neuro_decisions.following.catalogue import meant
from neuro_decisions.graph.conflict_rules import Conflict
from neuro_decisions.graph.conflicts import conflicts
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision, title_of
from neuro_decisions.model.text import printable
from neuro_decisions.status.lookup import load


@click.command("conflicts")
@click.option("--fail", is_flag=True, help="Exit with 1 if there is any, as for CI.")
@hub_option
@json_option
def command(fail: bool, hub: bool, as_json: bool) -> None:
    """List decisions and links that disagree.

    Two decisions that supersede the same one, cycles, dangling links, a decision whose constraint
    is retired, one that chooses what another rejected, and a try at retiring a decision of
    another repository. It settles none of them. A hub lists those between repositories.

    \b
    Example:
      neuro-decisions conflicts
    """

    def work(ws: Workspace) -> tuple[list[Conflict], dict[str, Decision]]:
        found = conflicts(ws)
        names = [one for each in found for one in each.decisions]
        return found, {d.id: d for d in load(ws, names)} | meant(ws, names)

    if hub:
        from neuro_decisions.cli.hub_answers import questions

        found, known = questions().conflicts()
    else:
        with opened() as facade:
            found, known = facade.ask(work)
    blocks = []
    for conflict in found:
        lines = [f"{conflict.kind.replace('_', ' ')}: {conflict.message}"]
        lines += [
            f"  {one}  {known[one].status}  {title_of(known[one])}" for one in conflict.decisions
        ]
        lines.append(f"  see {', '.join(conflict.citations)}")
        blocks.append("\n".join(map(printable, lines)))
    print_either(
        as_json, [conflict.to_json() for conflict in found], "\n\n".join(blocks) or "No conflicts."
    )
    if found and fail:
        raise SystemExit(1)
