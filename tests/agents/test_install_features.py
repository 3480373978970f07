"""--gate and --teach: what each installs, keeps and gives back."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from neuro_decisions.agents.setup import own_files
from support.agent_events import HOOK
from support.installing import EVERY_AGENT, HOOK_FILES, PLUGIN, files_in
from support.repos import Repo

SKILL = ".agents/skills/decision-trailers/SKILL.md"
CLAUDE_SKILL = ".claude/skills/decision-trailers/SKILL.md"
# Each host's events, and those tools of their matchers that only these flags add.
ADDED = {
    "--gate": {
        "claude": "Stop",
        "codex": "Stop",
        "gemini": "AfterAgent BeforeTool BeforeTool:replace BeforeTool:write_file",
        "cursor": "preToolUse preToolUse:Delete preToolUse:Write stop",
        "copilot": "agentStop preToolUse preToolUse:apply_patch preToolUse:create preToolUse:edit "
        "preToolUse:str_replace_editor",
    },
    "--teach": {
        "claude": "PostToolUse PostToolUse:ExitPlanMode",
        "codex": "",
        "gemini": "AfterTool:exit_plan_mode AfterTool:run_shell_command",
        "cursor": "postToolUse:Shell",
        "copilot": "postToolUse:bash postToolUse:exit_plan_mode postToolUse:powershell",
    },
}


def entries(repo, host):
    hooks = json.loads((repo.path / HOOK_FILES[host]).read_text())["hooks"]
    return {event: entry for event, (entry,) in hooks.items()}


def watched(repo, host):
    found = entries(repo, host)
    matchers = {event: entry["matcher"] for event, entry in found.items() if "matcher" in entry}
    return {*found, *(f"{e}:{tool}" for e, tools in matchers.items() for tool in tools.split("|"))}


def commands(repo, host):
    handlers = (entry.get("hooks", [entry])[0] for entry in entries(repo, host).values())
    return {handler.get("command") or handler["bash"] for handler in handlers}


def checks(repo):
    return {one["check"]: one for one in repo.json("doctor", check=False)["checks"]}


@pytest.mark.parametrize("flag", ADDED)
def test_a_choice_adds_its_events_outlasts_a_reinstall_and_is_taken_back(repo, flag):
    repo.cli("install-hooks", *EVERY_AGENT)
    plain, before = files_in(repo.path), {host: watched(repo, host) for host in HOOK_FILES}
    assert f"hooks.json), with {flag}" in repo.cli("install-hooks", *EVERY_AGENT, flag).stdout
    for host, added in ADDED[flag].items():
        assert watched(repo, host) == before[host] | set(added.split())
        (command,) = commands(repo, host)
        assert command.count(f" {host} {flag} ") == 2
    chosen = files_in(repo.path)
    assert chosen.keys() - plain.keys() == ({SKILL, CLAUDE_SKILL} if flag == "--teach" else set())

    again = repo.json("install-hooks", *EVERY_AGENT)["agents"]
    assert not any(change["changed"] for change in again)
    assert [c["features"] for c in again if c["part"] == "hooks"] == [[flag[2:]]] * 6
    assert files_in(repo.path) == chosen
    repo.cli("install-hooks", *EVERY_AGENT, f"--no{flag[1:]}")
    assert files_in(repo.path) == plain


@pytest.mark.parametrize("scope", [[], ["--user"]], ids=["repository", "user"])
def test_uninstall_gives_back_the_same_bytes(repo, sealed, scope):
    theirs = {".gemini/settings.json": '{"hooks": {"AfterAgent": [{"hooks": [ ]}]}}'}
    for folder in (repo, Repo(sealed)):
        folder.write(theirs)

    def state():
        exclude = (repo.path / ".git/info/exclude").read_text()
        return files_in(repo.path), files_in(sealed), exclude, sorted(os.listdir(repo.path))

    before = state()
    repo.cli("install-hooks", *EVERY_AGENT, *scope, "--gate", "--teach")
    assert {SKILL, CLAUDE_SKILL} <= files_in(sealed if scope else repo.path).keys()
    assert repo.cli("install-hooks", "--uninstall", "--gate", check=False).returncode == 2
    repo.cli("install-hooks", "--agent=all", *scope, "--uninstall")
    assert state() == before
    assert list(sealed.glob("**/decision-trailers")) == []


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_a_hook_whose_program_is_gone_or_fails_lets_the_host_go_on(repo):
    repo.cli("install-hooks", *EVERY_AGENT, "--gate", "--teach")
    assert entries(repo, "cursor")["stop"]["loop_limit"] == 1
    assert "preToolUse:bash" in watched(repo, "copilot")
    for host in HOOK_FILES:
        (command,) = commands(repo, host)
        for stand_in in ("gone", "false"):
            done = repo.run("sh", "-c", re.sub(rf"\S*{HOOK}", stand_in, command), input="{}")
            assert done.stdout + done.stderr == ""


def test_a_hook_that_the_user_put_on_another_event_stays(repo):
    theirs = [{"hooks": [{"command": f"{HOOK} claude --gate"}]}]
    repo.write({HOOK_FILES["claude"]: json.dumps({"hooks": {"SessionStart": theirs}})})
    repo.cli("install-hooks")
    assert entries(repo, "claude").keys() & {"SessionStart", "Stop"} == {"SessionStart"}


def test_the_skill_stays_while_any_agent_reads_it(repo):
    repo.cli("install-hooks", "--agent=claude", "--agent=codex", "--agent=gemini", "--teach")
    untracked = repo.git("status", "--porcelain", "-uall")
    assert SKILL in untracked and ".claude" not in untracked
    repo.cli("install-hooks", "--agent=codex", "--uninstall")
    assert SKILL in files_in(repo.path)
    repo.commit("Teach")
    said = repo.cli("install-hooks", "--agent=gemini", "--no-teach").stdout
    assert f"Removed Gemini CLI skill ({SKILL})" in said
    assert not (repo.path / ".agents").exists()

    repo.git("add", "-f", CLAUDE_SKILL)
    repo.cli("install-hooks", "--uninstall")
    assert CLAUDE_SKILL in files_in(repo.path)  # it is the team's now


def test_one_folder_of_skills_linked_to_another_holds_one_copy(repo):
    repo.write({".agents/skills/theirs/SKILL.md": "theirs", ".claude/CLAUDE.md": ""})
    (repo.path / ".claude/skills").symlink_to("../.agents/skills")
    repo.commit("skills")
    repo.cli("install-hooks", "--agent=claude", "--agent=codex", "--teach")
    assert SKILL in repo.git("status", "--porcelain", "-uall")
    repo.cli("install-hooks", "--agent=codex", "--uninstall")
    assert (repo.path / CLAUDE_SKILL).exists()
    repo.cli("install-hooks", "--uninstall")
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    "content", [b"mine\n", own_files.skill() + b"More.\n", own_files.skill().replace(b"five", b"6")]
)
def test_a_skill_that_the_user_wrote_or_changed_is_left_alone(repo, content):
    repo.write({CLAUDE_SKILL: content})
    for flag in ("--teach", "--no-teach", "--uninstall"):
        assert f"changed it: {CLAUDE_SKILL}" in repo.cli("install-hooks", flag).stdout
        assert files_in(repo.path)[CLAUDE_SKILL] == content
        assert CLAUDE_SKILL in repo.git("status", "--porcelain", "-uall")


@pytest.mark.parametrize("flag", ["--no-teach", "--uninstall"])
def test_a_hidden_skill_that_was_changed_is_shown_once_it_is_not_ours_to_hide(repo, flag):
    repo.cli("install-hooks", "--teach")
    repo.write({CLAUDE_SKILL: "mine\n"})
    repo.cli("install-hooks", flag)
    assert repo.git("status", "--porcelain", "-uall") == f"?? {CLAUDE_SKILL}"


def test_a_checkout_s_line_ends_are_no_edit_and_another_release_s_skill_is_renewed(repo):
    windows = b"\xef\xbb\xbf" + own_files.skill().replace(b"\n", b"\r\n")
    repo.write({SKILL: windows, CLAUDE_SKILL: b"old\n\n<!-- 01d09d19c213 -->\n"})
    repo.cli("install-hooks", "--agent=claude", "--agent=codex", "--teach")
    files = files_in(repo.path)
    assert (files[SKILL], files[CLAUDE_SKILL]) == (windows, own_files.skill())
    (repo.path / HOOK_FILES["codex"]).unlink()
    repo.cli("install-hooks", "--agent=all", "--uninstall")
    assert files_in(repo.path) == {}


def test_a_plugin_that_the_user_changed_is_neither_rewritten_nor_removed(repo):
    opencode = ("install-hooks", "--agent=opencode")
    repo.cli(*opencode, "--gate")
    repo.write({PLUGIN: (mine := files_in(repo.path)[PLUGIN] + b"// mine\n")})
    assert "changed it" in repo.cli(*opencode).stdout
    assert "move it away" in repo.cli(*opencode, "--no-gate", check=False).stderr
    assert "until you delete it" in repo.cli(*opencode, "--uninstall").stdout
    assert files_in(repo.path) == {PLUGIN: mine}


def test_the_skill_s_examples_are_sound_and_their_guards_hold_and_break(repo):
    text = own_files.skill().decode()
    head = yaml.safe_load(text.split("---")[1])
    assert head["name"] == own_files.SKILL and len(head["description"]) <= 1024
    first, second = re.findall(r"(?s)```\n(.*?)```", text)
    repo.commit("Start", {"src/middleware/auth.ts": "export const auth = 1;\n"})
    repo.commit(f"Resolve\n\n{first}", {"src/orders.ts": "export function resolveOrgId(r) {}\n"})
    repo.commit(f"Pool\n\n{second}", {"app.yaml": "pool_size: 5\n"})
    assert repo.json("lint", "--all") == []
    found = [(len(d["rejected"]), len(d["guards"]), d["status"]) for d in repo.decisions()]
    assert found == [(1, 1, "ACTIVE")] * 2
    undone = {"src/middleware/auth.ts": "resolveOrgId(request);\n", "app.yaml": "pool_size: 9\n"}
    repo.commit("Tidy", undone)
    assert [d["stale"] and d["stale"]["drift"] for d in repo.decisions()] == ["direct"] * 2


def test_doctor_reports_the_choices_and_what_they_lack(repo):
    repo.cli("install-hooks", "--agent=claude", "--agent=opencode", "--gate")
    repo.cli("install-hooks", "--teach")
    found = checks(repo)
    assert found["claude"]["detail"].endswith("(gate on, teach on)")
    assert found["opencode"]["detail"].endswith("(gate on, teach off)")
    assert found["claude skill"]["state"] == "ok"

    settings = json.loads(files_in(repo.path)[HOOK_FILES["claude"]])
    del settings["hooks"]["Stop"]
    repo.write({HOOK_FILES["claude"]: json.dumps(settings), CLAUDE_SKILL: None})
    found = checks(repo)
    assert "no hook for Stop" in found["claude"]["detail"]
    assert found["claude skill"]["state"] == "problem"
    repo.cli(*found["claude"]["fix"].split()[1:])
    repo.cli("doctor")


def test_turning_the_gate_off_here_says_that_the_user_s_is_still_on(repo):
    repo.cli("install-hooks", "--user", "--gate")
    assert "still have the gate" in repo.cli("install-hooks", "--no-gate").stdout


def test_init_asks_on_a_terminal_and_elsewhere_leaves_them_off(repo, tmp_path):
    pty = pytest.importorskip("pty")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    only_git = {"PATH": str(tmp_path)}
    repo.write({".claude/CLAUDE.md": ""})

    def chosen():
        return re.findall(r"--\w+", commands(repo, "claude").pop().partition("||")[0])

    def answering(typed):
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        command = [shutil.which("neuro-decisions"), "init", "--no-model"]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        subprocess.run(command, cwd=repo.path, env=os.environ | only_git, timeout=60, **streams)
        for end in (ours, theirs):
            os.close(end)
        return chosen()

    assert "init --gate" in repo.cli("init", env=only_git).stdout
    assert chosen() == []
    assert answering(b"y\n\n") == ["--gate"]
    assert answering(b"y\n") == ["--gate", "--teach"]
    assert "init --" not in repo.cli("init", "--no-gate", env=only_git).stdout
    assert chosen() == ["--teach"]
