"""`pr recover`, mostly against the local GitHub and GitLab."""

import itertools
from datetime import UTC, datetime

import pytest

from neuro_decisions.model.identity import decision_id
from support.repos import FEES, RATIONALE, STORY

ID = decision_id(RATIONALE)
CENTS = "store cents as integers"
NEW = f"cents\n\nDecision: {CENTS}"
SOURCE = {"src/fees.ts": FEES}
FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
BRANCHES = (f"topic-{n}" for n in itertools.count())


def opened(forge, *commits, title="Change it", description="", base="main"):
    """Each commit is a message, or a message and its files."""
    branch = next(BRANCHES)
    forge.repo.git("switch", "-qc", branch, base)
    for n, commit in enumerate(commits):
        forge.repo.commit(
            *((commit, {f"{branch}-{n}": "1"}) if isinstance(commit, str) else commit)
        )
    return forge.propose(branch, title, description, base)


def merged(forge, *commits, how="squash", **request):
    return forge.merge(opened(forge, *commits, **request), how)


def pushed(forge, message, files=None):
    commit = forge.repo.commit(message, files)
    forge.repo.git("push", "-q", "origin", "main")
    return commit


def gist(items):
    return [(item["kind"], item["id"]) for item in items]


def recovered(repo):
    """What one run did, once a second has found nothing more."""
    done = repo.json("pr", "recover", "--commit")
    again = repo.json("pr", "recover", "--commit")
    assert (again["found"], again["commit"]) == ([], None)
    return done


def test_what_a_squash_lost_comes_back_once(local_forge, tmp_path):
    forge, repo = local_forge, local_forge.repo
    pushed(forge, "old\n\nDecision: round the total\nDecision: log every fee", {"old": "1"})
    old, logs = decision_id("round the total"), decision_id("log every fee")
    lore = "Rejected: floats | they drift"
    repo.git("config", "user.name", "B. Branch")
    squash = merged(
        forge,
        (f"{STORY}Supersedes: {old}\nInvalidates: {logs} too noisy", SOURCE),
        f"keep integers\n\nAs #7 showed.\n\n{lore}",
        description=f"Why.\r\n\r\nDecision: {CENTS}\r\n",
    )
    repo.git("config", "--unset", "user.name")
    repo.write({"staged": "1"})
    repo.git("add", "staged")

    listed = repo.cli("pr", "recover").stdout
    assert f"{'!' if forge.kind == 'gitlab' else '#'}1 Change it" in listed
    assert f"invalidates {logs} too noisy (B. Branch)" in listed
    assert "History lacks 3 decisions and 1 verdict from 1 pull request" in listed
    assert repo.git("rev-parse", "HEAD") == squash

    forge.requests.clear()
    done = recovered(repo)
    assert (len(forge.requests), forge.writes) == (2, [])
    assert repo.git("rev-parse", "HEAD", "HEAD~").split() == [done["commit"], squash]
    assert (repo.git("diff", "HEAD~", "HEAD"), repo.git("status", "-s")) == ("", "A  staged")
    assert "Co-authored-by: B. Branch <dev@example.com>" in repo.git("log", "-1", "--format=%B")

    repo.git("push", "-q", "origin", "main")
    fresh = forge.clone(tmp_path / "fresh")
    assert {one["id"]: one["status"] for one in fresh.decisions()} == {
        **dict.fromkeys((ID, decision_id(CENTS), decision_id(lore)), "ACTIVE"),
        old: "SUPERSEDED",
        logs: "INVALIDATED",
    }
    record = fresh.json("show", decision_id(lore))
    assert (record["rationale"], record["commit"]) == ("keep integers", squash)
    assert record["context"] == "As #7 showed.\nFrom pull request 1, by B. Branch."
    assert fresh.json("scan")["warnings"] == []
    nothing = {"requests": 1, "found": [], "left_out": [], "commit": None}
    assert fresh.json("pr", "recover", "--commit") == nothing


def test_a_merge_and_a_rebase_lose_only_the_description(hosted):
    forge, repo = hosted, hosted.repo
    for how in ("merge", "rebase"):
        commits = (f"one\n\nDecision: kept by {how}", {how: "1"}), ("two", {f"{how}2": "1"})
        merged(forge, *commits, how=how, description=f"Decision: described in {how}")
    assert [one["from"] for one in recovered(repo)["found"]] == ["description"] * 2
    files = {one["rationale"]: one["files"] for one in repo.decisions()}
    for how in ("merge", "rebase"):
        assert (files[f"kept by {how}"], files[f"described in {how}"]) == ([how], [how, f"{how}2"])


def test_a_rebase_under_a_merge_loses_no_verdict(gitea):
    repo = gitea.repo
    pushed(gitea, STORY, SOURCE)
    number = opened(gitea, f"no\n\nInvalidates: {ID} too slow", "more")
    repo.git("switch", "-q", "main")
    pushed(gitea, "meanwhile", {"other": "1"})
    gitea.merge(number, "rebase-merge")
    assert (repo.only()["status"], repo.json("pr", "recover")["found"]) == ("INVALIDATED", [])


def test_what_the_request_took_back_stays_away(github):
    repo = github.repo
    pushed(github, STORY, SOURCE)
    repo.git("switch", "-qc", "topic")
    repo.commit(NEW, {"a": "1"})
    repo.git("revert", "HEAD")
    repo.commit("b\n\nDecision: cache totals", {"b": "1"})
    repo.cli("invalidate", decision_id("cache totals"), ID, "--reason", "no", "--commit")
    repo.cli("undo", ID, "--commit")
    github.merge(github.propose("topic", "cents", f"Decision: {CENTS}"))
    done = github.clone(repo.path.parent / "fresh").json("pr", "recover", "--commit")
    assert (done["found"], done["commit"]) == ([], None)
    assert [(one["text"], one["left_out"]) for one in done["left_out"]] == [
        ("cache totals", "it was retracted")
    ]


@pytest.mark.parametrize("how", ["revert", "verdict", "lost revert", "lost verdict"])
def test_what_was_undone_since_stays_away(github, how):
    squash = merged(github, NEW)
    message = {
        "revert": f"Take it out\n\nThis reverts commit {squash}.",
        "verdict": f"No\n\nInvalidates: {decision_id(CENTS)[:6]} too slow",
    }[how.removeprefix("lost ")]
    undoing = merged(github, message) if "lost" in how else pushed(github, message)
    done = github.repo.json("pr", "recover", "--commit")
    assert (done["commit"], gist(done["left_out"])) == (None, [("decision", decision_id(CENTS))])
    pushed(github, f"Put it back\n\nThis reverts commit {undoing}.")
    recovered(github.repo)
    assert github.repo.statuses() == {CENTS: "ACTIVE"}


@pytest.mark.parametrize("how", [pushed, merged])
def test_one_commit_of_a_squashed_branch_can_be_reverted(github, how):
    merged(github, (STORY, SOURCE), NEW)
    how(github, f'Revert "cents"\n\nThis reverts commit {github.pulls[1].head}.')
    assert gist(recovered(github.repo)["left_out"]) == [("decision", decision_id(CENTS))]
    assert github.repo.statuses() == {RATIONALE: "ACTIVE"}


def test_a_recovery_outlives_a_squash_that_keeps_its_block(github):
    repo = github.repo
    decided = pushed(github, STORY, SOURCE)
    squash = merged(github, NEW, f"Out\n\nThis reverts commit {decided}.")
    repo.git("switch", "-qc", "recovery")
    recovered(repo)
    before, number = repo.decisions(), github.propose("recovery", "Recover")
    repo.cli("pr", "sync", number)
    github.squashes("description")
    github.merge(number)
    assert {(one["status"], one["commit"]) for one in repo.decisions()} == {
        *((one["status"], one["commit"]) for one in before)
    }
    assert repo.json("show", ID)["reason"] == f"reverted by {squash[:7]}"
    assert repo.json("pr", "recover")["found"] == repo.json("scan")["warnings"] == []


def test_a_retracted_decision_still_supersedes(github):
    pushed(github, STORY, SOURCE)
    merged(github, f"{NEW}\nSupersedes: {ID}", f"no\n\nInvalidates: {decision_id(CENTS)} slow")
    recovered(github.repo)
    assert github.repo.statuses() == {RATIONALE: "SUPERSEDED", CENTS: "INVALIDATED"}


def test_a_lost_revert_retires_what_history_has(github):
    decided = pushed(github, STORY, SOURCE)
    merged(github, (f"Out\n\nThis reverts commit {decided}.", {"src/fees.ts": None}))
    assert gist(recovered(github.repo)["found"]) == [("reverts", decided)]
    assert github.repo.only()["status"] == "INVALIDATED"


def test_a_revert_after_recovery_counts_and_a_second_merge_brings_it_back(github):
    repo = github.repo
    merged(github, NEW, "more\n\nDecision: cache totals", title="cents")
    recovered(repo)
    pushed(github, 'Revert "cents"')
    assert set(repo.statuses().values()) == {"INVALIDATED"}
    assert recovered(repo)["found"] == []
    merged(github, NEW)
    recovered(repo)
    assert repo.statuses() == {CENTS: "ACTIVE", "cache totals": "INVALIDATED"}
    repo.commit(f"No\n\nThis reverts commit {repo.git('rev-parse', 'HEAD')}.")
    assert (recovered(repo)["found"], repo.statuses()[CENTS]) == ([], "INVALIDATED")


def test_a_recovered_verdict_yields_to_a_later_one(github):
    repo = github.repo
    pushed(github, STORY, SOURCE)
    merged(github, f"no\n\nInvalidates: {ID} 2024 changed that")
    repo.cli("restore", ID)
    (held,) = repo.json("pr", "recover", "--commit")["left_out"]
    assert "this clone's later verdict" in held["left_out"]
    repo.cli("share")
    assert gist(recovered(repo)["found"]) == [("invalidates", ID)]
    shown = repo.json("show", ID)
    assert shown["status"] == "ACTIVE"
    assert "2024 changed that" in [moment["reason"] for moment in shown["history"]]


@pytest.mark.parametrize(
    ("after", "served", "status"),
    [("README.md", True, "ACTIVE"), ("src/fees.ts", True, "STALE"), ("README.md", False, "STALE")],
)
def test_a_reaffirms_vouches_for_what_it_saw(github, tmp_path, after, served, status):
    merged(github, (STORY, SOURCE))
    merged(github, (f"floor\n\nReaffirms: {ID}", FLOORED), ("more", {after: "changed\n"}))
    fresh = github.clone(tmp_path / "fresh")
    if not served:
        fresh.git("config", "remote.origin.uploadpack", "false")
    refs = fresh.git("for-each-ref", "refs/remotes", "refs/pull")
    warned = fresh.cli("pr", "recover", "--commit").stderr
    assert (fresh.only()["status"], "vouches for no change" in warned) == (status, not served)
    assert fresh.git("for-each-ref", "refs/remotes", "refs/pull") == refs
    assert fresh.json("pr", "recover")["found"] == []


def test_a_request_that_head_does_not_reach_waits(github, tmp_path):
    repo, behind = github.repo, github.clone(tmp_path / "behind")
    repo.git("push", "-q", "origin", "main:feature")
    repo.git("branch", "feature")
    merged(github, NEW, base="feature")
    merged(github, (STORY, SOURCE))
    done = behind.json("pr", "recover", "--commit")
    assert done["commit"] is None
    assert [one["left_out"].split()[4] for one in done["left_out"]] == ["feature", "main"]
    assert gist(recovered(repo)["found"]) == [("decision", ID)]
    repo.git("push", "-q", "origin", "main")
    repo.git("fetch", "-q", "origin", "feature:feature")
    squash = github.merge(github.propose("feature", "The feature"))
    assert recovered(repo)["left_out"] == []
    assert repo.json("show", decision_id(CENTS))["commit"] == squash


def test_a_recovery_that_is_squashed_away_is_made_again(github):
    repo, squash = github.repo, merged(github, NEW)
    repo.git("switch", "-qc", "recovery")
    recovered(repo)
    github.merge(github.propose("recovery", "Recover"))
    assert [one["decided_in"] for one in recovered(repo)["found"]] == [[squash]]


def test_since_and_later_runs_read_only_what_they_need(github):
    repo, github.largest_page = github.repo, 1
    for year in (2023, 2024, 2025, 2026):
        number = opened(github, f"one\n\nDecision: made in {year}")
        github.merge(number)
        pull = github.pulls[number]
        pull.merged_at = pull.updated_at = datetime(year, 6, 1, tzinfo=UTC)

    def found(*options):
        github.requests.clear()
        return [one["text"][-4:] for one in repo.json("pr", "recover", *options)["found"]]

    assert found("--since", "2025-01-01") == ["2025", "2026"]
    assert found() == ["2023", "2024", "2025", "2026"]
    assert (found("--since", "2026-01-01"), len(github.requests)) == (["2026"], 2)
    github.describe(1, "Decision: added in 2027")
    assert found() == ["2027", "2023", "2024", "2025", "2026"]


def test_a_failure_writes_nothing_and_the_next_run_goes_on(local_forge):
    forge, repo = local_forge, local_forge.repo
    merged(forge, NEW)
    head = merged(forge, (STORY, SOURCE))
    forge.fail(r"/1/commits", 404)
    done = repo.cli("pr", "recover", "--commit", check=False)
    assert (done.returncode, repo.git("rev-parse", "HEAD")) == (1, head)
    forge.requests.clear()
    assert len(recovered(repo)["found"]) == 2
    assert not any("/2/commits" in request.path for request in forge.requests)


def test_it_refuses_a_merge_in_progress_and_a_shallow_clone(github, tmp_path):
    repo = github.repo
    merged(github, NEW)
    shallow = github.clone(tmp_path / "shallow", "--depth=1")
    assert "--unshallow" in shallow.cli("pr", "recover", check=False).stderr
    repo.git("switch", "-qc", "side", "HEAD~")
    repo.commit("side", {"side": "1"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-commit", "side")
    done = repo.cli("pr", "recover", "--commit", check=False)
    assert (done.returncode, "a merge is waiting" in done.stderr) == (1, True)
    assert (repo.path / ".git/MERGE_HEAD").exists()
    assert len(repo.json("pr", "recover")["found"]) == 1


def test_a_description_gives_its_own_words_and_nothing_else(github):
    repo = github.repo
    pushed(github, STORY, SOURCE)
    words = "ask @everyone, closes #1 \x1b[2J ``` [skip ci] end"
    description = (
        f"<!--\nDecision: an example\n-->\n\nDecision: {words}\nDecided-in: --all\n\n"
        f"> Invalidates: {ID} quoted\n\nInvalidates: 0000aaaa nothing\n\nDecision: a \x00 in it"
    )
    repo.git("config", "user.name", rf"Eve\nInvalidates: {ID}")
    number = opened(github, NEW, title="x \x1b[31m", description=description)
    repo.git("config", "--unset", "user.name")
    squash = github.merge(number, message="Change it")
    printed = repo.cli("pr", "recover", "--commit").stdout
    message = repo.git("log", "-1", "--format=%B")
    assert "it names no decision" in printed
    assert "it does not fit a commit message" in printed
    assert not any(part in message for part in ("@everyone", "closes #1", "[skip ci]", "\x1b"))
    assert "\x1b" not in printed
    assert repo.statuses() == dict.fromkeys((RATIONALE, CENTS, words), "ACTIVE")
    assert repo.json("show", decision_id(words))["commit"] == squash


def test_our_git_hooks_have_nothing_to_say_of_its_commit(github):
    repo = github.repo
    merged(github, (STORY, SOURCE))
    pushed(github, "floor", FLOORED)
    repo.cli("init-hook", "--lint")
    repo.cli("pr", "recover", "--commit")
    assert repo.only()["status"] == "STALE"
    message = repo.git("log", "-1", "--format=%B")
    repo.git("reset", "--hard", "HEAD~")
    assert repo.run("git", "commit", "--allow-empty", "-qF-", input=message).stderr == ""


def test_more_than_one_message_holds_takes_several_commits(github):
    many = ["\n".join(f"Decision: number {n} of {m}" for n in range(600)) for m in "ab"]
    squash = merged(github, *(f"many\n\n{lines}" for lines in many))
    recovered(github.repo)
    assert github.repo.git("rev-parse", "HEAD~2") == squash
    assert github.repo.json("scan")["total"] == 1200


def test_guards_dialects_and_former_ids_come_back(local_forge):
    forge, repo = local_forge, local_forge.repo
    pushed(forge, "as first read\n\nDecision: log every fee ## Notes", {"old": "1"})
    squash = merged(
        forge,
        (f"{STORY}Forbid: `Math.floor($$$)` in src/**\nRequire: `roundFee`", SOURCE),
        f"feat: cents\n\ndecision(money): {CENTS}\nrejected(money): floats, which drift",
        "Cut\n\nLore-id: 1a2b3c4d\nConstraint: 32 letters",
        description="Decision: log every fee\n## Notes\n\nDecision: round late\n- [x] tested",
    )
    assert len(recovered(repo)["found"]) == 4
    guarded = repo.json("show", ID)
    assert (guarded["commit"], guarded["status"]) == (squash, "ACTIVE")
    assert guarded["guards"] == [
        {"kind": "forbid", "pattern": "Math.floor($$$)", "in": ["src/**"]},
        {"kind": "require", "pattern": "roundFee", "in": []},
    ]
    assert repo.json("show", decision_id(CENTS))["rejected"] == ["floats, which drift"]
    assert repo.json("show", "1a2b3c4d")["commit"] == squash
    assert repo.json("show", decision_id("round late - [x] tested"))["rationale"] == "round late"
    repo.commit(f"{STORY}Require: `invoiceTotal`")
    assert [guard["pattern"] for guard in repo.json("show", ID)["guards"]] == ["invoiceTotal"]
