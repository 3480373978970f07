"""An ADR that `backfill` made drifts as its commit's trailer would, wherever drift is shown."""

from support.repos import FEES
from support.running import running
from support.site_fixtures import serving

FLOORED = {"src/fees.ts": FEES.replace("Math.round", "Math.floor")}


def test_it_is_shown_with_its_diff_and_its_culprit_everywhere(repo):
    repo.commit("start", {"README": "x"})
    prose = "Round each line instead of the total, because invoices must add up to the cent."
    made = repo.commit(f"Round fees line by line\n\n{prose}", {"src/fees.ts": FEES})
    repo.cli("backfill", "--commit", made, "--record")
    one = repo.only()["id"]
    repo.cli("approve", one)
    repo.commit("record it")
    repo.cli("init-hook", ".")
    with running(repo, "watch", "--json") as watch:
        watch.next("ready")
        repo.write(FLOORED)
        change = watch.next("drift")["change"]
        assert (change["drift"], change["files"], change["line"]) == ("direct", ["src/fees.ts"], 2)
        notice = repo.run("git", "commit", "-qam", "floor it").stderr
        assert watch.next("status")["decision"]["stale"]["drift"] == "direct"
    assert f"now STALE: {one}" in notice and "`roundFee` was rewritten" in notice
    with serving(repo) as site:
        assert "Math.floor" in site.page(f"/decisions/{one}")
        assert "floor it" in site.page(f"/decisions/{one}/commits")
    for printed in (repo.cli("show", one).stdout, repo.cli("review", "--mine", input="h\n").stdout):
        assert "+  return Math.floor" in printed and "A. Dev: floor it" in printed
    assert repo.only()["status"] == "ACTIVE"
