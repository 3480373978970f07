"""`review`: settling STALE decisions one by one."""

import os
import subprocess

import pytest

LINES = "".join(f"value_{n} = {n}\n" for n in range(10))
LATER = {
    "direct": "other = 1\n",
    "partial": LINES.replace("= 3", "= 4"),
    "incidental": LINES + "x = 1\n",
}


@pytest.fixture
def stale(repo):
    """One decision of each drift, named after it."""
    for drift in LATER:
        repo.commit(f"decide\n\nDecision: {drift}\n", {f"{drift}.py": LINES})
    repo.commit("later", {f"{drift}.py": text for drift, text in LATER.items()})
    return repo


def test_json_lists_the_worst_first_with_their_commits(stale):
    queue = stale.json("review")
    assert [decision["stale"]["drift"] for decision in queue] == list(LATER)
    assert queue[0]["stale"]["commits"] == [stale.git("rev-parse", "HEAD")]
    only = stale.json("review", "--drift", "partial", "--drift", "incidental", "--limit", "1")
    assert [decision["rationale"] for decision in only] == ["partial"]


def test_each_is_shown_with_its_diff_and_settled_by_the_answer(stale):
    text = stale.cli("review", input="r\nwe went another way\nwhat?\nd\nh\ns\n").stdout
    assert "[1/3]" in text and "+other = 1" in text
    assert "1 restored, 1 retracted, 1 left STALE." in text
    assert "restore --drift incidental" in text
    assert stale.statuses() == {"direct": "INVALIDATED", "partial": "ACTIVE", "incidental": "STALE"}
    assert stale.json("query", "--status", "INVALIDATED")[0]["reason"] == "we went another way"


@pytest.mark.parametrize("rest", ["", "q\nh\n", "r\n", "r\n\n"])
def test_stopping_keeps_the_answers_so_far_and_no_more(stale, rest):
    stale.cli("review", input=f"h\n{rest}")
    assert stale.statuses() == {"direct": "ACTIVE", "partial": "STALE", "incidental": "STALE"}


def test_with_commit_the_verdicts_reach_a_fresh_clone(stale, tmp_path):
    stale.cli("review", "--commit", input="r\ngone\nh\n")
    assert stale.clone(tmp_path / "clone").statuses() == stale.statuses()
    assert stale.statuses()["direct"] == "INVALIDATED"


def test_code_that_changed_during_the_question_is_not_accepted_unseen(stale):
    pipe = subprocess.PIPE
    command = ["neuro-decisions", "review"]
    with subprocess.Popen(command, cwd=stale.path, stdin=pipe, stdout=pipe, stderr=pipe) as review:
        seen = b""
        while b"[q]uit?" not in seen:
            chunk = os.read(review.stdout.fileno(), 4096)
            assert chunk
            seen += chunk
        stale.commit("meanwhile", {"direct.py": "third = 3\n"})
        output, errors = review.communicate(b"h\nq\n")
    assert b"changed while you were reading" in errors and b"+third = 3" in output
    assert stale.statuses()["direct"] == "STALE"


def test_with_nothing_stale_there_is_nothing_to_ask(billing):
    assert billing.cli("review").stdout == "Nothing to review.\n"
