"""What a person at a terminal sees."""

import os
import re
import subprocess
import unicodedata

import pytest

from support.mcp_client import connected
from support.repos import FEES

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

COLUMNS = 80


@pytest.fixture
def many(repo):
    repo.commit(
        "x\n\n" + "".join(f"Decision: {n} {'手数料' * 30}\n" for n in range(40)), {"a": "1"}
    )
    return repo


def at_terminal(repo, *command, typed=b"", **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, COLUMNS))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = os.environ | {"TERM": "xterm"} | env
    with subprocess.Popen(command, cwd=repo.path, env=env, **streams) as process:
        os.close(theirs)
        os.write(ours, typed)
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


MARKUP = "[bold]keep[/bold] [link=https://example.com]roundFee[/link] :smile: [/oops] as it is"
REPORTS = [("show", "ID"), ("impact", "ID"), ("doctor",)]


@pytest.fixture
def drifted(repo):
    """The id of a STALE decision."""
    repo.commit(f"Round\n\nDecision: {MARKUP}\nSubjects: `roundFee`", {"src/[red]fees.ts": FEES})
    repo.commit("[blink]Floor", {"src/[red]fees.ts": FEES.replace("Math.round", "Math.floor")})
    repo.cli("init-hook")
    return repo.decisions()[0]["id"]


def drawn(repo, *arguments, **env):
    return at_terminal(repo, "neuro-decisions", *arguments, PAGER="cat", **env)


def words(text):
    return "".join(re.sub(r"\x1b\[[\d;]*m", "", text).replace(":", "").split())


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report[0])
def test_a_report_is_drawn_on_a_terminal_and_says_what_it_says_in_a_pipe(repo, drifted, report):
    arguments = [drifted if word == "ID" else word for word in report]
    piped, coloured = repo.cli(*arguments).stdout, drawn(repo, *arguments)
    assert "\x1b" not in piped and "\x1b[" in coloured
    assert words(coloured) == words(piped)
    assert not re.search(r"\x1b\[(\d+;)*[39][0-7][;m]", drawn(repo, *arguments, NO_COLOR="1"))


@pytest.mark.parametrize("command", ["show", "review"])
def test_a_diff_has_the_colours_of_its_language_and_markup_stays_text(repo, drifted, command):
    shown = (
        drawn(repo, "show", drifted) if command == "show" else drawn(repo, "review", typed=b"q\n")
    )
    assert re.search(r"\x1b\[\d+mreturn\x1b\[0m", shown)
    assert words(MARKUP) in words(shown) and "[blink]Floor" in shown


def test_an_item_of_review_fits_the_terminal_with_its_own_lines(repo):
    def source(value):
        return "".join(f"\tfee_{n} = '{'手数料' * 40}' + {value}\n" for n in range(200))

    lists = f"Rejected: {'a way ' * 90}\nConstraint: {'a limit ' * 90}\n" * 5
    repo.commit(f"x\n\nDecision: {'a long reason ' * 90}\n{lists}", {"a.py": source(0)})
    repo.commit("a subject " * 30, {"a.py": source(1)})
    shown = at_terminal(repo, "neuro-decisions", "review", typed=b"q\n", PAGER="echo PAGED")
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown)
    lines = plain[plain.index("[1/1]") : plain.index("[q]uit?")].splitlines()
    assert len(lines) < 24 and any(re.match(r"> +1 - ….*' \+ 0$", line) for line in lines)
    wide = (sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines)
    assert max(wide) <= COLUMNS


def test_on_a_small_terminal_the_commits_give_way_to_the_code(repo):
    def files(value, names="abcd"):
        return {f"{x}.py": "".join(f"{x}_{n} = f({value})\n" for n in range(30)) for x in names}

    words = "several long words " * 30
    lists = f"Subjects: a_0, a_1\nRejected: {words}\nConstraint: {words}\n"
    repo.commit(f"x\n\n{words}\n\nDecision: {words}\n{lists}", files(0))
    for name in "dcba":
        repo.commit(f"rewrite {name}", files(1, name))
    with connected(repo.path) as agent:
        agent.call("suggest_verdict", id=repo.only()["id"], verdict="restore", reason=words)
    shown = at_terminal(repo, "neuro-decisions", "review", typed=b"q\n", PAGER="echo PAGED")
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown)
    assert len(plain[plain.index("[1/1]") : plain.index("[q]uit?")].splitlines()) < 24
    assert re.search(r"(?m)^> +1 - a_0 = f\(0\)", plain) and "rewrite a (and 3 more)" in plain


def test_a_person_can_take_back_the_very_last_verdict(repo, drifted):
    assert "Took back the verdict" in drawn(repo, "review", typed=b"h\nu\nq\n")
    assert repo.only()["status"] == "STALE"


def test_a_key_too_many_gives_no_verdict_on_what_a_person_has_not_seen(repo):
    repo.commit("x\n\nDecision: wait", {"a.py": "wait = 60\n"})
    repo.commit("more", {"a.py": "wait = 60\nother = 1\n"})
    assert "[1/1]" not in drawn(repo, "review", typed=b"h\n\n")
    assert repo.only()["status"] == "STALE"
