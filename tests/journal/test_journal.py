import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.journal import wording
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.journal import Entry
from neuro_decisions.trailers.message import read_message
from support.repos import FEES, ROOT, Repo


def log(repo, node_type, title, *options):
    return repo.json("log", node_type, title, *options)["id"]


def titles(entries):
    return [entry["title"] for entry in entries]


def refusal(repo, *arguments, code=1):
    done = repo.cli(*arguments, check=False)
    assert (done.returncode, done.stdout) == (code, "")
    return done.stderr


@pytest.fixture
def choice(billing):
    """A journal decision with a goal, one option that lost and one that did not."""
    goal = log(billing, "goal", "Bill in yen", "-d", "Tokyo opens in May.")
    choice = log(
        billing, "decision", "Store minor units", "-dbecause yen have no cents", "--parent", goal
    )
    log(billing, "option", "Floats", "-d", "they drift", "--parent", choice, "--edge", "blocks")
    log(billing, "option", "Integers", "--parent", choice)
    return choice


def test_an_entry_records_who_made_it_where_and_under_what(billing):
    goal = log(billing, "goal", "Bill in yen")
    entry = billing.json(
        *("log", "action", " Convert\n  prices ", "-d", "All of them.\n\nTwice."),
        *("--confidence", "0", "--parent", goal[:4].upper(), "--edge", "requires"),
    )
    assert entry == entry | {
        "node_type": "action",
        "status": "active",
        "title": "Convert prices",
        "description": "All of them.\n\nTwice.",
        "confidence": 0,
        "link": {"from": goal, "type": "requires", "to": entry["id"]},
        "author": "A. Dev",
        "head": billing.git("rev-parse", "HEAD"),
        "branch": "main",
    }
    assert billing.json("log")[0] == entry
    assert f"(0% confident; {goal} requires it)" in billing.cli("log").stdout
    assert billing.git("status", "--porcelain") == ""


def test_a_parent_may_be_a_harvested_decision_or_an_adr(billing):
    harvested = billing.only()["id"]
    adr = billing.json("add", "Keep the ledger in PostgreSQL")["id"]
    for named, meant in ((f"decision://{harvested}", harvested), ("ADR-1", adr)):
        assert billing.json("log", "revisit", "Look", "--parent", named)["link"]["from"] == meant


def test_a_bad_entry_is_refused_and_no_store_is_made(billing):
    for words, code, told in (
        (("wish", "t"), 2, "No such command"),
        (("goal", "t", "--confidence", "101"), 2, "--confidence"),
        (("goal", "t", "--parent", ""), 2, "--parent"),
        (("--json", "goal", "t"), 2, "go after"),
        (("goal", "t", "--parent", "abcdef"), 1, "neither a journal entry nor a decision"),
        (("goal", "t", "--edge", "blocks"), 1, "name the parent"),
        (("goal", " "), 1, "title is empty"),
        (("goal", "t" * 201), 1, "at most 200"),
        (("goal", "caf\udce9"), 1, "not UTF-8"),
        (("complete", billing.only()["id"]), 1, "no entry"),
    ):
        assert told in refusal(billing, "log", *words, code=code)
    assert not (billing.path / ".git/neuro-decisions/status.db").exists()


def test_an_entry_is_active_until_completed_or_abandoned_and_can_be_reopened(repo):
    goal = log(repo, "goal", "Bill in yen")
    assert repo.json("log", "abandon", goal, "--note", "no customers")["status"] == "abandoned"
    assert repo.json("log", "abandon", goal)["note"] == "no customers"
    assert repo.json("log", "--status", "active") == []
    assert repo.json("log", "reopen", goal)["status"] == "active"
    assert repo.json("log", "complete", goal)["status"] == "completed"
    events = [moment["event"] for moment in repo.json("show", goal)["history"]]
    assert events == ["logged", "abandoned", "reopened", "completed"]


def test_search_finds_other_forms_of_a_word_in_any_script_and_takes_any_text(repo):
    log(
        repo, "observation", "The ledger rounds half to even", "-d", "See invoiceTotal, at the café"
    )
    log(repo, "goal", "手数料を丸める")
    repo.cli("log", "complete", log(repo, "action", "Ship"), "--note", "rounding was the hard part")

    def found(text, *options):
        return titles(repo.json("log", "--search", text, *options))

    assert found("rounded") == ["The ledger rounds half to even", "Ship"]
    assert found("rounded", "--type", "action") == ["Ship"]
    assert found("invoice cafe") == found("ledger xylophone") == found("rounded", "--limit", "1")
    assert found("手数料") == ["手数料を丸める"]
    assert found('" NEAR( * % -') == []


def test_the_journal_is_shared_by_worktrees_and_outlasts_the_index(billing, choice, tmp_path):
    billing.git("worktree", "add", "-q", "--detach", tmp_path / "other")
    other = Repo(tmp_path / "other")
    assert other.json("log", "observation", "From elsewhere")["branch"] is None
    billing.cli("scan", "--rebuild")
    assert len(billing.json("log")) == 5


def test_an_entry_is_shown_but_never_recalled_or_injected(billing):
    entry = log(billing, "decision", "`yenPrice` in src/fees.ts is a journal secret")
    shown = billing.json("show", entry[:6])
    assert (shown["source"], shown["status"], shown["entry"]["id"]) == (
        "journal",
        "PROPOSED",
        entry,
    )
    assert "journal secret" in billing.cli("show", entry).stdout
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": "yenPrice roundFee src/fees.ts"}
    billing.cli("install-hooks")
    (settings,) = (billing.path / ".claude").glob("settings*.json")
    hook = json.loads(settings.read_text())["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    for said in (
        billing.cli("why", prompt["prompt"]),
        billing.cli("query", "--status", "ALL"),
        billing.run("sh", "-c", hook, input=json.dumps(prompt)),
    ):
        assert "roundFee runs" in said.stdout
        assert "secret" not in said.stdout


def test_showing_an_entry_lists_what_was_logged_under_it(billing, choice):
    said = billing.cli("show", choice).stdout
    assert "blocks option (active): Floats" in said
    assert "leads_to option (active): Integers" in said


def test_control_characters_in_an_entry_never_reach_the_terminal(repo):
    entry = log(repo, "decision", "Clear \x1b[2J", "-d", "\x1b]0;title\x07", "--confidence", "5")
    for command in (("log",), ("pulse",), ("show", entry), ("promote", entry)):
        assert "Clear \\x1b[2J" in (said := repo.cli(*command).stdout)
        assert "\x1b" not in said


def test_the_pulse_counts_what_is_open_and_lists_what_waits(billing):
    assert billing.cli("pulse").stdout == (
        "Journal: 0 active goals, 0 decisions in 7 days, 0 pending actions, 0 completed outcomes\n"
    )
    for node_type in ("goal", "action", "outcome"):
        log(billing, node_type, f"open {node_type}")
        log(billing, node_type, f"done {node_type}", "--status", "completed")
    log(billing, "goal", "another goal")
    for confidence in (50, 0, 90, 70):
        log(billing, "decision", f"at {confidence}", "--confidence", confidence)
    log(billing, "decision", "unrated")
    log(billing, "decision", "given up", "--confidence", 100, "--status", "abandoned")
    billing.commit("floor", {"src/fees.ts": FEES.replace("Math.round", "Math.floor")})
    billing.cli("add", "Keep the ledger in PostgreSQL", "--status", "proposed")

    pulse = billing.json("pulse")
    counts = ("active_goals", "recent_decisions", "pending_actions", "completed_outcomes")
    assert [pulse[count] for count in counts] == [2, 5, 1, 1]
    assert titles(pulse["most_confident"]) == ["at 90", "at 70"]
    assert titles(pulse["least_confident"]) == ["at 0", "at 50"]
    assert [decision["stale"]["drift"] for decision in pulse["stale"]] == ["direct"]
    assert (pulse["stale_decisions"], pulse["proposed_decisions"]) == (1, 1)
    text = billing.cli("pulse", "--limit", "1").stdout
    assert all(words in text for words in ("another goal", "and 1 more", "STALE:direct"))


def test_promoted_trailers_become_a_decision_once_committed(billing, choice):
    promoted = billing.json("promote", choice, "--subject", "yenPrice")
    assert promoted["trailers"] == (
        "Decision: Store minor units, because yen have no cents\n"
        "Subjects: `yenPrice`\n"
        "Rejected: Floats | they drift"
    )
    assert billing.json("why", "yenPrice") == []
    assert billing.json("log", "--type", "decision")[0]["promoted_to"] is None

    text = billing.cli("promote", choice, "--subject", "yenPrice").stdout
    billing.commit(f"Bill in yen\n\n{text}", {"src/yen.ts": "export const yenPrice = 1;\n"})
    (decision,) = billing.json("why", "yenPrice")
    assert (decision["id"], decision["rejected"]) == (promoted["id"], ["Floats | they drift"])
    assert billing.json("log", "--type", "decision")[0]["promoted_to"] == decision["id"]
    assert "already become" in billing.cli("promote", choice).stderr


def test_a_promoted_adr_is_proposed_and_written_once(billing, choice):
    log(billing, "outcome", "Prices are exact", "--parent", choice)
    decision = billing.json("promote", choice, "--adr", "--area", "src/**")["decision"]
    assert (decision["status"], decision["areas"]) == ("PROPOSED", ["src/**"])
    assert decision["rejected"] == ["Floats | they drift"]
    details = {detail["key"]: detail["value"] for detail in decision["details"]}
    assert details["Context"] == "Bill in yen — Tokyo opens in May."
    assert details["Consequences"] == "Prices are exact"
    assert f"already become {decision['id']}" in refusal(billing, "promote", choice, "--adr")

    billing.cli("delete", decision["id"])
    assert "approve" in billing.cli("promote", choice, "--adr").stdout


def test_a_promotion_that_repeats_a_decision_must_replace_it_or_be_forced(billing):
    old = billing.only()["id"]
    entry = log(billing, "decision", "roundFee runs on each line, not on the total")
    assert f"nearly repeats {old}" in refusal(billing, "promote", entry, "--adr")
    replacing = billing.json("promote", entry, "--adr", "--supersedes", old)["decision"]
    assert replacing["links"] == [{"type": "supersedes", "to": old}]
    assert billing.json("promote", entry, "--adr", "--force")["id"] != replacing["id"]


def test_the_options_that_lost_under_a_goal_go_to_its_only_decision(repo):
    goal = log(repo, "goal", "Pick a queue")
    log(repo, "option", "Kafka", "-d", "too big", "--parent", goal, "--edge", "blocks")
    dropped = log(repo, "option", "Cron", "-d", "simple", "--parent", goal)
    repo.cli("log", "abandon", dropped, "--note", "a minute is too late")
    chosen = log(repo, "option", "A table", "--parent", goal)
    decision = log(repo, "decision", "Queue in a table", "-d", "One store.", "--parent", chosen)
    assert repo.cli("promote", decision).stdout == (
        "Decision: Queue in a table — One store.\n"
        "Rejected: Kafka | too big\n"
        "Rejected: Cron | a minute is too late\n"
    )
    log(repo, "decision", "Poll each second", "--parent", goal)
    assert "Rejected" not in repo.cli("promote", decision).stdout


def test_revisiting_a_decision_relates_to_it_and_retires_it_only_on_request(billing):
    old = billing.only()["id"]
    revisit = log(billing, "revisit", "Yen", "--parent", old)
    entry = log(
        billing, "decision", "Round the total", "-d", "so that tax fits", "--parent", revisit
    )
    assert billing.cli("promote", entry).stdout.endswith(f"fits\nRelates-to: {old}\n")
    billing.commit(f"Round\n\n{billing.cli('promote', entry, '--supersedes', old[:4]).stdout}")
    assert billing.json("show", old)["status"] == "SUPERSEDED"


def test_only_a_standing_decision_can_be_promoted(repo):
    assert "only a decision" in refusal(repo, "promote", log(repo, "goal", "Bill in yen"))
    entry = log(repo, "decision", "Floats", "--status", "abandoned")
    assert "was abandoned" in refusal(repo, "promote", entry)
    assert "goes with --adr" in refusal(repo, "promote", entry, "--area", "src", code=2)


def test_the_examples_in_the_manual_run(billing):
    manual = (ROOT / "docs/journal.md").read_text(encoding="utf-8")
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", manual))
    (promised,) = re.findall(r"(?s)```text\n(.*?)```", manual)
    said = billing.run("sh", "-ec", script).stdout
    assert said.endswith(f"{promised}Imported 0 verdicts and 3 journal entries.\n")


BREAKS = ["\n", "\n\n", "\\n", "\\r\\n", "\r", "\u2028", "`", "```", " ", "word", "#", ":"]
TRAILERS = ["Supersedes: abcd1234", "Decision: other", "Reviewed-by: x"]
WORDS = st.lists(st.sampled_from(BREAKS + TRAILERS), max_size=8).map("".join)


@given(WORDS, WORDS, WORDS)
def test_no_words_in_an_entry_can_add_a_trailer_of_their_own(title, description, lost):
    entry = Entry("0" * 12, "decision", f"Use {title}", description, *[None] * 7)
    option = wording.alternative(entry._replace(title=f"Not {lost}"))
    read = read_message(f"subject\n\n{wording.trailers(entry, [option], [lost])}\n")
    (record,) = read.records
    assert (record.id, record.rejected) == (decision_id(wording.rationale(entry)), (option,))
    assert not read.references
