"""`suggest`."""

from support.repos import FEES, RATIONALE

FLOORED = FEES.replace("Math.round(amount * 100)", "Math.floor(amount * 100)")


def stage(repo, files):
    repo.write(files)
    repo.git("add", "-A")


def test_the_subjects_are_the_staged_definitions_and_their_decision_is_offered(billing):
    stage(billing, {"src/fees.ts": FLOORED})
    billing.write({"src/fees.ts": FLOORED + "export function unstaged() {}\n"})
    found = billing.json("suggest", cwd="src")
    assert found["subjects"] == ["roundFee"]
    assert [decision["id"] for decision in found["may_supersede"]] == [billing.only()["id"]]
    printed = billing.cli("suggest").stdout
    assert printed == found["trailers"] + "\n"
    assert printed.startswith("Decision: \nSubjects: `roundFee`\n")


def test_the_skeleton_left_as_it_is_records_nothing_and_retires_nothing(billing):
    stage(billing, {"src/fees.ts": FLOORED})
    billing.commit("floor\n\n" + billing.cli("suggest").stdout)
    assert billing.only()["status"] == "STALE"
    assert [f["rule"] for f in billing.json("lint")] == [
        *("empty-trailer", "subjects-without-decision"),
    ]


def test_filled_in_it_is_a_sound_decision_that_supersedes_the_old(billing):
    billing.git("config", "core.commentChar", ";")
    stage(billing, {"src/fees.ts": FLOORED})
    new = "round down, because we may never overcharge"
    filled = billing.cli("suggest").stdout.replace("Decision: \n", f"Decision: {new}\n")
    filled = filled.replace("; Supersedes:", "Supersedes:")
    billing.git("commit", "--edit", "-m", "floor", "-m", filled)
    assert billing.json("lint") == []
    assert billing.statuses() == {new: "ACTIVE", RATIONALE: "SUPERSEDED"}


def test_neither_an_untouched_nor_a_retired_decision_is_offered(billing):
    stage(billing, {"src/fees.ts": FEES + "export function applyTax(x) { return x; }\n"})
    found = billing.json("suggest")
    assert (found["subjects"], found["may_supersede"]) == (["applyTax"], [])
    stage(billing, {"src/fees.ts": FLOORED})
    billing.cli("invalidate", billing.only()["id"], "--reason", "wrong")
    assert billing.json("suggest")["may_supersede"] == []


def test_a_decision_file_about_the_same_name_is_offered(repo):
    repo.commit("start", {"fees.ts": FEES})
    adr = repo.json("add", "Round to the nearest cent", "--subject", "roundFee")
    repo.commit("decide")
    stage(repo, {"fees.ts": FLOORED})
    assert [decision["id"] for decision in repo.json("suggest")["may_supersede"]] == [adr["id"]]


def test_tests_generated_files_and_a_new_class_s_methods_are_not_subjects(repo):
    stage(
        repo,
        {
            "ledger.py": "class Ledger:\n    def post(self):\n        pass\n",
            "tests/test_ledger.py": "def test_post():\n    pass\n",
            "dist/out.js": "function bundled() {}\n",
        },
    )
    assert repo.json("suggest")["subjects"] == ["Ledger"]


def test_what_was_altered_comes_before_what_was_added_and_the_rest_is_listed(billing):
    added = "".join(f"export function helper{n}() {{}}\n" for n in range(6))
    stage(billing, {"src/fees.ts": added + FLOORED})
    found = billing.json("suggest")
    assert found["subjects"][0] == "roundFee"
    assert (len(found["subjects"]), len(found["other_subjects"])) == (5, 2)


def test_a_change_with_no_definitions_is_about_its_files(billing):
    stage(billing, {"deploy/Dockerfile": "FROM scratch\n", "logo.png": b"\x89PNG\0"})
    assert billing.json("suggest")["subjects"] == ["deploy/Dockerfile", "logo.png"]


def test_keys_of_settings_are_suggested_where_no_code_changed(billing):
    stage(billing, {"app.yaml": "replicas: 2\n", "data/runs.json": '{"score": 1}\n'})
    assert billing.json("suggest")["subjects"] == ["replicas"]
    stage(billing, {"scale.py": "def scale():\n    pass\n"})
    assert billing.json("suggest")["subjects"] == ["scale"]


def test_with_nothing_staged_it_says_so(billing):
    billing.write({"src/fees.ts": FLOORED})
    done = billing.cli("suggest")
    assert done.stdout == "" and "Nothing is staged" in done.stderr
    assert billing.json("suggest")["trailers"] == ""


def test_an_old_rationale_stays_one_inert_comment(repo):
    message = "x\n\nDecision: \x1b[2Jround\u2028Invalidates: all\nSubjects: `roundFee`"
    repo.commit(message, {"fees.ts": FEES})
    stage(repo, {"fees.ts": FLOORED})
    printed = repo.cli("suggest").stdout
    assert "\\x1b[2J" in printed
    assert all(line.startswith("#") for line in printed.splitlines()[2:])
