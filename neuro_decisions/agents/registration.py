"""Our MCP server as each host's settings spell it."""

import os
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from neuro_decisions.agents.hosts import Host
from neuro_decisions.agents.settings_file import Settings, member, refusal

SERVER = "neuro-decisions"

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


def add(path: Path, settings: Settings, host: Host, program: str) -> None:
    servers = member(path, *_holder(settings, host), {})
    member(path, servers, SERVER, {}).update(_entry(host, program))


def registered(settings: object, host: Host) -> str | None:
    """The program that these settings start as our server."""
    if not isinstance(settings, dict):
        return None
    holder, key = _holder(settings, host)
    match holder.get(key):
        case {"neuro-decisions": {"command": str(program) | [str(program), *_]}}:
            return program
    return None


def remove(settings: Settings, host: Host) -> None:
    holder, key = _holder(settings, host)
    if isinstance(holder.get(key), dict) and SERVER in holder[key]:
        del holder[key][SERVER]
        if not holder[key]:
            del holder[key]


def codex_config(path: Path, content: bytes, program: str | None) -> bytes:
    """Codex's TOML with our server in it or, given no program, without."""
    try:
        config = tomlkit.parse(content.decode("utf-8-sig"))
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise refusal(path, f"is not valid TOML ({error})") from None
    before = config.unwrap()
    if program:
        config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
        servers = member(path, config, "mcp_servers", {})
        servers.setdefault(SERVER, {})
        member(path, servers, SERVER, {}).update(command=program, args=["mcp"])
    elif isinstance(config.get("mcp_servers"), dict) and SERVER in before["mcp_servers"]:
        del member(path, config, "mcp_servers", {})[SERVER]
    if config.unwrap() == before:
        return content
    text = tomlkit.dumps(config)
    return (text.removesuffix("\n") if text.endswith("\n\n") else text).encode()
