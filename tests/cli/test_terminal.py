"""What a person at a terminal sees."""

import os
import subprocess
import unicodedata

import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

COLUMNS = 80


@pytest.fixture
def many(repo):
    repo.commit(
        "x\n\n" + "".join(f"Decision: {n} {'手数料' * 30}\n" for n in range(40)), {"a": "1"}
    )
    return repo


def at_terminal(repo, *command, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, COLUMNS))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = os.environ | {"TERM": "xterm"} | env
    with subprocess.Popen(command, cwd=repo.path, env=env, **streams) as process:
        os.close(theirs)
        said = b""
        try:
            while piece := os.read(ours, 65536):
                said += piece
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    assert process.returncode == 0, said
    return said.decode()


def test_a_decision_fits_one_line_and_no_color_is_honoured(many):
    command = ("neuro-decisions", "list", "--limit", "1")
    assert "\x1b[32mACTIVE" in at_terminal(many, *command)
    line = at_terminal(many, *command, NO_COLOR="1", TERM="dumb").strip()
    assert "\x1b" not in line
    assert line.endswith("…")
    assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) <= COLUMNS


def test_a_pager_is_a_shell_command(many):
    assert at_terminal(many, "neuro-decisions", "list", PAGER="cat | tail -3").count("ACTIVE") == 3


@pytest.mark.parametrize("pager", ["", "no-such-pager", "false", "less 'unclosed"])
def test_a_pager_that_cannot_run_loses_nothing(many, pager):
    assert at_terminal(many, "neuro-decisions", "list", PAGER=pager).count("ACTIVE") == 40


def test_git_no_pager_is_obeyed(many):
    said = at_terminal(many, "git", "--no-pager", "decisions", "list", PAGER="tail -3")
    assert said.count("ACTIVE") == 40
