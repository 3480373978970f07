import click

from neuro_decisions.cli.printing.check_formats import pull_request_comment
from neuro_decisions.cli.printing.output import json_option, print_json, warn
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.forges.finding import open_forge, pull_at_hand
from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.records import PullRequest
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DRIFTS
from neuro_decisions.pulls import sync
from neuro_decisions.pulls.branch import said_in
from neuro_decisions.pulls.carried import Carried
from neuro_decisions.pulls.description import own_words
from neuro_decisions.pulls.losses import Loss, doubt_about, losses
from neuro_decisions.pulls.request import range_of
from neuro_decisions.review.check import check
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch


def _plan(
    forge: Forge, pull: PullRequest, fail_on: str | None
) -> tuple[list[sync.ForgeWrite], list[Loss]]:
    """Everything is read and worked out before anything is written."""
    name = f"{forge.sign}{pull.number}"
    if pull.state != "open":
        warn(f"{name} is {pull.state}, and was left alone")
        return [], []

    def work(ws: Workspace) -> tuple[list[Carried], list[Touch]]:
        revisions = range_of(ws.repo, forge, pull)
        pending = Pending(ws.repo, revisions, staged=False)
        return said_in(ws, revisions), check(ws, pending, description=own_words(pull.description))

    with opened() as facade:
        said, touches = facade.ask(work)
    setting = forge.squash_setting()
    lost = losses(said, pull.title, sync.described(forge, pull, said)[1], setting)
    report = pull_request_comment(touches, fail_on, [str(loss) for loss in lost])
    comment = sync.comment_write(forge, pull.number, report, has_news=bool(touches or lost))
    # No forge can refuse a write over an edit that we have not seen, so look again at the last.
    now = forge.pull(pull.number)
    if now.head != pull.head:
        warn(f"{name} was pushed to meanwhile, and was left alone; run this again")
        return [], []
    description = sync.description_write(forge, now, said)
    if said and description and (doubt := doubt_about(setting)):
        warn(doubt)
    return description + comment, lost


@click.command("sync")
@click.argument("number", type=click.IntRange(1), required=False)
@click.option(
    "--fail-on",
    type=click.Choice(DRIFTS, case_sensitive=False),
    help="Mark the rows that `check --fail-on` would fail.",
)
@click.option("--dry-run", is_flag=True, help="Print what would be written.")
@json_option
def command(number: int | None, fail_on: str | None, dry_run: bool, as_json: bool) -> None:
    """Keep a pull request's decisions in its description, and `check`'s table in a comment.

    NUMBER is by default that of the CI job, or of the request that is open from this branch. It is
    safe to repeat. With a token that cannot write, it prints what it would have written.

    \b
    Example:
      neuro-decisions pr sync
      neuro-decisions pr sync 12 --dry-run
    """
    repository = located()
    with open_forge(repository) as forge:
        pull = pull_at_hand(forge, repository, number)
        writes, lost = _plan(forge, pull, fail_on)
        unwritten = {w.what: "" for w in writes} if dry_run else sync.send_all(writes)
    for cause in filter(None, unwritten.values()):
        warn(cause)
    for loss in lost:
        click.echo(f"warning: {loss}", err=True)
    if as_json:
        made = {w.what: {"text": w.text, "written": w.what not in unwritten} for w in writes}
        unchanged = {"description": None, "comment": None}
        lost_json = [loss._asdict() for loss in lost]
        print_json({"number": pull.number, "url": pull.url, **unchanged, **made, "lost": lost_json})
        return
    for what, text, _ in writes:
        place = f"the {what} of {forge.sign}{pull.number}"
        if what not in unwritten:
            click.echo(f"Updated {place}.")
        else:
            click.echo(
                f"Would write in {place}:\n{text}"
                if text
                else f"Would take the block out of {place}."
            )
