"""What the git hooks say: only what the operation that just ended has caused."""

import pytest

from neuro_decisions.model.identity import decision_id
from support.repos import FEES, RATIONALE, STORY

ID = decision_id(RATIONALE)
EDITED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
APPENDED = {"src/fees.ts": f"{FEES}\nexport const currency = 'EUR';\n"}


@pytest.fixture
def hooked(billing):
    billing.cli("init-hook", ".")
    yield billing
    assert not (billing.path / ".git/neuro-decisions/hooks.log").exists()


def said(repo, *command, files=None):
    repo.write(files or {})
    if files:
        repo.git("add", "-A")
    lines = repo.run("git", *command).stderr.splitlines()
    return [line for line in lines if "neuro-decisions" in line]


def commit(repo, files, message="edit"):
    return said(repo, "commit", "-qm", message, files=files)


def test_a_commit_names_what_it_rewrote_once(hooked):
    first, second = commit(hooked, EDITED)
    assert f'now STALE: {ID} "roundFee runs' in first
    assert "(direct: `roundFee` was rewritten" in first
    assert "review" in second
    assert commit(hooked, {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")}) == []


def test_incidental_drift_is_counted_and_named_when_it_worsens(hooked):
    assert commit(hooked, APPENDED) == [
        "neuro-decisions: 1 decision is now STALE, with its own code intact."
    ]
    assert commit(hooked, {"src/fees.ts": f"{FEES}\nconst other = 1;\n"}) == []
    assert ID in commit(hooked, EDITED)[0]


def test_it_is_silent_about_what_did_no_harm(hooked):
    assert commit(hooked, {"other": "1"}) == []
    assert commit(hooked, {"src/fees.ts": None, "src/money.ts": FEES}) == []
    assert commit(hooked, {"src/money.ts": EDITED["src/fees.ts"]}, f"x\n\nReaffirms: {ID}") == []
    assert commit(hooked, {"src/money.ts": FEES + "\n"}, STORY) == []
    assert said(hooked, "commit", "-q", "--amend", "--no-edit", files={"src/money.ts": "1"}) == []


def test_a_missed_hook_is_not_blamed_on_the_next_commit(hooked):
    said(hooked, "-c", "core.hooksPath=/nowhere", "commit", "-qm", "edit", files=EDITED)
    assert commit(hooked, {"other": "1"}) == []
    assert hooked.only()["status"] == "STALE"


def test_an_amend_reports_only_what_it_added(hooked):
    commit(hooked, {"other": "1"})
    assert len(said(hooked, "commit", "-q", "--amend", "--no-edit", files=EDITED)) == 2
    assert said(hooked, "commit", "-q", "--amend", "-m", "reworded") == []


def test_an_amend_is_not_blamed_for_the_commit_that_it_replaces(hooked):
    said(hooked, "-c", "core.hooksPath=/nowhere", "commit", "-qm", "edit", files=EDITED)
    assert said(hooked, "commit", "-q", "--amend", "-m", "reworded") == []


def test_stale_when_quietens_the_notice(hooked):
    hooked.git("config", "decisions.staleWhen", "direct")
    assert commit(hooked, APPENDED) == []
    assert ID in commit(hooked, EDITED)[0]


@pytest.mark.parametrize("how", ["--ff-only", "--no-rebase", "--rebase"])
def test_a_pull_reports_what_it_brought(hooked, tmp_path, how):
    teammate = hooked.clone(tmp_path / "teammate")
    teammate.commit("edit", EDITED)
    teammate.commit("x\n\nDecision: stale on arrival", {"theirs": "1"})
    teammate.commit("y", {"theirs": "2"})
    if how != "--ff-only":
        commit(hooked, {"mine": "1"})
        commit(hooked, {"mine": "2"})
    first, second = said(hooked, "pull", "-q", "--no-edit", how, teammate.path, "main")
    assert ID in first
    assert "arrival" not in first
    assert "more" not in second


@pytest.mark.parametrize("how", [("merge", "--no-edit"), ("rebase",), ("rebase", "--apply")])
def test_our_change_meeting_their_decision_is_reported(repo, how):
    padded = FEES + "".join(f"const pad{n} = {n};\n" for n in range(9))
    repo.commit("start", {"src/fees.ts": padded})
    repo.cli("init-hook")
    repo.git("branch", "mine")
    repo.commit(STORY, {"src/fees.ts": f"{padded}const last = 1;\n"})
    repo.git("switch", "-q", "mine")
    commit(repo, {"src/fees.ts": padded.replace("Math.round", "Math.floor")})
    assert ID in said(repo, *how, "-q", "main")[0]


def test_many_decisions_still_take_two_lines(hooked):
    commit(hooked, {"many": "1\n"}, "x\n\n" + "".join(f"Decision: d{n}\n" for n in range(60)))
    first, second = commit(hooked, {"many": "2\n"})
    assert first.count("(direct") == 3
    assert "57 more went STALE." in second


def test_a_fault_is_logged_and_the_commit_goes_through(billing):
    billing.cli("init-hook")
    folder = billing.path / ".git/neuro-decisions"
    (folder / "status.db").write_text("garbage" * 100)
    assert commit(billing, EDITED) == []
    assert "status.db is damaged" in (folder / "hooks.log").read_text()


def test_on_a_busy_file_the_one_decision_whose_lines_changed_is_named(repo):
    lines = []
    for number in range(30):
        lines.append(f"value_{number} = {number}\n")
        repo.commit(f"x\n\nDecision: choice {number}", {"busy.py": "".join(lines)})
    repo.commit("stale them all", {"busy.py": "".join(lines) + "last = 1\n"})
    repo.cli("init-hook")
    lines[2] = "value_2 = -1\n"
    first, second = commit(repo, {"busy.py": "".join(lines) + "last = 1\n"})
    assert (first.count("choice"), '"choice 2"' in first, "more" in second) == (1, True, False)
