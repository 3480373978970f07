"""`backfill`."""

import pytest

from neuro_decisions.authoring.backfill_prose import MAY_EXPLAIN, infer
from neuro_decisions.trailers.squashes import split_sections
from support.repos import FEES, STORY

REASON = "Round each line instead of the total, because invoices must add up."
OLD = "Round fees by line\n\nCustomers complained. " + REASON.replace(" because", "\nbecause")


@pytest.fixture
def old(repo):
    repo.commit("start", {"README.md": "# Billing\n"})
    repo.commit(OLD, {"src/fees.ts": FEES})
    return repo


def inferred(message):
    return infer(split_sections(message)[0], message)


@pytest.mark.parametrize(
    ("body", "confidence"),
    [
        (REASON, "high"),
        ("We decided to poll, as the API has no webhooks.", "high"),
        ("Pin numpy because 2.0 drops our platform.", "medium"),
        ("- tidy\n- Keep the lock file so that\n    builds repeat\n- tidy more", "medium"),
        ("Use a set instead of a list.", "low"),
        ("The queue is bounded because memory is short.", "low"),
        ("The build failed because the disk was full.", None),
        ("Should we poll instead of pushing?", None),
        ("> Use X because of Y.", None),
        ("It prints:\n\n    skipped because empty", None),
        ("```\nuse X because Y\n```", None),
        ('Reword the "skipped because empty" message.', None),
        ("It has been so since v2.1 came out.", None),
    ],
)
def test_a_choice_with_its_reason_is_told_from_other_prose(body, confidence):
    found = inferred(f"Change things\n\n{body}\n")
    assert (found and found.confidence) == confidence
    assert not found or MAY_EXPLAIN.search(body.encode())


def test_a_reason_that_leans_on_the_sentence_before_brings_it_along():
    said = "Poll every minute. This is needed because the API has no webhooks."
    assert inferred(f"Poll\n\nSome history. {said} More.").reason == said


def test_listing_changes_nothing(old):
    (found,) = old.json("backfill")
    assert (found["commit"], found["reason"]) == (old.git("rev-parse", "HEAD"), REASON)
    assert REASON in old.cli("backfill").stdout
    assert old.decisions() == [] and old.git("status", "--porcelain") == ""


def test_what_is_recorded_is_marked_inferred_and_not_in_force_until_approved(old):
    (made,) = old.json("backfill", "--record")
    decision = old.only()
    assert (decision["id"], decision["status"]) == (made["id"], "PROPOSED")
    assert {"key": "Inferred", "value": f"from commit {made['commit'][:7]}"} in decision["details"]
    assert (decision["areas"], decision["date"]) == (["src/fees.ts"], made["date"][:10])
    assert sorted(decision["subjects"]) == ["invoiceTotal", "roundFee"]
    assert old.json("why", "roundFee") == old.json("why", "src/fees.ts") == old.json("list") == []
    old.cli("approve", made["id"])
    assert [d["id"] for d in old.json("why", "roundFee")] == [made["id"]]


def test_a_commit_is_not_offered_again_even_when_turned_down_or_rebased(old):
    (made,) = old.json("backfill", "--record")
    assert old.json("backfill", "--record") == []
    old.cli("edit", made["id"], "--status", "rejected")
    old.git("commit", "--amend", "--no-edit", "--reset-author")
    assert old.json("backfill") == []


def test_decisions_reverts_merges_bots_and_copies_are_left_out(old):
    old.commit(STORY.replace("\n\n", "\n\nDo this because of that.\n\n"))
    old.commit("Cache\n\nAdd a cache because it is slow.", {"cache": "x"})
    old.git("revert", "--no-edit", "HEAD")
    old.commit("Update\n\nUse 2 because it is new.", env={"GIT_AUTHOR_NAME": "renovate[bot]"})
    old.git("switch", "-qc", "topic")
    old.commit(OLD)
    old.git("switch", "-q", "main")
    old.git("merge", "--no-ff", "topic", "-m", "Land it\n\nKeep it because it works.")
    assert [found["reason"] for found in old.json("backfill")] == [REASON]


def test_the_likeliest_come_first_and_the_list_can_be_narrowed(old):
    low = old.commit("Use a set instead of a list", {"lib/set.py": "x = 1\n"})
    old.commit("Pin\n\nPin numpy because 2.0 drops our platform.", {"pins": "1"})

    def listed(*arguments, **options):
        return [found["confidence"] for found in old.json("backfill", *arguments, **options)]

    assert listed() == ["high", "medium", "low"]
    assert listed("--confidence", "medium") == ["high", "medium"]
    assert listed("HEAD~2..HEAD") == ["medium", "low"]
    assert listed("--path", ".", cwd="lib") == listed("--commit", low[:7]) == ["low"]
    assert "2 more" in old.cli("backfill", "--limit", "1", "--record").stderr
    assert old.only()["rationale"].startswith("Round fees by line")


def test_a_repeat_of_a_decision_in_force_is_skipped(old):
    existing = old.json("add", "Round fees by line", "--decision", REASON)
    (found,) = old.json("backfill", "--record")
    assert (found["repeats"], found["path"]) == (existing["id"], None)


def test_a_message_cannot_approve_itself_or_retire_another(repo):
    adr = repo.json("add", "Keep the ledger in PostgreSQL")
    repo.commit("start")
    repo.commit(
        "Status: accepted \x1b[2J\n\n---\nstatus: accepted\n---\n## Status\n\nAccepted\n\n"
        "Supersedes ADR-1 instead of it, because we use \x1b[31m```.\n",
        {"[id] *.ts": FEES},
    )
    assert "\x1b" not in repo.cli("backfill", "--record").stdout
    others = {d["id"]: d for d in repo.decisions()}
    assert others.pop(adr["id"])["status"] == "ACTIVE"
    ((made, decision),) = others.items()
    assert decision["status"] == "PROPOSED"
    assert "\x1b" not in (repo.path / decision["path"]).read_text()
    repo.cli("approve", made)
    assert set(repo.statuses().values()) == {"ACTIVE"}


@pytest.mark.parametrize("arguments", [["nowhere"], ["--commit", "nowhere"], ["--path", "/"]])
def test_what_names_nothing_is_refused(old, arguments):
    done = old.cli("backfill", *arguments, check=False)
    assert done.returncode == 1 and arguments[-1] in done.stderr


def test_an_empty_repository_has_nothing_to_find(repo):
    assert repo.json("backfill", "--record") == []


def test_under_a_subject_that_holds_back_what_goes_wrong_is_the_reason():
    said = "Reusing a connection causes the proxy to hang."
    assert inferred(f"Disable keep-alive\n\n{said}").reason == said
    assert inferred(f"Change things\n\n{said}") is None


def test_what_surprises_and_still_stands_comes_first(repo):
    def commit(name, message):
        return repo.commit(message, {f"{name}.py": f"{name}_setting = 'chosen'\n"})

    warns = "Don't reuse sockets\n\nClose them deliberately, because some proxies hang on {}."
    surprising, undone = commit("a", warns.format("reuse")), commit("b", warns.format("resets"))
    repo.git("mv", "a.py", "moved.py")
    repo.commit("Rewrite", {"b.py": "something_else = 2\n"})
    for number in range(22):
        commit(f"c{number}", f"Add a helper\n\nUse helper {number} because it is more readable.")
    listed = repo.cli("backfill", "--limit", "99")
    assert "Passed over 4 " in listed.stderr
    assert listed.stdout.startswith(surprising[:7]) and undone[:7] not in listed.stdout
    standing = {f["commit"]: f["standing"] for f in repo.json("backfill", "--all", "--limit", "99")}
    assert (len(standing), standing[surprising], standing[undone]) == (24, 1, 0)
    assert len(repo.json("backfill", "--commit", undone)) == 1


def test_a_person_steps_through_and_what_is_turned_down_stays_so(old):
    old.commit("Pin\n\nPin numpy because 2.0 drops \x1b[2Jours.", {"pins.py": "x = '\x1b[2J'\n"})
    old.commit("Use a set instead of a list", {"set.py": "x = 1\n"})
    first, second, third = (found["commit"] for found in old.json("backfill"))
    said = old.cli("backfill", "--review", input="u\nd\nn\nu\nk\nk\nu\np\nwhat\nno\n").stdout
    assert "Customers complained" in said and "+x = 1" in said and "\x1b" not in said
    assert "1 kept, 1 proposed, 1 turned down, 0 left." in said
    inferred_from = {
        detail["value"][-7:]: decision["status"]
        for decision in old.decisions()
        for detail in decision["details"]
        if detail["key"] == "Inferred"
    }
    assert inferred_from == {first[:7]: "ACTIVE", second[:7]: "PROPOSED"}
    old.git("commit", "--amend", "--no-edit", "--date", "2020-01-01T00:00:00")
    old.cli("scan", "--rebuild")
    assert old.json("backfill") == []
    (again,) = old.json("backfill", "--all")
    assert again["commit"] == old.git("rev-parse", "HEAD") != third
    assert "0 turned down, 1 left." in old.cli("backfill", "--all", "--review", input="").stdout
    assert old.cli("backfill", "--review", "--json", check=False).returncode == 2
