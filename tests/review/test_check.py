"""`check`: what a change does to earlier decisions, before it lands."""

import json

import pytest

from support.repos import FEES, STORY

FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
EXTENDED = {"src/fees.ts": FEES + "\nexport const VAT = 20;\n"}


@pytest.fixture
def topic(billing):
    billing.id = billing.only()["id"]
    billing.git("switch", "-qc", "topic")
    return billing


def drifts(repo, *arguments):
    return [found["change"]["drift"] for found in repo.json("check", *arguments)]


def exit_code(repo, *arguments, drift="direct"):
    return repo.cli("check", *arguments, "--fail-on", drift, check=False).returncode


def test_a_range_lists_the_decision_with_its_drift_and_commits(topic):
    commit = topic.commit("floor", FLOORED)
    topic.commit("docs", {"README.md": "more\n"})
    for spelling in ("main", "main..HEAD", "main...topic", "main..", f"{commit}^!"):
        (found,) = topic.json("check", spelling)
        assert found["stale"] == {
            "files": ["src/fees.ts"],
            "commits": [commit],
            "drift": "direct",
            "evidence": "`roundFee` was rewritten",
        }
    assert "src/fees.ts:2: `roundFee` was rewritten" in topic.cli("check", "main").stdout


def test_only_fail_on_makes_it_fail_and_the_error_names_the_way_out(topic):
    topic.commit("extend", EXTENDED)
    assert [exit_code(topic, "main", drift=d) for d in ("incidental", "partial")] == [1, 0]
    topic.commit("floor", FLOORED)
    done = topic.cli("check", "main", "--fail-on", "partial", "--json", check=False)
    assert done.returncode == 1 and f"Reaffirms: {topic.id}" in done.stderr
    assert json.loads(done.stdout)[0]["change"]["fails"]


@pytest.mark.parametrize(
    ("trailer", "answer", "status"),
    [
        ("Reaffirms: {}", "reaffirmed", "ACTIVE"),
        ("Invalidates: {} the ledger changed", "invalidated", "INVALIDATED"),
        ("Decision: fees round down\nSupersedes: {}", "superseded", "SUPERSEDED"),
        (STORY.partition("\n\n")[2], "reaffirmed", "ACTIVE"),
    ],
)
def test_a_verdict_in_the_range_answers_for_the_drift(topic, trailer, answer, status):
    topic.commit(f"floor\n\n{trailer.format(topic.id[:6])}\n", FLOORED)
    (found,) = topic.json("check", "main", "--fail-on", "direct")
    change = found["change"]
    assert (change["drift"], change["answer"], found["status"]) == ("direct", answer, status)


def test_a_reaffirmation_does_not_cover_what_comes_after_it(topic):
    topic.commit(f"floor\n\nReaffirms: {topic.id}\n", FLOORED)
    topic.commit("extend", {"src/fees.ts": FLOORED["src/fees.ts"] + "x();\n"})
    assert exit_code(topic, "main") == 0
    topic.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    assert exit_code(topic, "main") == 1


def test_reverting_the_decision_answers_for_it(topic):
    topic.git("revert", "--no-edit", "HEAD")
    (found,) = topic.json("check", "main", "--fail-on", "direct")
    assert found["status"] == "INVALIDATED"


def test_a_local_restore_does_not_answer_for_a_range(topic):
    topic.commit("floor", FLOORED)
    topic.cli("restore", topic.id)
    assert exit_code(topic, "main") == 1


def test_drift_from_before_the_change_is_not_held_against_it(topic):
    topic.commit("floor", FLOORED)
    topic.commit("extend", {"src/fees.ts": FLOORED["src/fees.ts"] + "x();\n"})
    assert drifts(topic, "HEAD~1") == ["incidental"]


def test_putting_the_code_back_passes(topic):
    topic.commit("floor", FLOORED)
    topic.commit("back", EXTENDED)
    assert drifts(topic, "HEAD~1") == ["incidental"]
    topic.commit("exactly", {"src/fees.ts": FEES})
    assert topic.json("check", "HEAD~2")[0]["status"] == "ACTIVE"


def test_the_changes_own_decisions_and_retired_ones_are_not_listed(topic):
    topic.cli("invalidate", topic.id, "--reason", "no")
    topic.commit("vat\n\nDecision: VAT is a constant\n", EXTENDED)
    topic.commit("floor", FLOORED)
    assert drifts(topic, "main") == []


def test_a_range_away_from_head_is_checked_and_leaves_the_index_alone(topic):
    topic.commit("floor", FLOORED)
    topic.git("switch", "-q", "main")
    topic.commit("meanwhile", EXTENDED)
    before = topic.only()
    assert drifts(topic, "main..topic") == ["direct"]
    assert topic.only() == before


def test_a_moved_file_is_touched_only_if_it_changed(topic):
    topic.commit("move", {"src/fees.ts": None, "lib/fees.ts": FEES})
    assert drifts(topic, "main") == []
    topic.commit("floor", {"lib/fees.ts": FLOORED["src/fees.ts"]})
    for start in ("main", "HEAD~1"):
        (found,) = topic.json("check", start)
        assert (found["change"]["files"], found["change"]["drift"]) == (["lib/fees.ts"], "direct")


def test_staged_and_uncommitted_edits_are_checked_without_touching_them(topic):
    topic.write(EXTENDED)
    topic.git("add", "-A")
    topic.write(FLOORED)
    before = topic.git("status", "--porcelain"), topic.git("count-objects")
    assert (drifts(topic, "--staged"), drifts(topic)) == (["incidental"], ["direct"])
    assert (topic.git("status", "--porcelain"), topic.git("count-objects")) == before


def test_a_file_that_was_only_saved_again_is_not_a_change(topic):
    topic.write({"src/fees.ts": None})
    assert drifts(topic) == ["direct"]
    topic.write({"src/fees.ts": FEES})
    assert drifts(topic) == []


def test_as_a_commit_msg_hook_it_stops_a_commit_until_the_message_answers(topic):
    hook = topic.path / ".git/hooks/commit-msg"
    hook.write_text(
        '#!/bin/sh\nneuro-decisions check --staged --fail-on direct --message-file "$1"'
    )
    hook.chmod(0o755)
    topic.write(FLOORED)
    assert topic.run("git", "commit", "-am", "floor", check=False).returncode == 1
    topic.git("commit", "-am", f"floor\n\nReaffirms: {topic.id}")
    assert topic.only()["status"] == "ACTIVE"


def test_a_decision_file_is_listed_for_its_areas(repo):
    repo.commit("start", {"api/a.py": "a = 1\n"})
    repo.cli("add", "Keep the API thin", "--area", "api/**")
    repo.commit("record", {"api/a.py": "a = 2\n"})
    assert drifts(repo, "HEAD~1") == []
    repo.commit("edit", {"api/a.py": "a = 3\n"})
    assert drifts(repo, "HEAD~1") == ["incidental"]
    repo.commit("drop", {"api/a.py": None})
    assert drifts(repo, "HEAD~1") == ["direct"]


def test_github_annotations_point_at_the_line(topic):
    topic.commit("floor", FLOORED)
    line = topic.cli("check", "main", "--format", "github").stdout
    assert line.startswith(f"::warning file=src/fees.ts,line=2,title=Decision {topic.id}%3A direct")
    failed = topic.cli("check", "main", "--format", "github", "--fail-on", "direct", check=False)
    assert failed.stdout.startswith("::error ") and failed.stdout.count("\n") == 1


def test_a_rationale_stays_text_in_every_format(repo):
    path = "a,b\n::error::c.py"
    rationale = "100%0A | <img src=x> [a](http://b) @team `x|y` \x1b[31m"
    repo.commit(f"odd\n\nDecision: {rationale}\n", {path: "a = 1\n"})
    repo.commit("edit", {path: "a = 2\n"})
    text, markdown, github = (
        repo.cli("check", "HEAD~1", "--format", form).stdout
        for form in ("text", "markdown", "github")
    )
    assert "\x1b" not in text + markdown + github and "\n::" not in text + markdown
    assert github.count("\n") == 1
    assert "100%250A" in github and "file=a%2Cb" in github
    (row,) = [line for line in markdown.splitlines() if "100" in line and "img" in line]
    assert row.replace("\\|", "").count("|") == 4
    assert "\\<img" in row and "\\[a\\]" in row and "@team" not in row


@pytest.mark.parametrize("spelling", ["nowhere", "main..nowhere", "--all", "HEAD:README.md", ""])
def test_what_is_not_a_range_is_refused(topic, spelling):
    done = topic.cli("check", "--", spelling, check=False)
    assert done.returncode == 1 and "not a range" in done.stderr


def test_a_shallow_clone_that_lacks_the_fork_says_so(topic, tmp_path):
    topic.commit("floor", FLOORED)
    clone = topic.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch")
    done = clone.cli("check", "origin/main", check=False)
    assert done.returncode == 1 and "--unshallow" in done.stderr


def test_a_shallow_clone_cannot_pass_the_gate(topic, tmp_path):
    topic.commit("between", {"README.md": "more\n"})
    topic.commit("floor", FLOORED)
    clone = topic.clone(tmp_path / "shallow", "--depth=2")
    done = clone.cli("check", "HEAD~1", "--fail-on", "direct", check=False)
    assert done.returncode == 1 and "--unshallow" in done.stderr


def test_a_repository_with_no_commits_has_nothing_to_touch(repo):
    repo.write({"a.py": "a = 1\n"})
    repo.git("add", "-A")
    assert drifts(repo, "--staged") == drifts(repo) == []


def test_other_line_endings_do_not_hide_the_line_that_changed(topic):
    topic.git("config", "core.autocrlf", "true")
    topic.write({"src/fees.ts": FLOORED["src/fees.ts"].replace("\n", "\r\n")})
    assert topic.json("check")[0]["change"]["line"] == 2


def test_a_range_given_backwards_is_said_to_be_empty(topic):
    topic.commit("floor", FLOORED)
    assert "topic..main holds no commit" in topic.cli("check", "topic..main").stderr
