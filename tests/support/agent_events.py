"""Sending an event to the agents' hook, and reading what it says."""

import json
import re

HOOK = "neuro-decisions-agent-hook"
ASK = "call roundFee once at the end"


def said(output):
    return json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""


def send(repo, event, *arguments, session="one", **options):
    payload = {"session_id": session, "cwd": str(repo.path)} | event
    done = repo.run(HOOK, *(arguments or ["claude"]), input=json.dumps(payload), **options)
    assert done.stderr == ""
    return done.stdout


def prompt(repo, text=ASK, *arguments, **options):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": text}
    return said(send(repo, event, *arguments, **options))


def tool(repo, arguments, **options):
    return said(send(repo, {"hook_event_name": "PreToolUse", "tool_input": arguments}, **options))


def log_of(repo):
    path = repo.path / ".git/neuro-decisions/hooks.log"
    return path.read_text() if path.exists() else ""


def rules_in(text):
    return re.findall(r"^- .*?\brule (\w+)", text, re.M)
