import click

from neuro_decisions.authoring.backfill import Explanation, candidates, record
from neuro_decisions.authoring.decision_files import NearDuplicate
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
@count_option("--limit", 20, "Show, or record, at most N.")
@click.option("--record", is_flag=True, help="Write those shown as PROPOSED decision files.")
@json_option
def command(
    revisions: str | None,
    commits: tuple[str, ...],
    path: str | None,
    confidence: str,
    limit: int,
    record: bool,
    as_json: bool,
) -> None:
    """Find old commits whose prose gives a reason.

    Lists the likeliest first, and changes nothing. With --record each becomes a decision file,
    marked as inferred, that nobody is told of until you `approve` it.

    \b
    Example:
      neuro-decisions backfill --path src/billing
      neuro-decisions backfill --commit 5c1e0d7 --record
    """

    def work(ws: Workspace) -> tuple[list[Explanation], list[dict[str, str | None]]]:
        span = chosen(ws.repo, revisions, commits, path)
        wanted = _CONFIDENCES[: _CONFIDENCES.index(confidence) + 1]
        found = candidates(ws, span, wanted) if span else []
        return found, [_record(ws, one) if record else _NOTHING_DONE for one in found[:limit]]

    with opened() as facade:
        found, outcomes = facade.ask(work)
    shown = list(zip(found, outcomes, strict=False))
    if as_json:
        print_json([one.to_json() | done for one, done in shown])
    elif shown:
        print_text("\n".join(_entry(one, done) for one, done in shown))
    notes = []
    if len(found) > limit:
        notes.append(f"{len(found) - limit:,} more; --limit {len(found)} shows all.")
    if written := sum(bool(done["path"]) for _, done in shown):
        notes.append(
            f"Wrote {counted(written, 'proposal')}; `neuro-decisions approve ID` accepts one."
        )
    elif not found:
        notes.append("No commit gives a reason that is not recorded already.")
    elif not record:
        notes.append("Nothing was written; --record writes those shown as PROPOSED.")
    click.echo("\n".join(notes), err=True, nl=bool(notes))
