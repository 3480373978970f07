"""Each agent's settings get our hooks and server, and lose nothing."""

import json
import os
import shutil
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.agents.setup.json_layout import rewritten
from support.installing import EVERY_AGENT, HOOK_FILES, PLUGIN, files_in
from support.repos import FIXTURES, SCRIPTS, Repo

CLAUDE = HOOK_FILES["claude"]


@pytest.mark.skipif(os.name == "nt", reason="two hosts get another command on Windows")
def test_the_installed_settings_do_not_change(repo):
    repo.cli("install-hooks", *EVERY_AGENT, "--mcp")
    files = files_in(repo.path)
    del files[PLUGIN]  # a program, which its own tests run
    written = "".join(f"== {name}\n{text.decode()}" for name, text in files.items())
    pinned = FIXTURES / "installed-agent-settings.txt"
    assert written.replace(os.path.realpath(SCRIPTS), "/venv/bin") == pinned.read_text()


def test_claude_is_the_default_and_stays_out_of_git_status(billing):
    assert "Installed Claude Code hooks" in billing.cli("install-hooks", cwd="src").stdout
    assert (billing.path / CLAUDE).exists()
    assert billing.git("status", "--porcelain") == ""


def test_other_settings_survive_a_repeated_install_and_an_uninstall(repo):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit ü \ud83d"}]}
    settings = {"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"PreToolUse": [theirs]}}
    text = json.dumps(settings, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    before = text.encode("utf-8-sig", "backslashreplace")
    repo.write({CLAUDE: before})
    (repo.path / CLAUDE).chmod(0o600)

    repo.cli("install-hooks")
    once = (repo.path / CLAUDE).read_bytes()
    assert json.loads(once)["hooks"]["PreToolUse"][0] == theirs
    assert "Already installed" in repo.cli("install-hooks").stdout
    assert (repo.path / CLAUDE).read_bytes() == once

    repo.cli("install-hooks", "--uninstall")
    assert (repo.path / CLAUDE).read_bytes() == before
    assert os.name == "nt" or (repo.path / CLAUDE).stat().st_mode & 0o777 == 0o600


def test_files_typed_by_hand_come_back_byte_for_byte(repo):
    theirs = '{ "matcher": "Bash", "hooks": [{ "command": "audit" }] }'
    kept = '"tools": { "allowed": ["a", "b"] },\n\n  "n": 1e3, "s" : "\\u00e9\\/"'
    files = {
        CLAUDE: f'{{"hooks":{{"PreToolUse":[{theirs}]}}}}',
        ".gemini/settings.json": f"{{\n  {kept}\n}}\n\n",
        ".mcp.json": '{"mcpServers": {}}\n',
        ".cursor/hooks.json": '{\n    "version": 1,\n    "hooks": {}\n}\n',
        ".codex/config.toml": '\ufeff[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# the look\r\n[tui]',
    }
    repo.commit("settings", files)
    repo.cli("install-hooks", *EVERY_AGENT, "--mcp")
    assert kept in (repo.path / ".gemini/settings.json").read_text()
    assert "# the look\n[tui]" in (repo.path / ".codex/config.toml").read_text("utf-8")
    repo.cli("install-hooks", "--agent=all", "--uninstall")
    assert files_in(repo.path) == {name: text.encode() for name, text in files.items()}


WORDS = st.text('a:,"]} é', max_size=2)
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES, st.sampled_from([None, 0, 2, "\t"]), st.sampled_from([",", " , "]))
def test_any_json_can_be_rewritten_to_any_other_and_an_addition_taken_back(old, new, indent, comma):
    text = json.dumps({"k": old}, indent=indent, separators=(comma, " : "))
    assert json.loads(rewritten(text, {"k": new})) == {"k": new}
    assert rewritten(rewritten(text, {"k": old, "ours": new}), {"k": old}) == text


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "uvx", "args": ["neuro-decisions[mcp]", "mcp"]},
        {"type": "stdio", "command": "/opt/neuro-decisions", "args": ["-C", "x"], "tools": ["why"]},
    ],
)
def test_a_server_entry_that_the_user_shaped_is_not_overwritten(repo, entry):
    text = json.dumps({"mcpServers": {"neuro-decisions": entry}})
    repo.write({".mcp.json": text})
    repo.cli("install-hooks", "--agent=claude", "--agent=copilot", "--mcp")
    assert (repo.path / ".mcp.json").read_text() == text
    repo.cli("install-hooks", "--agent=all", "--uninstall")
    assert (repo.path / ".mcp.json").exists() == (entry["command"] == "uvx")


def test_a_user_s_server_entry_follows_the_program_when_it_moves(tmp_path, sealed):
    table = '[mcp_servers.neuro-decisions]\ncommand = "/old/neuro-decisions"\nenabled = false\n'
    Repo(sealed).write({".codex/config.toml": table})
    Repo(tmp_path).cli("install-hooks", "--agent=codex", "--mcp", "--user")
    (entry,) = tomllib.loads((sealed / ".codex/config.toml").read_text())["mcp_servers"].values()
    assert os.path.exists(entry["command"])
    assert entry["enabled"] is False


@pytest.mark.parametrize("name", [".codex", ".gemini/settings.json/inside"])
def test_a_place_that_cannot_take_settings_is_refused_before_any_file_changes(repo, name):
    repo.write({name: ""})
    done = repo.cli("install-hooks", *EVERY_AGENT, "--mcp", check=False)
    assert "nothing was changed" in done.stderr
    assert files_in(repo.path) == {name: b""}


def test_a_handler_added_to_our_group_survives(repo):
    repo.cli("install-hooks")
    settings = json.loads((repo.path / CLAUDE).read_text())
    theirs = {"type": "command", "command": "theirs"}
    settings["hooks"]["UserPromptSubmit"][0]["hooks"].append(theirs)
    repo.write({CLAUDE: json.dumps(settings)})
    repo.cli("install-hooks", "--uninstall")
    left = json.loads((repo.path / CLAUDE).read_text())
    assert left == {"hooks": {"UserPromptSubmit": [{"hooks": [theirs]}]}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".gemini/settings.json", b'{"theme": '),
        (".gemini/settings.json", b'{\n// a comment would be lost\n"theme": 1}'),
        (".gemini/settings.json", b"[]"),
        (".gemini/settings.json", b'{"a": 1, "a": 2}'),
        (".gemini/settings.json", b'{"hooks": {"AfterTool": {}}}'),
        (".gemini/settings.json", b'{"a": "\xff"}'),
        (".codex/config.toml", b"model = \n"),
        (".codex/config.toml", b"mcp_servers = 3\n"),
    ],
)
def test_settings_that_do_not_parse_are_refused_and_no_file_changes(repo, name, content):
    repo.write({name: content})
    done = repo.cli("install-hooks", *EVERY_AGENT, "--mcp", check=False)
    assert done.returncode == 1
    assert os.path.basename(name) in done.stderr
    assert files_in(repo.path) == {name: content}


def test_no_path_of_this_machine_reaches_a_file_that_git_sees(repo):
    repo.commit("settings", {CLAUDE: "{}\n"})
    repo.cli("install-hooks", *EVERY_AGENT, "--mcp")
    assert not [name for name, text in files_in(repo.path).items() if bytes(SCRIPTS) in text]
    repo.cli("install-hooks", "--agent=all", "--uninstall")
    assert repo.git("status", "--porcelain") == ""


def test_uninstall_leaves_no_trace(repo):
    before = [(repo.path / ".git" / name).read_text() for name in ("info/exclude", "config")]
    repo.cli("install-hooks", *EVERY_AGENT, "--mcp")
    repo.cli("install-hooks", "--agent=all", "--uninstall")
    assert os.listdir(repo.path) == [".git"]
    after = [(repo.path / ".git" / name).read_text() for name in ("info/exclude", "config")]
    assert [text.removesuffix("[alias]\n") for text in after] == before


@pytest.mark.parametrize("command", [["init"], ["install-hooks", "--agent=all"]])
def test_an_agent_that_was_only_found_does_not_stop_the_others(repo, sealed, command):
    repo.write({".codex/config.toml": "model =", ".gemini/settings.json": "{}"})
    (sealed / ".claude").mkdir()
    done = repo.cli(*command, "--mcp", check=False)
    assert done.returncode == 1
    assert "Codex CLI was not set up" in done.stderr
    assert os.listdir(repo.path / ".codex") == ["config.toml"]
    for name in ("claude", "gemini"):
        assert b"agent-hook" in files_in(repo.path)[HOOK_FILES[name]]


def test_a_file_named_like_an_agent_s_folder_does_not_find_that_agent(repo, tmp_path):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    only_git = {"PATH": str(tmp_path)}  # an agent on PATH would be found there
    repo.write({".codex": ""})
    assert "Codex" not in repo.cli("init", env=only_git).stdout
    (repo.path / ".codex").unlink()
    (repo.path / ".codex").mkdir()
    assert "Codex" in repo.cli("init", env=only_git).stdout


def test_a_file_that_was_hidden_for_our_sake_is_shown_again(repo):
    repo.write({CLAUDE: '{"model": "mine"}'})
    before = repo.git("status", "--porcelain")
    repo.cli("install-hooks")
    repo.cli("install-hooks", "--uninstall")
    assert repo.git("status", "--porcelain") == before != ""


def test_uninstalling_in_one_worktree_leaves_another_as_it_was(billing, tmp_path):
    billing.git("worktree", "add", "-qb", "topic", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    for worktree in (billing, linked):
        worktree.cli("install-hooks", "--agent=claude", "--agent=codex")
    before = billing.git("status", "--porcelain"), billing.git("config", "--local", "--list")
    linked.cli("install-hooks", "--agent=all", "--uninstall")
    after = billing.git("status", "--porcelain"), billing.git("config", "--local", "--list")
    assert after == before


def test_a_server_that_two_agents_share_goes_with_the_last(repo):
    repo.cli("install-hooks", "--agent=claude", "--agent=copilot", "--mcp")
    repo.cli("install-hooks", "--agent=copilot", "--uninstall")
    assert "neuro-decisions" in (repo.path / ".mcp.json").read_text()
    repo.cli("install-hooks", "--agent=claude", "--uninstall")
    assert files_in(repo.path) == {}


def test_user_settings_need_no_repository(tmp_path, sealed):
    anywhere = Repo(tmp_path)
    before = files_in(sealed)
    env = {"CODEX_HOME": str(sealed / "moved")}
    anywhere.cli("install-hooks", *EVERY_AGENT, "--mcp", "--user", env=env)
    assert set(files_in(sealed)) - set(before) == {
        ".claude/settings.json",
        ".claude.json",
        "moved/hooks.json",
        "moved/config.toml",
        ".gemini/settings.json",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        ".copilot/hooks/neuro-decisions.json",
        ".copilot/mcp-config.json",
        ".config/opencode/opencode.json",
        ".config/opencode/plugins/neuro-decisions.js",
    }
    server = json.loads((sealed / ".claude.json").read_text())["mcpServers"]["neuro-decisions"]
    assert os.path.isabs(server["command"])
    anywhere.cli("install-hooks", "--agent=all", "--user", "--uninstall", env=env)
    assert files_in(sealed) == before


def test_linked_dotfiles_stay_linked_and_get_no_path(tmp_path, sealed):
    dotfiles = Repo.create(tmp_path / "dotfiles")
    dotfiles.commit("mine", {"claude.json": '{"model": "opus"}\n'})
    (sealed / ".claude").mkdir()
    (sealed / ".claude/settings.json").symlink_to(dotfiles.path / "claude.json")
    dotfiles.cli("install-hooks", "--user")
    written = (dotfiles.path / "claude.json").read_text()
    assert "neuro-decisions-agent-hook claude --user" in written
    assert str(SCRIPTS) not in written


def test_a_committed_link_cannot_lead_the_installer_outside(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".claude").symlink_to(tmp_path / "outside")
    repo.commit("link")
    done = repo.cli("install-hooks", check=False)
    assert done.returncode == 1
    assert "committed link" in done.stderr
    assert os.listdir(tmp_path / "outside") == []


def test_all_takes_the_agents_that_are_found(repo, sealed, tmp_path):
    (sealed / ".codex").mkdir()
    repo.write({".cursor/rules/style.mdc": "", "opencode.json": "{}"})
    (tmp_path / "git").symlink_to(shutil.which("git"))
    found = repo.json("install-hooks", "--agent=all", env={"PATH": str(tmp_path)})["agents"]
    assert [change["agent"] for change in found] == ["codex", "cursor", "opencode"]


@pytest.mark.parametrize(
    "config",
    [
        '# mine\nmodel = "o9"  # quick\n',
        '[mcp_servers.other]\ncommand = "other"\n\n[tui]\ntheme = "dark"\n',
        'mcp_servers = { other = { command = "other" } }\n',
    ],
)
def test_codex_keeps_its_toml(repo, config):
    repo.write({".codex/config.toml": config})
    repo.cli("install-hooks", "--agent=codex", "--mcp")
    written = tomllib.loads((repo.path / ".codex/config.toml").read_text())
    server = written["mcp_servers"].pop("neuro-decisions")
    assert server == {"command": "neuro-decisions", "args": ["mcp"]}
    assert written == {"mcp_servers": {}} | tomllib.loads(config)
    repo.cli("install-hooks", "--agent=codex", "--uninstall")
    left = (repo.path / ".codex/config.toml").read_text()
    assert tomllib.loads(left) == tomllib.loads(config)
    assert left.split() == config.split()


def test_opencode_takes_the_server_in_the_shape_that_its_file_has(repo):
    repo.write({"opencode.json": '{"mcp": {"servers": {}}}'})
    repo.cli("install-hooks", "--agent=opencode", "--mcp")
    servers = json.loads((repo.path / "opencode.json").read_text())["mcp"]["servers"]
    assert servers == {"neuro-decisions": {"type": "local", "command": ["neuro-decisions", "mcp"]}}
