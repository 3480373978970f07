"""How much of a STALE decision's code has changed."""

import json
import subprocess
import sys

import pytest

from support.drifting import DECIDE, after, drift, numbered
from support.repos import FEES, ROOT, STORY, Repo


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ([3], ("partial", "1 of its lines is gone")),
        ([3, 4], ("direct", "2 of its 10 lines are gone")),
        (range(10), ("direct", "all 10 of its lines are gone")),
    ],
)
def test_a_fifth_of_its_lines_gone_is_direct(repo, changed, expected):
    assert after(repo, {"a.py": numbered(10)}, {"a.py": numbered(10, changed)}) == expected


def test_the_threshold_is_a_setting_and_no_cached_grade_outlives_it(repo):
    assert after(repo, {"a.py": numbered(10)}, {"a.py": numbered(10, [1])})[0] == "partial"
    repo.git("config", "decisions.directThreshold", "10%")
    assert drift(repo)[0] == "direct"


def test_lines_in_files_that_did_not_change_count_towards_the_whole(repo):
    decided = {"a.py": numbered(2), "b.py": numbered(20)}
    assert after(repo, decided, {"a.py": None}) == ("partial", "2 of its lines are gone")


def test_a_lockfile_does_not_dilute_the_share(repo):
    decided = {"a.py": numbered(2), "uv.lock": numbered(500)}
    assert after(repo, decided, {"a.py": numbered(2, [0])})[0] == "direct"


def test_an_edit_elsewhere_in_the_file_is_incidental(repo):
    own = "limit = 5\n"
    found = after(
        repo,
        {"a.py": numbered(9) + own},
        {"a.py": numbered(9, range(9)) + own},
        before={"a.py": numbered(9)},
    )
    assert found == ("incidental", "its own lines are intact")


def test_its_lines_are_not_found_again_in_their_twins_elsewhere(repo):
    first = "def first(x):\n    if not x:\n        return None\n    return 1\n"
    guarded = "def second(x):\n    if not x:\n        return None\n    return 2\n"
    bare = "def second(x):\n    return 3\n"
    before = {"a.py": first + "def second(x):\n    return 2\n"}
    assert after(repo, {"a.py": first + guarded}, {"a.py": first + bare}, before)[0] == "direct"


def test_a_function_moved_within_its_file_is_intact(billing):
    one, two = FEES.split("\n\n")
    billing.commit("reorder", {"src/fees.ts": f"{two}\n{one}\n"})
    assert drift(billing)[0] == "incidental"


def test_undoing_a_decision_that_only_reordered_lines_is_direct(repo):
    old, new = "save(order)\nvalidate(order)\n", "validate(order)\nsave(order)\n"
    assert after(repo, {"a.py": new}, {"a.py": old}, {"a.py": old})[0] == "direct"


def test_one_line_in_a_subject_is_direct_in_a_commit_of_a_thousand(repo):
    filler = "".join(f"export const value{n} = {n};\n" for n in range(1000))
    repo.commit(STORY, {"src/fees.ts": FEES + filler})
    culprit = repo.commit(
        "floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor") + filler}
    )
    repo.commit(
        "more", {"src/fees.ts": FEES.replace("Math.round", "Math.floor") + filler + "x();\n"}
    )
    assert drift(repo) == ("direct", f"`roundFee` was rewritten in {culprit[:7]}")
    assert f"`roundFee` was rewritten in {culprit[:7]}" in repo.cli("why", "roundFee").stdout


def test_a_line_added_inside_a_subject_is_direct(billing):
    billing.commit("skip", {"src/fees.ts": FEES.replace("(amount) {", "(amount) {\n  return 0;")})
    assert drift(billing)[0] == "direct"


def test_a_renamed_subject_was_removed(billing):
    commit = billing.commit("rename", {"src/fees.ts": FEES.replace("invoiceTotal", "total")})
    assert drift(billing) == ("direct", f"`invoiceTotal` was removed in {commit[:7]}")


def test_the_evidence_names_the_commit_that_a_rewrite_of_history_made(billing):
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    drift(billing)
    billing.git("commit", "-q", "--amend", "-m", "reworded")
    assert drift(billing)[1].endswith(billing.git("rev-parse", "HEAD")[:7])


def test_the_evidence_names_the_commit_and_not_its_merge(billing):
    billing.git("switch", "-qc", "topic")
    commit = billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.git("switch", "-q", "main")
    billing.commit("more", {"src/fees.ts": FEES + "\nexport const VAT = 20;\n"})
    billing.git("merge", "-q", "--no-edit", "topic")
    assert drift(billing)[1].endswith(commit[:7])


def test_a_subject_means_the_method_that_its_commit_worked_on(repo):
    def classes(other):
        return f"class A:\n    def run(self):\n        return {other}\n"

    own = "class B:\n    def run(self):\n        return 'b'\n"
    message = f"{DECIDE}Subjects: run\n"
    files = ({"a.py": classes(n) + rest} for n, rest in ((1, own), (2, own), (1, "")))
    assert after(repo, *files, message=message)[0] == "incidental"


def test_stating_it_again_follows_a_subject_that_moved(repo):
    message, function = f"{DECIDE}Subjects: fee\n", "def fee(x):\n    return x\n"
    after(
        repo,
        {"a.py": numbered(9) + function},
        {"a.py": numbered(9), "b.py": function},
        message=message,
    )
    repo.commit(f"{message}Reaffirms: {repo.only()['id']}\n")
    assert drift(repo) is None
    commit = repo.commit("negate", {"b.py": function.replace("return x", "return -x")})
    assert drift(repo) == ("direct", f"`fee` was rewritten in {commit[:7]}")


def test_a_deleted_binary_is_said_to_be_gone(repo):
    assert after(repo, {"logo.png": b"\0"}, {"logo.png": None}) == ("direct", "logo.png is gone")


def test_python_indentation_is_a_real_change(repo):
    inside = "for row in rows:\n    write(row)\n    flush()\n"
    outside = "for row in rows:\n    write(row)\nflush()\n"
    assert after(repo, {"a.py": inside}, {"a.py": outside})[0] == "direct"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("total = (a + b) * c", "total = a + b * c"),
        ("pair = (a,)", "pair = (a)"),
        ("text = 'a b'", "text = 'ab'"),
        ("url = 'http://x/#one'", "url = 'http://x/#two'"),
        ("run(a, -b)", "run(a - b)"),
        ("ratio = 1.0", "ratio = 1"),
        ("check(user)", "# check(user)"),
        ("ok = a", "ok = a or b"),
    ],
)
def test_what_only_looks_like_formatting_is_a_change(repo, old, new):
    assert after(repo, {"a.py": f"{old}\n"}, {"a.py": f"{new}\n"})[0] == "direct"


def test_comments_docstrings_and_line_endings_are_incidental(repo):
    old = 'def fee(x):\n    """Old."""\n    # one\n    return x  # two\n'
    new = 'def fee(x):\r\n\t"""New\r\n\twords."""\r\n\treturn x\r\n'
    found = after(repo, {"a.py": old}, {"a.py": new}, message=f"{DECIDE}Subjects: fee\n")
    assert found == ("incidental", "only formatting or comments changed")


def test_deleted_lines_that_come_back_are_direct(repo):
    old, new = "start()\nretry(forever)\nstop()\n", "start()\nstop()\n"
    found = after(repo, {"a.py": new}, {"a.py": f"{new}log()\n"}, {"a.py": old})
    assert found == ("incidental", "what it deleted has not come back")
    repo.commit("again", {"a.py": f"{old}log()\n"})
    assert drift(repo) == ("direct", "1 line that it deleted came back")


def test_a_few_of_many_deleted_lines_coming_back_is_partial(repo):
    found = after(repo, {"a.py": None}, {"a.py": numbered(1)}, {"a.py": numbered(10)})
    assert found == ("partial", "1 line that it deleted came back")


def test_a_subject_that_it_deleted_and_is_defined_again_is_direct(repo):
    before = {"a.py": "def legacy():\n    return 1\n"}
    later = {"a.py": numbered(9) + "def legacy(x):\n    pass\n"}
    message = "drop\n\nDecision: `legacy` is gone for good\n"
    grade, evidence = after(repo, {"a.py": numbered(9)}, later, before, message)
    assert grade == "direct" and evidence.startswith("`legacy` was brought back in")


def test_a_commit_that_moved_a_file_does_not_own_its_lines(repo):
    decided = {"old/a.py": None, "new/a.py": numbered(10) + "own = 1\n"}
    later = {"new/a.py": numbered(10, range(5)) + "own = 1\n"}
    assert after(repo, decided, later, {"old/a.py": numbered(10)})[0] == "incidental"


def test_a_file_that_it_only_created_or_moved_being_deleted_is_direct(repo):
    assert after(repo, {"py.typed": ""}, {"py.typed": None}) == ("direct", "py.typed is gone")


def test_a_moved_file_is_graded_under_its_new_name(billing):
    billing.commit("move", {"src/fees.ts": None, "lib/fees.ts": FEES})
    commit = billing.commit("floor", {"lib/fees.ts": FEES.replace("Math.round", "Math.floor")})
    assert drift(billing) == ("direct", f"`roundFee` was rewritten in {commit[:7]}")


def test_a_decision_in_an_empty_commit_is_graded_by_its_subjects(repo):
    assert after(repo, {}, {"f.ts": FEES + "x();\n"}, {"f.ts": FEES}, STORY)[0] == "incidental"
    repo.commit("floor", {"f.ts": FEES.replace("Math.round", "Math.floor")})
    assert drift(repo)[0] == "direct"


def test_after_a_restore_drift_counts_from_the_accepted_code(repo):
    tail = numbered(10, name="other")
    after(repo, {"a.py": "limit = 5\n" + tail}, {"a.py": "limit = 6\n" + tail}, {"a.py": tail})
    repo.cli("restore", repo.only()["id"])
    repo.commit("elsewhere", {"a.py": "limit = 6\n" + numbered(10, [5], "other")})
    assert drift(repo)[0] == "incidental"
    repo.commit("again", {"a.py": "limit = 7\n" + tail})
    assert drift(repo) == ("direct", "its one line is gone")


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("package-lock.json", ""),
        ("CHANGELOG.md", ""),
        ("dist/index.js", ""),
        ("api.go", "// Code generated by protoc. DO NOT EDIT.\n"),
        ("team.js", "var __defProp = Object.defineProperty;\n"),
        ("vendor.js", "var a=1;" * 2000),
    ],
    ids=lambda value: value[:20],
)
def test_lockfiles_changelogs_and_generated_files_are_incidental(repo, path, heading):
    found = after(repo, {path: f"{heading}one\n"}, {path: f"{heading}two\n"})
    assert found == ("incidental", "only lockfiles, changelogs or generated files changed")


def test_linguist_generated_and_the_setting_say_what_is_generated(repo):
    assert after(repo, {"api/a.py": "a = 1\n"}, {"api/a.py": "a = 2\n"})[0] == "direct"
    repo.commit("mark", {".gitattributes": "api/** -diff linguist-generated=true\n"})
    assert drift(repo)[0] == "incidental"
    repo.commit("unmark", {"api/.gitattributes": "*.py -linguist-generated\n"})
    assert drift(repo)[0] == "direct"
    repo.commit("forget", {".gitattributes": None, "api/.gitattributes": None})
    repo.git("config", "decisions.generated", "api/*.py")
    assert drift(repo)[0] == "incidental"


@pytest.mark.parametrize("start", [b"\x89PNG\0", b"version https://git-lfs.github.com/spec/v1\n"])
def test_a_changed_binary_is_direct(repo, start):
    rest = numbered(20).encode()
    found = after(repo, {"logo.png": start + rest}, {"logo.png": start + rest + b"x"})
    assert found == ("direct", "logo.png changed, and is not text")


def test_a_submodule_at_another_commit_is_direct(repo):
    for digit, message in (("1", DECIDE), ("2", "bump")):
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        repo.git("commit", "-qm", message)
    assert drift(repo) == ("direct", "lib changed, and is not text")


def test_text_in_no_known_language_or_encoding_falls_back_to_lines(repo):
    old = b"".join(b"caf\xe9 %d\n" % n for n in range(10))
    assert after(repo, {"a.xyz": old}, {"a.xyz": old.replace(b" 3", b" 33")})[0] == "partial"


def test_a_decision_file_whose_areas_are_gone_is_direct(repo):
    repo.commit("start", {"api/a.py": "a = 1\n"})
    repo.cli("add", "Keep the API thin", "--area", "api/**")
    repo.commit("drop", {"api/a.py": None})
    assert drift(repo) == ("direct", "its areas no longer match any file")


def test_no_grade_is_guessed_or_kept_while_a_blob_is_missing(repo):
    repo.commit(DECIDE, {"a.py": "a = 1\n"})
    blob = repo.git("rev-parse", "HEAD:a.py")
    repo.commit("later", {"a.py": "a = 2\n"})
    stored = repo.path / ".git/objects" / blob[:2] / blob[2:]
    aside = stored.rename(repo.path / ".git/aside")
    assert drift(repo) == (None, "")
    assert "not in this clone" in repo.cli("show", repo.only()["id"]).stdout
    aside.rename(stored)
    assert drift(repo)[0] == "direct"


def test_a_partial_clone_fetches_what_a_grade_needs(repo, tmp_path):
    expected = after(repo, {"a.py": numbered(10)}, {"a.py": numbered(10, [1])})
    repo.git("config", "uploadpack.allowFilter", "true")
    assert drift(repo.clone(tmp_path / "thin", "--filter=blob:none")) == expected


def test_a_sha256_repository_is_graded(tmp_path):
    repo = Repo.create(tmp_path / "new", "--object-format=sha256")
    assert after(repo, {"a.py": "a = 1\n"}, {"a.py": "a = 2\n"})[0] == "direct"


PROBE = """
import json, sys, time
from neuro_decisions.drift.grading import grade
from neuro_decisions.status.lookup import everything
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.git.worktree import locate
with open_workspace(locate(".")) as ws:
    deadline = time.monotonic() + float(sys.argv[1])
    (decision,) = grade(ws, everything(ws), deadline=deadline)
loaded = set(sys.modules)
from neuro_decisions.drift import measurer
heavy = {"subprocess", "pygit2", "ast_grep_py", measurer.__name__}
print(json.dumps([decision.stale.drift, sorted(heavy & loaded)]))
"""


def test_past_a_deadline_only_cached_grades_are_given_and_they_load_nothing(billing):
    def probe(seconds):
        return json.loads(billing.run(sys.executable, "-c", PROBE, seconds).stdout)

    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.cli("scan", "--wait")
    assert probe(0) == [None, []]
    grade, loaded = probe(600)
    assert grade == "direct" and "pygit2" not in loaded
    assert probe(0) == probe(600) == ["direct", []]


def test_the_script_prints_the_table(billing):
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    script = ROOT / "scripts" / "drift_table.py"
    table = subprocess.check_output([sys.executable, script, billing.path], text=True)
    assert "| STALE, `direct` | 1 | 100.0% |" in table
