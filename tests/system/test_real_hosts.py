"""Real agents from npm, each talking to a mock model: the rationale must reach the request.

Their telemetry and updates are off, they get an environment of their own, and their only proxy
is the mock, which forwards nothing.
"""

import json
import subprocess

import pytest

from support.mock_model import Call
from support.real_hosts import needs
from support.repos import FEES

ASK = "call roundFee once at the end"

CODEX = """
model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{url}/v1" }}
projects."{root}".trust_level = "trusted"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
"""


def trust_codex_hooks(stage):
    """What /hooks does: records the hash that Codex itself gives for each hook."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    client = {"clientInfo": {"name": "tests", "version": "1"}}
    with subprocess.Popen(
        ["codex", "app-server"], cwd=stage.repo.path, env=stage.env, text=True, **pipes
    ) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": client},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {}},
        ):
            print(json.dumps(message), file=server.stdin, flush=True)
        listed = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    with (stage.home / ".codex/config.toml").open("a") as config:
        for hook in listed["result"]["data"][0]["hooks"]:
            config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


@needs("codex")
def test_codex_is_told_once_it_trusts_the_hooks_and_again_after_compaction(stage):
    stage.configure(".codex/config.toml", CODEX.format(url=stage.model.url, root=stage.repo.path))
    stage.repo.cli("install-hooks", "--agent", "codex")
    assert stage.run("codex", "exec", ASK) == [(0, 0)]
    assert "/hooks" in stage.repo.cli("doctor", check=False).stdout
    trust_codex_hooks(stage)
    stage.repo.cli("doctor")

    patch = "*** Begin Patch\n*** Update File: mail.py\n@@\n-x = 1\n+cron()\n*** End Patch\n"
    read = Call("exec_command", {"cmd": "sed -n 1,5p src/fees.ts"})
    script = [Call("apply_patch", patch), read._replace(tokens=90_000), None, read]
    told = stage.run("codex", "exec", "--sandbox", "workspace-write", ASK, script=script)
    assert told == [(1, 0), (1, 1), (1, 1), (0, 0), (1, 0)]
    stage.repo.cli("install-hooks", "--agent", "codex", "--mcp")
    assert "enabled: true" in stage.output("codex", "mcp", "get", "neuro-decisions")


@needs("gemini")
def test_gemini_is_told_once_and_again_after_compression(stage):
    stage.set_up_gemini()
    stage.repo.cli("install-hooks", "--agent", "gemini")
    stage.repo.write({"long.txt": FEES * 50})
    fees, mail, long = (
        Call("read_file", {"file_path": name}) for name in ("src/fees.ts", "mail.py", "long.txt")
    )
    told = stage.run("gemini", "-p", ASK, script=[mail, fees, long])
    assert told == [(1, 0), (1, 1), (1, 1), (1, 1)]
    script = [mail._replace(tokens=700_000), fees]
    assert stage.run("gemini", "-r", "latest", "-p", "go", script=script) == [
        (1, 1),
        (0, 0),
        (1, 0),
    ]
    stage.repo.cli("install-hooks", "--agent", "gemini", "--mcp")
    assert "Connected" in stage.output("gemini", "mcp", "list")


@needs("gemini")
def test_gemini_s_subagent_does_not_use_up_what_the_main_agent_needs(stage):
    stage.set_up_gemini()
    stage.repo.cli("install-hooks", "--agent", "gemini")
    mail = Call("read_file", {"file_path": "mail.py"})
    subagent = Call("invoke_agent", {"agent_name": "generalist", "prompt": "look"})
    # It stops without completing its task, so it is asked once more.
    script = [subagent, mail, None, None, mail, mail]
    told = [count for _, count in stage.run("gemini", "-y", "-p", "go", script=script)]
    assert told == [0, 0, 1, 1, 0, 1, 1]


@needs("claude")
def test_claude_code_is_told_once_and_again_after_compaction(stage):
    stage.set_up_claude()
    stage.repo.cli("install-hooks")
    reads = [
        Call("Read", {"file_path": f"{stage.repo.path}/{n}"}) for n in ("mail.py", "src/fees.ts")
    ]
    assert stage.run("claude", "-p", ASK, script=reads) == [(1, 0), (1, 1), (1, 1)]
    assert stage.run("claude", "-c", "-p", ASK) == [(1, 1)]
    stage.run("claude", "-c", "-p", "/compact")
    assert stage.run("claude", "-c", "-p", ASK) == [(1, 0)]
    stage.repo.cli("install-hooks", "--mcp", "--user")
    assert "neuro-decisions mcp" in stage.output("claude", "mcp", "list")


@needs("copilot")
@pytest.mark.parametrize("agents", [["copilot"], ["claude"], ["copilot", "claude"]], ids="+".join)
def test_copilot_is_told_once_through_its_own_hooks_or_claude_s(stage, agents):
    stage.configure(".copilot/config.json", json.dumps({"trustedFolders": [str(stage.repo.path)]}))
    stage.env |= {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_API_KEY": "mock",
        "COPILOT_PROVIDER_BASE_URL": stage.model.url,
    }
    stage.repo.cli("install-hooks", *(f"--agent={name}" for name in agents))
    reads = [Call("view", {"path": f"{stage.repo.path}/{n}"}) for n in ("mail.py", "src/fees.ts")]
    assert stage.run("copilot", "-p", ASK, script=reads) == [(1, 0), (1, 1), (1, 1)]
