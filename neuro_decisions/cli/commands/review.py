import sys
from collections import Counter
from collections.abc import Iterator

import click

from neuro_decisions.cli.options import drift_option
from neuro_decisions.cli.printing.blocks import BLANK, Block, print_blocks
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import json_option, print_json, print_text, warn
from neuro_decisions.cli.printing.record import record
from neuro_decisions.cli.repository import located, opened
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import INCIDENTAL, STALE, Decision, cite
from neuro_decisions.model.text import counted, printable
from neuro_decisions.review import evidence
from neuro_decisions.review.queue import Wanted, to_review
from neuro_decisions.status.lookup import get, load
from neuro_decisions.status.verdicts import invalidate, restore

_HOLDS, _RETRACT, _SKIP, _DIFF, _QUIT = "holds", "retract", "skip", "diff", "quit"
_CHOICES = (_HOLDS, _RETRACT, _SKIP, _DIFF, _QUIT)
_ANSWERS = {w: choice for choice in _CHOICES for w in (choice, choice[0])} | {
    "still holds": _HOLDS,
    "": _SKIP,
}
_QUESTION = "Still [h]olds, [r]etract, [s]kip, whole [d]iff or [q]uit? "


def _ask(question: str) -> str | None:
    """None once the input has ended, or the user has interrupted."""
    try:
        answer = input(question).strip()
    except (EOFError, KeyboardInterrupt):
        click.echo()
        return None
    if not sys.stdin.isatty():
        click.echo(printable(answer))
    return answer


def _choose() -> str:
    while (answer := _ask(_QUESTION)) is not None:
        if choice := _ANSWERS.get(answer.lower()):
            return choice
    return _QUIT


def _present(
    ws: Workspace, decision_id: str, position: str, full: bool
) -> tuple[Decision, Iterator[Block]] | None:
    still_stale = [found for found in load(ws, [decision_id]) if found.status == STALE]
    if not still_stale:
        return None
    decision = evidence.with_evidence(ws, still_stale[0])
    rows = [
        ("Subjects", [", ".join(decision.subjects)]),
        ("Rejected", decision.rejected),
        ("Constraints", decision.constraints),
        ("Source", [cite(decision.commit, decision.path)]),
    ]
    diff, commits = evidence.stale_diff(ws, decision, full=full), evidence.culprits(ws, decision)
    return decision, record(decision, rows, diff, commits, full=full, lead=f"[{position}] ")


def _give(ws: Workspace, seen: Decision, reason: str | None, commit: bool) -> None:
    """Retracts it for a reason; with none, accepts the code that was shown."""
    if reason is not None:
        invalidate(ws, seen.id, reason, commit=commit)
    elif get(ws, seen.id).watched != seen.watched:
        raise DecisionsError("its code changed while you were reading; here it is again")
    else:
        restore(ws, [seen.id], commit=commit)


def _settle(decision_id: str, position: str, commit: bool) -> str:
    """Each step is a request of its own, as a person may take an hour over one."""
    facade, full = Facade(located), False
    while presented := facade.ask(_present, decision_id, position, full):
        decision, blocks = presented
        print_blocks([BLANK, *blocks, BLANK])
        choice = _choose()
        reason = _ask("Why does it no longer hold? ") if choice == _RETRACT else None
        if choice == _RETRACT and reason is None:
            return _QUIT
        if choice in (_SKIP, _QUIT):
            return choice
        if choice == _DIFF:
            full = True
            continue
        try:
            facade.ask(_give, decision, reason, commit)
        except DecisionsError as error:
            warn(str(error))
        else:
            return choice
    return _SKIP


def _step_through(queue: list[Decision], commit: bool) -> None:
    outcomes: Counter[str] = Counter()
    left = []
    for number, decision in enumerate(queue):
        outcome = _settle(decision.id, f"{number + 1}/{len(queue)}", commit)
        outcomes[outcome] += 1
        if outcome == _QUIT:
            left += queue[number:]
            break
        left += [decision] if outcome == _SKIP else []
    # With nobody to answer, the queue itself is the useful output.
    lines = ["", *decision_lines(left)] if left and not sys.stdin.isatty() else []
    held, retracted = outcomes[_HOLDS], outcomes[_RETRACT]
    lines += ["", f"{held:,} restored, {retracted:,} retracted, {len(left):,} left STALE."]
    if harmless := sum(1 for d in left if d.stale and d.stale.drift == INCIDENTAL):
        clears = f"clears {counted(harmless, 'decision')} whose code is intact"
        lines.append(f"`neuro-decisions restore --drift incidental` {clears}.")
    print_text("\n".join(lines))


@click.command("review")
@drift_option("Only those with this drift")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the worst N.")
@click.option("--commit", is_flag=True, help="Give each verdict in an empty commit, for the team.")
@json_option
def command(drifts: tuple[str, ...], limit: int | None, commit: bool, as_json: bool) -> None:
    """Step through the STALE decisions, the worst first.

    Shows each with the diff that made it stale, and asks whether it still holds. Each answer is
    saved at once. With --json, lists them and asks nothing.

    \b
    Example:
      neuro-decisions review --drift direct
    """

    def listed(ws: Workspace) -> list[Decision]:
        queue = to_review(ws, Wanted(drifts))[:limit]
        return evidence.explained(ws, queue) if as_json else queue

    with opened() as facade:
        queue = facade.ask(listed)
    if as_json:
        print_json([decision.to_json() for decision in queue])
    elif queue:
        _step_through(queue, commit)
    else:
        print_text("Nothing to review.")
