"""Gits and SQLites that are too old, other encodings, other Pythons, PowerShell and Jujutsu."""

import json
import os
import shutil
import sqlite3
import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from neuro_decisions import errors
from neuro_decisions.agents.hosts import HOSTS
from neuro_decisions.agents.setup import agent_install, hook_config
from support.agent_events import ASK, log_of, prompt
from support.mock_model import Call
from support.real_hosts import QUIET_POWERSHELL, needs
from support.repos import FEES, RATIONALE, ROOT, Repo


def variable(name):
    return os.environ.get(name) or pytest.skip(f"{name} is not set")


@pytest.fixture(params=["git", "sqlite"])
def too_old(request):
    """Which one is too old, what is needed of it, and the environment that has it."""
    if request.param == "git":
        return "git", "needs 2.30", {"PATH": variable("TOO_OLD_GIT") + ":" + os.environ["PATH"]}
    return "sqlite", "needs 3.34", {"LD_PRELOAD": variable("TOO_OLD_SQLITE")}


def test_one_that_is_too_old_is_refused_by_name(billing, too_old):
    _, needed, env = too_old
    for command in (["scan"], ["why", "roundFee"], ["add", "A"], ["check"], ["log", "goal", "A"]):
        done = billing.cli(*command, env=env, check=False)
        assert done.returncode == 1 and f"too old: neuro-decisions {needed}" in done.stderr
    assert billing.git("status", "--porcelain") == ""
    assert billing.only()["status"] == "ACTIVE"


def test_with_one_that_is_too_old_hooks_are_quiet_and_log_it(billing, too_old):
    _, needed, env = too_old
    billing.cli("init-hook", "--lint")
    billing.write({"src/fees.ts": FEES.replace("100", "10")})
    assert billing.run("git", "commit", "-qam", "edit", env=env).stderr == ""
    assert prompt(billing, env=env) == ""
    logged = {line.split()[1] for line in log_of(billing).splitlines() if needed in line}
    assert logged >= {"post-commit", "agent-hook"}


def test_one_that_is_too_old_is_refused_with_no_commit_or_work_tree(repo, tmp_path, too_old):
    _, needed, env = too_old
    for place in (repo, Repo.create(tmp_path / "bare", "--bare")):
        assert needed in place.cli("scan", env=env, check=False).stderr


def test_doctor_names_one_that_is_too_old(billing, too_old):
    name, needed, env = too_old
    done = billing.cli("doctor", "--json", env=env, check=False)
    (problem,) = (c for c in json.loads(done.stdout)["checks"] if c["state"] == "problem")
    assert (done.returncode, problem["check"]) == (1, name)
    assert needed in problem["detail"] and problem["fix"]


def test_doctor_gives_the_versions(billing):
    details = {check["check"]: check["detail"] for check in billing.json("doctor")["checks"]}
    assert f"git version {details['git']}" == billing.git("version")
    assert details["sqlite"] == sqlite3.sqlite_version


def test_a_python_that_cannot_load_sqlite_is_told_so(billing, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['_sqlite3'] = None\n")
    done = billing.cli("scan", env={"PYTHONPATH": str(tmp_path)}, check=False)
    assert done.returncode == 1 and "this Python has no SQLite" in done.stderr


@pytest.mark.parametrize("code_page", ["cp1252", "cp932"])
def test_redirected_output_is_utf_8_whatever_the_code_page(billing, code_page):
    env = {"PYTHONIOENCODING": code_page}
    assert RATIONALE in billing.cli("why", "roundFee", env=env).stdout
    assert RATIONALE in billing.cli("export", "--format", "markdown", env=env).stdout
    assert "déjà" in billing.cli("show", "déjà", env=env, check=False).stderr


@pytest.mark.parametrize(
    ("system", "machine", "minor", "advised"),
    [
        ("darwin", "x86_64", 13, None),
        ("darwin", "x86_64", 14, "3.13"),
        ("darwin", "arm64", 14, None),
        ("linux", "x86_64", 14, None),
        ("win32", "AMD64", 15, "3.14"),
    ],
)
def test_where_the_extra_leaves_onnxruntime_out_the_error_names_a_python_that_has_it(
    monkeypatch, system, machine, minor, advised
):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    (marker,) = (r.marker for r in map(Requirement, extras["semantic"]) if r.name == "onnxruntime")
    there = {"sys_platform": system, "platform_machine": machine, "python_version": f"3.{minor}"}
    assert marker.evaluate(there) == (advised is None)
    uname = SimpleNamespace(machine=machine)
    monkeypatch.setattr(errors, "os", SimpleNamespace(uname=lambda: uname))
    monkeypatch.setattr(errors, "sys", SimpleNamespace(platform=system, version_info=(3, minor)))
    way_out = f"--python {advised}" if advised else "pip install '.[semantic]'"
    assert way_out in str(errors.MissingExtra("semantic"))
    assert "pip install '.[mcp]'" in str(errors.MissingExtra("mcp"))


@needs("claude")
@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs pwsh")
def test_claude_code_is_told_through_powershell_and_of_what_that_reads(stage, monkeypatch):
    stage.set_up_claude()
    stage.env |= {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", **QUIET_POWERSHELL}
    monkeypatch.setattr(hook_config, "ON_WINDOWS", True)
    agent_install.install(None, [HOSTS["claude"]], [], mcp=False)
    file = stage.home / ".claude/settings.json"
    # The shell that it takes by itself where it finds no Git Bash.
    file.write_text(file.read_text().replace('"timeout"', '"shell": "powershell", "timeout"'))
    reading = Call("PowerShell", {"command": r"Get-Content .\mail.py"})
    assert stage.run("claude", "-p", ASK, script=[reading]) == [(1, 0), (1, 1)]


@pytest.mark.skipif(not shutil.which("jj"), reason="needs jj")
def test_a_jujutsu_workspace_with_no_git_folder_is_named_as_the_cause(tmp_path):
    def refusal(folder):
        done = main.cli("-C", folder, "list", check=False)
        assert done.returncode == 1 and "is a Jujutsu workspace with no .git" in done.stderr
        return done.stderr

    main = Repo(tmp_path / "main")
    main.write({"src/fees.ts": FEES})
    main.run("jj", "git", "init", "--no-colocate")
    main.run("jj", "commit", "-m", "fees\n\nDecision: `roundFee` runs on each line")
    assert "Run `jj git colocation enable`" in refusal("src")
    assert prompt(main) == ""
    main.run("jj", "git", "colocation", "enable")
    assert "each line" in main.cli("why", "roundFee", cwd="src").stdout
    for other in ("../beside", "within"):
        main.run("jj", "workspace", "add", other)
        assert "Use the main workspace" in refusal(f"{other}/src")
