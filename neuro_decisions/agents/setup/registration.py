"""Our MCP server as each host's settings spell it."""

import contextlib
import os
import re
import tomllib
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from neuro_decisions.agents.hosts import Host
from neuro_decisions.agents.setup.settings_file import Settings, member, refusal

SERVER = "neuro-decisions"

_TABLE = re.compile(
    rf"(?:\A|\r?\n)\[mcp_servers\.{SERVER}\]\r?\ncommand = .*\nargs = \[\"mcp\"\]\r?\n"
)
_FILES = {  # under the repository's root, and under the host's own folder
    "claude": (".mcp.json", ".claude.json"),
    "codex": (".codex/config.toml", "config.toml"),
    "gemini": (".gemini/settings.json", "settings.json"),
    "cursor": (".cursor/mcp.json", "mcp.json"),
    "copilot": (".mcp.json", "mcp-config.json"),
    "opencode": ("opencode.json", "opencode.json"),
}


def servers_file(host: Host, root: str | None) -> Path:
    """The file that lists its servers for the repository at `root`, or for the user."""
    project, user = _FILES[host.name]
    if root:
        return Path(root, project)
    if host.name == "claude" and not os.environ.get("CLAUDE_CONFIG_DIR"):
        return Path.home() / user
    return Path(host.user_folder, user)


def _entry(host: Host, program: str) -> Settings:
    common = {"command": program, "args": ["mcp"]}
    entries: dict[str, Settings] = {
        "claude": {"type": "stdio", **common},
        "gemini": common,
        # Cursor does not start a server in the workspace.
        "cursor": {"type": "stdio", **common, "args": ["-C", "${workspaceFolder}", "mcp"]},
        "copilot": {"type": "stdio", **common, "tools": ["*"]},
        "opencode": {"type": "local", "command": [program, "mcp"]},
    }
    return entries[host.name]


def _key(host: Host) -> str:
    return {"opencode": "mcp", "codex": "mcp_servers"}.get(host.name, "mcpServers")


def _holder(settings: Settings, host: Host) -> tuple[Settings, str]:
    """OpenCode 2 reads version 1's flat list, but not mixed with its own `mcp.servers`."""
    servers = settings.get(_key(host))
    if host.name == "opencode" and isinstance(servers, dict):
        inner = servers.get("servers")
        if isinstance(inner, dict) and "type" not in inner:
            return servers, "servers"
    return settings, _key(host)


def _program(entry: object) -> str | None:
    match entry:
        case {"command": str(program) | [str(program), *_]}:
            return program
    return None


def _is_ours(entry: object) -> bool:
    """One that starts the server in another way, through uvx or a container, is the user's."""
    return Path(_program(entry) or "").stem == SERVER


def _enter(path: Path, servers: Settings, ours: Settings) -> None:
    """An entry that is there keeps what the user set in it; only a full path is brought up."""
    entry = member(path, servers, SERVER, {})
    if entry and not _is_ours(entry):
        return
    for key, value in ours.items():
        entry.setdefault(key, value)
    if (program := _program(ours)) != SERVER:
        command = entry["command"]
        entry["command"] = [program, *command[1:]] if isinstance(command, list) else program


def add(path: Path, settings: Settings, host: Host, program: str) -> None:
    _enter(path, member(path, *_holder(settings, host), {}), _entry(host, program))


def registered(settings: object, host: Host) -> str | None:
    """The program that these settings start as our server."""
    if not isinstance(settings, dict):
        return None
    holder, key = _holder(settings, host)
    servers = holder.get(key)
    return _program(servers.get(SERVER)) if isinstance(servers, dict) else None


def remove(path: Path, settings: Settings, host: Host) -> None:
    holder, key = _holder(settings, host)
    if isinstance(holder.get(key), dict) and _is_ours(holder[key].get(SERVER)):
        del holder[key][SERVER]
        # A file that is only for servers is invalid without the key.
        if not holder[key] and "mcp" not in path.name:
            del holder[key]


def _with_table(text: str, program: str | None) -> str:
    """With our table at the end, or without it. Each is the exact undoing of the other."""
    if not program:
        return _TABLE.sub("", text)
    table = tomlkit.dumps({"mcp_servers": {SERVER: {"command": program, "args": ["mcp"]}}})
    return text + (f"\n{table}" if text else table).replace("\n", "\r\n" if "\r" in text else "\n")


def codex_config(path: Path, content: bytes, program: str | None) -> bytes:
    """Codex's TOML with our server in it or, given no program, without."""
    try:
        text = content.decode("utf-8-sig")
        config = tomlkit.parse(text)
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise refusal(path, f"is not valid TOML ({error})") from None
    before = config.unwrap()
    servers = before.get("mcp_servers")
    if program:
        config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
        servers = member(path, config, "mcp_servers", {})
        servers.setdefault(SERVER, {})
        _enter(path, servers, {"command": program, "args": ["mcp"]})
    elif isinstance(servers, dict) and _is_ours(servers.get(SERVER)):
        del member(path, config, "mcp_servers", {})[SERVER]
    if config.unwrap() == before:
        return content
    # tomlkit would part a comment from the table below it, so it writes only what it must.
    plain, changed = _with_table(text, program), tomlkit.dumps(config)
    with contextlib.suppress(tomllib.TOMLDecodeError):
        if {"mcp_servers": {}} | tomllib.loads(plain) == config.unwrap():
            changed = plain
    return content.removesuffix(text.encode()) + changed.encode()
