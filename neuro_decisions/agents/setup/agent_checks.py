"""Whether each agent would really run our hooks and start our server. No command is run to see."""

import contextlib
import hashlib
import json
import re
import shlex
import tomllib
from collections.abc import Iterator
from pathlib import Path

from neuro_decisions.agents.hosts import HOSTS, PROGRAM, Host, silencer
from neuro_decisions.agents.setup import (
    agent_install,
    drafts,
    features,
    hook_config,
    own_files,
    registration,
    settings_file,
)
from neuro_decisions.agents.setup.features import FEATURES, TEACH, Features
from neuro_decisions.agents.setup.settings_file import Settings
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import config as git_config
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.programs import can_start
from neuro_decisions.upkeep.checkup import OFF, OK, PROBLEM, WARNING, Checkup
from neuro_decisions.userfiles import display

Obstacle = tuple[str, str]  # what is in the way, and the fix


def _setting(repository: Worktree, path: Path, *keys: str) -> object:
    """A value in one of the host's own files, or None. The host reports those that are broken."""
    value: object = None
    with contextlib.suppress(OSError, ValueError, DecisionsError):
        content = drafts.read(repository, path)
        if path.suffix == ".toml":
            value = tomllib.loads(content.decode("utf-8-sig"))
        else:
            value = settings_file.parse(path, re.sub(rb"(?m)^[ \t]*//.*", b"", content))
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _switched_off(repository: Worktree, host: Host) -> Obstacle | None:
    """Of each host's files, the first that speaks of a switch decides it."""
    root = repository.root or repository.git_dir
    project, user = Path(root, f".{host.name}"), Path(host.user_folder)
    settings = [project / "settings.json", user / "settings.json"]
    switches = {
        "claude": ([project / "settings.local.json", *settings], "disableAllHooks", True),
        "codex": ([project / "config.toml", user / "config.toml"], "features.hooks", False),
        "gemini": (settings, "hooksConfig.enabled", False),
        "copilot": ([user / "settings.json", user / "config.json"], "disableAllHooks", True),
    }
    files, key, off = switches.get(host.name, ([], "", True))
    for file in files:
        if (value := _setting(repository, file, *key.split("."))) is off:
            return f"{key} turns hooks off", f"remove {key} from {display(file, root)}"
        if value is not None:
            break
    for file in settings if host.name == "gemini" else ():
        names = _setting(repository, file, "hooksConfig", "disabled")
        if isinstance(names, list) and "neuro-decisions" in names:
            return "they are disabled", "type `/hooks enable neuro-decisions` in Gemini CLI"
    return None


def _codex_hash(event: str, group: object, handler: Settings) -> str:
    """What Codex records when a hook is trusted: a digest of it as it would be run here."""
    run = {"async": False} | handler
    if (windows := run.pop("commandWindows", None)) and hook_config.ON_WINDOWS:
        run["command"] = windows
    hook = (group if isinstance(group, dict) else {}) | {"event_name": event, "hooks": [run]}
    text = json.dumps(hook, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _trust_of_codex(repository: Worktree, path: Path) -> Iterator[tuple[str, Settings, str]]:
    """Each of our events, what Codex has recorded of it, and the hash that it would have now."""
    config = Path(HOSTS["codex"].user_folder, "config.toml")
    state = _setting(repository, config, "hooks", "state")
    settings = settings_file.parse(path, path.read_bytes())
    for event, place, group, handler in hook_config.places(settings):
        name = re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
        entry = state.get(f"{path}:{name}:{place}") if isinstance(state, dict) else None
        yield event, entry if isinstance(entry, dict) else {}, _codex_hash(name, group, handler)


def _untrusted_by_codex(repository: Worktree, path: Path) -> Obstacle | None:
    for event, entry, _ in _trust_of_codex(repository, path):
        if "trusted_hash" not in entry:
            return "Codex skips hooks until you trust them", "type /hooks in Codex"
        if entry.get("enabled") is False:
            return f"{event} is turned off", "type /hooks in Codex"
    return None


def _reaches_program(repository: Worktree, command: str) -> bool:
    alias = (git_config.value(repository, hook_config.ALIAS) or "").removeprefix("!")
    ways = [PROGRAM]
    for line in (hook_config.script_in(command), alias if f"git {PROGRAM}" in command else ""):
        with contextlib.suppress(ValueError):
            ways += [
                word for word in shlex.split(line) if "/" in word and Path(word).stem == PROGRAM
            ]
    return any(map(can_start, ways))


def _plugin_obstacle(repository: Worktree, path: Path, again: str) -> Obstacle | None:
    program = own_files.program_of_plugin(path.read_bytes())
    found = (program and can_start(program)) or _reaches_program(repository, f"git {PROGRAM}")
    return None if found else (f"the plugin cannot find {PROGRAM}", again)


def _obstacle(repository: Worktree, host: Host, path: Path, again: str) -> Obstacle | None:
    if host.name == "opencode":
        return _plugin_obstacle(repository, path, again)
    try:
        settings = settings_file.parse(path, drafts.read(repository, path))
    except DecisionsError as error:
        return str(error).partition(", so nothing")[0], f"mend the file, then run {again}"
    commands = dict(hook_config.installed(settings))
    needed = features.events(host, hook_config.features_of(settings, host))
    if missing := [event for event in needed if event not in commands]:
        return f"there is no hook for {', '.join(missing)}", again
    if not all(_reaches_program(repository, command) for command in set(commands.values())):
        return f"the hooks cannot find {PROGRAM}", again
    switched = _switched_off(repository, host)
    return switched or (_untrusted_by_codex(repository, path) if host.name == "codex" else None)


def _doubt(repository: Worktree, host: Host, path: Path, again: str) -> Obstacle | None:
    """What may keep them from running, as far as can be told from outside the host."""
    if host.name == "opencode":
        return None
    commands = hook_config.installed(settings_file.parse(path, path.read_bytes()))
    if not all(hook_config.suits_this_system(host, command) for _, command in commands):
        return f"the hooks are written for a shell that {host.title} may not use here", again
    trust = _trust_of_codex(repository, path) if host.name == "codex" else ()
    if any(entry["trusted_hash"] != now for _, entry, now in trust):
        return "the hooks have changed since you trusted them", "type /hooks in Codex"
    return None


def _again(host: Host, root: str | None) -> str:
    return f"neuro-decisions install-hooks --agent {host.name}{'' if root else ' --user'}"


def _hooks(repository: Worktree, host: Host, root: str | None, chosen: Features) -> Checkup:
    path, again = Path(host.hooks_file(root)), _again(host, root)
    where = display(path, repository.root)
    if obstacle := _obstacle(repository, host, path, again):
        return Checkup(host.name, PROBLEM, f"{where}: {obstacle[0]}", obstacle[1])
    if doubt := _doubt(repository, host, path, again):
        return Checkup(host.name, WARNING, f"{where}: {doubt[0]}", doubt[1])
    if variable := silencer():
        return Checkup(host.name, WARNING, f"{variable} silences its hooks", f"unset {variable}")
    states = ", ".join(f"{name} {'on' if name in chosen else 'off'}" for name in FEATURES)
    return Checkup(host.name, OK, f"{host.title} runs the hooks in {where} ({states})")


def _skill(repository: Worktree, host: Host, root: str | None) -> Checkup:
    path, check = own_files.skill_file(host, root), f"{host.name} skill"
    where = display(path, repository.root)
    if not path.is_file():
        return Checkup(check, PROBLEM, f"{where} is missing", _again(host, root))
    content = path.read_bytes()
    if not own_files.is_untouched(content):
        return Checkup(check, OK, f"{where}, which you wrote or changed")
    if own_files.plain(content) != own_files.skill():
        return Checkup(check, WARNING, f"{where} is from another release", _again(host, root))
    return Checkup(check, OK, where)


def _server(repository: Worktree, host: Host, root: str | None) -> Checkup | None:
    path = registration.servers_file(host, root)
    program = registration.registered(_setting(repository, path), host)
    if program is None:
        return None
    check, where = f"{host.name} mcp", display(path, repository.root)
    if not can_start(program):
        again = f"neuro-decisions install-hooks --agent {host.name} --mcp --user"
        fix = f"put it on PATH, or run {again}" if root else again
        return Checkup(check, PROBLEM, f"{where}: {program} is not there to start", fix)
    if missing := agent_install.missing_server_extra():
        return Checkup(check, PROBLEM, *missing.split("\n", 1))
    return Checkup(check, OK, f"registered in {where}")


def findings(repository: Worktree) -> Iterator[Checkup]:
    scopes = dict.fromkeys((repository.root, None))
    found = agent_install.found_hosts(repository.root)
    for host in HOSTS.values():
        hooked = [root for root in scopes if host.is_hooked(root)]
        for root in hooked:
            chosen = agent_install.installed_features(repository if root else None, host)
            yield _hooks(repository, host, root, chosen)
            if TEACH in chosen:
                yield _skill(repository, host, root)
        if host in found and not hooked:
            fix = f"neuro-decisions install-hooks --agent {host.name}"
            yield Checkup(host.name, OFF, f"{host.title} is here, without our hooks", fix)
        # Claude Code and Copilot share a project's .mcp.json, and few have both.
        for root in scopes if hooked or host in found else ():
            if finding := _server(repository, host, root):
                yield finding
