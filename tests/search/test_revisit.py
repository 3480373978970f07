"""`impact WORDS`."""

import pytest

from neuro_decisions import Repository, UnknownDecision
from support.adr_samples import with_fields
from support.mcp_client import connected

SUPABASE = "Keep accounts in Supabase"


@pytest.fixture
def stack(repo):
    documents = (
        with_fields(SUPABASE, affects="[accounts]"),
        with_fields("Move the cache to Redis", "## Context\n\nMove it off Supabase."),
        with_fields("Queue mail in Redis", "## Context\n\nbase64, 3fa9c1d2e4bz, ADR-99."),
        with_fields("Try Supabase", status="deprecated"),
        with_fields("One facade"),
    )
    repo.commit("decide", {f"adr/000{n}-a.md": text for n, text in enumerate(documents, 1)})
    return repo


def test_words_choose_the_decision_and_change_nothing_of_its_impact(stack):
    words = "move off Supabase"
    assert stack.json("impact", words) == stack.json("impact", "ADR-1") | {"words": words}
    exact = stack.cli("impact", "ADR-1").stdout
    assert stack.cli("impact", words).stdout == f"Took '{words}' to mean:\n{exact}"
    for typed, number in (
        ("What if we stopped using supabase?", 1),
        ("move the cache", 2),
        ("base64", 3),
        ("try Supabase", 4),
        ("facade", 5),
    ):
        assert Repository(stack.path).impact(typed)["decision"]["path"] == f"adr/000{number}-a.md"


@pytest.mark.parametrize(
    ("words", "said", "titles"),
    [
        ("drop Redis", "fits several", ["Move the cache to Redis", "Queue mail in Redis"]),
        ("move off Oracle accounts", "has every word", [SUPABASE]),
        ("move off Oracle", "has the id or the words", []),
    ],
)
def test_unclear_words_list_the_candidates_and_take_none(stack, words, said, titles):
    done = stack.cli("impact", words, "--json", check=False)
    fault, *listed = done.stderr.splitlines()
    assert (done.returncode, done.stdout, said in fault) == (1, "", True)
    assert sorted(line.partition("  ACTIVE  ")[2] for line in listed) == titles


@pytest.mark.parametrize("between", [". ", "\n\n", "\n- ", "\n\n## Consequences\n\n"])
def test_words_scattered_over_a_document_do_not_choose_it(repo, between):
    text = between.join(("## Context\n\nWe cap the width", "Checks may be\npending for a week"))
    repo.commit("decide", {"adr/0001-a.md": with_fields("Typed reports", text)})
    done = repo.cli("impact", "cap pending", check=False)
    assert (done.returncode, "together" in done.stderr) == (1, True)
    assert repo.json("impact", "reports pending checks")["decision"]["path"] == "adr/0001-a.md"


def test_a_mistyped_id_is_not_searched_for(stack):
    for typed in ("3fa9c1d2e4bz", "ADR-99", "adr 99", "decision://Supabase", "0000", "", "a"):
        with pytest.raises(UnknownDecision, match=r"is reachable from HEAD|is too short"):
            Repository(stack.path).impact(typed)


def test_an_agent_may_use_words_too(stack):
    with connected(stack.path) as agent:
        found = agent.call("impact", id="move off Supabase")
        assert (found["words"], found["decision"]["path"]) == ("move off Supabase", "adr/0001-a.md")
        assert "Queue mail in Redis" in agent.refused("impact", id="drop Redis")
