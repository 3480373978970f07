"""Real agents from npm, each talking to a mock model: the rationale must reach the request.

Their telemetry and updates are off, they get an environment of their own, and their only proxy
is the mock, which forwards nothing.
"""

import pytest

from support.mock_model import Call
from support.real_hosts import OPENCODE, needs
from support.repos import FEES

ASK = "call roundFee once at the end"


@needs("codex")
def test_codex_is_told_once_it_trusts_the_hooks_and_again_after_compaction(stage):
    stage.set_up_codex()
    stage.repo.cli("install-hooks", "--agent", "codex")
    assert stage.run("codex", "exec", ASK) == [(0, 0)]
    assert "type /hooks" in stage.repo.cli("doctor", check=False).stdout
    stage.trust_codex_hooks()
    assert "type /hooks" not in stage.repo.cli("doctor").stdout

    patch = "*** Begin Patch\n*** Update File: mail.py\n@@\n-x = 1\n+cron()\n*** End Patch\n"
    read = Call("exec_command", {"cmd": "sed -n 1,5p src/fees.ts"})
    script = [Call("apply_patch", patch), read._replace(tokens=90_000), None, read]
    told = stage.run("codex", "exec", "--sandbox", "workspace-write", ASK, script=script)
    assert told == [(1, 0), (1, 1), (1, 1), (0, 0), (1, 0)]
    stage.repo.cli("install-hooks", "--agent", "codex", "--mcp")
    assert "enabled: true" in stage.output("codex", "mcp", "get", "neuro-decisions")
    stage.repo.cli("install-hooks", "--agent", "codex", "--teach")
    assert "changed since you trusted them" in stage.repo.cli("doctor").stdout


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
    stage.set_up_copilot()
    stage.repo.cli("install-hooks", *(f"--agent={name}" for name in agents))
    reads = [Call("view", {"path": f"{stage.repo.path}/{n}"}) for n in ("mail.py", "src/fees.ts")]
    assert stage.run("copilot", "-p", ASK, script=reads) == [(1, 0), (1, 1), (1, 1)]


@pytest.mark.parametrize(
    "program", [pytest.param(name, marks=needs(name)) for name in ("opencode", "opencode2")]
)
def test_opencode_is_told_once_though_it_has_the_user_s_plugin_and_the_project_s(stage, program):
    stage.set_up_opencode()
    stage.repo.cli("install-hooks", "--agent", "opencode", "--user")
    stage.repo.cli("install-hooks", "--agent", "opencode")
    key = "filePath" if program == "opencode" else "path"
    reads = [Call("read", {key: f"{stage.repo.path}/{n}"}) for n in ("mail.py", "src/fees.ts")]
    assert stage.run(*OPENCODE[program], ASK, script=reads) == [(1, 0), (1, 1), (1, 1)]
