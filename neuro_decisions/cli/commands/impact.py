from collections.abc import Iterable, Iterator

import click
from rich.text import Text

from neuro_decisions.cli.options import count_option, hub_option
from neuro_decisions.cli.printing.blocks import BLANK, Block, grid, line, print_blocks
from neuro_decisions.cli.printing.output import json_option, print_json
from neuro_decisions.cli.repository import opened
from neuro_decisions.graph.impact import MOST_TESTS, SECTIONS, Impact, OnForge, Reach
from neuro_decisions.model.decision import title_of
from neuro_decisions.model.text import printable, shorten
from neuro_decisions.search.revisit import revisit


def _section(section: str, findings: Iterable[Reach]) -> Block:
    rows = [
        [printable(cell) for cell in (name[:7] if section == "commits" else name, note, citation)]
        for name, citation, note, _ in findings
    ]
    plain = (f"  {'  '.join(filter(None, (a, b)))}  [{c}]" for a, b, c in rows)
    drawn = (
        (Text(a, "cyan"), Text.assemble(b and f"{b}  ", (f"[{c}]", "dim"))) for a, b, c in rows
    )
    return Block("\n".join(plain), lambda: grid(drawn, depth=2))


def _open_work(forge: OnForge) -> Iterator[Block]:
    for heading, findings in (("issues", forge.issues), ("pull requests", forge.pull_requests)):
        yield from (BLANK, line((f"Open {heading} ({len(findings)})", "bold")))
        if findings:
            yield _section(heading, findings)
    if forge.cut_short:
        yield BLANK
        yield from (line(printable(f"Cut short: {what}")) for what in forge.cut_short)


def _report(found: Impact) -> Iterator[Block]:
    decision = found.decision
    if found.words:
        yield line(printable(f"Took '{shorten(found.words, 80)}' to mean:"))
    yield line(
        (decision.reference, "bold"), printable(f"  {decision.status}  {title_of(decision)}")
    )
    for section, (heading, _) in SECTIONS.items():
        if findings := found.findings[section].values():
            yield from (BLANK, line((f"{heading} ({len(findings)})", "bold")))
            yield _section(section, findings)
            if section == "tests" and found.more_tests:
                yield line(f"  and {found.more_tests:,} more; raise --tests")
    if not any(found.findings.values()):
        yield BLANK
        yield line(f"Nothing links to it. A commit can, with `Implements: {decision.reference}`.")
    if found.truncated:
        yield from (BLANK, line(f"More decisions lie beyond depth {found.depth}; raise --depth."))
    if found.conflicts:
        yield from (BLANK, line((f"Conflicts ({len(found.conflicts)})", "bold")))
        yield from (line(printable(f"  {conflict.message}")) for conflict in found.conflicts)
    if found.forge:
        yield from _open_work(found.forge)


def _here(reference: str, depth: int, tests: int, forge: bool, as_json: bool) -> Impact:
    with opened() as facade:
        found = (facade.graded if as_json else facade.ask)(
            revisit, reference, depth=depth, tests=tests
        )
        if forge:
            from neuro_decisions.pulls.open_work import with_open_work  # loads httpx

            found = facade.ask(with_open_work, found)
    return found


@click.command("impact")
@click.argument("reference", metavar="ID|WORDS")
@count_option("--depth", 3, "Follow links between decisions this far.")
@count_option("--tests", MOST_TESTS, "List this many tests, the most surely tied first.")
@click.option(
    "--forge", is_flag=True, help="Add open issues and pull requests, and tickets' states."
)
@hub_option
@json_option
def command(reference: str, depth: int, tests: int, forge: bool, hub: bool, as_json: bool) -> None:
    """Show what revisiting a decision would touch.

    Its commits and pull requests, their files, tests and tickets, the components that it affects
    and the decisions that lean on it. Each line cites the commit or file that says so. Words choose
    the decision by search, and list the candidates if several fit.

    \b
    Example:
      neuro-decisions impact ADR-7
      neuro-decisions impact "move off Supabase"
      neuro-decisions impact --hub acme/platform#ADR-3
    """
    if hub and forge:
        raise click.UsageError("--forge asks about this repository; leave it out with --hub.")
    if hub:
        from neuro_decisions.cli.hub_answers import questions

        found = questions().impact(reference, depth)
    else:
        found = _here(reference, depth, tests, forge, as_json)
    if as_json:
        print_json(found.to_json())
    else:
        print_blocks(_report(found))
