import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.model.links import Edge, cycles
from support.adr_samples import with_fields


def write(repo, *records):
    """Records titled 1, 2, …, which all govern src/a.py."""
    files = {
        f"adr/000{n}-a.md": with_fields(f"D{n}", areas="src/**", **fields)
        for n, fields in enumerate(records, 1)
    }
    repo.commit("add", files | {"src/a.py": ""})


def found(repo):
    titles = {decision["id"]: decision["rationale"] for decision in repo.decisions()}
    return [(c["kind"], *sorted(map(titles.get, c["decisions"]))) for c in repo.json("conflicts")]


def flagged(repo, asked="src/a.py"):
    return repo.cli("why", asked).stdout.count("Conflict:")


@pytest.mark.parametrize(
    ("records", "conflict", "flags"),
    [
        ([{}, {"supersedes": 1}, {"supersedes": 1}], ("double_supersession", "D1", "D2", "D3"), 2),
        ([{"supersedes": 2}, {"supersedes": 1}], ("cycle", "D1", "D2"), 0),
        ([{"constrains": 2}, {"constrains": 3}, {"constrains": 1}], ("cycle", "D1", "D2", "D3"), 3),
        ([{"overrides": 2}, {"overrides": 1}], ("cycle", "D1", "D2"), 2),
        ([{"relates_to": "0009-gone.md"}], ("dangling_link", "D1"), 1),
        ([{"status": "Superseded by ADR-9"}], ("dangling_link", "D1"), 0),
        ([{"status": "deprecated", "constrains": 2}, {}], ("retired_constraint", "D1", "D2"), 1),
    ],
)
def test_a_conflict_of_links_is_listed_flagged_and_left_alone(repo, records, conflict, flags):
    write(repo, *records)
    assert found(repo) == [conflict]
    assert flagged(repo) == flags
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "records",
    [
        [{"status": "Superseded by ADR-2"}, {"supersedes": 1}],
        [{}, {"supersedes": 1}, {"supersedes": [1, 2]}],
        [{}, {"supersedes": 1}, {"supersedes": 1, "status": "proposed"}],
        [{"relates_to": 2}, {"relates_to": 1, "affects": "ledger", "implements": "PAY-1"}],
        [{"constrains": 3}, {"supersedes": 1, "constrains": 3}, {}],
    ],
)
def test_links_that_agree_are_no_conflict(repo, records):
    write(repo, *records)
    assert repo.cli("conflicts", "--fail").stdout == "No conflicts.\n"


def test_a_trailer_that_names_nothing_is_cited_and_fails_only_on_request(repo):
    commit = repo.commit("post\n\nImplements: ADR-4")
    assert f"see commit {commit[:7]}" in repo.cli("conflicts").stdout
    assert repo.cli("conflicts", "--fail", check=False).returncode == 1


REJECTS = "Decision: keep sessions in PostgreSQL\nRejected: Redis | one more server\n"


@pytest.mark.parametrize(
    ("rationale", "subject", "clashes"),
    [
        ("keep sessions in Redis, because it is quick", "session_store", True),
        ("keep sessions in Redis", "pageCache", False),
        ("keep sessions in files, not Redis", "sessionStore", False),
        ("expire sessions daily, because Redis did", "sessionStore", False),
    ],
)
def test_choosing_what_was_rejected_on_the_same_subject(repo, rationale, subject, clashes):
    repo.commit(f"one\n\n{REJECTS}Subjects: sessionStore", {"a": "1"})
    repo.commit(f"two\n\nDecision: {rationale}\nSubjects: {subject}", {"b": "1"})
    assert [conflict["kind"] for conflict in repo.json("conflicts")] == [
        "rejected_choice"
    ] * clashes
    assert flagged(repo, "a") == flagged(repo, "b") == clashes


def test_a_commit_may_contradict_the_adr_of_its_area_until_it_overrides_it(repo):
    repo.cli("add", "Use PostgreSQL", "--alternative", "MongoDB: no joins", "--area", "src/**")
    repo.commit("adr", {"src/other.py": ""})
    repo.commit("carts\n\nDecision: keep carts in MongoDB", {"src/cart.py": ""})
    assert found(repo) == [("rejected_choice", "Use PostgreSQL", "keep carts in MongoDB")]
    assert (flagged(repo, "src/cart.py"), flagged(repo, "src/other.py")) == (2, 1)
    repo.git("commit", "--amend", "-m", "c\n\nDecision: keep carts in MongoDB\nOverrides: ADR-1")
    assert found(repo) == []


@given(st.sets(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef"))))
def test_an_edge_is_in_a_cycle_just_when_its_target_leads_back(pairs):
    reach = set(pairs)
    for _ in range(3):
        reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
    rings = cycles([Edge(source, "constrains", target, True) for source, target in pairs])
    in_rings = {(edge.source, edge.target) for ring in rings for edge in ring}
    assert in_rings == {(source, target) for source, target in pairs if (target, source) in reach}
