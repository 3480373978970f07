"""What is installed on Windows, run by sh and by PowerShell."""

import json
import os
import shutil

import pytest

from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.agents.setup import agent_checks, agent_install, hook_config
from neuro_decisions.agents.tool_calls import touches
from neuro_decisions.git.worktree import locate
from support.agent_events import ASK, HOOK, said, tool
from support.real_hosts import QUIET_POWERSHELL
from support.repos import RATIONALE, SCRIPTS

needs_pwsh = pytest.mark.skipif(not shutil.which("pwsh"), reason="needs pwsh")
SHELLS = [
    pytest.param(("sh", "-c"), id="sh"),
    pytest.param(("pwsh", "-NoProfile", "-Command"), id="powershell", marks=needs_pwsh),
]
FOR_CMD = f'cmd /c "{HOOK} gemini 2>NUL || git {HOOK} gemini 2>NUL || exit 0"'


def handler(host, root=None):
    with open(HOSTS[host].hooks_file(root and str(root)), encoding="utf-8") as file:
        (entry,) = json.load(file)["hooks"][HOSTS[host].events[0][0]]
    return entry.get("hooks", [entry])[0]


def answer(repo, shell, command):
    """With git on PATH, and not our program."""
    env = {"PATH": f"{os.path.dirname(shutil.which('git'))}:{os.defpath}", **QUIET_POWERSHELL}
    event = json.dumps({"prompt": f"{ASK} — déjà", "cwd": str(repo.path)}, ensure_ascii=False)
    done = repo.run(shutil.which(shell[0]), *shell[1:], command, input=event, env=env, cwd="src")
    assert done.stderr == ""
    return done.stdout


def path_without_us():
    """The developer may have a copy of their own there."""
    return os.pathsep.join(f for f in os.get_exec_path() if not shutil.which(HOOK, path=f))


def state(repo, host):
    return next(c.state for c in agent_checks.findings(locate(str(repo.path))) if c.check == host)


@pytest.mark.parametrize("shell", SHELLS)
def test_a_user_s_hooks_hold_the_full_path_and_are_silent_once_it_is_gone(
    billing, tmp_path, monkeypatch, shell
):
    program = tmp_path / "Zoë O'Neil (work)" / f"{HOOK}.EXE"
    program.parent.mkdir()
    program.symlink_to(SCRIPTS / HOOK)
    monkeypatch.setattr(hook_config, "ON_WINDOWS", True)
    monkeypatch.setattr(agent_install, "program_path", lambda _: str(program))
    agent_install.install(None, list(HOSTS.values()), [], mcp=False)
    command = handler("claude")["command"]
    keys = {"codex": "commandWindows", "copilot": "powershell"}
    for host in ("codex", "copilot", "gemini", "cursor"):
        assert handler(host)[keys.get(host, "command")] == command.replace(" claude ", f" {host} ")
    assert RATIONALE in said(answer(billing, shell, command))
    monkeypatch.setenv("PATH", path_without_us())
    assert state(billing, "claude") == "ok"
    program.unlink()
    assert answer(billing, shell, command) == ""
    assert state(billing, "claude") == "problem"


@pytest.mark.parametrize("shell", SHELLS)
def test_a_shared_hook_written_for_cmd_is_upgraded_to_one_for_every_system(billing, shell):
    hooks = {event: [{"hooks": [{"command": FOR_CMD}]}] for event, _ in HOSTS["gemini"].events}
    billing.commit("hooks", {".gemini/settings.json": json.dumps({"hooks": hooks})})
    assert state(billing, "gemini") == "warning"
    billing.cli("install-hooks", "--agent", "gemini")
    assert "Already installed" in billing.cli("install-hooks", "--agent", "gemini").stdout
    command = handler("gemini", billing.path)["command"]
    assert str(SCRIPTS) not in command and state(billing, "gemini") == "ok"
    assert RATIONALE in said(answer(billing, shell, command))


def test_claude_s_hooks_for_sh_alone_are_noticed_and_upgraded(billing, monkeypatch):
    billing.cli("install-hooks")
    file = billing.path / HOSTS["claude"].project_hooks
    file.write_text(file.read_text().replace("|PowerShell", ""))
    monkeypatch.setattr(hook_config, "ON_WINDOWS", True)
    assert state(billing, "claude") == "warning"
    agent_install.install(locate(str(billing.path)), [HOSTS["claude"]], [], mcp=False)
    (entry,) = json.loads(file.read_text())["hooks"]["PreToolUse"]
    assert "PowerShell" in entry["matcher"].split("|") and state(billing, "claude") == "ok"


def test_a_user_s_windows_command_that_lacks_the_path_is_noticed(billing, monkeypatch):
    billing.cli("install-hooks", "--agent", "copilot", "--user")
    monkeypatch.setenv("PATH", path_without_us())
    monkeypatch.setattr(hook_config, "ON_WINDOWS", True)
    assert state(billing, "copilot") == "problem"
    agent_install.install(None, [HOSTS["copilot"]], [], mcp=False)
    assert state(billing, "copilot") == "ok"


def test_a_path_that_a_shell_would_expand_is_left_out(monkeypatch):
    monkeypatch.setattr(hook_config, "ON_WINDOWS", True)
    monkeypatch.setattr(agent_install, "program_path", lambda _: f"C:/$(x)/{HOOK}.exe")
    agent_install.install(None, [HOSTS["claude"]], [], mcp=False)
    assert "$" not in handler("claude")["command"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (r"Get-Content .\src\a.ts -Raw", {"./src/a.ts": None}),
        ("gc -LiteralPath 'my file.ts' -TotalCount 20 -Encoding utf8", {"my file.ts": (1, 20)}),
        ("Get-Content -Path:a.ts, b.ts -Tail 5", {"a.ts": None, "b.ts": None}),
        ("Get-Content a.ts | Select-Object -Skip 10 -First 5", {"a.ts": (11, 15)}),
        ("$lines = Get-Content a.ts; $lines[1..5]", {"a.ts": None}),
        ("(Get-Content `\r\n a.ts)[10..20]", {"a.ts": None}),
        ("if ($x) { type a.ts }", {"a.ts": None}),
        ("Set-Location -Path src; Select-String b.ts a.ts -Context 2,3", {"src/a.ts": None}),
        ("sls -Pattern b.ts -SimpleMatch a.ts | select -First 2", {"a.ts": None}),
        ("Select-String -Path a.ts -Pattern 'x|y'", {"a.ts": None}),
        ("git log | Select-String a.ts", {}),
        ("Get-ChildItem a.ts; git gc", {}),
        (["powershell.exe", "-NoProfile", "-Command", "Get-Content a.ts"], {"a.ts": None}),
    ],
)
def test_what_a_powershell_command_reads(command, expected):
    assert {one.path: one.lines for one in touches({"command": command})} == expected


def test_a_read_through_powershell_brings_the_file_s_decisions(billing):
    assert RATIONALE in tool(billing, {"command": r"Select-String -Path .\src\fees.ts round"})
