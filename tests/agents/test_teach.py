"""`--teach`: the trailer that a commit lacks, and the choices in an approved plan."""

import json
import time

import pytest

from neuro_decisions.agents.teach.commit_command import read_commit
from support.agent_events import log_of, said, send
from support.repos import FEES, RATIONALE

FLOORED = FEES.replace("Math.round", "Math.floor")
MESSAGE = 'Floor\n\nIt\'s "safe"; really.\n\nReaffirms: 8f42'


@pytest.mark.parametrize(
    "script",
    [
        "git commit -m Floor -m 'It'\"'\"'s \"safe\"; really.' --message='Reaffirms: 8f42'",
        'git commit -qam"Floor\n\nIt\'s \\"safe\\"; really." --trailer Reaffirms=8f42 2>&1 | tail',
        f"git add -A && git commit -m \"$(cat <<'EOF'\n{MESSAGE}\nEOF\n)\" && git status",
        f"git commit -m \"$(cat <<'EOF'\n{MESSAGE}\n   EOF\n   )\"".replace("\n", "\r\n"),
        f"A=1 git -c a.b=c commit -F - <<EOF && git push\n{MESSAGE}\nEOF\n",
        f'cat <<"END" | /usr/bin/git commit --file=-\n{MESSAGE}\nEND',
        f"cat > /tmp/msg <<'EOF'\n{MESSAGE}\nEOF\ngit commit \\\n  -F /tmp/msg",
        "git commit -m $'Floor\\n\\nIt\\'s \"safe\"; really.\\n\\nReaffirms: 8f42'",
        f"git commit -m @'\n{MESSAGE}\n'@",
        "# It's ready\ncd docs; git commit -F ../saved",
    ],
)
def test_a_message_is_read_however_it_is_passed(tmp_path, script):
    (tmp_path / "docs").mkdir()
    (tmp_path / "saved").write_text(f"\ufeff{MESSAGE}", newline="\r\n")
    assert read_commit(script, str(tmp_path)).message.strip() == MESSAGE


def test_what_is_no_commit_or_has_no_message_to_read():
    for script in (
        "git log --grep commit",
        "echo 'git commit -m x'",
        "git commit --dry-run -m x",
        "cat > run.sh <<EOF\ngit commit -m x\nEOF",
        "git commit-tree HEAD",
        "git commit --amend --only -m x",
    ):
        assert read_commit(script, "/") is None, script
    for rest in ("", '-m "$TEXT"', '-m "$(draft)"', "-C HEAD", "--fixup HEAD -m x", "-F absent"):
        assert read_commit(f"git commit {rest}", "/").message is None, rest


def teach(repo, script, *flags, **options):
    event = {"hook_event_name": "PreToolUse", "tool_input": {"command": script}}
    return send(repo, event, "claude", "--teach", *flags, **options)


def test_a_commit_that_drifts_a_decision_is_told_its_trailer_once(billing):
    decision = billing.only()["id"]
    billing.write({"src/fees.ts": FLOORED, "README.md": "# Bills\n"})
    for quiet in (
        "git commit -m 'Nothing is staged'",
        "git add README.md && git commit -m Docs",
        "git add -A && git commit -m Docs README.md",
        f"git commit -am Floor -m 'Reaffirms: {decision[:6]}'",
        f"git commit -am Floor -m 'Decision: floor, to be safe\nSupersedes: {decision}'",
    ):
        assert teach(billing, quiet) == "", quiet
    event = {"hook_event_name": "PreToolUse", "tool_input": {"command": "git commit -am Floor"}}
    assert send(billing, event) == send(billing, event, "claude", "--gate") == ""

    for script in (
        "git commit -am Floor",
        "git add . && git commit -m Floor",
        "cd src && git add '*.ts' && git commit -m Floor",
        "git -C src commit -m Floor fees.ts",
        "git rm -f src/fees.ts; git commit -m Drop",
    ):
        reply = teach(billing, script, session=script)
        assert RATIONALE in said(reply) and f"`Reaffirms: {decision}`" in said(reply), script
        assert "--amend" in said(reply) and "permissionDecision" not in reply
    billing.git("add", "-A")
    billing.write({"src/fees.ts": FEES})
    assert teach(billing, "git commit -m Floor") and not teach(billing, "git commit -m Again")
    assert billing.only()["status"] == "ACTIVE" and log_of(billing) == ""


def test_with_the_gate_that_commit_is_denied_once(billing):
    billing.write({"src/fees.ts": FLOORED})
    output = json.loads(teach(billing, "git commit -am Floor", "--gate"))["hookSpecificOutput"]
    assert output["permissionDecision"] == "deny"
    assert "Supersedes: " in output["permissionDecisionReason"]
    assert teach(billing, "git commit -am Floor", "--gate") == ""


def test_a_host_that_takes_context_only_afterwards_is_told_of_the_commit_that_was_made(billing):
    def after(script="git commit -a", **options):
        event = {"hook_event_name": "AfterTool", "tool_input": {"command": script}}
        return said(send(billing, event, "gemini", "--teach", **options))

    now = {"GIT_COMMITTER_DATE": f"{int(time.time())} +0000"}
    billing.commit("Floor, long ago", {"src/fees.ts": FLOORED})
    assert after() == after("git commit -m 'One that failed'") == ""
    assert RATIONALE in after("git commit -am 'Floor, long ago'", session="three")
    billing.git("commit", "--amend", "-qm", "Floor", env=now)
    assert RATIONALE in after() and after() == ""
    answer = f"Reaffirms: {billing.only()['id']}"
    billing.git("commit", "--amend", "--only", "-qm", f"Floor\n\n{answer}", env=now)
    assert after(session="two") == ""


def test_an_approved_plan_is_asked_once_for_its_choices_and_nothing_is_recorded(billing):
    def plan(host, name, tool, result, flags=("--teach",)):
        event = {"hook_event_name": name, "tool_name": tool, "tool_input": {}}
        return said(send(billing, event | {"tool_response": result}, host, *flags, session=host))

    approval = ("claude", "PostToolUse", "ExitPlanMode", {"plan": "Use Redis", "isAgent": False})
    assert not plan(*approval, flags=["--gate"])
    assert not plan("claude", "PreToolUse", "ExitPlanMode", None)
    assert "`propose`" in plan(*approval) and not plan(*approval)
    assert plan(*approval[:3], {"plan": "Use SQLite"})
    gemini = ("gemini", "AfterTool", "exit_plan_mode")
    assert not plan(*gemini, {"llmContent": "Plan rejected. User feedback: shorter"})
    assert plan(*gemini, {"llmContent": "Plan approved. Switching to Default mode."})
    assert billing.git("status", "--porcelain") == "" and len(billing.decisions()) == 1
