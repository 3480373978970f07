"""Where a corrected reading has changed an id, the old one still names the decision."""

from neuro_decisions.model.identity import decision_id

WHY, BELOW = "rates are floats, because of speed", "## Test plan\n- [x] unit"
AS_FIRST_READ = " ".join((WHY, *BELOW.split()))
OLD, NEW = decision_id(AS_FIRST_READ), decision_id(WHY)


def test_in_commands_trailers_and_links(repo):
    repo.commit(f"Floats\n\nDecision: {WHY}\n{BELOW}", {"a": "1"})
    assert {repo.json("show", name)["id"] for name in (OLD, OLD[:5], f"decision://{OLD}")} == {NEW}
    repo.commit(f"Round\n\nDecision: round late\nRelates-to: {OLD}", {"b": "1"})
    links = repo.json("show", decision_id("round late"))["links"]
    assert links == [{"type": "relates_to", "to": NEW}]
    repo.commit(f"No more\n\nInvalidates: {OLD[:8]} too coarse")
    assert repo.json("show", NEW)["status"] == "INVALIDATED"
    repo.commit(f"On one line\n\nDecision: {AS_FIRST_READ}", {"c": "1"})
    assert repo.json("show", OLD)["id"] == OLD


def test_in_a_verdict_that_this_clone_gave_under_it(repo):
    repo.commit(f"Floats\n\nDecision: {AS_FIRST_READ}", {"a": "1"})
    repo.cli("invalidate", OLD, "--reason", "too coarse")
    repo.git("commit", "--amend", "-qm", f"Floats\n\nDecision: {WHY}\n{BELOW}")
    found = repo.json("show", NEW)
    assert (found["status"], found["reason"]) == ("INVALIDATED", "too coarse")
    assert repo.json("restore", NEW)["status"] == "ACTIVE"


def test_in_what_a_local_verdict_overruled(repo):
    earlier = decision_id("rates are decimals")
    repo.commit("Decimals\n\nDecision: rates are decimals", {"a": "1"})
    repo.commit(f"Floats\n\nSupersedes: {earlier}\nDecision: {AS_FIRST_READ}", {"b": "1"})
    repo.cli("restore", earlier)
    repo.git(
        "commit", "--amend", "-qm", f"Floats\n\nSupersedes: {earlier}\nDecision: {WHY}\n{BELOW}"
    )
    assert repo.json("show", earlier)["status"] == "ACTIVE"


def test_a_contextual_commit_is_found_by_its_scope(repo):
    repo.commit("feat: sign in\n\ndecision(oauth): passport, for its many providers", {"a": "1"})
    assert len(repo.json("query", "oauth")) == 1
