"""Completion: what is offered, and what Tab does in the real shells."""

import contextlib
import os
import select
import shutil
import subprocess
from pathlib import Path

import pytest

from support.repos import Repo

PATIENCE = 60
GIT_FOR_BASH = Path("/usr/share/bash-completion/completions/git")
SHELLS = {
    "bash": (
        ["--norc", "--noprofile"],
        f'source {GIT_FOR_BASH}; eval "$(neuro-decisions completion bash)"',
    ),
    "zsh": (["-f"], 'bindkey -e; eval "$(neuro-decisions completion zsh)"'),
    "fish": (["--private"], "neuro-decisions completion fish | source"),
}


def offered(repo, line, **options):
    done = repo.cli(env={"_NEURO_DECISIONS_LINE": f"neuro-decisions {line}"}, **options)
    assert done.stderr == ""
    return dict(row.partition("\t")[::2] for row in done.stdout.splitlines())


def test_commands_options_and_their_values_are_offered(billing):
    assert list(offered(billing, "inv")) == ["invalidate"]
    assert list(offered(billing, "query --mo")) == ["--mode"]
    assert list(offered(billing, "query --mode h")) == ["hybrid"]
    assert list(offered(billing, "list --status=active,st")) == ["--status=active,stale"]
    assert list(offered(billing, "check HEAD..m")) == ["HEAD..main"]
    assert list(offered(billing, "why --limit 3 r")) == [":files", "roundFee"]


def test_each_command_is_offered_the_ids_that_it_can_act_on(billing):
    active = billing.only()["id"]
    proposed = billing.json("add", "Use Redis", "--status", "proposed")["id"]
    noted = billing.json("log", "goal", "Faster checkout")["id"]
    assert set(offered(billing, "show ")) == {active, proposed, noted}
    assert set(offered(billing, "add Title --supersedes ")) == {active, proposed}
    assert offered(billing, "approve ") == {proposed: "PROPOSED: Use Redis"}
    assert list(offered(billing, "rm ")) == [proposed]
    assert list(offered(billing, "edit adr")) == ["adr-1"]
    assert list(offered(billing, "log complete ")) == [noted]
    assert list(offered(billing, "invalidate ")) == [active]
    assert offered(billing, "restore ") == {}
    billing.cli("invalidate", active, "--reason", "wrong")
    assert list(offered(billing, "restore ")) == [active]
    assert offered(billing, "query round") == {}


def test_another_repository_is_completed_from_with_dash_c(billing, tmp_path):
    assert "roundFee" in offered(Repo(tmp_path), "-C repo why ")


def test_nothing_is_said_outside_a_repository_or_of_a_broken_line_or_store(billing, tmp_path):
    assert offered(Repo(tmp_path), "show ") == offered(Repo(tmp_path), "-C nowhere show ") == {}
    assert offered(billing, "nonsense --x 'open ") == {}
    billing.write({".git/neuro-decisions/status.db": "not a database" * 100})
    assert offered(billing, "show ") == {}


def test_commit_text_is_offered_only_where_no_shell_could_act_on_it(repo):
    subjects = "`x$(id)`, `x;id`, `x*`, `x y`, `x!!`, `x\x1b[2J`, `xOk(a, b)`, `x::größe`"
    repo.commit(f"t\n\nDecision: \x1b[2J\tbold\u202e\nSubjects: {subjects}", {"f": "x"})
    assert list(offered(repo, "query x")) == ["x::größe", "xOk"]
    assert list(offered(repo, "show ").values()) == ["ACTIVE: \\x1b[2J\\tbold\\u202e"]


def test_the_shell_is_taken_from_the_environment(repo):
    assert "compdef" in repo.cli("completion", env={"SHELL": "/bin/zsh"}).stdout
    assert repo.cli("completion", env={"SHELL": "/bin/tcsh"}, check=False).returncode == 2


class Terminal:
    def __init__(self, descriptor, notes):
        self._descriptor, self._notes = descriptor, notes

    def type(self, keys, until):
        """What the screen showed, up to these words."""
        os.write(self._descriptor, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self._descriptor], [], [], PATIENCE)[0], shown
            chunk = os.read(self._descriptor, 4096)
            if b"\x1b[0c" in chunk:  # fish 4 waits to hear what kind of terminal this is
                os.write(self._descriptor, b"\x1b[?62c")
            shown += chunk
        return shown.decode(errors="replace")

    def run(self, keys):
        return self.type(f"{keys}; echo DO''NE\r", "DONE")

    def completed(self, line):
        """The words on the line after a Tab. Ctrl-A and Ctrl-E go to its two ends."""
        self.run(f"{line}\t\x01echo \x05 >{self._notes}")
        return self._notes.read_text().strip()


@contextlib.contextmanager
def terminal(shell, repo):
    pty = pytest.importorskip("pty")
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    options, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [shell, *options, "-i"],
        cwd=repo.path,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "200", "LINES": "50"},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        preexec_fn=lambda: os.login_tty(os.dup(0)),
    ) as process:
        os.close(theirs)
        try:
            opened = Terminal(ours, repo.path.parent / "line")
            opened.run(setup)
            yield opened
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_ids_subjects_and_paths_in_a_real_shell(billing, shell, sealed):
    # Without this folder, fish sets about reading every manual page.
    (sealed / ".local/share/fish/generated_completions").mkdir(parents=True)
    first = billing.only()["id"]
    billing.commit("t\n\nDecision: $(touch run) `touch run`\nSubjects: `Table::merge`", {"f": "x"})
    with terminal(shell, billing) as user:
        for typed, whole in [
            ("neuro-decisions inv", "neuro-decisions invalidate"),
            (f"neuro-decisions show {first[:3]}", f"neuro-decisions show {first}"),
            ("neuro-decisions why rou", "neuro-decisions why roundFee"),
            ("neuro-decisions why Table::m", "neuro-decisions why Table::merge"),
            ("neuro-decisions why src/f", "neuro-decisions why src/fees.ts"),
            ("neuro-decisions query --mode=hy", "neuro-decisions query --mode=hybrid"),
            ("git-decisions why rou", "git-decisions why roundFee"),
            *[("git decisions why rou", "git decisions why roundFee")]
            * (shell != "bash" or GIT_FOR_BASH.exists()),
        ]:
            assert user.completed(typed) == whole
        listed = user.type("neuro-decisions show \t" + "\t" * (shell == "bash"), "touch run")
        assert "ACTIVE" in listed
    assert not (billing.path / "run").exists()


def test_a_line_with_only_the_program_is_offered_its_commands(billing):
    assert "why\t" in billing.cli(env={"_NEURO_DECISIONS_LINE": "neuro-decisions"}).stdout
