"""Code that moves to another file is followed there."""

import pytest

from support.drifting import DECIDE, after, drift, numbered

FEE = "def fee(amount):\n    rounded = round(amount * RATE, 2)\n    return max(rounded, MINIMUM)\n"
NEGATED = FEE.replace("max(rounded, MINIMUM)", "-rounded")
REST = numbered(5)
ABOUT_FEE = f"{DECIDE}Subjects: fee\n"


def split(repo, message, moved=FEE):
    repo.commit("start", {"a.py": REST})
    repo.commit(message, {"a.py": REST + FEE})
    return repo.commit("split", {"a.py": REST, "b.py": moved})[:7]


def gate(repo, *what):
    return repo.cli("check", *what, "--fail-on", "direct", check=False).returncode


def test_a_subject_that_moved_is_intact_until_it_is_edited_there(repo):
    commit = split(repo, ABOUT_FEE)
    assert drift(repo) == ("incidental", f"`fee` was moved to b.py in {commit}")
    assert gate(repo, "HEAD^!") == 0
    commit = repo.commit("negate", {"b.py": NEGATED})[:7]
    assert drift(repo) == (
        "direct",
        f"its code moved to b.py, where `fee` was rewritten in {commit}",
    )
    assert "+    return -rounded" in repo.cli("show", repo.only()["id"]).stdout
    item = repo.cli("review", input="q\n").stdout
    assert "b.py" in item and "negate" in item


def test_the_gate_still_follows_it_after_a_restore(repo):
    split(repo, ABOUT_FEE)
    repo.cli("restore", repo.only()["id"])
    repo.commit("negate", {"b.py": NEGATED})
    assert drift(repo) is None
    assert gate(repo, "HEAD^!") == 1


def test_lines_that_moved_are_intact_until_they_are_edited_there(repo):
    split(repo, DECIDE)
    assert drift(repo) == ("incidental", "its lines are intact, and some were moved to b.py")
    repo.commit("negate", {"b.py": NEGATED})
    assert drift(repo) == ("direct", "1 of its 3 lines is gone")


@pytest.mark.parametrize("message", [DECIDE, ABOUT_FEE])
def test_the_gate_stops_an_edit_in_the_new_file(repo, message):
    split(repo, message)
    repo.write({"b.py": NEGATED})
    repo.git("add", "-A")
    assert gate(repo, "--staged") == 1
    repo.commit("negate")
    assert gate(repo, "HEAD^!") == 1


def test_the_hook_tells_of_an_edit_in_the_new_file(repo):
    split(repo, ABOUT_FEE)
    drift(repo)
    repo.cli("init-hook")
    repo.write({"b.py": NEGATED})
    assert "`fee` was rewritten" in repo.run("git", "commit", "-qam", "negate").stderr


def test_a_subject_that_was_edited_on_the_way_was_rewritten(repo):
    commit = split(repo, ABOUT_FEE, NEGATED)
    assert drift(repo) == ("direct", f"`fee` was rewritten in {commit}")


def test_it_is_followed_through_a_second_move_and_a_rename(repo):
    split(repo, ABOUT_FEE, FEE + numbered(9, name="other"))
    repo.commit("again", {"b.py": numbered(9, name="other"), "c.py": FEE})
    repo.commit("rename", {"c.py": None, "lib/d.py": FEE})
    assert drift(repo)[0] == "incidental"
    repo.commit("drop", {"lib/d.py": None})
    assert drift(repo)[0] == "direct"
    assert gate(repo, "HEAD^!") == 1


def test_a_function_that_gains_an_export_on_the_way_is_intact(repo):
    function = "function fee(amount) {\n  return Math.round(amount * RATE);\n}\n"
    later = {"a.ts": "import { fee } from './b';\n" + REST, "b.ts": f"export {function}"}
    assert after(repo, {"a.ts": REST + function}, later, message=ABOUT_FEE)[0] == "incidental"


def test_a_subject_that_moves_between_its_own_files_is_intact(repo):
    decided = {"a.py": REST + FEE, "b.py": "b = 1\n"}
    later = {"a.py": REST, "b.py": "b = 1\n" + FEE}
    assert after(repo, decided, later, message=ABOUT_FEE)[0] == "incidental"


def test_a_subject_that_was_copied_first_and_deleted_later_has_moved(repo):
    repo.commit("start", {"a.py": REST})
    repo.commit(ABOUT_FEE, {"a.py": REST + FEE})
    repo.commit("copy", {"b.py": FEE})
    repo.commit("delete", {"a.py": REST})
    assert drift(repo)[0] == "incidental"
    assert gate(repo, "HEAD^!") == 0
    repo.commit("negate", {"b.py": NEGATED})
    assert drift(repo)[0] == "direct"


def test_a_twin_that_was_there_all_along_is_not_taken_for_it(repo):
    found = after(repo, {"a.py": REST + FEE}, {"a.py": REST}, {"twin.py": FEE}, ABOUT_FEE)
    assert found[0] == "direct"


def test_code_that_is_left_only_in_a_test_is_gone(repo):
    later = {"a.py": REST, "test_a.py": FEE}
    assert after(repo, {"a.py": REST + FEE}, later, message=ABOUT_FEE)[0] == "direct"


def test_lines_that_leave_a_file_which_was_once_too_long_to_read_as_code_are_gone(repo):
    comments = "# filler\n" * 150_000
    assert after(repo, {"a.py": REST + FEE}, {"a.py": comments + REST})[0] == "direct"


def test_no_cached_grade_outlives_the_history_that_it_rests_on(repo, tmp_path):
    assert after(repo, {"a.py": REST + FEE}, {"a.py": REST}, message=ABOUT_FEE)[0] == "direct"
    repo.commit("put it back", {"a.py": REST + FEE})
    repo.commit("move it", {"a.py": REST, "b.py": FEE})
    assert drift(repo)[0] == "incidental"
    assert drift(repo) == drift(repo.clone(tmp_path / "fresh"))
    repo.git("reset", "-q", "--hard", "HEAD~2")
    assert drift(repo)[0] == "direct"
