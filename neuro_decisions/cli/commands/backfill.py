import click

from neuro_decisions.authoring.backfill import Candidates, Explanation, candidates, record
from neuro_decisions.authoring.decision_files import NearDuplicate
from neuro_decisions.cli.backfill_sitting import BackfillSitting
from neuro_decisions.cli.options import choice_option, count_option
from neuro_decisions.cli.printing.output import json_option, print_json, print_text
from neuro_decisions.cli.repository import opened
from neuro_decisions.git.ranges import chosen
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted, printable

_CONFIDENCES = ("high", "medium", "low")
_NOTHING_DONE: dict[str, str | None] = {"id": None, "path": None, "repeats": None}


def _record(ws: Workspace, found: Explanation) -> dict[str, str | None]:
    try:
        return _NOTHING_DONE | record(ws, found)._asdict()
    except NearDuplicate as error:
        return _NOTHING_DONE | {"repeats": error.decisions[0].id}


def _entry(found: Explanation, done: dict[str, str | None]) -> str:
    commit, date = click.style(found.commit[:7], fg="cyan"), click.style(found.date[:10], dim=True)
    lines = [f"{commit}  {found.confidence:6}  {date}  {printable(found.title)}"]
    if found.reason != found.title:
        lines.append(f"    {printable(found.reason)}")
    if done["path"]:
        lines.append(
            click.style(f"    PROPOSED {done['id']}: {printable(done['path'])}", fg="green")
        )
    elif done["repeats"]:
        lines.append(click.style(f"    Skipped: it nearly repeats {done['repeats']}", fg="yellow"))
    return "\n".join(lines)


@click.command("backfill")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option(
    "--commit", "commits", metavar="COMMIT", multiple=True, help="Only this one; repeatable."
)
@click.option("--path", metavar="PATH", help="Only commits that changed this file or folder.")
@choice_option(
    "--confidence",
    of=_CONFIDENCES,
    default="low",
    help="Only those at least this likely to be decisions.",
)
@click.option(
    "--all", "every", is_flag=True, help="Also the ordinary, the rewritten and those turned down."
)
@count_option("--limit", 20, "Show, review or record at most N.")
@click.option("--review", is_flag=True, help="Step through them: keep each, or turn it down.")
@click.option("--record", is_flag=True, help="Write those shown as PROPOSED decision files.")
@json_option
def command(
    revisions: str | None,
    commits: tuple[str, ...],
    path: str | None,
    confidence: str,
    every: bool,
    limit: int,
    review: bool,
    record: bool,
    as_json: bool,
) -> None:
    """Find old commits whose prose gives a reason.

    Lists those that still stand at HEAD, the most surprising first, and changes nothing. With
    --review you choose which to keep. With --record each becomes a decision file, marked as
    inferred, that nobody is told of until you `approve` it.

    \b
    Example:
      neuro-decisions backfill --path src/billing --review
      neuro-decisions backfill --commit 5c1e0d7 --record
    """
    if review and (record or as_json):
        raise click.UsageError("--review asks about each; leave out --record and --json.")

    def work(ws: Workspace) -> tuple[Candidates, list[dict[str, str | None]]]:
        span = chosen(ws.repo, revisions, commits, path)
        wanted = _CONFIDENCES[: _CONFIDENCES.index(confidence) + 1]
        found = Candidates([], 0)
        if span:
            found = candidates(ws, span, wanted, every=every or bool(commits))
        shown = found.offered[:limit]
        return found, [_record(ws, one) if record else _NOTHING_DONE for one in shown]

    with opened() as facade:
        (found, passed_over), outcomes = facade.ask(work)
    shown = list(zip(found, outcomes, strict=False))
    if as_json:
        print_json([one.to_json() | done for one, done in shown])
    elif shown and review:
        sitting = BackfillSitting(found[:limit])
        sitting.step_through()
        sitting.sum_up()
    elif shown:
        print_text("\n".join(_entry(one, done) for one, done in shown))
    notes = []
    if len(found) > limit:
        notes.append(f"{len(found) - limit:,} more; --limit {len(found)} shows all.")
    if passed_over:
        notes.append(f"Passed over {passed_over:,} as ordinary or since rewritten; --all has them.")
    if written := sum(bool(done["path"]) for _, done in shown):
        notes.append(
            f"Wrote {counted(written, 'proposal')}; `neuro-decisions approve ID` accepts one."
        )
    elif not (found or passed_over):
        notes.append("No commit gives a reason that is not recorded, or turned down, already.")
    elif found and not (record or review):
        notes.append("Nothing was written; --review asks about each, --record proposes them all.")
    click.echo("\n".join(notes), err=True, nl=bool(notes))
