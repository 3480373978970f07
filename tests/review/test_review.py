"""`review`: settling STALE decisions one by one."""

import os
import re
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


def rationales(queue):
    return sorted(decision["rationale"] for decision in queue)


@pytest.mark.parametrize("answer", ["n\nh\n", "q\nh\n", ""])
def test_it_asks_before_going_past_the_direct_ones(stale, answer):
    text = stale.cli("review", input=f"h\n{answer}").stdout
    assert "3 decisions to review: 1 direct, 1 partial, 1 incidental." in text
    assert "Go on to the rest (1 partial, 1 incidental)?" in text and "[2/3]" not in text
    assert stale.statuses() == {"direct": "ACTIVE", "partial": "STALE", "incidental": "STALE"}


@pytest.mark.parametrize("answers", ["s\ny\nh\nh\n", "s\nh\nh\n", "\nstill holds\nh\n"])
def test_it_asks_once_and_a_script_that_answers_for_the_next_item_has_said_yes(stale, answers):
    assert stale.cli("review", input=answers).stdout.count("Go on to the rest") == 1
    assert stale.statuses() == {"direct": "STALE", "partial": "ACTIVE", "incidental": "ACTIVE"}


def test_a_drift_that_was_asked_for_is_not_asked_about(stale):
    text = stale.cli("review", "--drift", "partial", "--drift", "direct", input="h\nh\n").stdout
    assert "Go on" not in text and "2 restored" in text


@pytest.mark.parametrize("options", [[], ["--commit"]])
def test_undo_takes_back_each_verdict_in_turn_and_asks_again(stale, tmp_path, options):
    before = stale.decisions()
    text = stale.cli("review", *options, input="r\na slip\ny\nh\nu\nu\nu\nq\n").stdout
    assert re.findall(r"\[(\d)/3\]", text) == [*"12321"]
    assert "No verdict was given here" in text
    assert "0 restored, 0 retracted, 3 left STALE." in text
    assert stale.decisions() == stale.clone(tmp_path / "clone").decisions() == before


def test_after_an_undo_it_goes_on_from_where_it_was(stale):
    text = stale.cli("review", input="h\ny\ns\nu\nr\nafter all\nh\n").stdout
    assert re.findall(r"\[(\d)/3\]", text) == [*"12313"]
    assert stale.statuses() == {"direct": "INVALIDATED", "partial": "STALE", "incidental": "ACTIVE"}


def test_the_last_direct_verdict_can_be_taken_back_before_going_on(stale):
    stale.cli("review", input="h\nu\nq\n")
    assert set(stale.statuses().values()) == {"STALE"}


def person(name, email, date=None):
    dated = {"GIT_AUTHOR_DATE": f"{date}T12:00:00+00:00"} if date else {}
    return {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email, **dated}


@pytest.fixture
def team(repo):
    """Each decision is named for who made it, and who changed its file."""
    ann, bob = person("Ann", "ann@example.com", "2020-01-01"), person("Bob", "bob@example.com")
    people = {"ann": ann, "bob": bob, "me": {}, "alias": person("adev", "old@example.com")}
    repo.commit("start", {".mailmap": "A. Dev <dev@example.com> <old@example.com>\n"}, env=bob)
    for name in ("ann-bob", "ann-me", "me-bob", "bob-alias", "bob-pair"):
        maker, changer = name.split("-")
        path = f"{maker}/{changer}.py"
        repo.commit(f"decide\n\nDecision: {name}\n", {path: LINES}, env=people[maker])
        pair = "\n\nCo-authored-by: Me <DEV@example.com>" if changer == "pair" else ""
        repo.commit(f"change{pair}", {path: "other = 1\n"}, env=people.get(changer, bob))
    return repo


def test_the_queue_is_narrowed_by_path_author_and_date(team):
    def listed(*options, **more):
        return rationales(team.json("review", *options, **more))

    assert listed("--path", "ann") == listed("--author", "ANN") == ["ann-bob", "ann-me"]
    assert listed("--path", "*/bob.py", "--path", "./ann/me.py") == ["ann-bob", "ann-me", "me-bob"]
    assert listed("--path", "bob.py", cwd="me") == ["me-bob"]
    assert listed("--path", ".") == listed()
    assert listed("--since", "2021") == ["bob-alias", "bob-pair", "me-bob"]
    assert listed("--since", "2021", "--author", "ann") == []


def test_mine_are_those_i_made_or_changed_under_any_of_my_names(team):
    assert rationales(team.json("review", "--mine")) == [
        *("ann-me", "bob-alias", "bob-pair", "me-bob")
    ]
    as_ann = team.json("review", "--mine", "--path", "ann", env=person("A", "ann@example.com"))
    assert rationales(as_ann) == ["ann-bob", "ann-me"]
    assert team.json("review", "--mine", env=person("Dev", "v@example.com")) == []


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        (["--since", "soon"], 2, "not a date"),
        (["--path", "../elsewhere"], 1, "outside the repository"),
        (["--yes"], 2, "add --suggested"),
        (["--mine"], 1, "set user.name"),
    ],
)
def test_a_bad_option_is_refused_by_name(stale, options, code, cause):
    done = stale.cli("review", *options, check=False, env={"GIT_AUTHOR_NAME": ""})
    assert done.returncode == code and cause in done.stderr
