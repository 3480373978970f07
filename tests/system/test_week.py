"""A team's week on a real Gitea, and what a fresh clone then knows."""

from neuro_decisions.model.identity import decision_id

TOTAL = "round the total once"
LINES = "round each line, as invoices must add up"
LOGS = "log every fee"
RETRY = "retry a charge three times"
CACHE = "cache exchange rates for an hour"
LIVE = "ask for each exchange rate anew"
QUEUE = "send receipts from a queue"
INLINE = "send receipts inline"
CENTS = "store cents as integers"
TAX = "tax is worked out by country"


def code(name, result):
    return {f"src/{name}.py": f"def {name}(amount):\n    return {result}\n"}


def test_every_decision_and_verdict_outlives_the_week(gitea, tmp_path):
    repo = gitea.repo

    def decide(name, result, rationale, supersedes=None):
        link = f"Supersedes: {decision_id(supersedes)}\n" if supersedes else ""
        message = f"{name}: {result}\n\nDecision: {rationale}\nSubjects: `{name}`\n{link}"
        return repo.commit(message, code(name, result))

    before = {"fee": TOTAL, "log": LOGS, "charge": RETRY, "rate": CACHE, "receipt": QUEUE}
    for name, rationale in before.items():
        decide(name, "amount", rationale)
    repo.git("push", "-q", "origin", "main")

    # Monday: a squash that keeps only the title loses a decision and two verdicts.
    repo.git("switch", "-qc", "lines")
    decide("fee", "round(amount, 2)", LINES, supersedes=TOTAL)
    repo.cli("invalidate", decision_id(LOGS), "--reason", "too noisy", "--commit")
    monday = gitea.merge(gitea.propose("lines", "Round each line"))
    assert repo.statuses().keys() == {*before.values()}

    # Tuesday: the squash keeps the description, where `pr sync` has put the block.
    gitea.squashes("description")
    repo.git("pull", "-q", "origin", "main")
    repo.git("switch", "-qc", "rates")
    decide("rate", "fetch(amount)", LIVE, supersedes=CACHE)
    repo.commit("charge: back off", code("charge", "backing_off(amount)"))
    repo.cli("restore", decision_id(RETRY), "--commit")
    number = gitea.propose("rates", "Use live rates", "Stale rates cost us money.")
    repo.cli("pr", "sync", number)
    tuesday = gitea.merge(number, message=f"Use live rates\n\n{gitea.description(number)}")

    # Wednesday: a merge, with a decision in its description too.
    repo.git("switch", "-qc", "cents")
    cents = decide("money", "int(amount * 100)", CENTS)
    repo.commit("tax: by country", code("tax", "by_country(amount)"))
    wednesday = gitea.merge(gitea.propose("cents", "Count cents", f"Decision: {TAX}"), "merge")

    # Thursday: a rebase onto a main that has moved, which changes Wednesday's code.
    repo.git("switch", "-qc", "inline")
    decide("receipt", "send(amount)", INLINE, supersedes=QUEUE)
    repo.git("switch", "-q", "main")
    repo.commit("tax: by region", code("tax", "by_region(amount)"))
    repo.git("push", "-q", "origin", "main")
    thursday = gitea.merge(gitea.propose("inline", "Send receipts inline"), "rebase")
    assert repo.statuses()[QUEUE] == "SUPERSEDED"

    # Friday: Thursday's is reverted, in a squash whose title does not say so.
    repo.git("switch", "-qc", "back")
    repo.git("revert", thursday)
    friday = gitea.merge(gitea.propose("back", "Fix the checkout"), message="Fix the checkout")
    recovery = repo.json("pr", "recover", "--commit")
    assert [(one["kind"], one["decided_in"]) for one in recovery["found"]] == [
        ("reverts", [friday]),
        ("decision", [monday]),
        ("invalidates", [monday]),
        ("decision", [wednesday]),
    ]
    repo.git("push", "-q", "origin", "main")

    fresh = gitea.clone(tmp_path / "fresh")
    assert fresh.statuses() == {
        **dict.fromkeys((LINES, LIVE, RETRY, CENTS, QUEUE), "ACTIVE"),
        **dict.fromkeys((TOTAL, CACHE), "SUPERSEDED"),
        **dict.fromkeys((LOGS, INLINE), "INVALIDATED"),
        TAX: "STALE",
    }
    known = {one["rationale"]: one for one in fresh.decisions()}
    assert all(one["id"] == decision_id(rationale) for rationale, one in known.items())
    commits = {LINES: monday, LIVE: tuesday, CENTS: cents, TAX: wednesday, INLINE: thursday}
    assert {rationale: known[rationale]["commit"] for rationale in commits} == commits
    assert known[LOGS]["reason"] == "too noisy"
    assert known[INLINE]["reason"] == f"reverted by {friday[:7]}"
    assert known[TOTAL]["links"] == [{"type": "superseded_by", "to": decision_id(LINES)}]
    assert [one["rationale"] for one in fresh.json("why", "src/fee.py:2")] == [LINES]
    assert fresh.decisions() == repo.decisions()
    assert fresh.json("scan")["warnings"] == []
    nothing = {"requests": 5, "found": [], "left_out": [], "commit": None}
    assert fresh.json("pr", "recover", "--commit") == nothing
