"""`log`, with a subcommand for each type of entry and for each thing that can become of one."""

import click

from neuro_decisions.cli.options import choice_option, limit_option
from neuro_decisions.cli.printing.journal_lines import entry_lines
from neuro_decisions.cli.printing.output import json_option, print_either, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.journal import logbook
from neuro_decisions.model import journal as rules

_TYPES = {
    "goal": ("something to achieve", '"Invoices add up to the cent"'),
    "decision": (
        "a choice that was made",
        '"Round each line" -d "because the ledger does" --confidence 85 --parent 7b1e',
    ),
    "option": ("a choice that was weighed", '"Round the total" --parent c04d --edge blocks'),
    "action": ("work to do", '"Recompute open invoices" --parent c04d'),
    "outcome": ("what came of some work", '"Totals match" --parent 52aa --status completed'),
    "observation": ("something that was learnt", '"The ledger rounds half to even"'),
    "revisit": ("that a decision needs another look", '"Yen has no cents" --parent 3fa9'),
}
_MARKS = {
    "complete": (rules.COMPLETED, "Mark an entry as done.", "shipped"),
    "abandon": (rules.ABANDONED, "Mark an entry as given up.", "too slow"),
    "reopen": (rules.ACTIVE, "Make an entry active again.", "it came back"),
}


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group("log", cls=_InOrder, invoke_without_command=True)
@click.option("--search", default="", metavar="TEXT", help="Only entries with these words.")
@click.option("--type", "node_type", type=click.Choice(rules.NODE_TYPES, case_sensitive=False))
@click.option("--status", type=click.Choice(rules.STATES, case_sensitive=False))
@limit_option
@json_option
@click.pass_context
def command(
    context: click.Context,
    search: str,
    node_type: str | None,
    status: str | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """Read or add to the journal of goals, choices and findings.

    With no COMMAND, lists its entries, the newest first; `show ID` prints one whole. The journal
    stays in this clone, and nothing in it is recalled until `promote` makes it a decision.

    \b
    Example:
      neuro-decisions log goal "Invoices add up to the cent"
      neuro-decisions log --type goal --status active
    """
    if name := context.invoked_subcommand:
        if search or node_type or status or limit is not None or as_json:
            raise click.UsageError(f"the options of `log {name}` go after `{name}`.")
        return
    with opened() as facade:
        entries = facade.ask(logbook.find, search, node_type=node_type, status=status)[:limit]
    if as_json:
        print_json([entry.to_json() for entry in entries])
    elif entries:
        print_text("\n".join(entry_lines(entries)))
    else:
        filtered = search or node_type or status or limit is not None
        click.echo("No entry matches." if filtered else "The journal is empty.", err=True)


def _report(entry: rules.Entry, as_json: bool) -> None:
    print_either(as_json, entry.to_json(), entry_lines([entry])[0])


def _help(summary: str, example: str) -> str:
    return f"{summary}\n\n\b\nExample:\n  neuro-decisions log {example}"


def _add_type(node_type: str, meaning: str, example: str) -> None:
    @command.command(node_type, help=_help(f"Note {meaning}.", f"{node_type} {example}"))
    @click.argument("title")
    @click.option("--description", "-d", default="", help="The detail; of a choice, its reason.")
    @click.option("--confidence", type=click.IntRange(0, 100), metavar="N", help="How sure.")
    @click.option("--parent", metavar="ID", help="The entry or decision that it follows from.")
    @choice_option(
        "--edge", of=rules.EDGE_TYPES, default="leads_to", help="What the parent does to it."
    )
    @choice_option("--status", of=rules.STATES, default=rules.ACTIVE)
    @json_option
    def add(
        title: str,
        description: str,
        confidence: int | None,
        parent: str | None,
        edge: str,
        status: str,
        as_json: bool,
    ) -> None:
        # A script's unset variable must not quietly make an entry with no parent.
        if parent == "":
            raise click.BadParameter("it is empty.", param_hint="'--parent'")
        with opened() as facade:
            entry = facade.ask(
                logbook.log,
                node_type,
                title,
                description,
                confidence=confidence,
                parent=parent,
                edge_type=edge,
                status=status,
            )
        _report(entry, as_json)


def _add_mark(verb: str, status: str, summary: str, example: str) -> None:
    @command.command(verb, help=_help(summary, f'{verb} 7b1e --note "{example}"'))
    @click.argument("reference", metavar="ID")
    @click.option("--note", default="", help="How it went, or why.")
    @json_option
    def mark(reference: str, note: str, as_json: bool) -> None:
        with opened() as facade:
            entry = facade.ask(logbook.mark, reference, status, note)
        _report(entry, as_json)


for _name, _about in _TYPES.items():
    _add_type(_name, *_about)
for _name, _effect in _MARKS.items():
    _add_mark(_name, *_effect)
