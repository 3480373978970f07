"""The questions of `review`. Each step is a request of its own, as a person may take an hour."""

import math
import sys
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import click

from neuro_decisions.cli.gathering import Gathering
from neuro_decisions.cli.printing.blocks import indented, rendered
from neuro_decisions.cli.printing.item_screen import in_full, on_a_screen, suggestion_text
from neuro_decisions.cli.printing.listing import decision_lines
from neuro_decisions.cli.printing.output import print_text, warn
from neuro_decisions.cli.printing.progress_bar import Bar
from neuro_decisions.cli.questions import QUIT, SKIP, UNDO, ask, choose, listed
from neuro_decisions.cli.repository import located
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import Facade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, INCIDENTAL, Decision
from neuro_decisions.model.rulings import INVALIDATE, RESTORE
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import counted
from neuro_decisions.review.guard_states import broken_in
from neuro_decisions.review.queue import drift_of, tally, tier_of, tiers
from neuro_decisions.status import suggestions
from neuro_decisions.status.lookup import get, load
from neuro_decisions.status.undo import last_verdicts, undo
from neuro_decisions.status.verdicts import GivenVerdicts, invalidate, restore

_HOLDS, _RETRACT, _DIFF = "[h]olds", "[r]etract", "[d]iff"
_ACCEPT, _DISMISS = "[a]ccept", "dis[m]iss"
_YES, _NO, _ALL, _SINGLY = "[y]es", "[n]o", "[all]", "[o]ne by one"
_OF_AN_ITEM = (_HOLDS, _RETRACT, SKIP, _DIFF)
_DONE = {RESTORE: "restored", INVALIDATE: "retracted"}
_MOST_READ_FOR_A_LIST = 1000


def _hold(ws: Workspace, seen: Decision, commit: bool) -> GivenVerdicts:
    if broken_in(seen):
        raise DecisionsError("no verdict mends a broken guard; mend the code, or retract it")
    if get(ws, seen.id).watched != seen.watched:
        raise DecisionsError("its code changed while you were reading; here it is again")
    return restore(ws, [seen.id], commit=commit)


class _Answered(NamedTuple):
    """What one answer did, so that it can be taken back."""

    kinds: Mapping[str, str]  # the verdict on each decision
    tokens: Sequence[str]


class Sitting:
    """One pass through the STALE decisions of a `gathering`, or else through suggestions."""

    def __init__(
        self, queue: Sequence[Decision], commit: bool, gathering: Gathering | None = None
    ) -> None:
        self._facade, self._commit, self._of_suggestions = Facade(located), commit, not gathering
        self._gathering = gathering or Gathering()
        self._queue = {decision.id: decision for decision in queue}
        self._waiting = deque(self._queue)
        self._answers: list[_Answered] = []
        self._gone: set[str] = set()  # dismissed, or settled elsewhere meanwhile
        self._typed_ahead: str | None = None

    def _gather(self, how: Callable[[Facade], None]) -> None:
        with Bar() as bar:
            how(Facade(located, bar))
        passed = self._queue.keys() - self._waiting
        self._queue = {decision.id: decision for decision in self._gathering.queue}
        self._waiting = deque(one for one in self._queue if one not in passed)

    def _has_next(self) -> bool:
        gathering, waiting = self._gathering, self._waiting
        if gathering.unread and not (waiting and gathering.is_placed(self._queue[waiting[0]])):
            self._gather(gathering.place_another)
        return bool(self._waiting)

    def _unread(self) -> str:
        unread = self._gathering.unread
        return f" Not looked at yet: {counted(unread, 'older decision')}." if unread else ""

    def _undo_if_any(self) -> list[str]:
        return [UNDO] if self._answers else []

    def _note(self, given: GivenVerdicts, kinds: Mapping[str, str]) -> None:
        tokens = [last.token for last in self._facade.ask(last_verdicts, given.ids).values()]
        self._answers.append(_Answered(kinds, tokens))
        self._waiting = deque(one for one in self._waiting if one not in kinds)
        done = f"{_DONE[kinds[given.ids[0]]].capitalize()} {given.ids[0]}"
        said = done if len(kinds) == 1 else f"Gave {counted(len(kinds), 'verdict')}"
        _report(said, given.commit, given.warnings)

    def _take_back(self) -> None:
        """The last verdict, whose decisions then come next."""
        last = self._answers[-1]
        try:
            undone = self._facade.ask(undo, [*last.kinds], commit=self._commit, tokens=last.tokens)
        except DecisionsError as error:
            warn(str(error))
            return
        self._answers.pop()
        self._waiting.extendleft(reversed([*last.kinds]))
        named = undone.ids[0] if len(undone.ids) == 1 else counted(len(undone.ids), "decision")
        _report(f"Took back the verdict on {named}", undone.commit, undone.warnings)

    def accept(self, shown: Sequence[Suggestion]) -> None:
        """All of these, or none."""
        kinds, uids = {s.decision: s.kind for s in shown}, [s.uid for s in shown]
        given = self._facade.ask(suggestions.accept, [*kinds], commit=self._commit, uids=uids)
        self._note(given, kinds)

    def _present(
        self, ws: Workspace, one: str, full: bool
    ) -> tuple[Decision, Suggestion | None, str] | None:
        suggestion = suggestions.suggested(ws, [one]).get(one)
        for decision in load(ws, [one]):
            if suggestion if self._of_suggestions else decision.stale:
                more = "+" if self._gathering.unread else ""
                lead = f"[{[*self._queue].index(one) + 1}/{len(self._queue)}{more}] "
                text = (in_full if full else on_a_screen)(ws, decision, suggestion, lead)
                return decision, suggestion, text
        return None

    def _choice(self, decision: Decision, suggestion: Suggestion | None) -> str:
        if choice := self._typed_ahead:
            self._typed_ahead = None
            return choice
        choices = [*([_ACCEPT, _DISMISS] if suggestion else []), *_OF_AN_ITEM, *self._undo_if_any()]
        question = listed([*choices, QUIT])
        if broken_in(decision):
            offered = listed([*(one for one in choices if one != _HOLDS), QUIT])
            question = f"It is STALE until its guard is mended; {offered}"
        elif not suggestion:
            question = f"Still {question.replace(_DIFF, f'whole {_DIFF}')}"
        return choose(f"{question}? ", choices, SKIP)

    def _give(self, choice: str, seen: Decision, suggestion: Suggestion | None) -> bool:
        """False if the user stopped halfway."""
        if choice == _HOLDS:
            self._note(self._facade.ask(_hold, seen, self._commit), {seen.id: RESTORE})
        elif choice == _RETRACT:
            if (reason := ask("Why does it no longer hold? ")) is None:
                return False
            given = self._facade.ask(invalidate, seen.id, reason, commit=self._commit)
            self._note(given, {seen.id: INVALIDATE})
        elif choice == _ACCEPT and suggestion:
            self.accept([suggestion])
        elif choice == _DISMISS:  # in the ordinary queue, it then comes again without it
            self._facade.ask(suggestions.dismiss, [seen.id])
            click.echo(f"Dismissed the suggestion for {seen.id}.")
        return True

    def _settle_next(self) -> bool:
        """Whether to go on."""
        one, full = self._waiting[0], False
        while presented := self._facade.ask(self._present, one, full):
            decision, suggestion, text = presented
            print_text(f"\n{text}\n")
            choice = self._choice(decision, suggestion)
            if choice == _DIFF:
                full = True
                continue
            if choice == SKIP:
                self._waiting.popleft()
            elif choice == UNDO:
                self._take_back()
            try:
                return choice != QUIT and self._give(choice, decision, suggestion)
            except DecisionsError as error:
                warn(str(error))
        self._gone.add(self._waiting.popleft())
        return True

    def _past_direct(self) -> str:
        """Asks whether to go on. A script that answers for the next item has said yes."""
        rest = tiers(self._queue[one] for one in self._waiting)
        offered = [_YES, _NO, *self._undo_if_any()]
        later = DIRECT in (drift_of(self._queue[one]) for one in self._waiting)
        but = ", but for those whose guards hold" if later else ""
        if DIRECT in tiers(self._queue.values()):
            click.echo(f"\nThat was the last with direct drift{but}.")
        else:
            click.echo(f"None has direct drift{but}.")
        question = f"Go on to the rest ({_counts(rest)})? {listed(offered).capitalize()}: "
        if sys.stdin.isatty():
            return choose(question, offered, _NO)
        choice = choose(question, [*offered, *_OF_AN_ITEM], SKIP)
        self._typed_ahead = choice if choice in _OF_AN_ITEM else None
        return _YES if self._typed_ahead else choice

    def _last_chance(self) -> bool:
        """Whether the last answer was taken back. A script is not kept waiting for this."""
        if not (self._answers and sys.stdin.isatty()):
            return False
        if choose(f"\nThat was the last. {UNDO}, or Enter to finish: ", [UNDO], QUIT) == QUIT:
            return False
        self._take_back()
        return True

    def step_through(self, *, pause: bool) -> None:
        """With `pause`, asks before the first that is not direct."""
        if pause:
            counts = _counts(tiers(self._queue.values()))
            click.echo(
                f"{counted(len(self._queue), 'decision')} to review: {counts}.{self._unread()}"
            )
        while self._has_next() or self._last_chance():
            if not self._waiting:
                continue
            if pause and tier_of(self._queue[self._waiting[0]]) != DIRECT:
                choice = self._past_direct()
                if choice == UNDO:
                    self._take_back()
                    continue
                if choice != _YES:
                    return
                pause = False
            if not self._settle_next():
                return

    def offer_together(self, shown: Sequence[Suggestion]) -> None:
        """Lists the suggestions, and takes them all or steps through them."""
        named = decision_lines([self._queue[each.decision] for each in shown])
        reasons = (rendered([indented(suggestion_text(each), 4)]) for each in shown)
        lines = map("\n".join, zip(named, reasons, strict=True))
        print_text("\n".join([*lines, ""]))
        question = f"Accept {_ALL} {len(shown):,}, go {_SINGLY} or {QUIT}? "
        choice = choose(question, [_ALL, _SINGLY], _SINGLY)
        if choice == _ALL:
            self.accept(shown)
        if choice != QUIT:
            self.step_through(pause=False)

    def sum_up(self) -> None:
        if not sys.stdin.isatty() and 0 < self._gathering.unread <= _MOST_READ_FOR_A_LIST:
            self._gather(lambda facade: self._gathering.read_on(facade, placed=math.inf))
        given = {one: kind for answer in self._answers for one, kind in answer.kinds.items()}
        kinds = Counter(given.values())
        left = [d for one, d in self._queue.items() if one not in given and one not in self._gone]
        # With nobody to answer, the queue itself is the useful output.
        unlisted = left and not (sys.stdin.isatty() or self._of_suggestions)
        lines = ["", *decision_lines(left)] if unlisted else []
        done = ", ".join(f"{kinds[kind]:,} {word}" for kind, word in _DONE.items())
        lines += [
            "",
            f"{done}, {len(left):,} left {'to decide' if self._of_suggestions else 'STALE'}."
            + self._unread(),
        ]
        if (harmless := tally(left).get(INCIDENTAL)) and not self._of_suggestions:
            clears = "`neuro-decisions restore --drift incidental` clears all such"
            lines.append(f"The code of {harmless:,} is intact; {clears}.")
        print_text("\n".join(lines))


def _counts(tallied: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {drift}" for drift, count in tallied.items())


def _report(said: str, commit: str | None, warnings: Sequence[str]) -> None:
    click.echo(f"{said}, in commit {commit[:7]}." if commit else f"{said}.")
    for warning in warnings:
        warn(warning)
