"""`why`, asked in plain words or with a slip of the finger."""

import pytest

import neuro_decisions
from support.repos import RATIONALE

QUESTION = "why must invoices add up line by line?"


def test_a_plain_question_is_answered_and_marked(billing):
    assert "[may bear on this]" in billing.cli("why", QUESTION).stdout
    (found,) = billing.json("why", QUESTION, "--explain")
    assert (found["rationale"], found["loose"]) == (RATIONALE, True)
    assert found["matched"] == ["it has the words: invoices, add, line"]
    assert [d.loose for d in neuro_decisions.Repository(billing.path).why(QUESTION)] == [True]
    assert "loose" not in billing.json("why", "roundFee")[0]


@pytest.mark.parametrize(
    "asked", ["how are emails queued?", "why is the total so slow to load in the browser?", "why"]
)
def test_another_topic_is_not(billing, asked):
    assert billing.json("why", asked) == []


def test_a_retired_decision_is_not_found_by_its_words(billing):
    billing.cli("invalidate", billing.only()["id"], "--reason", "no ledger")
    assert billing.json("why", QUESTION) == []
    assert "Did you mean" not in billing.cli("why", "roundFe").stderr


def test_the_setting_keeps_to_names(billing):
    billing.git("config", "decisions.recall", "names")
    assert billing.json("why", QUESTION) == []
    billing.git("config", "decisions.recall", "nouns")
    assert "it takes names, words or meaning" in billing.cli("why", QUESTION).stderr


def test_a_lore_record_is_found_by_its_prose_and_quotes_the_sentence(repo):
    prose = "It took us a week. An inherited socket variable sends commands to the wrong server."
    repo.commit(f"Clear the environment\n\n{prose}\n\nConstraint: shells nest", {"a.py": "a\n"})
    said = repo.cli("why", "why did commands go to the wrong server?").stdout
    assert "Context: An inherited socket variable sends commands to the wrong server.\n" in said
    assert "a week" not in said


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("roundFe", "roundFee"),
        ("round_fees", "roundFee"),
        ("what is `invoiceTotl` for?", "invoiceTotal"),
        ("src/fess.ts", "src/fees.ts"),
        ("lib/fees.ts:2", "src/fees.ts"),
    ],
)
def test_a_near_miss_gets_a_suggestion(billing, asked, meant):
    done = billing.cli("why", asked, "--json")
    assert (done.stdout.strip(), done.stderr) == (
        "[]",
        f"No decision was found. Did you mean {meant}?\n",
    )


@pytest.mark.parametrize("asked", ["sendMail", "README.md", "src/mail.ts"])
def test_a_far_one_does_not(billing, asked):
    assert "Did you mean" not in billing.cli("why", asked).stderr
