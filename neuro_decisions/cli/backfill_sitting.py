"""The questions of `backfill --review`. Each step is a request of its own, as in `review`."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from neuro_decisions.authoring import backfill
from neuro_decisions.authoring.backfill import Explanation
from neuro_decisions.authoring.decision_files import NearDuplicate, Written, delete
from neuro_decisions.cli.printing import blocks
from neuro_decisions.cli.printing.output import height, print_text, warn
from neuro_decisions.cli.questions import QUIT, SKIP, UNDO, choose, listed
from neuro_decisions.cli.repository import located
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.text import counted, printable, shorten
from neuro_decisions.status.lookup import load

_KEEP, _PROPOSE, _NO, _DIFF = "[k]eep", "[p]ropose", "[n]o", "[d]iff"
_DONE = {_KEEP: "kept", _PROPOSE: "proposed", _NO: "turned down"}
_NOTHING_TO_UNDO = "Nothing was answered here; `neuro-decisions delete ID` removes an older file."
_SPARE_ROWS = 5  # for the question, and what is said around it
_FEWEST_ROWS = 6  # of the diff


def _diff(ws: Workspace, found: Explanation, rows: int, width: int) -> Iterator[blocks.Block]:
    for file in backfill.diff_of(ws, found):
        lines = [shorten(printable(line, keep="\t"), width) for line in file.lines()]
        if lines and rows > 3:
            yield blocks.patch(file.path, lines[:rows])
        if (rows := rows - len(lines)) < 0:
            yield blocks.line(("…", "dim"))
            return


def _screen(ws: Workspace, found: Explanation, lead: str, full: bool) -> str:
    share = found.standing
    rows = [
        ("Message", found.message.strip().splitlines()) if full else ("Reason", [found.reason]),
        ("Commit", [f"{found.commit[:7]} {found.date[:10]} {found.author}"]),
        ("At HEAD", [] if share is None else [f"{share:.0%} of its change still stands"]),
    ]
    title = blocks.line((lead, "dim"), (printable(found.title), "bold"))
    head = blocks.rendered([title, *blocks.table(rows), blocks.BLANK])
    columns, lines = shutil.get_terminal_size()
    room = max(lines - height(head, columns) - _SPARE_ROWS, _FEWEST_ROWS)
    size = (sys.maxsize, sys.maxsize) if full else (room, columns - 2)
    return f"{head}\n{blocks.rendered(_diff(ws, found, *size))}".rstrip()


class BackfillSitting:
    """One pass through candidates. Each answer is saved at once."""

    def __init__(self, queue: Sequence[Explanation]) -> None:
        self._facade, self._queue = Facade(located), queue
        self._at = 0
        self._answers: list[tuple[int, str, Written | None]] = []

    def _give(self, choice: str, found: Explanation) -> None:
        written = None
        if choice == _NO:
            self._facade.ask(backfill.turn_down, found)
            click.echo(f"Turned down {found.commit[:7]}; it will not be offered again.")
        else:
            written = self._facade.ask(backfill.record, found, accepted=choice == _KEEP)
            click.echo(f"{_DONE[choice].capitalize()} as {written.id}: {printable(written.path)}")
        self._answers.append((self._at, choice, written))

    def _take_back(self) -> None:
        at, _, written = self._answers[-1]
        if written:
            self._facade.ask(delete, written.id)
            click.echo(f"Deleted {printable(written.path)}.")
        else:
            self._facade.ask(backfill.turn_down, self._queue[at], refused=False)
            click.echo(f"Took back the answer on {self._queue[at].commit[:7]}.")
        self._answers.pop()
        self._at = at

    def _choice(self) -> str:
        if self._at == len(self._queue):  # a script is not kept waiting for this
            question = f"\nThat was the last. {UNDO}, or Enter to finish: "
            return choose(question, [UNDO], QUIT) if self._answers and sys.stdin.isatty() else QUIT
        choices = [_KEEP, _PROPOSE, _NO, SKIP, _DIFF, *([UNDO] if self._answers else [])]
        question = f"Worth keeping? {listed([*choices, QUIT])}: "
        lead, choice = f"[{self._at + 1}/{len(self._queue)}] ", None
        while choice in (None, _DIFF):
            screen = self._facade.ask(_screen, self._queue[self._at], lead, choice == _DIFF)
            print_text(f"\n{screen}\n")
            choice = choose(question, choices, SKIP, _NOTHING_TO_UNDO)
        return str(choice)

    def step_through(self) -> None:
        while (choice := self._choice()) != QUIT:
            try:
                if choice == UNDO:
                    self._take_back()
                    continue
                if choice != SKIP:
                    self._give(choice, self._queue[self._at])
                self._at += 1
            except NearDuplicate as error:
                click.echo(f"Skipped: it nearly repeats {error.decisions[0].id}.")
                self._at += 1
            except DecisionsError as error:
                warn(str(error))

    def sum_up(self) -> None:
        given = Counter(choice for _, choice, _ in self._answers)
        done = ", ".join(f"{given[choice]:,} {word}" for choice, word in _DONE.items())
        click.echo(f"\n{done}, {len(self._queue) - len(self._answers):,} left.")
        if ids := [written.id for _, _, written in self._answers if written]:
            click.echo(f"Wrote {counted(len(ids), 'decision file')}, for you to commit.")
            if stale := sum(bool(decision.stale) for decision in self._facade.ask(load, ids)):
                click.echo(f"The code of {stale:,} has changed since; `review` shows how.")
