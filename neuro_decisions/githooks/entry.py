"""What the installed git hooks run. It never fails a commit, and never makes one wait long."""

from __future__ import annotations

import gc
import os
import sys
import time

from neuro_decisions.upkeep import hook_limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.index.workspace import Workspace

BLOCK = 3  # the one exit code that the scripts pass on to git
_SECONDS = 1.8  # which leaves time to start and to end, within 2
_SECONDS_TO_WIND_UP = 0.3  # work that can stop by itself does so this much earlier


class _Run:
    """One run of a hook, and what it would say if it had to end now."""

    def __init__(self, repository: Worktree, hook: str, deadline: float) -> None:
        self._repository, self._hook, self._deadline = repository, hook, deadline
        self._lines: list[str] = []
        self._blocks = False

    def so_far(self, lines: list[str], blocks: bool = False) -> None:
        self._lines, self._blocks = lines, blocks

    def work(self, arguments: list[str]) -> None:
        if self._hook == "commit-msg":
            from neuro_decisions.githooks.commit_msg import check_message

            check_message(self._repository, arguments[0], self._deadline, self.so_far)
            return
        from neuro_decisions.errors import Busy
        from neuro_decisions.facade import Facade
        from neuro_decisions.githooks.operation import is_first_scan_long

        if is_first_scan_long(self._repository):
            self._hand_over()
            return
        facade = Facade(lambda: self._repository, deadline=self._deadline)
        try:
            facade.ask(self._notice, arguments)
        except Busy:
            return  # the facade has left the work to the background

    def _notice(self, ws: Workspace, arguments: list[str]) -> None:
        from neuro_decisions.githooks.operation import operation

        if sides := operation(ws, self._hook, arguments):
            from neuro_decisions.githooks.notice import notice

            notice(ws, sides, self.so_far)

    def speak(self) -> int:
        said = "".join(f"{line}\n" for line in self._lines)
        sys.stderr.buffer.write(said.encode(errors="backslashreplace"))
        sys.stderr.buffer.flush()
        return BLOCK if self._blocks else 0

    def cut_short(self) -> int:
        code = self.speak()
        if self._hook != "commit-msg":
            self._hand_over()
        return code

    def _hand_over(self) -> None:
        from neuro_decisions.index.later import start_worker

        start_worker(self._repository)


def _load() -> None:
    import neuro_decisions.facade
    import neuro_decisions.index.sync  # noqa: F401


def _run(hook: str, arguments: list[str]) -> int:
    from neuro_decisions.git.worktree import locate

    limit = time.monotonic() + float(os.environ.get("NEURO_DECISIONS_HOOK_SECONDS") or _SECONDS)
    meanwhile = None if hook == "commit-msg" else _load
    repository = locate(os.curdir, inherit=True, offline=True, meanwhile=meanwhile)
    run = _Run(repository, hook, limit - _SECONDS_TO_WIND_UP)
    hook_limits.enforce(limit, run.cut_short)
    try:
        run.work(arguments)
    except Exception as error:  # noqa: BLE001 - it is logged
        from neuro_decisions.store.hook_log import log_fault

        log_fault(repository.status_folder, hook, error)
        run.so_far([])
    hook_limits.lift()
    return run.speak()


def main() -> None:
    gc.disable()  # the process is too short to need it
    try:
        code = _run(sys.argv[1], sys.argv[2:])
    except BaseException:  # noqa: BLE001 - with no repository there is no log to write to
        code = 0
    hook_limits.leave(code)
