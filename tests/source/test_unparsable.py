"""No file ends the process: what the parser cannot take is graded by its lines."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_decisions.source.definitions import changed_definitions, defining, definitions
from neuro_decisions.source.grammars import GRAMMARS, SETTINGS
from neuro_decisions.source.languages import language_of, settings_form
from support.agent_events import prompt
from support.drifting import DECIDE, after
from support.mcp_client import connected
from support.site_fixtures import listed, serving

MESSAGE = f"{DECIDE}Subjects: `fee`\n"
FILES = "py sh c cpp cs go java js kt lua php rb rs scala swift tsx ts yaml json tf toml ini"
PIECES = [
    *"()[]{}<>\"'`#/\\*&|!=,;:?@%$ \t\n\r\0é\ufeff",
    *("fee", "fee = 1\n", "fee: 1\n", "def fee():\n", "fn fee() {", "class A {", "if x:\n", "- "),
    *('"""', 'f"{', "${", "#{", "$(", "%w(", 'r#"', 'R"x(', "<<A\n", "/*", "# c\n", "}\n\n"),
    *("<?php ", "<a>", "--[[", "=begin\n", "do ", "#[a]\n", "#if A\n", "[fee]\n", '"fee": {'),
]


def nested(value, depth=520):
    """The Python grammar aborts when it has this many levels to remember, and a string."""
    levels = "".join(f"{' ' * level}if x:\n" for level in range(1, depth))
    return f'def fee():\n{levels}{" " * depth}y = "{value}"\n'


def parser_check(repo):
    checks = repo.json("doctor")["checks"]
    return next((check for check in checks if check["check"] == "parser"), None)


def test_a_file_that_aborts_the_parser_is_graded_by_lines_named_and_not_tried_again(repo):
    found = after(repo, {"deep.py": nested(1)}, {"deep.py": nested(2)}, message=MESSAGE)
    assert found == ("partial", "1 of its lines is gone")
    assert parser_check(repo)["state"] == "warning"
    assert "deep.py (it crashed" in parser_check(repo)["detail"]
    repo.cli("scan", "--rebuild", "--wait")
    for command in ("why fee", "why deep.py:3", "review --json", "check HEAD^!", "export"):
        assert repo.only()["id"] in repo.cli(*command.split()).stdout
    assert "keep it as it is" in prompt(repo, "change `fee`")
    tries = (repo.path / ".git/neuro-decisions/unparsable.jsonl").read_text().splitlines()
    assert len(tries) == len(set(tries)) == 2


def test_the_hooks_and_the_drafting_commands_outlive_it(repo):
    repo.commit("start", {"README.md": "start\n"})
    repo.cli("init-hook", "--lint")
    repo.commit(MESSAGE, {"deep.py": nested(1)})
    repo.write({"deep.py": nested(2), "b.py": "def total():\n    return 1\n"})
    repo.git("add", "-A")
    assert "total" in json.dumps(repo.json("suggest"))
    assert "now STALE" in repo.run("git", "commit", "-qm", "edit").stderr
    repo.cli("lint", "HEAD~2..", check=False)


def test_the_servers_outlive_it(repo):
    repo.commit(MESSAGE, {"deep.py": nested(1)})
    repo.commit("edit", {"deep.py": nested(2)})
    with connected(repo.path) as agent:
        assert agent.call("review_queue")["waiting"] == {"partial": 1}
    shutil.rmtree(repo.path / ".git/neuro-decisions")
    with serving(repo) as site:
        assert "1 of its lines is gone" in site.page(f"/decisions/{listed(site.graded())[0]}")
    assert "deep.py" in parser_check(repo)["detail"]


def test_a_subject_is_not_gone_because_its_file_became_unparsable(repo):
    sound = "def fee():\n    return 1\n"
    later = {"a.py": sound + nested(1).replace("fee", "other")}
    assert after(repo, {"a.py": sound}, later, message=MESSAGE)[0] == "incidental"
    assert "a.py" in parser_check(repo)["detail"]


def test_doctor_is_silent_about_a_parser_that_took_everything(billing):
    billing.cli("scan", "--wait")
    assert parser_check(billing) is None


def test_a_file_that_hangs_the_parser_has_no_definitions():
    assert defining("a.scala", b"val fee = 1\n" + b")" * 60_000, "fee") is None
    assert [found.name for found in defining("a.scala", b"val fee = 1\n", "fee")] == ["fee"]


@pytest.mark.parametrize(
    ("path", "head", "tail"),
    [
        ("a.py", "def fee():\n    x = 1\n", "    return 1\n"),
        ("a.rb", "def fee\n", "end\n"),
        ("a.sh", "fee() {\n", "    true\n}\n"),
        ("a.yaml", "fee:\n    a: 1\n", "    b: 2\n"),
    ],
)
def test_a_long_run_of_comments_is_parsed_within_the_limit(path, head, tail):
    comments = "".join(f"    # old_{n} = f({n})\n" for n in range(10_000))
    (found,) = defining(path, f"{head}{comments}{tail}".encode(), "fee")
    assert found.text == f"{head}{comments}{tail}".rstrip()


def test_the_fuzzed_files_are_of_every_grammar():
    paths = [f"a.{suffix}" for suffix in FILES.split()]
    assert {language_of(p) or settings_form(p) for p in paths} >= {*GRAMMARS, *SETTINGS}


@st.composite
def texts(draw):
    """Pieces of code, each repeated: in a row, or on ever deeper lines."""
    parts = []
    for piece in draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4)):
        count, is_deep = draw(st.sampled_from([1, 2, 30, 530])), draw(st.booleans())
        parts += (f"\n{' ' * n}{piece.strip()}" if is_deep else piece for n in range(count))
    return "".join(parts).encode()


@pytest.mark.parametrize("suffix", FILES.split())
@settings(max_examples=8)
@given(texts(), texts())
def test_any_text_gives_definitions_that_lie_within_it(suffix, old, new):
    path = f"a.{suffix}"
    found = definitions(path, new)
    assert all(1 <= each.first <= each.last <= new.count(b"\n") + 1 for each in found)
    assert all(each.name.endswith("fee") for each in defining(path, new, "fee") or ())
    assert changed_definitions(path, new, new) == []
    assert all(changed_definitions(path, old, new))
