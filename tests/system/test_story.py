"""The main job, from a commit to an answer."""

import hashlib

import pytest

from support.repos import FEES, RATIONALE, STORY, Repo

MARK = "[STALE: its code changed after this was decided; check it still holds]"


def test_why_answers_with_no_set_up(billing):
    commit = billing.git("rev-parse", "HEAD")
    said = billing.cli("why", "why does roundFee run on each line?").stdout
    assert said.startswith("## Decision provenance\n\n")
    assert f"- `roundFee`, `invoiceTotal`: {RATIONALE} (see commit {commit[:7]})" in said
    assert billing.only()["id"] in said
    assert billing.git("status", "--porcelain") == ""


def test_why_says_nothing_of_something_else(billing):
    assert billing.cli("why", "how are emails queued?").stdout == ""
    assert billing.json("why", "how are emails queued?") == []


def test_a_decision_has_the_promised_shape(billing):
    decision = billing.only()
    assert decision["id"] == hashlib.sha256(RATIONALE.lower()[:-1].encode()).hexdigest()[:12]
    assert decision["date"] == billing.git("log", "-1", "--format=%aI")
    assert (
        decision.items()
        >= {
            "status": "ACTIVE",
            "source": "trailer",
            "rationale": RATIONALE,
            "subjects": ["roundFee", "invoiceTotal"],
            "rejected": [],
            "constraints": [],
            "commit": billing.git("rev-parse", "HEAD"),
            "author": "A. Dev",
            "files": ["src/fees.ts"],
            "path": None,
            "reason": None,
            "stale": None,
            "links": [],
        }.items()
    )


def test_a_change_makes_it_stale_and_restore_clears_that(billing):
    billing.commit("round once", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    assert f"{MARK} direct: `roundFee` was rewritten" in billing.cli("why", "roundFee").stdout
    assert billing.json("restore", billing.only()["id"][:4])["status"] == "ACTIVE"
    assert MARK not in billing.cli("why", "roundFee").stdout


def test_no_scan_brings_back_what_was_invalidated(billing):
    billing.cli(
        "invalidate", f"decision://{billing.only()['id']}", "--reason", "the ledger changed"
    )
    billing.cli("scan", "--rebuild")
    (billing.path / ".git/neuro-decisions/index.db").unlink()
    assert billing.json("why", "roundFee") == billing.json("query") == []
    assert (billing.only()["status"], billing.only()["reason"]) == (
        "INVALIDATED",
        "the ledger changed",
    )


def test_scan_counts_what_is_new(billing):
    counts = dict.fromkeys(("stale", "invalidated", "superseded", "deprecated", "proposed"), 0)
    assert billing.json("scan") == {"total": 1, "new": 1, "active": 1, **counts, "warnings": []}
    assert billing.json("scan")["new"] == 0
    billing.commit("more\n\nDecision: keep it small", {"src/fees.ts": "changed"})
    assert billing.cli("scan").stdout == "2 decisions (1 new): 1 ACTIVE, 1 STALE\n"
    assert billing.cli("scan", "--quiet").stdout == ""


def test_it_runs_from_anywhere(billing, tmp_path):
    expected = billing.json("why", "src/fees.ts")
    outside = Repo(tmp_path)
    assert len(expected) == 1
    assert billing.json("why", "fees.ts", cwd="src") == expected
    assert billing.json("why", billing.path / "src/fees.ts") == expected
    assert outside.json("-C", billing.path / "src", "why", "roundFee") == expected
    assert outside.json("scan", billing.path)["total"] == 1
    assert RATIONALE in billing.git("decisions", "why", "./fees.ts", cwd="src")


def test_a_repository_with_no_commits_is_empty(repo):
    assert repo.json("why", "roundFee") == repo.json("query") == []
    assert repo.json("scan")["total"] == 0
    repo.commit(STORY, {"src/fees.ts": FEES})
    assert repo.only()["files"] == ["src/fees.ts"]


@pytest.mark.parametrize("command", [("why", "x"), ("scan",), ("query",), ("restore", "abcd")])
def test_outside_a_repository_is_a_clear_error(tmp_path, command):
    done = Repo(tmp_path).cli(*command, "--json", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is not in a git repository" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_bad_id_changes_nothing(repo):
    first = {}
    for number in range(2000):
        prefix = hashlib.sha256(f"choice {number}".encode()).hexdigest()[:4]
        if first.setdefault(prefix, number) != number:
            break
    repo.commit(f"two\n\nDecision: choice {number}\nDecision: choice {first[prefix]}")
    for typed, cause in ((prefix, "ambiguous"), ("ffff0000", "no decision"), ("ab", "too short")):
        done = repo.cli("invalidate", typed, "--reason", "no", check=False)
        assert (done.returncode, cause in done.stderr) == (1, True)
    assert set(repo.statuses().values()) == {"ACTIVE"}
    assert not (repo.path / ".git/neuro-decisions/status.db").exists()


def test_why_takes_an_id_and_counts_what_a_limit_of_none_leaves_out(billing):
    found = billing.only()
    for typed in (found["id"][:5], f"decision://{found['id'][:5]}"):
        assert [decision["id"] for decision in billing.json("why", typed)] == [found["id"]]
    assert "1 more decision" in billing.cli("why", "roundFee", "--limit", "0").stdout


def test_a_deleted_folder_or_a_closed_stream_gives_no_traceback(billing):
    gone = "mkdir gone && cd gone && rmdir ../gone && neuro-decisions list"
    assert "no longer exists" in billing.run("sh", "-c", gone, check=False).stderr
    assert billing.run("sh", "-c", "neuro-decisions why roundFee <&- >&-").returncode == 0


def test_wrong_usage_exits_2(billing):
    for command in (("why",), ("invalidate", "abcd"), ("query", "--status", "OLD"), ("restore",)):
        assert billing.cli(*command, check=False).returncode == 2


def test_escape_sequences_and_markup_print_as_text(repo):
    repo.commit("x\n\nDecision: \x1b[2J[bold red]keep[/] `wipe\x1b]0;t\x07` \u202e\nSubjects: aB")
    for command in (("why", "aB"), ("query",), ("show", repo.only()["id"]), ("query", "--json")):
        said = repo.cli(*command).stdout
        assert "[bold red]keep[/]" in said
        assert not {"\x1b", "\x07", "\u202e"} & set(said)
