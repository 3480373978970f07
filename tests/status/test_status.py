"""A status follows history: through every way in which git moves it."""

import pytest

from support.repos import FEES, STORY, Repo

EDITED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
APPENDED = {"src/fees.ts": f"{FEES}\nexport const currency = 'EUR';\n"}


def status(repo):
    return repo.only()["status"]


def test_it_is_stale_only_while_a_file_differs(billing):
    billing.commit("elsewhere", {"other": "1"})
    assert status(billing) == "ACTIVE"
    billing.write(EDITED)
    assert status(billing) == "ACTIVE"
    billing.commit("edit")
    assert billing.only()["stale"]["files"] == ["src/fees.ts"]
    billing.commit("put it back", {"src/fees.ts": FEES})
    assert status(billing) == "ACTIVE"
    billing.commit("delete", {"src/fees.ts": None})
    assert billing.only()["stale"]["drift"] == "direct"


def test_the_newest_carrier_sets_the_baseline_and_subjects_add_up(billing):
    again = STORY.replace("`roundFee`, `invoiceTotal`", "`ledgerSum`")
    commit = billing.commit(
        again, EDITED | {"ledger.ts": "1"}, env={"GIT_COMMITTER_DATE": "@1 +0000"}
    )
    found = billing.only()
    assert (found["status"], found["commit"]) == ("ACTIVE", commit)
    assert found["subjects"] == ["roundFee", "invoiceTotal", "ledgerSum"]
    assert found["files"] == ["ledger.ts", "src/fees.ts"]


def test_a_moved_file_is_followed_and_has_not_changed(billing):
    billing.decisions()
    for old, new in (("src/fees.ts", "src/money.ts"), ("src/money.ts", "src/cash.ts")):
        billing.git("mv", old, new)
        billing.commit("move")
    assert (status(billing), billing.only()["files"]) == ("ACTIVE", ["src/cash.ts"])
    assert len(billing.json("why", "src/cash.ts")) == len(billing.json("why", "src/fees.ts")) == 1
    billing.commit("edit", {"src/cash.ts": EDITED["src/fees.ts"]})
    assert billing.only()["stale"]["files"] == ["src/cash.ts"]


def test_an_empty_commit_watches_the_files_that_define_its_subjects(repo):
    repo.commit("code", {"src/fees.ts": FEES, "src/use.ts": "roundFee(1);\n"})
    repo.commit(STORY)
    assert (status(repo), repo.only()["files"]) == ("ACTIVE", ["src/fees.ts"])
    repo.commit("edit", EDITED)
    assert repo.only()["stale"]["drift"] == "direct"


def test_amend_keeps_the_id_and_rewording_makes_another(billing):
    first = billing.only()["id"]
    billing.write(EDITED)
    billing.git("commit", "-qa", "--amend", "--no-edit")
    assert (billing.only()["id"], status(billing)) == (first, "ACTIVE")
    billing.git("commit", "-q", "--amend", "-m", "x\n\nDecision: other words")
    assert billing.only()["id"] != first


def test_a_verdict_waits_for_its_decision_to_return(billing):
    billing.cli("invalidate", billing.only()["id"], "--reason", "no")
    decided = billing.git("rev-parse", "HEAD")
    billing.git("reset", "-q", "--hard", "HEAD~")
    assert billing.decisions() == []
    billing.commit("other", {"other": "1"})
    billing.git("cherry-pick", decided)
    assert status(billing) == "INVALIDATED"


def test_each_worktree_has_its_own_head_and_all_share_verdicts(billing, tmp_path):
    billing.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.commit("edit", EDITED)
    assert (status(billing), status(linked)) == ("ACTIVE", "STALE")
    linked.cli("invalidate", linked.only()["id"], "--reason", "no")
    billing.git("worktree", "remove", linked.path)
    assert status(billing) == "INVALIDATED"


def test_restore_accepts_one_more_version_until_the_next_change(billing):
    billing.commit("edit", EDITED)
    billing.cli("restore", billing.only()["id"])
    billing.commit("append", {"src/fees.ts": EDITED["src/fees.ts"] + "\nconst more = 1;\n"})
    assert billing.only()["stale"]["drift"] == "incidental"
    for version in (EDITED, {"src/fees.ts": FEES}):
        billing.commit("back", version)
        assert status(billing) == "ACTIVE"


def test_restore_by_drift_clears_only_the_harmless(billing):
    billing.commit("x\n\nDecision: one", {"one.py": "a = 1\n"})
    billing.commit("edit", APPENDED | {"one.py": "a = 2\n"})
    (restored,) = billing.json("restore", "--drift", "incidental")
    assert (restored["subjects"][0], restored["status"]) == ("roundFee", "ACTIVE")
    assert billing.statuses()["one"] == "STALE"
    assert billing.json("restore", "--drift", "incidental") == []


@pytest.mark.parametrize("where", ["config", "file"])
def test_stale_when_demands_that_much_drift(billing, where):
    if where == "config":
        billing.write({".decisions.toml": 'staleWhen = "files"\n'})
        billing.git("config", "decisions.staleWhen", "direct")
    else:
        billing.write({".decisions.toml": '\ufeff[decisions]\r\nstale_when = "direct"\r\n'})
    billing.commit("append", APPENDED)
    assert (status(billing), billing.only()["stale"]) == ("ACTIVE", None)
    billing.commit("edit", EDITED)
    assert status(billing) == "STALE"


def test_a_bad_setting_is_named_and_ignored(billing, tmp_path):
    billing.commit("append", APPENDED | {".decisions.toml": "staleWhen = [\n"})
    billing.git("config", "decisions.maxDecisions", "many")
    said = billing.cli("scan").stderr
    assert ".decisions.toml is ignored" in said
    assert "takes a whole number" in said
    (tmp_path / "outside").write_text('staleWhen = "direct"\n')
    billing.write({".decisions.toml": None})
    (billing.path / ".decisions.toml").symlink_to(tmp_path / "outside")
    assert "not a plain file" in billing.cli("scan").stderr
    assert status(billing) == "STALE"


def test_a_revert_retires_it_and_reverting_that_undoes_it(billing):
    billing.git("revert", "--no-edit", "HEAD")
    assert billing.only()["reason"] == f"reverted by {billing.git('rev-parse', 'HEAD')[:7]}"
    billing.git("revert", "--no-edit", "HEAD")
    assert status(billing) == "ACTIVE"


def test_restore_overrules_a_revert_and_says_so(billing):
    billing.git("revert", "--no-edit", "HEAD")
    assert "overrules: reverted in commit" in billing.cli("restore", billing.only()["id"]).stdout
    assert status(billing) == "ACTIVE"
    billing.commit("write it again", EDITED)
    assert status(billing) == "STALE"


def test_one_live_carrier_keeps_it_in_force(billing):
    decided = billing.git("rev-parse", "HEAD")
    billing.git("revert", "--no-edit", "HEAD")
    billing.git("cherry-pick", decided)
    assert (status(billing), len(billing.only()["carriers"])) == ("ACTIVE", 1)


def test_reverting_a_merge_reverts_all_that_it_brought_in(repo):
    repo.commit("start\n\nDecision: before", {"a": "1"})
    repo.git("switch", "-qc", "topic")
    repo.commit("b\n\nDecision: one", {"b": "1"})
    repo.commit("c\n\nDecision: two", {"c": "1"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    repo.git("revert", "--no-edit", "-m1", "HEAD")
    assert repo.statuses() == {"before": "ACTIVE", "one": "INVALIDATED", "two": "INVALIDATED"}


@pytest.mark.parametrize("how", ["rebase", "squash"])
def test_a_revert_whose_hash_has_died_is_matched_by_subject(repo, how):
    repo.commit("start", {"a": "1"})
    repo.git("switch", "-qc", "topic")
    repo.commit("keep\n\nDecision: kept", {"b": "1"})
    repo.commit("drop\n\nDecision: dropped", {"c": "1"})
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("switch", "-q", "main")
    repo.commit("meanwhile", {"d": "1"})
    if how == "rebase":
        repo.git("rebase", "-q", "main", "topic")
    else:
        repo.git("merge", "--squash", "topic")
        repo.git("commit", "-q", "--no-edit")
    assert repo.statuses() == {"kept": "ACTIVE", "dropped": "INVALIDATED"}


@pytest.mark.parametrize("before", [0, 1])
def test_a_revert_inside_an_interactive_squash_finds_its_section(repo, before):
    start = repo.commit("start", {"a": "1"})
    for _ in range(before):
        repo.commit("prepare", {"a": "2"})
    dropped = repo.commit("drop\n\nDecision: dropped\n", {"c": "1"})
    repo.commit("keep\n\nDecision: kept\n", {"b": "1"})
    repo.git("revert", "--no-edit", dropped)
    editor = {"GIT_SEQUENCE_EDITOR": "sed -i.old '2,$s/^pick/squash/'"}
    repo.git("rebase", "-qi", start, env=editor)
    assert repo.statuses() == {"kept": "ACTIVE", "dropped": "INVALIDATED"}


@pytest.mark.parametrize(
    ("revert", "second"),
    [
        (f'Revert "one (#1)" (#2)\n\nThis reverts commit {"1" * 40}.', "INVALIDATED"),
        (f'Revert "one"\n\nThis reverts commit {"1" * 40}.', "ACTIVE"),
        ("Too slow\n\nThis reverts commit 1111111 (one (#1), 2026-03-01).", "INVALIDATED"),
    ],
)
def test_a_dead_hash_means_a_whole_squash_when_its_number_is_quoted(repo, revert, second):
    repo.commit("one (#1)\n\n* one\n\nDecision: first\n\n* two\n\nDecision: second\n", {"a": "1"})
    repo.commit(revert)
    assert repo.statuses() == {"first": "INVALIDATED", "second": second}


def test_a_revert_that_quotes_only_a_requests_title_reverts_its_merge(repo):
    def merge(number, title, *commits):
        repo.git("switch", "-qc", f"topic{number}")
        for message, files in commits:
            repo.commit(message, files)
        repo.git("switch", "-q", "main")
        message = f"Merge pull request #{number} from a/topic{number}\n\n{title}"
        repo.git("merge", "-q", "--no-ff", f"topic{number}", "-m", message)

    repo.commit("start", {"a": "1"})
    merge(1, "Add b", ("one\n\nDecision: 1st", {"b": "1"}), ("two\n\nDecision: 2nd", {"b": "2"}))
    merge(2, 'Revert "Add b"', ('Revert "Add b"', {"b": None}))
    assert repo.statuses() == {"1st": "INVALIDATED", "2nd": "INVALIDATED"}
    merge(3, "Try again", ('Revert "Revert "Add b""', {"b": "2"}))
    assert repo.statuses() == {"1st": "STALE", "2nd": "ACTIVE"}


@pytest.mark.parametrize("area", ["src/queue/**", "**/*.proto"])
def test_an_adr_is_stale_only_once_its_areas_have_lost_their_files(billing, tmp_path, area):
    adr = billing.json("add", "Queue emails", "--decision", "Use one queue", "--area", area)["id"]

    def found(repo):
        return repo.json("show", adr)["status"]

    billing.commit("ahead of its code")
    assert found(billing) == "ACTIVE"
    billing.commit("write it", {"src/queue/mail.proto": "1"})
    billing.commit("drop it", {"src/queue/mail.proto": None})
    assert found(billing) == found(billing.clone(tmp_path / "fresh")) == "STALE"
    assert billing.json("restore", adr, "--commit")["status"] == "ACTIVE"
    assert billing.clone(tmp_path / "later").json("show", adr)["status"] == "ACTIVE"
    assert Repo(tmp_path / "fresh").json("restore", adr)["status"] == "ACTIVE"
