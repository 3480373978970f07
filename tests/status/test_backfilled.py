"""A decision file that `backfill` drew from a commit drifts as that commit's trailer would."""

from support.repos import FEES

WHY = "Round each line instead of the total, because invoices must add up to the cent."


def test_an_approved_one_drifts_as_the_trailer_would(repo, tmp_path):
    repo.commit("start", {"README.md": "# Billing\n"})
    origin = repo.commit(f"Round fees by line\n\n{WHY}", {"src/fees.ts": FEES})
    repo.cli("backfill", "--record")
    (drawn,) = repo.decisions()
    repo.cli("approve", drawn["id"])
    subjects = ", ".join(drawn["subjects"]) or "none"
    repo.commit(f"keep\n\nDecision: its twin\nSubjects: {subjects}\nDecided-in: {origin}")

    def state(clone=repo):
        found = {
            one["source"]: (one["status"], one["stale"], one["files"]) for one in clone.decisions()
        }
        assert found["adr"] == found["trailer"]
        return found["adr"][0], found["adr"][1] and found["adr"][1]["drift"]

    assert state() == ("ACTIVE", None)
    repo.git("mv", "src/fees.ts", "src/money.ts")
    repo.commit("move")
    assert state() == ("ACTIVE", None)
    repo.commit("more", {"src/money.ts": FEES + "\nexport const other = 1;\n"})
    assert state() == ("STALE", "incidental")
    repo.write({"src/money.ts": "export const other = 1;\n"})
    assert [one["change"]["drift"] for one in repo.json("check")] == ["direct", "direct"]
    repo.commit("drop")
    assert state() == state(repo.clone(tmp_path / "fresh")) == ("STALE", "direct")
    repo.cli("restore", "--drift", "direct", "--commit")
    assert state() == state(repo.clone(tmp_path / "later")) == ("ACTIVE", None)

    # Where its commit is not in history, it is a decision file like any other.
    repo.git("checkout", "-q", "--orphan", "fresh-start")
    repo.commit("all at once", {"src/fees.ts": "other\n"})
    assert (repo.only()["status"], repo.only()["files"]) == ("ACTIVE", [])
