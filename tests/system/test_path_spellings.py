"""A path in another case or normal form, with the settings that git gives a clone on macOS."""

import pytest

from neuro_decisions.git.worktree import locate
from support.agent_events import prompt, tool
from support.repos import FEES, RATIONALE, STORY

COMPOSED, DECOMPOSED = "Caf\u00e9", "Cafe\u0301"
FILE = f"Src/{COMPOSED}/{COMPOSED}Fees.ts"
TYPED = [FILE.upper(), FILE.replace(COMPOSED, DECOMPOSED)]


@pytest.fixture
def mac(repo):
    repo.commit(STORY, {FILE: FEES, "Src/Gone.ts": "1\n"})
    repo.git("config", "core.ignoreCase", "true")
    repo.git("config", "core.precomposeUnicode", "true")
    return repo


@pytest.mark.parametrize("typed", TYPED)
def test_people_and_agents_are_answered(mac, typed):
    for asked in (
        ["why", f"{typed}:2"],
        ["why", typed.rpartition("/")[0]],
        ["query", "--path", typed],
    ):
        assert [decision["rationale"] for decision in mac.json(*asked)] == [RATIONALE]
    assert RATIONALE in tool(mac, {"file_path": f"{mac.path}/{typed}"})
    assert RATIONALE in prompt(mac, f"look at {str(mac.path).upper()}/{typed}", session="two")


def test_each_name_takes_the_spelling_of_git_then_of_the_disk(mac):
    mac.write({"Src/Gone.ts": None, "Src/New.ts": "2\n"})
    (mac.path / "Src" / COMPOSED).rename(mac.path / "Src" / DECOMPOSED)
    here = locate(str(mac.path))
    assert not here.partial
    spellings = {
        f"{str(mac.path).upper()}/src/gone.ts": "Src/Gone.ts",
        "src/new.TS": "Src/New.ts",
        "src/To/Come.ts": "Src/To/Come.ts",
        "SRC/**/*.ts": "Src/**/*.ts",
        TYPED[1]: FILE,
        ".": "",
        f"{mac.path}2/Src": None,
    }
    assert {typed: here.relative(typed) for typed in spellings} == spellings


def test_of_two_names_that_differ_in_case_the_typed_one_is_meant(mac):
    mac.git("-c", "core.ignoreCase=false", "mv", FILE, "Src/gone.ts")
    mac.git("commit", "-qm", "twins")
    mac.write({"Src/gone.ts": None})
    here = locate(str(mac.path))
    assert [*map(here.relative, ("src/gone.ts", "src/Gone.ts"))] == ["Src/gone.ts", "Src/Gone.ts"]


def test_where_case_matters_another_case_is_another_file(mac):
    mac.git("config", "core.ignoreCase", "false")
    assert tool(mac, {"file_path": TYPED[0]}) == ""
    assert RATIONALE in tool(mac, {"file_path": TYPED[1]})
