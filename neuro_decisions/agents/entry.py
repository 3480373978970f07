"""What the agents' hooks run: one event on stdin, and one JSON object or nothing on stdout.

It always exits 0, as any other code can cost the user a prompt or a tool call.
"""

from __future__ import annotations

import gc
import os
import sys
import time

from neuro_decisions.upkeep import hook_limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.agents.protocol import HookAnswer, HookEvent, Job
    from neuro_decisions.git.worktree import Worktree

LARGEST_INPUT = 32 << 20
_SECONDS = 10.0  # of the 15 that hosts are told to allow
_SECONDS_AFTER_GIVING_UP = 1.0
_SECONDS_TO_WIND_UP = 1.5  # past the deadline, at which work that can stop by itself does so
_LONGEST = 86_400.0
_SECONDS_VARIABLE = "NEURO_DECISIONS_HOOK_SECONDS"
_LOGGED_AS = "agent-hook"


def _read_input() -> bytes:
    raw = sys.stdin.buffer.read(LARGEST_INPUT + 1)
    while sys.stdin.buffer.read(1 << 20):
        pass  # a host that cannot finish writing reports the hook as failed
    return raw


def _payload(raw: bytes) -> dict[str, object]:
    import json

    if len(raw) > LARGEST_INPUT:
        raise ValueError(f"the event is over {LARGEST_INPUT >> 20} MiB, and was skipped")
    payload = json.loads(raw.decode("utf-8", "replace").removeprefix("\ufeff"), strict=False)
    if not isinstance(payload, dict):
        raise ValueError("the event is not a JSON object")
    return payload


def _mark_of_giving_up(repository: Worktree) -> str:
    return os.path.join(repository.index_folder, "agent-hook-gave-up")


def _give_up(repository: Worktree) -> None:
    from neuro_decisions.store.hook_log import log

    if not os.path.exists(mark := _mark_of_giving_up(repository)):
        said = "out of time or memory; indexing goes on in the background"
        log(repository.status_folder, _LOGGED_AS, said)
        os.close(os.open(mark, os.O_CREAT | os.O_WRONLY, 0o666))


def _cut_short(repository: Worktree | None) -> int:
    if repository:
        from neuro_decisions.index.later import start_worker

        start_worker(repository)
        _give_up(repository)
    return 0


def _patience(repository: Worktree, deadline: float) -> float:
    """A history that takes minutes to read must not cost every event the whole wait."""
    if os.path.exists(_mark_of_giving_up(repository)):
        return min(deadline, time.monotonic() + _SECONDS_AFTER_GIVING_UP)
    return deadline


def _brief(repository: Worktree, event: HookEvent, hook: str, deadline: float) -> HookAnswer:
    from neuro_decisions.agents.briefing import brief
    from neuro_decisions.agents.protocol import HookAnswer

    context = brief(repository, event, hook, deadline)
    if os.path.exists(mark := _mark_of_giving_up(repository)):
        import contextlib

        with contextlib.suppress(OSError):
            os.remove(mark)
    return HookAnswer(context)


def _jobs(event: HookEvent, payload: dict[str, object], arguments: list[str]) -> list[Job]:
    """In order. The first that has something to say gives the answer."""
    jobs: list[Job] = []
    if "--gate" in arguments:
        from neuro_decisions.agents.gate.jobs import gate_jobs, is_no_mere_read

        jobs += gate_jobs(event, payload)
        if is_no_mere_read(event, payload):
            event = event._replace(touches=())
    if "--teach" in arguments:
        from neuro_decisions.agents.teach.jobs import teach_jobs

        jobs += teach_jobs(event, payload, may_stop="--gate" in arguments)
    return [*jobs, (event, _brief)] if event.is_briefed else jobs


def _log(repository: Worktree | None, error: BaseException) -> None:
    from neuro_decisions.git.worktree import locate
    from neuro_decisions.store.hook_log import log_fault

    log_fault(
        (repository or locate(os.curdir, inherit=True, offline=True)).status_folder,
        _LOGGED_AS,
        error,
    )


def _answer(arguments: list[str]) -> str:
    from neuro_decisions.agents.hosts import HOSTS, silencer

    started = time.monotonic()
    raw = _read_input()
    if silencer():
        return ""
    repository = None
    try:
        import json

        from neuro_decisions.agents.places import places
        from neuro_decisions.agents.protocol import read_event, reply
        from neuro_decisions.errors import Busy

        host = arguments[0] if arguments else "claude"
        if host not in HOSTS:
            raise ValueError(f"{host} is not an agent that this version knows")
        deadline = started + min(float(os.environ.get(_SECONDS_VARIABLE) or _SECONDS), _LONGEST)
        payload = _payload(raw)
        del raw
        hook_limits.enforce(deadline + _SECONDS_TO_WIND_UP, lambda: _cut_short(repository))
        event, hook = read_event(host, payload, "--gate" in arguments), " ".join(arguments)
        for about, work in _jobs(event, payload, arguments) if event else ():
            for repository, there in places(about):
                try:
                    said = work(repository, there, hook, _patience(repository, deadline))
                    if said.text:
                        return json.dumps(reply(there, payload, said)) + "\n"
                except Busy:
                    _give_up(repository)
                except Exception as error:  # noqa: BLE001 - the next job may still do its part
                    _log(repository, error)
    except BaseException as error:  # noqa: BLE001 - a parser's panic is not an Exception
        _log(repository, error)
    return ""


def main() -> None:
    gc.disable()  # the process is too short to need it
    try:
        if sys.stdin.isatty():
            print(
                "An agent runs this, with an event on stdin: see `neuro-decisions install-hooks`."
            )
        else:
            answer = _answer(sys.argv[1:])
            hook_limits.lift()
            sys.stdout.write(answer)
        sys.stdout.flush()
    except BaseException:  # noqa: BLE001 - with no repository there is no log to write to
        pass
    hook_limits.leave(0)
