"""What the installed git hooks run. It never fails a commit, and never makes one wait long."""

from __future__ import annotations

import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.git.worktree import Worktree
    from neuro_decisions.index.workspace import Workspace

BLOCK = 3  # the one exit code that the scripts pass on to git
_SECONDS = 2.0


def _said_of(ws: Workspace, hook: str, arguments: list[str]) -> list[str]:
    from neuro_decisions.githooks.operation import operation

    if (sides := operation(ws, hook, arguments)) is None:
        return []
    from neuro_decisions.githooks.notice import notice

    return notice(ws, sides)


def _after_operation(repository: Worktree, hook: str, arguments: list[str]) -> list[str]:
    from neuro_decisions.errors import Busy
    from neuro_decisions.facade import Facade

    facade = Facade(lambda: repository, deadline=time.monotonic() + _SECONDS)
    try:
        return facade.ask(_said_of, hook, arguments)
    except Busy:
        return []


def _load() -> None:
    import neuro_decisions.facade
    import neuro_decisions.index.sync  # noqa: F401


def _run(hook: str, arguments: list[str]) -> int:
    from neuro_decisions.git.worktree import locate

    meanwhile = None if hook == "commit-msg" else _load
    repository = locate(os.curdir, inherit=True, offline=True, meanwhile=meanwhile)
    try:
        if hook == "commit-msg":
            from neuro_decisions.githooks.commit_msg import check_message

            lines, blocks = check_message(repository, arguments[0])
        else:
            lines, blocks = _after_operation(repository, hook, arguments), False
        os.write(2, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
    except BaseException as error:  # noqa: BLE001 - a parser's panic is not an Exception
        from neuro_decisions.store.hook_log import log_fault

        log_fault(repository.status_folder, hook, error)
        return 0
    return BLOCK if blocks else 0


def main() -> None:
    gc.disable()  # the process is too short to need it
    try:
        code = _run(sys.argv[1], sys.argv[2:])
    except BaseException:  # noqa: BLE001 - with no repository there is no log to write to
        code = 0
    os._exit(code)  # everything is closed, and tidying the interpreter would only cost time
