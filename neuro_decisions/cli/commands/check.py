from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import click

from neuro_decisions.cli.printing.check_formats import FORMATS, guards_summary, ways_out
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import SHALLOW, located, opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.forges.records import SquashSetting
from neuro_decisions.git.history import decode_message
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DRIFTS
from neuro_decisions.model.text import counted, printable
from neuro_decisions.pulls.branch import said_in
from neuro_decisions.pulls.description import own_words
from neuro_decisions.pulls.losses import doubt_about, losses
from neuro_decisions.review.check import check, check_guards
from neuro_decisions.review.implements import refusal, unnamed
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch


class ProposedChange(NamedTuple):
    """The change, and what its pull request adds to it."""

    revisions: str | None
    description: str = ""
    title: str = "title"
    setting: SquashSetting | None = None


def _from_the_forge(
    number: int | None, revisions: str | None, *, with_setting: bool
) -> ProposedChange:
    # A commit-msg hook runs `check`, and need not load httpx.
    from neuro_decisions.forges.finding import open_forge, pull_at_hand
    from neuro_decisions.pulls.request import range_of

    repository = located()
    with open_forge(repository) as forge:
        pull = pull_at_hand(forge, repository, number)
        setting = forge.squash_setting() if with_setting else None
        if revisions is None:
            revisions = range_of(repository, forge, pull)
    return ProposedChange(revisions, pull.description, pull.title, setting)


def _unanswered(touches: Sequence[Touch], fail_on: str | None) -> list[str]:
    if not (failing := [touch for touch in touches if touch.fails(fail_on)]):
        return []
    broken = sum(bool(touch.change.broken) for touch in failing)
    causes = [f"a guard is broken in {counted(broken, 'decision')}"] if broken else []
    if drifting := len(failing) - broken:
        drifts = f"{counted(drifting, 'decision')} that it drifts from"
        causes.append(f"this change gives no verdict on {drifts}")
    return [f"{', and '.join(causes)} (--fail-on {fail_on}).", *ways_out(failing)]


@click.command("check")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("--staged", is_flag=True, help="Check what is staged, on top of RANGE if given.")
@click.option(
    "--fail-on",
    type=click.Choice(DRIFTS, case_sensitive=False),
    help="Exit 1 at this drift or worse, unless the change reaffirms, supersedes or invalidates.",
)
@click.option(
    "--guards",
    is_flag=True,
    help="List the guards that are broken anywhere in the tree, by this change or before it.",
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
@click.option(
    "--forge", "ask", is_flag=True, help="Count the verdicts in the pull request's description."
)
@click.option(
    "--pr",
    "number",
    type=click.IntRange(1),
    metavar="NUMBER",
    help="As --forge, for this pull request.",
)
@click.option(
    "--description-file",
    type=click.File("rb"),
    metavar="FILE",
    help="Take the description from here, and ask no forge.",
)
@click.option(
    "--fail-on-loss",
    is_flag=True,
    help="Exit 1 if a squash would lose a trailer. Needs a description, so implies --forge.",
)
@click.option(
    "--require-implements",
    is_flag=True,
    help="Exit 1 if the change is inside an ADR's areas and names no decision.",
)
@json_option
def command(
    revisions: str | None,
    staged: bool,
    fail_on: str | None,
    guards: bool,
    form: str,
    message_file: BinaryIO | None,
    ask: bool,
    number: int | None,
    description_file: BinaryIO | None,
    fail_on_loss: bool,
    require_implements: bool,
    as_json: bool,
) -> None:
    """List the earlier decisions that a change touches, before it lands.

    Each has the drift that this change alone causes. RANGE is BASE..TIP, or BASE for BASE..HEAD,
    and counts from where the two part. With neither RANGE nor --staged, checks the pull request
    if the forge is asked, and otherwise all uncommitted edits to tracked files.

    \b
    Example:
      neuro-decisions check --staged
      neuro-decisions check origin/main --fail-on direct --format github
      neuro-decisions check --guards --fail-on direct
      neuro-decisions check --pr 12 --fail-on direct --fail-on-loss
    """
    if as_json and form != "text":
        raise click.UsageError("give either --json or --format.")
    if description_file and (ask or number):
        raise click.UsageError("give either --description-file, or --forge or --pr.")
    if description_file and fail_on_loss and revisions is None:
        raise click.UsageError("--fail-on-loss with --description-file needs a RANGE.")
    if guards and (message_file or description_file or fail_on_loss or require_implements):
        raise click.UsageError("--guards checks a tree, and reads no message or description.")
    message = decode_message(message_file.read()) if message_file else ""
    proposal = ProposedChange(revisions)
    if description_file:
        proposal = ProposedChange(revisions, decode_message(description_file.read()))
    elif ask or number or fail_on_loss:
        proposal = _from_the_forge(number, revisions, with_setting=fail_on_loss)
    revisions, description = proposal.revisions, own_words(proposal.description)

    def work(ws: Workspace) -> tuple[Pending, list[Touch], list[str], str]:
        if ws.shallow and (fail_on or require_implements):
            gate = "--fail-on" if fail_on else "--require-implements"
            raise DecisionsError(f"{gate} cannot vouch for this change: {SHALLOW}")
        pending = Pending(ws.repo, revisions, staged=staged)
        if guards:
            touches, count = check_guards(ws, pending)
            return pending, touches, _unanswered(touches, fail_on), guards_summary(touches, count)
        touches = check(ws, pending, message, description)
        failures = _unanswered(touches, fail_on)
        if require_implements and (
            owed := unnamed(ws, pending, touches, [message, proposal.title, description])
        ):
            failures.append(refusal(owed))
        if fail_on_loss:
            said = said_in(ws, revisions or "")
            lost = losses(said, proposal.title, proposal.description, proposal.setting)
            failures += map(str, lost)
            if said and not description_file and (doubt := doubt_about(proposal.setting)):
                ws.warn(doubt)
        return pending, touches, failures, ""

    with opened() as facade:
        pending, touches, failures, closing = facade.ask(work)
    if as_json:
        print_json([touch.to_json(fail_on) for touch in touches])
    elif report := FORMATS[form](touches, fail_on, closing):
        print_text(report)
    if not (revisions or staged or pending.changes or touches or guards):
        click.echo(
            "Nothing is uncommitted; `neuro-decisions check main` checks a branch.", err=True
        )
    elif revisions and not (staged or pending.commits or guards):
        click.echo(f"{printable(revisions)} holds no commit; a RANGE is BASE..TIP.", err=True)
    if failures:
        raise click.ClickException("\n".join(failures))
