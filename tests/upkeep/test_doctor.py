"""`init` sets everything up; `doctor` finds what is broken, and each fix that it names works."""

import json
import os
import shutil

import pytest

from support.repos import SCRIPTS, Repo

pytestmark = pytest.mark.skipif(os.name == "nt", reason="links git into a folder of its own")


@pytest.fixture(autouse=True)
def no_agent_on_path(tmp_path, monkeypatch, sealed):
    (tmp_path / "bin").mkdir()
    for name in ("git", "sh", "chmod"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{tmp_path / 'bin'}")


def checks(repo, **options):
    done = repo.cli("doctor", "--json", check=False, **options)
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"])
    assert all(check["fix"] for check in report["checks"] if check["state"] != "ok")
    return {check["check"]: check for check in report["checks"]}


def troubles(repo, **options):
    found = checks(repo, **options).items()
    return {name: check["state"] for name, check in found if check["state"] != "ok"}


def apply_fix(repo, name):
    repo.run("sh", "-c", checks(repo)[name]["fix"])


def test_init_sets_up_git_and_the_agents_that_are_found(billing, sealed):
    (sealed / ".claude").mkdir()
    billing.write({".gemini/settings.json": "{}"})
    assert troubles(billing) == {"git hooks": "off", "claude": "off", "gemini": "off"}
    done = billing.json("init", "--lint", "--mcp")
    assert done["total"] == 1
    assert [hook["hook"] for hook in done["hooks"] if not hook["problem"]] == [
        *("post-commit", "post-merge", "post-rewrite", "commit-msg")
    ]
    assert troubles(billing) == {}
    assert {"claude", "gemini", "claude mcp", "gemini mcp"} <= checks(billing).keys()
    assert not any(change["changed"] for change in billing.json("init", "--mcp")["agents"])
    billing.write({"src/fees.ts": "export const roundFee = 1;\n"})
    assert "STALE" in billing.run("git", "commit", "-qam", "rewrite").stderr


def test_init_with_no_agent_and_no_commit_says_what_comes_next(repo):
    said = repo.cli("init").stdout
    assert "`Decision:`" in said
    assert "install-hooks --agent" in said


def test_init_does_the_half_that_is_not_refused(billing):
    billing.write({".claude/settings.local.json": "{"})
    done = billing.cli("init", check=False)
    assert done.returncode == 1
    assert "Installed post-commit" in done.stdout
    assert "settings.local.json" in done.stderr


def test_a_hook_that_git_would_not_run_is_a_problem(billing):
    billing.cli("init-hook")
    (billing.path / ".git/hooks/post-merge").chmod(0o644)
    assert troubles(billing) == {"post-merge": "problem"}
    apply_fix(billing, "post-merge")
    assert troubles(billing) == {}
    billing.git("config", "core.hooksPath", ".githooks")
    assert troubles(billing)["post-commit"] == "problem"
    apply_fix(billing, "post-commit")
    assert troubles(billing) == {}


def test_hooks_that_were_turned_off_get_a_fix_that_works(billing):
    billing.cli("init-hook")
    billing.git("config", "core.hooksPath", os.devnull)
    (fix,) = {
        c["fix"] for c in billing.json("doctor", check=False)["checks"] if c["state"] == "problem"
    }
    billing.run(*fix.split())
    assert billing.json("doctor")["ok"]


def test_a_hook_whose_python_is_gone_is_a_problem(billing, tmp_path):
    billing.cli("init-hook")
    orphan = tmp_path / "neuro-decisions-git-hook"
    orphan.write_text("#!/gone/python\n")
    orphan.chmod(0o755)
    hook = billing.path / ".git/hooks/post-commit"
    hook.write_text(hook.read_text().replace(os.path.realpath(SCRIPTS), str(tmp_path)))
    assert troubles(billing) == {"post-commit": "problem"}
    apply_fix(billing, "post-commit")
    assert troubles(billing) == {}


def test_committed_agent_hooks_that_cannot_find_the_program_are_a_problem(billing, tmp_path):
    billing.cli("install-hooks", "--agent=cursor")
    billing.commit("share the hooks")
    teammate = billing.clone(tmp_path / "teammate")
    off_path = {"PATH": str(tmp_path / "bin")}
    assert troubles(teammate, env=off_path)["cursor"] == "problem"
    apply_fix_off_path = checks(teammate, env=off_path)["cursor"]["fix"].split()[1:]
    teammate.cli(*apply_fix_off_path, env=off_path)
    assert "cursor" not in troubles(teammate, env=off_path)
    assert teammate.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("agent", "file", "change", "cause"),
    [
        ("claude", ".claude/settings.json", {"disableAllHooks": True}, "disableAllHooks"),
        ("claude", ".claude/settings.local.json", {"x": "\n"}, "not plain JSON"),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}, "hooksConfig"),
        (
            "gemini",
            ".gemini/settings.json",
            {"hooksConfig": {"disabled": ["neuro-decisions"]}},
            "dis",
        ),
        ("codex", ".codex/hooks.json", {}, "trust"),
    ],
)
def test_an_agent_that_would_skip_its_hooks_is_a_problem(billing, agent, file, change, cause):
    billing.cli("install-hooks", "--agent", agent)
    path = billing.path / file
    settings = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps(settings | change).replace("\\n", "\n"))
    finding = checks(billing)[agent]
    assert finding["state"] == "problem"
    assert cause in finding["detail"]


def test_a_missing_event_is_put_back_by_the_fix(billing):
    billing.cli("install-hooks", "--user")
    path = billing.path.home() / ".claude/settings.json"
    path.write_text(path.read_text().replace("PreToolUse", "Notification"))
    assert "PreToolUse" in checks(billing)["claude"]["detail"]
    apply_fix(billing, "claude")
    assert "claude" not in troubles(billing)
    assert troubles(billing, env={"NEURO_DECISIONS_INJECT": "0"})["claude"] == "warning"


def test_doctor_runs_no_command_from_a_settings_file(billing):
    billing.cli("install-hooks", "--agent=cursor")
    path = billing.path / ".cursor/hooks.json"
    path.write_text(path.read_text().replace("|| true", "; echo > ran"))
    assert "cursor" in checks(billing)
    assert not (billing.path / "ran").exists()


def test_a_shallow_clone_is_told_how_to_get_the_rest(billing, tmp_path):
    shallow = billing.clone(tmp_path / "shallow", "--depth=1")
    assert troubles(shallow)["history"] == "warning"
    apply_fix(shallow, "history")
    assert "history" not in troubles(shallow)


def test_a_damaged_status_store_is_reported_with_the_way_back(billing):
    billing.cli("invalidate", billing.only()["id"], "--reason", "gone")
    assert "1 verdict" in checks(billing)["status.db"]["detail"]
    billing.write({".git/neuro-decisions/status.db": "garbage" * 200})
    assert checks(billing)["status.db"]["fix"] == "neuro-decisions doctor --fix"
    assert (billing.path / ".git/neuro-decisions/status.db").read_text() == "garbage" * 200


def test_a_setting_that_is_ignored_is_a_warning(billing):
    billing.git("config", "decisions.maxDecisions", "lots")
    assert "maxdecisions" in checks(billing)["settings"]["detail"].lower()


def test_the_log_and_the_last_injections_are_shown_without_the_prompt(billing):
    billing.run("neuro-decisions-agent-hook", "claude", input="{")
    event = {"session_id": "s", "prompt": "roundFee; my password is swordfish"}
    answer = json.loads(
        billing.run("neuro-decisions-agent-hook", "codex", input=json.dumps(event)).stdout
    )
    report, decision = billing.json("doctor"), billing.only()["id"]
    (injection,) = report["injections"]
    assert injection | {"date": None} == {
        "date": None,
        "agent": "codex",
        "event": "prompt",
        "files": [],
        "decisions": [{"id": decision, "status": "ACTIVE"}],
        "characters": len(answer["hookSpecificOutput"]["additionalContext"]),
    }
    assert troubles(billing)["log"] == "warning"
    said = billing.cli("doctor").stdout
    assert "JSONDecodeError" in said
    assert decision in said
    stored = (billing.path / ".git/neuro-decisions").iterdir()
    assert not any(b"swordfish" in file.read_bytes() for file in stored)


def test_a_bare_repository_has_only_its_stores_checked(billing, tmp_path):
    bare = billing.clone(tmp_path / "bare.git", "--bare")
    assert troubles(bare) == {}
    assert "bare repository" in bare.cli("init", check=False).stderr


@pytest.mark.parametrize("command", ["init", "doctor"])
def test_outside_a_repository_is_refused(tmp_path, command):
    done = Repo(tmp_path).cli(command, check=False)
    assert done.returncode == 1
    assert "not in a git repository" in done.stderr
