"""Makes tests/fixtures/stores/format-N with the installed commands. Run it once for each format."""

import os
import shutil
import tempfile
from pathlib import Path

from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.status.suggestions import suggest
from neuro_decisions.store.local import file_format
from support.repos import FEES, FIXTURES, SCRIPTS, STORY, Repo


def decide(repo, title, rationale, files):
    repo.commit(f"{title}\n\nDecision: {rationale}\n", files)
    return repo.json("query", "--limit", "1")[0]["id"]


def give_verdicts(repo):
    repo.commit(STORY, {"src/fees.ts": FEES})
    fees = repo.only()["id"]
    repo.commit("Floor fees", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    repo.cli("restore", fees, "--reason", "still line by line")

    cache = decide(repo, "Cache", "Cache prices, because the feed is slow", {"cache.ts": "1\n"})
    repo.cli("invalidate", cache, "--reason", "too soon")
    repo.cli("restore", cache)
    repo.cli("invalidate", cache, "--reason", "the feed is fast now — 速くなった")

    mail = decide(repo, "Mail", "Queue mail, because SMTP stalls", {"mail.ts": "1\n"})
    repo.commit(f"Retract\n\nInvalidates: {mail} it never stalls\n")
    repo.cli("restore", mail, "--reason", "it stalled again")

    repo.git("switch", "-qc", "topic")
    retry = decide(repo, "Retry", "Retry twice, because calls drop", {"retry.ts": "1\n"})
    repo.cli("invalidate", retry, "--reason", "made on another branch")
    repo.git("switch", "-q", "main")
    return fees


def undo_and_suggest(repo):
    rationale = "Batch writes, because each costs a round trip"
    batch = decide(repo, "Batch", rationale, {"batch.ts": "1\n"})
    repo.cli("invalidate", batch, "--reason", "a slip")
    repo.cli("undo", batch)
    repo.cli("invalidate", batch, "--reason", "a colleague's slip", "--commit")
    repo.cli("undo", batch)
    repo.commit("Batch more", {"batch.ts": "2\n"})
    repo.cli("restore", batch, "--reason", "only larger")
    repo.cli("share", batch)
    repo.commit("Batch less", {"batch.ts": "0\n"})
    facade = Facade(lambda: locate(str(repo.path)))
    facade.ask(suggest, batch, "restore", "it still batches", author="an agent")
    facade.ask(suggest, batch, "invalidate", "a batch of none", author="an agent")


def approve_and_rename(repo):
    path = repo.json("add", "Print labels at the depot", "--status", "proposed")["path"]
    repo.commit("Propose printing")
    repo.cli("approve", "ADR-2", "--commit")
    repo.git("mv", path, path.replace("0002", "0012"))
    repo.commit("Renumber")
    repo.cli("invalidate", "ADR-12", "--reason", "the depot closed")


def keep_journal(repo, decision):
    def log(node_type, title, *options):
        return repo.json("log", node_type, title, *options)["id"]

    goal = log("goal", "Bill in yen", "-d", "東京 opens in May.\n\nSee the plan.")
    why = ("-d", "because yen have no cents", "--confidence", "85")
    choice = log("decision", "Store minor units", *why, "--parent", goal)
    log("option", "Floats", "-d", "they drift", "--parent", choice, "--edge", "blocks")
    action = log("action", "Convert prices", "--parent", choice, "--edge", "requires")
    log("outcome", "Totals match", "--parent", action, "--edge", "enables", "--status", "completed")
    log("observation", "The ledger rounds half to even", "--confidence", "0")
    revisit = log("revisit", "Cents everywhere", "--parent", decision)
    repo.cli("log", "complete", action, "--note", "all 1,200")
    repo.cli("log", "reopen", action, "--note", "missed the refunds")
    repo.cli("log", "abandon", revisit, "--note", "it still holds")
    repo.cli("promote", choice, "--adr")
    repo.commit("Propose minor units")


def main():
    kept = FIXTURES / "stores" / f"format-{file_format.VERSION}"
    kept.mkdir(parents=True)  # fails if it is there: a released fixture is never made again
    with tempfile.TemporaryDirectory() as home:
        path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
        os.environ.clear()
        os.environ.update(HOME=home, PATH=path, GIT_CONFIG_NOSYSTEM="1")
        os.environ["NEURO_DECISIONS_BACKGROUND"] = "0"
        repo = Repo.create(Path(home, "repo"), "--initial-branch=main", "--object-format=sha1")
        repo.git("config", "user.name", "A. Dev")
        repo.git("config", "user.email", "dev@example.com")
        keep_journal(repo, give_verdicts(repo))
        approve_and_rename(repo)
        undo_and_suggest(repo)
        (kept / "history.fi").write_bytes(repo.run("git", "fast-export", "--all").stdout.encode())
        (kept / "export.jsonl").write_bytes(repo.cli("export").stdout.encode())
        shutil.copyfile(repo.path / ".git/neuro-decisions/status.db", kept / "status.db")


if __name__ == "__main__":
    main()
