import os
import sys

import click

from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import ranges
from neuro_decisions.git.history import decode_message
from neuro_decisions.git.ranges import CommitRange
from neuro_decisions.guards.breaches import decision_files
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.file_guards import lint_files
from neuro_decisions.lint.past_commits import lint_commits
from neuro_decisions.lint.repository_checks import lint_text, read_draft
from neuro_decisions.lint.text_checks import Finding, MessageText
from neuro_decisions.model.text import counted, printable


def _span(ws: Workspace, target: str | None, everything: bool) -> CommitRange | None:
    head = ws.repo.head
    if target and target != "HEAD":
        try:
            return ranges.resolve(ws.repo, target)
        except DecisionsError:
            if ".." in target.replace("../", "") or "^" in target:
                raise
            raise DecisionsError(
                f"{target} is neither a file nor a range of commits, such as main..HEAD"
            ) from None
    if everything:
        return ranges.chosen(ws.repo, None)
    return ranges.resolve(ws.repo, f"{head}^!")._replace(commits=[head]) if head else None


def _lint(
    ws: Workspace, target: str | None, draft: str | None, everything: bool
) -> tuple[list[Finding], str]:
    """The findings, and what was checked."""
    if draft is not None:
        if (path := ws.repo.relative(os.path.abspath(str(target)))) in decision_files(ws):
            return list(lint_files(ws, [str(path)], as_edited=True)), "the decision file"
        return lint_text(ws, read_draft(ws.repo, draft)), "the message"
    span = _span(ws, target, everything)
    found = lint_commits(ws, span) if span else []
    if span and not span.commits and target and ".." not in target:
        ws.warn(f"{target} means {target}..HEAD, which is empty; for one commit, write {target}^!")
    return found, counted(len(span.commits) if span else 0, "commit")


def _lint_description(ws: Workspace, number: int) -> tuple[list[Finding], str]:
    from neuro_decisions.forges.finding import open_forge  # loads httpx

    with open_forge(ws.repo) as forge:
        lines = ["title", "", *forge.pull(number).description.split("\n")]
    text = MessageText(dict(enumerate(lines, -1)))
    return lint_text(ws, text), f"the description of {forge.sign}{number}"


@click.command("lint")
@click.argument("target", metavar="[FILE|RANGE]", required=False)
@click.option("--all", "everything", is_flag=True, help="Check every commit that HEAD reaches.")
@click.option(
    "--pr",
    "number",
    type=click.IntRange(min=1),
    metavar="NUMBER",
    help="Check the description of this pull request, on the forge.",
)
@click.option(
    "--strict/--no-strict",
    default=None,
    help="Exit 1 on any warning.  [default: decisions.lintBlocks, which is off]",
)
@json_option
def command(
    target: str | None, everything: bool, number: int | None, strict: bool | None, as_json: bool
) -> None:
    """Warn of mistakes in the trailers of commit messages.

    FILE holds a message for what is staged, and - is standard input; its comments and the diff
    below the scissors line are ignored. RANGE is as for `check`: main means main..HEAD. With
    neither, checks the last commit.

    Guards are tried on the code that they come with. So are those of an ADR that is the FILE, or
    that the commits add or edit.

    \b
    Example:
      neuro-decisions lint main..HEAD --strict
    """
    if target and everything:
        raise click.UsageError("--all takes no FILE or RANGE.")
    if number and (target or everything):
        raise click.UsageError("--pr takes no FILE, RANGE or --all.")
    draft = None
    if target and (target == "-" or (os.path.exists(target) and not os.path.isdir(target))):
        with click.open_file(target, "rb") as file:
            draft = decode_message(file.read())
    with opened() as facade:
        (found, checked), blocks = facade.ask(
            lambda ws: (
                _lint_description(ws, number) if number else _lint(ws, target, draft, everything),
                ws.settings.lint_blocks,
            )
        )
    strict = blocks if strict is None else strict
    if as_json:
        print_json([finding._asdict() for finding in found])
    else:
        if found:
            source = "message" if target == "-" else printable(target or "description")
            print_text("\n".join(finding.text(source) for finding in found))
        total = counted(len(found), "warning") if found else "No warnings"
        click.echo(f"{total} in {checked}.", err=True)
    if found and strict:
        sys.exit(1)
