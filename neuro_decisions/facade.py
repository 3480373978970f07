"""The one way in. Every front end hands its work to a `Facade`, and opens nothing itself.

An operation is any function that takes a `Workspace` first. The features are not methods here, so
that each command and hook loads only those that it uses.
"""

from __future__ import annotations

from collections.abc import Callable

from neuro_decisions.errors import Busy, IndexDiscarded, StoreError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.progress import Progress, silent
from neuro_decisions.model.tuples import NamedTuple
from neuro_decisions.store.sql import SqliteError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Concatenate, ParamSpec, TypeVar

    Answer = TypeVar("Answer")
    Given = ParamSpec("Given")
    Operation = Callable[Concatenate[Workspace, Given], Answer]


class Facade(NamedTuple):
    """Nothing stays open between requests, so each sees HEAD as it is, and threads may share one.

    An operation that writes returns ids. The next request reads what became of them.
    """

    locate: Callable[[], Worktree]
    progress: Progress = silent
    warn: Callable[[str], object] = silent
    on_open: Callable[[Workspace], None] = silent
    deadline: float | None = None  # a `time.monotonic()`, past which Busy is raised
    rebuild: bool = False
    background: bool = True  # whether work may be left to the detached worker

    def ask(
        self, operation: Operation[Given, Answer], /, *args: Given.args, **kwargs: Given.kwargs
    ) -> Answer:
        """Runs an operation in a workspace of its own, and again if it found the index damaged."""
        repo = self.locate()

        def attempt() -> Answer:
            options = self.progress, self.warn, self.deadline, self.rebuild, self.background
            with open_workspace(repo, *options) as ws:
                self.on_open(ws)
                return operation(ws, *args, **kwargs)

        try:
            try:
                return attempt()
            except IndexDiscarded:
                return attempt()
        except Busy:
            if self.deadline and self.background:  # so that a later request finds the work done
                from neuro_decisions.index.later import start_worker

                start_worker(repo)
            raise
        except SqliteError as error:
            advice = "`neuro-decisions doctor` checks the store"
            raise StoreError(f"SQLite: {error}; {advice}") from error

    def graded(
        self, operation: Operation[Given, Answer], /, *args: Given.args, **kwargs: Given.kwargs
    ) -> Answer:
        """As `ask`, and each STALE decision in the answer has its drift."""
        return self.ask(lambda ws: with_drift(ws, operation(ws, *args, **kwargs)))


def _replaced(answer: Any, replace: Callable[[Decision], Decision]) -> Any:
    if isinstance(answer, Decision):
        return answer if answer.repository else replace(answer)  # its own clone graded it
    if isinstance(answer, list):
        return [_replaced(item, replace) for item in answer]
    if isinstance(answer, dict):
        return {key: _replaced(item, replace) for key, item in answer.items()}
    if "decision" in getattr(answer, "_fields", ()):
        return answer._replace(decision=_replaced(answer.decision, replace))
    return answer


def with_drift(ws: Workspace, answer: Answer, *, blame: bool = True) -> Answer:
    """Grades a decision, a record's `decision`, or lists and dicts of those, within `ws`'s time."""
    from neuro_decisions.drift.grading import grade

    found: dict[str, Decision] = {}
    _replaced(answer, lambda decision: found.setdefault(decision.id, decision))
    graded = grade(ws, [*found.values()], progress=ws.progress, deadline=ws.deadline, blame=blame)
    found.update((decision.id, decision) for decision in graded)
    whole: Answer = _replaced(answer, lambda decision: found[decision.id])
    return whole
