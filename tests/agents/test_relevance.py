"""An agent is told what bears on its edit, read or prompt, and nothing to fill the room."""

import os

import pytest

from support.agent_events import prompt, rules_in, said, send, tool
from support.repos import RATIONALE

SHOP = """\
def round_fee(amount):
    cents = amount * 100
    return round(cents) / 100


def greeting(name):
    return "Hello " + name
"""
SPAWN = """\
def spawn(command):
    environment = {}
    timeout = 30
    return run(command, environment, timeout)
"""
CLEARED = """\
Clear the environment of a child

It took a week. An inherited socket variable sends commands to the wrong server.

Constraint: the release is on Friday
Constraint: nested shells are common
Rejected: a longer timeout | it hides the hang
Rejected: inherit os.environ | the socket variable leaks
"""


def edit(repo, path, old, new, **options):
    return tool(repo, {"file_path": path, "old_string": old, "new_string": new}, **options)


@pytest.fixture
def busy(repo):
    """Twelve decisions, each on a function of its own in one file."""
    source = ""
    for name in "abcdefghijkl":
        source += f"def step_{name}(rows):\n    return len(rows) + ord('{name}')\n\n\n"
        repo.commit(f"add\n\nDecision: rule {name} holds, for a reason", {"steps.py": source})
    return repo


def test_an_edit_brings_its_own_decision_and_no_other(busy):
    assert rules_in(edit(busy, "steps.py", "ord('c')", "0")) == ["c"]


def test_an_edit_of_code_that_no_decision_is_about_brings_nothing(repo):
    repo.commit("x\n\nDecision: invoices must add up\nSubjects: round_fee", {"shop.py": SHOP})
    assert edit(repo, "shop.py", '"Hello "', '"Hi "') == ""
    assert edit(repo, "shop.py", "+ name", "+ name\n\n\ndef other():\n    pass") == ""
    assert "add up" in edit(repo, "shop.py", "    cents =", "    if free: return 0\n    cents =")


def test_each_hunk_of_a_patch_brings_its_own(busy):
    hunks = "".join(f"@@\n-    return len(rows) + ord('{n}')\n+    return 0\n" for n in "bk")
    patch = f"*** Begin Patch\n*** Update File: steps.py\n{hunks}*** End Patch"
    assert sorted(rules_in(tool(busy, {"command": patch}))) == ["b", "k"]


@pytest.mark.parametrize(("old", "rule"), [("= {}", "environment"), ("= 30", "timeout")])
def test_among_the_decisions_of_one_commit_words_decide(repo, old, rule):
    decisions = ("rule environment is empty", "rule timeout is short", "rule logging is off")
    repo.commit("x\n\n" + "".join(f"Decision: {d}\n" for d in decisions), {"spawn.py": SPAWN})
    assert rules_in(edit(repo, "spawn.py", old, "= None")) == [rule]


def test_an_entry_has_the_option_that_the_edit_adopts_and_not_the_whole_record(repo):
    repo.commit(CLEARED, {"spawn.py": SPAWN})
    told = edit(repo, "spawn.py", "environment = {}", "environment = os.environ")
    assert "Rejected: inherit os.environ" in told
    assert "Friday" not in told
    assert "week" not in told


def test_a_rejected_option_is_noticed_on_lines_that_its_commit_never_wrote(repo):
    repo.commit("start", {"mail.py": "import smtp\n\n\ndef later(job):\n    pass\n"})
    later = "import queue\n\n\ndef later(job):\n    pass\n"
    repo.commit("Queue mail\n\nRejected: a crontab schedule | it sends twice", {"mail.py": later})
    assert edit(repo, "mail.py", "pass", "print(job)") == ""
    assert "it sends twice" in edit(repo, "mail.py", "pass", "crontab.schedule(job)")


def test_a_read_brings_a_few_once_and_counts_the_rest(busy):
    read = {"file_path": "steps.py"}
    first = tool(busy, read)
    assert rules_in(first) == list("lkj")
    assert "9 more decisions on what was read; `neuro-decisions why steps.py` lists them" in first
    assert tool(busy, read) == ""
    parts = [tool(busy, read | {"offset": line, "limit": 3}) for line in range(1, 37, 4)]
    assert rules_in("\n".join(parts)) == ["a", "b"]
    assert rules_in(edit(busy, "steps.py", "ord('e')", "0")) == ["e"]


def test_releases_are_not_told_and_come_last_for_a_person(repo):
    manifest = '{{\n"version": "1.0.{}",\n\n"pin": "{}"\n}}\n'
    repo.commit("Pin it\n\nConstraint: rule pin holds", {"package.json": manifest.format(0, "a")})
    for n in range(1, 5):
        message = f"chore(release): v1.0.{n}\n\nConstraint: tags must match {n}"
        repo.commit(message, {"package.json": manifest.format(n, "a")})
    for told in (
        tool(repo, {"command": "cat package.json"}),
        prompt(repo, "see package.json", session="2"),
    ):
        assert "rule pin holds" in told
        assert "release" not in told
    assert edit(repo, "package.json", "1.0.4", "1.0.5", session="3") == ""
    assert repo.json("why", "package.json")[0]["rationale"] == "Pin it"


def test_past_its_budget_a_conversation_hears_only_of_what_an_edit_may_undo(busy):
    busy.git("config", "decisions.conversationCharacters", "400")
    busy.cli("scan", "--wait")
    assert rules_in(prompt(busy, "change step_a")) == ["a"]
    assert prompt(busy, "change step_b") == tool(busy, {"file_path": "steps.py"}) == ""
    assert rules_in(edit(busy, "steps.py", "ord('c')", "0")) == ["c"]
    send(busy, {"hook_event_name": "PreCompact"})
    assert rules_in(prompt(busy, "change step_b")) == ["b"]


def test_a_prompt_that_names_a_busy_file_gets_those_with_its_other_words(busy):
    source = (busy.path / "steps.py").read_text()
    for n, rule in enumerate(("rule sorting is stable", *(f"rule x{n} holds" for n in range(4)))):
        busy.commit(f"x\n\nDecision: {rule}", {"steps.py": source + "pass\n" * (n + 1)})
    told = rules_in(prompt(busy, "make the sorting in steps.py faster"))
    assert (told[0], len(told)) == ("sorting", 3)


def test_a_prompt_that_describes_a_decision_may_bear_on_it(billing):
    asked = "round the fee once on the invoice total, and not on every line"
    assert f"{RATIONALE} (see commit" in (told := prompt(billing, asked))
    assert "[may bear on this]" in told
    assert "[may bear on this]" not in prompt(billing, session="named")
    billing.git("config", "decisions.recall", "names")
    assert prompt(billing, asked, session="strict") == ""


@pytest.mark.parametrize(
    "text",
    [
        "run the tests and add a line to the changelog",
        "the total number of open tickets keeps growing, can you list them by age?",
        "invoices",
    ],
)
def test_a_prompt_that_only_shares_a_word_gets_nothing(billing, text):
    assert prompt(billing, text) == ""


def test_a_description_in_a_script_without_spaces_is_found(repo):
    repo.commit("x\n\nDecision: 手数料は行ごとに丸める。請求書の合計を合わせるため", {"a": "a"})
    assert "請求書" in prompt(repo, "手数料を請求書の合計で丸めるように変えて")
    assert prompt(repo, "メールの送信を速くしてください", session="2") == ""


@pytest.fixture
def gemini(billing, tmp_path):
    """Sends an event as Gemini does, once the caller has written to its own transcript."""
    (tmp_path / "one").mkdir()
    clock = iter(range(1, 100))

    def event(caller, **fields):
        for path in (tmp_path / "main.jsonl", tmp_path / caller):
            if path == tmp_path / caller or not path.exists():
                path.touch()
                os.utime(path, (now := next(clock), now))
        return said(send(billing, fields | {"transcript_path": f"{tmp_path}/main.jsonl"}, "gemini"))

    return event


def test_gemini_s_subagents_are_told_apart_by_their_transcripts(gemini):
    callers = ("one/a.jsonl", "one/a.jsonl", "main.jsonl", "one/b.jsonl", "main.jsonl")
    told = [bool(gemini(caller, tool_input={"file_path": "src/fees.ts"})) for caller in callers]
    assert told == [True, False, True, True, False]


def test_on_gemini_a_read_never_uses_up_what_an_edit_needs(gemini):
    read = {"file_path": "src/fees.ts"}
    change = read | {"old_string": "Math.round", "new_string": "Math.floor"}
    told = [bool(gemini("main.jsonl", tool_input=call)) for call in (read, change, change)]
    assert told == [True, True, False]
