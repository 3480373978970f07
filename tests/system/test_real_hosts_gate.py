"""The gate and the skill in real agents: one run of each meets all that they do."""

import contextlib
import json
import re
import subprocess
import threading
from pathlib import Path

import pytest

from neuro_decisions.agents.setup.own_files import SKILL
from support.agent_events import log_of
from support.mock_model import Call
from support.real_hosts import OPENCODE, needs

POOL_RULE = "the plan allows twenty"
RETRY_RULE = "a retry charges twice"
BEFORE, AFTER = "pool_size: 5", "pool_size: 50"
SED = "sed -i s/0/3/ pay.yaml"
COMMIT = "git commit -am Tune"

COMMANDS = {
    "claude": ("claude", "--allowedTools=Read,Edit,Bash", "-p"),
    "codex": ("codex", "exec", "--sandbox", "workspace-write"),
    "gemini": ("gemini", "-y", "-p"),
    "copilot": ("copilot", "--allow-all-tools", "-p"),
    **OPENCODE,
}


def edit_and_shell(program, path):
    """The host's call that makes the guarded edit, and its way to run a command."""
    patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{BEFORE}\n+{AFTER}\n*** End Patch\n"
    snake = {"file_path": path, "old_string": BEFORE, "new_string": AFTER}
    camel = {"oldString": BEFORE, "newString": AFTER}
    edit, shell = {
        "claude": (Call("Edit", snake), "Bash"),
        "codex": (Call("apply_patch", patch), "exec_command"),
        "gemini": (Call("replace", snake | {"instruction": "Tune"}), "run_shell_command"),
        "copilot": (Call("edit", {"path": path, "old_str": BEFORE, "new_str": AFTER}), "bash"),
        "opencode": (Call("edit", {"filePath": path} | camel), "bash"),
        "opencode2": (Call("edit", {"path": path} | camel), "shell"),
    }[program]
    if program == "codex":
        return edit, lambda line: Call(shell, {"cmd": line})
    return edit, lambda line: Call(shell, {"command": line, "description": "Tune"})


@contextlib.contextmanager
def opencode_server(stage):
    """As behind its terminal interface. By itself, version 1's `run` exits as the turn ends."""
    options = {"cwd": stage.repo.path, "env": stage.env, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["opencode", "serve", "--hostname=127.0.0.1"], **options) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
        finally:
            server.kill()


def play(stage, program, script):
    """What app.yaml held at each request."""
    held, ended = [], threading.Event()

    def look():
        held.append((stage.repo.path / "app.yaml").read_text().strip())
        if len(held) > len(script):
            ended.set()

    stage.model.on_request = look
    if program != "opencode":
        stage.run(*COMMANDS[program], "go", script=script)
        return held
    with opencode_server(stage) as url:
        stage.run(*COMMANDS[program], f"--attach={url}", "go", script=script)
        ended.wait(60)
    return held


def set_up(stage, program, agents, *flags):
    pool = f"Decision: the pool is small, as {POOL_RULE}\nRequire: `{BEFORE}` in app.yaml"
    retry = f"Decision: a payment is tried once, as {RETRY_RULE}\nRequire: `retries: 0`"
    stage.repo.commit(f"Pool\n\n{pool}", {"app.yaml": f"{BEFORE}\n"})
    stage.repo.commit(f"Pay\n\n{retry}", {"pay.yaml": "retries: 0\n"})
    getattr(stage, f"set_up_{program.removesuffix('2')}")()
    stage.repo.cli("install-hooks", *(f"--agent={name}" for name in agents.split("+")), *flags)
    stage.repo.cli("scan")
    if program == "codex":
        stage.trust_codex_hooks()


def grew(stage, words):
    """The requests that hold these words more often than the one before."""
    counts = [body.count(words) for body in stage.model.requests]
    return [number for number in range(1, len(counts)) if counts[number] > counts[number - 1]]


# Copilot runs Claude Code's hooks too, and it and OpenCode read Claude Code's skills.
RUNS = [
    ("claude", "claude+codex"),
    ("codex", "claude+codex"),
    ("gemini", "claude+gemini"),
    ("copilot", "copilot"),
    ("copilot", "claude+copilot"),
    ("opencode", "claude+opencode"),
    ("opencode2", "claude+opencode"),
]


@pytest.mark.parametrize(("program", "agents"), [pytest.param(*r, marks=needs(r[0])) for r in RUNS])
def test_an_edit_a_turn_and_a_commit_are_each_stopped_once(stage, program, agents):
    set_up(stage, program, agents, "--gate", "--teach")
    head, path = stage.repo.git("rev-parse", "HEAD"), str(stage.repo.path / "app.yaml")
    edit, shell = edit_and_shell(program, path)
    # Claude Code edits only what it has read.
    first = Call("Read", {"file_path": path}) if program == "claude" else shell("true")
    held = play(stage, program, [first, edit, edit, shell(SED), None, shell(COMMIT)])

    assert held == [BEFORE] * 3 + [AFTER] * 4
    assert 2 in grew(stage, POOL_RULE)
    assert 5 in grew(stage, RETRY_RULE)
    assert 6 in grew(stage, "Supersedes:")
    assert stage.repo.git("rev-parse", "HEAD") == head
    listings = re.findall(rf"(?:- |<name>|<skill name=\\\"){SKILL}\b", stage.model.requests[0])
    assert len(listings) == 1
    assert log_of(stage.repo) == ""


@needs("claude")
def test_claude_code_is_asked_to_propose_once_its_user_approves_a_plan(stage):
    set_up(stage, "claude", "claude", "--teach")
    stage.model.script = [Call("ExitPlanMode", {})]

    def write_the_plan():
        plan = Path(re.search(r"/[\w/.-]+/plans/[\w-]+\.md", stage.model.requests[0])[0])
        plan.parent.mkdir(exist_ok=True)
        plan.write_text("Queue mail in Redis, not Postgres.\n")

    stage.model.on_request = write_the_plan
    formats = ("--input-format=stream-json", "--output-format=stream-json", "--verbose")
    command = ["claude", "-p", "--permission-mode=plan", "--permission-prompt-tool=stdio", *formats]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=stage.repo.path, env=stage.env, **pipes) as claude:

        def say(kind, **fields):
            print(json.dumps({"type": kind, **fields}), file=claude.stdin, flush=True)

        say("user", message={"role": "user", "content": "go"})
        for said in map(json.loads, claude.stdout):
            if said["type"] == "result":
                break
            if said["type"] == "control_request":
                approval = {"behavior": "allow", "updatedInput": said["request"]["input"]}
                answer = {"subtype": "success", "request_id": said["request_id"]}
                say("control_response", response=answer | {"response": approval})
    assert grew(stage, "--status proposed") == [1]
