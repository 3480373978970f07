"""The installed plugin, run by Node in place of OpenCode, with programs that misbehave."""

import json
import shlex
import shutil

import pytest

from support.agent_events import HOOK
from support.installing import PLUGIN, script

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node")

TEXT = "$(touch hit) `touch hit` é"
DRIVER = """
import plugin from "./plugin.mjs";
const [text, sent] = [process.argv[2], []];
const session = {
  get: async ({ path }) => ({ data: path.id === "child" ? { parentID: "one" } : {} }),
  promptAsync: async ({ body }) => sent.push(body),
};
const hooks = await plugin.server({ client: { session }, directory: process.cwd() });
const happen = (type) => hooks.event({ event: { type, properties: { sessionID: "one" } } });
const prompt = (parts) =>
  hooks["chat.message"]({ sessionID: "one" }, { message: { id: "m", agent: "plan" }, parts });
const parts = [{ id: "p", type: "text", text }];
await prompt(parts);
const call = { tool: "edit", sessionID: "child", args: { newString: text } };
const denial = await hooks["tool.execute.before"](call, call).catch((error) => error.message);
const result = { output: "done" };
await hooks["tool.execute.after"](call, result);
await hooks["tool.execute.after"]({ ...call, tool: "glob" }, result);
await happen("session.idle");
await prompt([{ type: "text", text: "back", synthetic: true }]);
await happen("session.idle");
await prompt([{ type: "text", text: "back", synthetic: true }]);
await happen("session.error");
await happen("session.idle");
const context = parts.slice(1).map((part) => part.text);
console.log(JSON.stringify({ context, denial, output: result.output, sent }));
"""
OBJECTION = {
    "decision": "block",
    "reason": "go back",
    "hookSpecificOutput": {
        "additionalContext": "why",
        "permissionDecision": "deny",
        "permissionDecisionReason": "no",
    },
}


def driven(repo, tmp_path, body, seconds=15):
    """With the program off PATH, where only the clone's config can lead."""
    repo.cli("install-hooks", "--agent=opencode", "--gate")
    program = tmp_path / "O'Neil's tools" / HOOK
    if body is not None:
        script(program, f"#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n")
    repo.git("config", f"alias.{HOOK}", f"!{shlex.quote(str(program))}")
    plugin = (repo.path / PLUGIN).read_text().replace("SECONDS = 15", f"SECONDS = {seconds}")
    repo.write({"plugin.mjs": plugin, "driver.mjs": DRIVER})
    (tmp_path / "git").symlink_to(shutil.which("git"))
    done = repo.run(shutil.which("node"), "driver.mjs", TEXT, env={"PATH": str(tmp_path)})
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_events_reach_the_program_as_they_are_and_the_agent_is_sent_back_once(repo, tmp_path):
    body = f"cat >> events; echo >> events; echo \"$*\" > words; echo '{json.dumps(OBJECTION)}'"
    back = {"agent": "plan", "parts": [{"type": "text", "text": "go back", "synthetic": True}]}
    outcome = {"context": ["why"], "denial": "no", "output": "done\n\nwhy", "sent": [back]}
    assert driven(repo, tmp_path, body) == outcome
    common = {"cwd": str(repo.path), "session_id": "one"}
    edit = {"agent_id": "child", "tool_name": "edit", "tool_input": {"newString": TEXT}}
    assert list(map(json.loads, (repo.path / "events").read_text().splitlines())) == [
        common | {"hook_event_name": "UserPromptSubmit", "prompt": TEXT},
        common | {"hook_event_name": "PreToolUse"} | edit,
        common | {"hook_event_name": "PostToolUse"} | edit,
        common | {"hook_event_name": "Stop", "stop_hook_active": False},
        common | {"hook_event_name": "Stop", "stop_hook_active": True},
    ]
    assert (repo.path / "words").read_text() == "opencode --gate\n"
    assert not (repo.path / "hit").exists()


@pytest.mark.parametrize(
    "body",
    [None, "echo '{'", "echo null", f"echo '{json.dumps(OBJECTION)}'; exit 2", "exec sleep 600"],
    ids=["gone", "garbled", "null", "failed", "hung"],
)
def test_a_program_that_gives_no_good_answer_changes_nothing(repo, tmp_path, body):
    assert driven(repo, tmp_path, body, 0.5) == {"context": [], "output": "done", "sent": []}
