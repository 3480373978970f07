from typing import BinaryIO

import click

from neuro_decisions.cli.printing.check_formats import FORMATS, way_out
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import SHALLOW, opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.history import decode_message
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DRIFTS
from neuro_decisions.model.text import counted, printable
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch


@click.command("check")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("--staged", is_flag=True, help="Check what is staged, on top of RANGE if given.")
@click.option(
    "--fail-on",
    type=click.Choice(DRIFTS, case_sensitive=False),
    help="Exit 1 at this drift or worse, unless the change reaffirms, supersedes or invalidates.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(("text", "markdown", "github")),
    default="text",
    show_default=True,
    help="markdown suits a pull request; github gives annotations.",
)
@click.option(
    "--message-file",
    type=click.File("rb"),
    metavar="FILE",
    help="Count the verdicts in this commit message too; for a commit-msg hook.",
)
@json_option
def command(
    revisions: str | None,
    staged: bool,
    fail_on: str | None,
    form: str,
    message_file: BinaryIO | None,
    as_json: bool,
) -> None:
    """List the earlier decisions that a change touches, before it lands.

    Each has the drift that this change alone causes. RANGE is BASE..TIP, or BASE for BASE..HEAD,
    and counts from where the two part. With neither RANGE nor --staged, checks all uncommitted
    edits to tracked files.

    \b
    Example:
      neuro-decisions check --staged
      neuro-decisions check origin/main --fail-on direct --format github
    """
    if as_json and form != "text":
        raise click.UsageError("give either --json or --format.")
    message = decode_message(message_file.read()) if message_file else ""

    def work(ws: Workspace) -> tuple[Pending, list[Touch]]:
        if fail_on and ws.shallow:
            raise DecisionsError(f"--fail-on cannot vouch for this change: {SHALLOW}")
        pending = Pending(ws.repo, revisions, staged=staged)
        return pending, check(ws, pending, message)

    with opened() as facade:
        pending, touches = facade.ask(work)
    if as_json:
        print_json([touch.to_json(fail_on) for touch in touches])
    elif report := FORMATS[form](touches, fail_on):
        print_text(report)
    if not (revisions or staged or pending.changes):
        click.echo(
            "Nothing is uncommitted; `neuro-decisions check main` checks a branch.", err=True
        )
    elif revisions and not (staged or pending.commits):
        click.echo(f"{printable(revisions)} holds no commit; a RANGE is BASE..TIP.", err=True)
    if failing := [touch.decision.id for touch in touches if touch.fails(fail_on)]:
        raise click.ClickException(
            f"this change gives no verdict on {counted(len(failing), 'decision')} that it drifts "
            f"from (--fail-on {fail_on}).\n{way_out(failing[0] if len(failing) == 1 else 'ID')}"
        )
