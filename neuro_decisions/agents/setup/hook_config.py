"""Our hooks as each host's settings spell them. What is installed is a promise."""

import os
import shlex
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from neuro_decisions.agents.hosts import PROGRAM, TIMEOUT, Host
from neuro_decisions.agents.setup import features
from neuro_decisions.agents.setup.features import Features
from neuro_decisions.agents.setup.settings_file import Settings, member

# A git alias in the clone's own config finds the program where PATH does not, so that a file
# that may be committed needs no path. It runs the same from sh, fish and cmd.
ALIAS = f"alias.{PROGRAM}"
ON_WINDOWS = os.name == "nt"
_FLAT = ("cursor", "copilot")
_GIT_OPENS = 'git -c "alias.neuro-decisions-hook=!'
_GIT_CLOSES = '" neuro-decisions-hook ; exit 0'  # to cmd, the last words are idle arguments
_LIVE_IN_QUOTES = frozenset('"$`%“”„')  # to sh, PowerShell or cmd


def _for_sh(ways: list[str], arguments: str) -> str:
    """It exits 0 and says nothing when the program is gone."""
    # The event is read even then: a host that cannot finish writing reports the hook as failed.
    gone = "cat >/dev/null 2>&1 || true"
    return "".join(f"{way} {arguments} 2>/dev/null || " for way in ways) + gone


def _for_any_shell(program: str | None, arguments: str) -> str:
    """On Windows a host may use Git Bash, PowerShell or cmd. Each can start git, which has a sh."""
    usable = program and _LIVE_IN_QUOTES.isdisjoint(program)
    first, second = (str(program), PROGRAM) if usable else (PROGRAM, f"git {PROGRAM}")
    # Always quoted, so that Git Bash does not take the whole for a list of paths to convert.
    quoted = "'" + first.replace("'", "'\\''") + "'"
    return _GIT_OPENS + _for_sh([quoted, second], arguments) + _GIT_CLOSES


def script_in(command: str) -> str:
    """What a command hands to sh."""
    return command.removeprefix(_GIT_OPENS).removesuffix(_GIT_CLOSES)


def suits_this_system(host: Host, command: str) -> bool:
    """False for one that is written for the shell of another. Two hosts hold one for each."""
    if host.name in ("codex", "copilot") or script_in(command) != command:
        return True
    return command.startswith("cmd /c") == ON_WINDOWS


def _handler(host: Host, program: str | None, arguments: str, any_shell: bool) -> Settings:
    portable = [PROGRAM, f"git {PROGRAM}"]
    posix = _for_sh([shlex.quote(program), PROGRAM] if program else portable, arguments)
    native = _for_any_shell(program, arguments) if any_shell else posix
    # Codex asks again for trust in a hook that changes, so this changes only to gain a path.
    for_cmd = "".join(f"{way} {arguments} 2>NUL || " for way in portable)
    windows = native if any_shell and program else f'cmd /c "{for_cmd}exit 0"'
    handlers: dict[str, Settings] = {
        "claude": {"command": native, "timeout": TIMEOUT},
        "codex": {"command": posix, "commandWindows": windows, "timeout": TIMEOUT},
        "gemini": {"name": "neuro-decisions", "command": native, "timeout": TIMEOUT * 1000},
        "cursor": {"command": native, "timeout": TIMEOUT},
        "copilot": {"bash": posix, "powershell": windows, "timeoutSec": TIMEOUT},
    }
    return ({} if host.name == "cursor" else {"type": "command"}) | handlers[host.name]


def _command(handler: object) -> str | None:
    """A handler's command, if it is ours."""
    if not isinstance(handler, dict):
        return None
    keys = (*(("commandWindows", "powershell") if ON_WINDOWS else ()), "command", "bash")
    command = next(filter(None, map(handler.get, keys)), None)
    return command if isinstance(command, str) and PROGRAM in command else None


def _handlers(entry: object) -> list[object]:
    nested = entry.get("hooks") if isinstance(entry, dict) else None
    return nested if isinstance(nested, list) else [entry]


def _events(settings: Settings) -> dict[str, list[object]]:
    hooks = settings.get("hooks")
    events = hooks.items() if isinstance(hooks, dict) else ()
    return {event: entries for event, entries in events if isinstance(entries, list)}


def installed(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each event that runs us, with its command."""
    for event, entries in _events(settings).items():
        for entry in entries:
            yield from ((event, found) for found in map(_command, _handlers(entry)) if found)


def features_of(settings: Settings, host: Host) -> Features:
    """What was chosen. A hook that the user put on some other event has no say."""
    known = features.events(host, frozenset(features.FEATURES))
    return features.named_in(command for event, command in installed(settings) if event in known)


def places(settings: Settings) -> Iterator[tuple[str, str, object, Any]]:
    """Each event that runs us, the `group:handler` by which Codex knows it, and those two."""
    for event, entries in _events(settings).items():
        for group, entry in enumerate(entries):
            for number, handler in enumerate(_handlers(entry)):
                if _command(handler):
                    yield event, f"{group}:{number}", entry, handler


def _strip(entries: list[object]) -> int | None:
    """Takes ours out, and returns where the first of them stood."""
    first = None
    for place, entry in reversed(list(enumerate(entries))):
        handlers = _handlers(entry)
        if any(map(_command, handlers)):
            first = place
            handlers[:] = [handler for handler in handlers if not _command(handler)]
            if not handlers:
                del entries[place]
    return first


def add(
    path: Path, settings: Settings, host: Host, program: str | None, user: bool, chosen: Features
) -> None:
    if host.name in _FLAT:
        settings.setdefault("version", 1)
    hooks = member(path, settings, "hooks", {})
    # What a teammate on Windows wrote runs here too, and must go on running there.
    any_shell = ON_WINDOWS or any(
        command.startswith((_GIT_OPENS, "cmd /c")) for _, command in installed(settings)
    )
    wanted = features.events(host, chosen)
    unwanted = features.events(host, features_of(settings, host)).keys() - wanted.keys()
    arguments = " ".join(features.arguments(host, user, chosen))
    for event, matcher in wanted.items():
        handler = _handler(host, program, arguments, any_shell)
        if event == "stop":  # Cursor does not say that it was sent back, but it counts
            handler["loop_limit"] = 1
        entry = handler if host.name in _FLAT else {"hooks": [handler]}
        entries = member(path, hooks, event, [])
        # Codex trusts a hook by its place in the list, so nobody's may shift.
        place = _strip(entries)
        entry = ({"matcher": matcher} if matcher else {}) | entry
        entries.insert(len(entries) if place is None else place, entry)
    remove(settings, unwanted)


def remove(settings: Settings, only: Container[str] | None = None) -> None:
    for event, entries in _events(settings).items():
        if only is not None and event not in only:
            continue
        if _strip(entries) is not None and not entries:
            del settings["hooks"][event]
            # A host that versions the file demands the key.
            if not settings["hooks"] and "version" not in settings:
                del settings["hooks"]
