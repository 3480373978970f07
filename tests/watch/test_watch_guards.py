"""Guards in `watch`."""

from support.guarded import BREAK, MEND, PLACE, RESOLVING, decide
from support.running import running


def test_a_new_file_in_a_new_folder_breaks_a_guard_and_its_removal_mends_it(repo):
    decide(repo)
    with running(repo, "watch", "--json") as watch:
        watch.next("ready")
        repo.write({"src/middleware/new/org.ts": RESOLVING})
        (breach,) = watch.next("drift")["change"]["broken"]
        assert (breach["file"], breach["line"]) == ("src/middleware/new/org.ts", 2)
        repo.write({"app.yaml": "pool_size: 9\n"})
        assert len(watch.next("drift")["change"]["broken"]) == 2
        repo.write({"src/middleware/new/org.ts": None})
        assert len(watch.next("drift")["change"]["broken"]) == 1
        repo.git("checkout", "app.yaml")
        assert watch.next("clear")["mended"]


def test_a_committed_breach_is_mended_first_in_the_working_tree_and_then_at_head(repo):
    decide(repo)
    repo.commit("break", BREAK)
    with running(repo, "watch", "--json") as watch:
        watch.next("ready")
        repo.write(MEND)
        watch.next("mended")
        repo.write(BREAK)
        assert PLACE in watch.next("broken")["decision"]["stale"]["evidence"]
        repo.commit("mend", MEND)
        status = watch.until("status")[-1]
        assert status["mended"] and status["decision"]["status"] == "ACTIVE"
