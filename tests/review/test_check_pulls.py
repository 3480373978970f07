"""`check` on a pull request, with no forge to ask."""

import pytest

from support.repos import FEES

FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}


@pytest.fixture
def topic(billing):
    billing.id = billing.only()["id"]
    billing.git("switch", "-qc", "topic")
    billing.commit("floor", FLOORED)
    return billing


def described(repo, text, *options):
    return repo.cli("check", "main", "--description-file", "-", *options, input=text, check=False)


def passes(repo, text):
    return described(repo, text, "--fail-on", "direct").returncode == 0


def test_a_description_answers_for_the_drift_unless_it_only_quotes_a_verdict(topic):
    assert passes(topic, f"Reaffirms: {topic.id}\r\n")
    assert passes(topic, f"Why.\n\nDecision: fees round down\nSupersedes: {topic.id}")
    assert not passes(topic, f"<!--\nReaffirms: {topic.id}\n-->")


def test_a_copy_of_a_commits_verdict_covers_no_more_than_it_did(topic):
    topic.cli("restore", topic.id, "--commit")
    copies = topic.cli("pr", "trailers").stdout, topic.git("log", "-1", "--format=%b")
    assert all(passes(topic, copy) for copy in copies)
    topic.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    assert not any(passes(topic, copy) for copy in copies)


def test_trailers_that_the_description_lacks_fail_the_gate(topic):
    assert described(topic, "Why.", "--fail-on-loss").returncode == 0
    topic.commit(f"why\n\nDecision: fees round down\nSupersedes: {topic.id}")
    done = described(topic, "Why.", "--fail-on-loss")
    assert done.returncode == 1 and "Decision: fees round down" in done.stderr
    block = topic.cli("pr", "trailers").stdout
    assert described(topic, f"Why.\n\n{block}", "--fail-on-loss").returncode == 0


@pytest.mark.parametrize(
    "known_by", ["subject", "GITHUB_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"]
)
def test_on_a_forges_trial_merge_the_head_is_checked(topic, known_by):
    topic.cli("restore", topic.id, "--commit")
    head = topic.git("rev-parse", "HEAD")
    topic.git("switch", "-q", "main")
    base = topic.commit("licence", {"src/fees.ts": "// one\n// two\n\n" + FEES})
    topic.git("switch", "-q", "--detach")
    subject = f"Merge {head} into {base}" if known_by == "subject" else "Merge"
    topic.git("merge", "-q", "--no-ff", "-m", subject, "topic")
    env = {known_by: "refs/pull/7/merge" if known_by == "GITHUB_REF" else head}
    done = topic.cli("check", "main", "--format", "github", "--fail-on", "direct", env=env)
    assert done.stdout.startswith("::notice file=src/fees.ts,line=2,")


def test_ten_annotations_of_a_kind_are_given_and_the_last_counts_the_rest(repo):
    def code(n, body):
        return {f"f{n}.py": f"def fee{n}(x):\n    return {body}\n"}

    for n in range(13):
        repo.commit(f"add\n\nDecision: `fee{n}` rounds", code(n, "round(x, 2)"))
    answered = repo.decisions()[0]["id"]
    for n in range(13):
        repo.write(code(n, "int(x)"))
    repo.commit(f"truncate\n\nReaffirms: {answered}")
    done = repo.cli("check", "HEAD^", "--format", "github", "--fail-on", "direct", check=False)
    lines = done.stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["::error"] * 10 + ["::notice"]
    assert "::3 more decisions" in lines[9]
