"""`Decided-in:`: a commit speaks on behalf of an earlier one."""

import hashlib
import itertools
import json

import pytest

from neuro_decisions.model.identity import decision_id
from neuro_decisions.trailers.message import read_message
from support.repos import FEES, RATIONALE, STORY, Repo

ID = decision_id(RATIONALE)
EDITED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}
TITLE = STORY.partition("\n")[0]


@pytest.fixture
def forgot(repo):
    """The hash of a commit that lacks its trailer, with one more after it."""
    repo.commit("start", {"README.md": "# Billing\n"})
    commit = repo.commit(TITLE, {"src/fees.ts": FEES}, env={"GIT_AUTHOR_NAME": "B. Early"})
    repo.commit("later", {"other.ts": "export const other = 1;\n"})
    repo.cli("scan")
    return commit


def agreed(repo, tmp_path):
    """The decisions and the warnings, once a fresh clone has given the same."""
    fresh = repo.clone(tmp_path / f"fresh{len(list(tmp_path.iterdir()))}")
    found = repo.decisions(), repo.json("scan")["warnings"]
    assert (fresh.decisions(), fresh.json("scan")["warnings"]) == found
    return found


def test_every_answer_is_as_if_the_named_commit_had_carried_it(repo, forgot, tmp_path):
    twin = Repo.create(tmp_path / "twin")
    twin.commit("start", {"README.md": "# Billing\n"})
    date = repo.git("log", "-1", "--format=%aI", forgot)
    signed = {"GIT_AUTHOR_NAME": "B. Early", "GIT_AUTHOR_DATE": date}
    carried = twin.commit(STORY, {"src/fees.ts": FEES}, env=signed)
    teller = repo.commit(f"{STORY}Decided-in: {forgot[:7]}\n", {"unrelated.txt": "1"})

    def same(*command):
        theirs = json.dumps(twin.json(*command)).replace(carried, forgot)
        assert repo.json(*command) == json.loads(theirs.replace(carried[:7], forgot[:7]))
        return repo.json(*command)

    assert [found["id"] for found in same("why", "src/fees.ts:2")] == [ID]
    assert same("list")[0]["files"] == ["src/fees.ts"]
    assert same("why", "unrelated.txt") == []
    assert repo.json("show", ID)["history"][0]["text"].endswith(f"recorded in {teller[:7]}")
    for one in (repo, twin):
        one.write(EDITED)
        one.git("add", "-A")
    assert [found["id"] for found in same("check", "--staged")] == [ID]
    for one in (repo, twin):
        one.commit("floor")
    assert repo.only()["stale"]["drift"] == twin.only()["stale"]["drift"] == "direct"
    agreed(repo, tmp_path)


def test_a_lore_record_gets_the_definitions_that_the_commit_changed(repo, forgot):
    reason = "Rejected: rounding the total | a cent off"
    repo.commit(f"round each line\n\n{reason}\nDecided-in: {forgot}")
    (found,) = repo.json("why", "invoiceTotal")
    assert (found["id"], found["commit"]) == (decision_id(reason), forgot)


def test_a_change_since_makes_it_stale_though_its_file_has_moved(repo, forgot, tmp_path):
    repo.git("mv", "src/fees.ts", "src/money.ts")
    repo.commit("move")
    repo.commit("floor", {"src/money.ts": EDITED["src/fees.ts"]})
    repo.cli("scan")
    repo.commit(f"{STORY}Decided-in: {forgot}")
    (found,), _ = agreed(repo, tmp_path)
    assert (found["status"], found["files"]) == ("STALE", ["src/money.ts"])


@pytest.mark.parametrize("which", ["the named commit", "its own"])
def test_a_revert_retires_it_and_what_it_superseded_returns(repo, which, tmp_path):
    repo.commit("old", {"a": "1"})
    repo.commit("old\n\nDecision: round the total", {"b": "1"})
    forgot = repo.commit(TITLE, {"src/fees.ts": FEES})
    lines = f"Decided-in: {forgot}\nSupersedes: {decision_id('round the total')}"
    teller = repo.commit(STORY + lines, {"c": "1"})
    assert repo.statuses() == {RATIONALE: "ACTIVE", "round the total": "SUPERSEDED"}
    repo.git("revert", teller if which == "its own" else forgot)
    assert repo.statuses() == {RATIONALE: "INVALIDATED", "round the total": "ACTIVE"}
    agreed(repo, tmp_path)
    repo.git("revert", "HEAD")
    assert repo.statuses() == {RATIONALE: "ACTIVE", "round the total": "SUPERSEDED"}


def test_it_goes_with_its_own_commit_and_leaves_the_others(repo, forgot, tmp_path):
    repo.commit(f"one\n\nDecision: use cents\nDecided-in: {forgot}")
    repo.commit(f"{STORY}Record-Id: r-fees\nDecided-in: {forgot}")
    assert len(repo.decisions()) == 2
    repo.git("reset", "--hard", "HEAD~")
    (found,), _ = agreed(repo, tmp_path)
    assert (found["rationale"], found["files"]) == ("use cents", ["src/fees.ts"])
    assert repo.cli("show", "r-fees", check=False).returncode == 1
    repo.git("reset", "--hard", "HEAD~")
    assert repo.decisions() == repo.json("why", "roundFee") == []


def test_a_verdict_takes_its_place_in_history_and_its_code(billing, tmp_path):
    floored = billing.commit("floor", EDITED)
    billing.commit(f"no\n\nInvalidates: {ID} the ledger changed")
    billing.commit(f"late\n\nReaffirms: {ID}\nDecided-in: {floored}")
    assert agreed(billing, tmp_path)[0][0]["status"] == "INVALIDATED"
    billing.git("reset", "--hard", floored)
    billing.commit("ceil", {"src/fees.ts": FEES.replace("round(", "ceil(")})
    billing.commit(f"late\n\nReaffirms: {ID}\nDecided-in: {floored}")
    assert billing.only()["status"] == "STALE"
    billing.commit("floor again", EDITED)
    assert billing.only()["status"] == "ACTIVE"


def test_several_commits_give_all_their_files(repo, forgot):
    repo.commit(f"{STORY}Decided-in: {forgot[:8]}, {repo.git('rev-parse', 'HEAD')}")
    assert repo.only()["files"] == ["other.ts", "src/fees.ts"]


def test_each_hash_that_names_no_ancestor_is_reported_with_its_cause(repo, forgot, tmp_path):
    rebased = repo.commit("draft", {"draft": "1"})
    repo.git("reset", "--hard", "HEAD~")
    repo.git("switch", "-qc", "side")
    side = repo.commit("side", {"side": "1"})
    repo.git("switch", "-q", "main")
    causes = {rebased: "rebased away", side: "not an ancestor", "HEAD~1": "not a commit's hash"}
    said = "".join(f"Decision: number {n}\nDecided-in: {h}\n" for n, h in enumerate(causes))
    teller = repo.commit(f"notes\n\n{said}", {"own": "1"})
    repo.cli("scan")
    repo.git("merge", "side")
    found, warnings = agreed(repo, tmp_path)
    assert [(one["commit"], one["files"]) for one in found] == [(teller, ["own"])] * 3
    for written, cause in causes.items():
        assert sum(written in warning and cause in warning for warning in warnings) == 1


def test_a_short_hash_is_ambiguous_only_among_ancestors(repo, forgot):
    tree, head = repo.git("rev-parse", "HEAD^{tree}", "HEAD").split()
    who = "A <a@example.com> 1772355600 +0000"
    start = f"tree {tree}\nparent {head}\nauthor {who}\ncommitter {who}\n\n"
    text = next(
        text
        for text in (f"{start}{n}\n" for n in itertools.count())
        if hashlib.sha1(f"commit {len(text)}\0{text}".encode()).hexdigest()[:4] == forgot[:4]
    )
    alike = repo.git("hash-object", "-w", "-t", "commit", "--stdin", input=text)
    repo.commit(f"{STORY}Decided-in: {forgot[:4]}")
    assert repo.only()["commit"] == forgot
    repo.git("reset", "--hard", alike)
    repo.commit(f"{STORY}Decided-in: {forgot[:4]}")
    assert "is ambiguous: it names 2" in repo.json("scan")["warnings"][0]


def test_a_shallow_clone_says_so_and_is_right_once_deepened(repo, forgot, tmp_path):
    repo.commit(f"{STORY}Decided-in: {forgot}")
    shallow = repo.clone(tmp_path / "shallow", "--depth=2")
    assert any(forgot in one and "--unshallow" in one for one in shallow.json("scan")["warnings"])
    shallow.git("fetch", "--unshallow")
    assert shallow.only() == repo.only()


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("Decision: a\nDecision: b\nDecided-in: `ABCD12` (#12)", ["", "abcd12"]),
        ("Decided-in: commit abcd\nDecision: a", ["abcd"]),
        ("Decision: a\nDecided-in: https://example.com/a/b/commit/abcd", ["abcd"]),
        ("Decision: a\nDecided-in: abcd\nDecided-in: 1234 and 5678", ["abcd 1234 5678"]),
        ("Decision: a\nDecided-in: abcd\nInvalidates: 3fa9 no", ["abcd", ""]),
        ("Invalidates: 3fa9 no\nDecision: a\nDecided-in: abcd", ["abcd", ""]),
        ("Reaffirms: 3fa9\nDecided-in: abcd\nReaffirms: 91be\nDecided-in: 1234", ["abcd", "1234"]),
        ("This reverts commit 1234567.\n\nDecided-in: abcd", ["abcd"]),
        ("This reverts commit 1234567.\n\nDecision: a\nDecided-in: abcd", ["abcd", ""]),
    ],
)
def test_what_it_speaks_for(lines, named):
    read = read_message(f"title\n\n{lines}")
    said = (*read.records, *read.references, *read.reverts)
    assert ([" ".join(one.decided_in) for one in said], read.warnings) == (named, ())


def test_one_with_nothing_above_it_is_reported(repo, forgot):
    repo.commit(f"title\n\nDecided-in: {forgot}")
    assert "no decision or verdict above it" in repo.json("scan")["warnings"][0]
