"""Keeping the board true while the server runs: one thread follows, and another grades."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.names import Names
from neuro_decisions.facade import with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.review.queue import UNGRADED, drift_of
from neuro_decisions.status.lookup import load
from neuro_decisions.watch.follower import FAILURES, Follower
from neuro_decisions.watch.view import View, basis_of, following, view_of

_GLANCE = 0.2  # seconds of grading before a board is shown; cached grades are read regardless
_BATCH = 500
_BETWEEN_UPDATES = 1.0
_LONGEST_GRADE = 60.0
_LONGEST_YIELD = 0.25  # a slow request must not stop the grading altogether


class _Stopped(Exception):
    pass


def _board_of(ws: Workspace, view: View) -> Board:
    graded = with_drift(ws.within(_GLANCE), dict(view.decisions))
    waiting = (one for one in graded if drift_of(graded[one]) == UNGRADED)
    return Board(view, Names(ws, graded), graded, waiting)


class Live:
    """Use it in a `with` block. `board` is always the latest."""

    def __init__(self, ws: Workspace, *, poll: bool = False) -> None:
        self.board = _board_of(ws, view_of(ws, hurried=True))
        self.facade = following(ws.repo)  # asks of this instant, which the board may be behind
        self.version = time.time_ns() // 1_000_000  # a page left open sees a restart as a change
        self.stopped = False
        self._changed = threading.Condition()
        self._on_screen: Sequence[str] = ()
        self._requests = 0
        self._amended: dict[str, Decision] = {}  # verdicts that no view is known to have seen
        self._follower = Follower(ws.repo, poll=poll, hurried=True)
        self._threads = [
            threading.Thread(target=t, daemon=True) for t in (self._follow, self._grade)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self.stopped = True
            self._changed.notify_all()
        self._follower.stop()
        for thread in self._threads:
            thread.join(2)

    def wait_past(self, version: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.stopped or self.version != version, seconds)

    def grade_first(self, ids: Sequence[str]) -> None:
        self._on_screen = ids

    def amend(self, decisions: Iterable[Decision]) -> None:
        """Shows a verdict at once, ahead of the look that it will cause."""
        with self._changed:
            given = {decision.id: decision for decision in decisions}
            self._amended = self._amended | given
            self._publish(self.board.with_decisions(given.values()))

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """Grading stands aside meanwhile, as threads share one interpreter."""
        with self._changed:
            self._requests += 1
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    def _publish(self, board: Board) -> None:
        with self._changed:
            self.board = board
            self.version += 1
            self._changed.notify_all()

    def _show(self, view: View) -> None:
        with self._changed:
            if view != (board := self.board).view:
                self._publish(Board(view, board.names, board.decisions, board.waiting))

    def _follow(self) -> None:
        with self._follower:
            try:
                for view in self._follower.views(self.board.view):
                    self._take(view)
            except FAILURES as error:
                self._show(self.board.view._replace(warnings=(f"Updates have stopped: {error}",)))

    def _take(self, view: View) -> None:
        if view.decisions is self.board.view.decisions:
            return self._show(view)
        given = self._amended
        try:
            board, current = self.facade.ask(
                lambda ws: (_board_of(ws, view), basis_of(ws) == view.basis)
            )
        except FAILURES:
            stale = (decision.id for decision in view.decisions.values() if decision.stale)
            board, current = Board(view, self.board.names, view.decisions, stale), False
        with self._changed:
            # A view may have been taken before the latest verdicts, and must not take them back.
            if current:
                self._amended = {k: d for k, d in self._amended.items() if given.get(k) is not d}
            return self._publish(board.with_decisions(self._amended.values()))

    def _stand_aside(self, _label: str, _done: int, _total: int | None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.stopped or not self._requests, _LONGEST_YIELD)
        if self.stopped:
            raise _Stopped

    def _graded(self, ids: Sequence[str]) -> dict[str, list[Decision]]:
        """As many as fit between two updates, each with itself graded, or with nothing."""

        def graded(ws: Workspace) -> dict[str, list[Decision]]:
            enough, found = time.monotonic() + _BETWEEN_UPDATES, {}
            for one in ids:
                patient = ws.within(_LONGEST_GRADE)._replace(progress=self._stand_aside)
                found[one] = with_drift(patient, load(patient, [one]), blame=False)
                if time.monotonic() > enough:
                    break
            return found

        try:
            return self.facade.ask(graded)
        except FAILURES:
            return {one: [] for one in ids}  # a decision's own page says what is wrong

    def _grade(self) -> None:
        with contextlib.suppress(_Stopped):
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self.stopped or self.board.waiting)
                    board = self.board
                if self.stopped:
                    return
                urgent = [one for one in self._on_screen if one in board.waiting]
                ids = urgent or list(itertools.islice(board.waiting, _BATCH))
                graded = self._graded(ids)
                with self._changed:
                    now = self.board.decisions
                    same = [one for one in graded if now.get(one) is board.decisions[one]]
                    fresh = (decision for one in same for decision in graded[one])
                    self._publish(self.board.with_decisions(fresh, same))
