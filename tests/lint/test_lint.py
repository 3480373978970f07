"""`lint`, the commit-msg hook and the pre-commit manifest."""

import contextlib
import json
import sqlite3
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.lint.text_checks import MessageText, text_findings
from neuro_decisions.trailers.drafts import worth_checking
from neuro_decisions.trailers.message import read_message
from neuro_decisions.trailers.vocabulary import KEYS
from support.repos import FEES, RATIONALE, ROOT, STORY

GOOD = "Decision: keep fees in cents, because floats drift"
REWORDED = RATIONALE.replace("runs on", "always runs on")
SCISSORS = "------------------------ >8 ------------------------"
MANIFEST = ROOT / ".pre-commit-hooks.yaml"


def lint(repo, body, **options):
    return repo.json("lint", "-", input=f"title\n\n{body}\n", **options)


def rules(found):
    return [finding["rule"] for finding in found]


def from_text(body):
    return text_findings(MessageText(dict(enumerate(f"title\n\n{body}".split("\n"), 1))))


def commit(repo, message, *options, **more):
    return repo.run("git", "commit", "-q", "--allow-empty", *options, "-m", message, **more)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "Decision") for typed in ("Decison", "Descision", "Decisions", "decsion")],
        *[(typed, "Decision") for typed in ("DECISON", "Decided", "**Decison**", "- Decison")],
        *[(typed, "Subjects") for typed in ("Subject", "Subjets")],
        *[(typed, "Supersedes") for typed in ("Supercedes", "Supersede", "Superseded")],
        *[("Ruled out", "Ruled-out"), ("Reafirms", "Reaffirms"), ("Relates to", "Relates-to")],
        *[("Contraint", "Constraint"), ("Invalidate", "Invalidates")],
    ],
)
def test_a_misspelt_key_is_named_with_the_right_one(typed, meant):
    (finding,) = from_text(f"Some prose.\n\n{typed}: some words")
    assert (finding.rule, finding.line) == ("misspelt-key", 5)
    assert f"write '{meant}:" in finding.message
    assert worth_checking(f"title\n\n{typed}: some words")


@pytest.mark.parametrize(
    "body",
    [
        "Precision: 3 digits\nRevision: 12\nObjects: 4\nWarning: loud\nTest: ran it",
        "Tested-by: A <a@example.com>\nSuperseded-by: nothing\nRejected-by: B",
        "From: A <a@example.com>\nSubject: a patch by mail",
        "-- >8 --\nSubject: a patch after a discussion",
        "We had to make one of two\ndecisions: this one or that.",
        "Decisions:\n- one\n- two",
        "For example:\n\n    Decison: quoted",
        "```\nDecison: in a fence\n```",
        f"{GOOD}\nSubjects: `a`\nSigned-off-by: A <a@example.com>",
        "Constraint: stay offline\nSubjects: `a`",
        "Decision:\n  keep fees in cents, because floats drift",
    ],
)
def test_what_only_resembles_a_mistake_passes(body):
    assert from_text(body) == []


@pytest.mark.parametrize(
    "rationale",
    [
        RATIONALE,
        "use WAL because readers must not block",
        "use WAL so readers never wait",
        "cache the token to avoid a round trip",
        "use WAL: readers never wait",
        "pin numpy for compatibility",
        "use WAL\nRejected: locks | readers wait",
        "WAL verwenden, weil Leser sonst warten",
        "手数料は行ごとに丸める",
    ],
)
def test_a_reason_is_recognised_however_it_is_put(rationale):
    assert from_text(f"Decision: {rationale}") == []


@pytest.mark.parametrize(
    "rationale", ["use Postgres", "switch to Redis instead of memcached", "rename `because` here"]
)
def test_a_bare_choice_has_no_reason(rationale):
    assert [finding.rule for finding in from_text(f"Decision: {rationale}")] == ["no-reason"]


def test_subjects_need_a_decision_in_their_own_part_of_a_squash():
    (finding,) = from_text(f"* one\n\n{GOOD}\nSubjects: `a`\n\n* two\n\nSubjects: `b`")
    assert (finding.rule, finding.line) == ("subjects-without-decision", 10)


def test_a_value_that_will_be_cut_is_reported():
    assert [f.rule for f in from_text("Decision: " + "word " * 3000)] == ["too-long"]


@given(
    st.lists(
        st.sampled_from([*KEYS, "Decison", ":", ": ", "：", " ", "\n", "\r", "\\n", "*", "x", "`"])
    ).map("".join)
)
def test_the_cheap_look_never_hides_a_warning(body):
    assert not from_text(body) or worth_checking(f"title\n\n{body}")


def test_a_sound_message_has_no_warnings(billing):
    done = billing.cli("lint")
    assert (done.stdout, done.stderr) == ("", "No warnings in 1 commit.\n")
    assert billing.json("lint", "-", input=STORY) == []


def test_warnings_give_their_file_and_line_and_fail_only_when_asked(billing):
    billing.write({"src/msg": "title\n\n# a comment\nDecison: x\n"})
    done = billing.cli("lint", "msg", cwd="src")
    assert done.stdout == (
        "msg:4: 'Decison:' is not read as a trailer; write 'Decision:' [misspelt-key]\n"
    )
    assert billing.cli("lint", "src/msg", "--strict", check=False).returncode == 1
    billing.git("config", "decisions.lintBlocks", "true")
    assert billing.cli("lint", "src/msg", check=False).returncode == 1
    assert billing.cli("lint", "src/msg", "--no-strict").returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_is_read_however_the_editor_saved_it(billing, encoding):
    billing.write({"msg": "title\r\n\r\nDecision: café\r\n".encode(encoding)})
    (finding,) = billing.json("lint", "msg")
    assert (finding["line"], finding["message"][:6]) == (3, '"café"')


@pytest.mark.parametrize(("setting", "mark"), [(None, "#"), (";", ";"), ("auto", ";")])
def test_comments_and_the_diff_below_the_scissors_are_ignored(billing, setting, mark):
    if setting:
        billing.git("config", "core.commentChar", setting)
    body = f"Decision: use cents\n{mark} because of a comment\n{mark} Supersedes: 0000"
    assert rules(lint(billing, body)) == ["no-reason"]
    assert lint(billing, f"{GOOD}\n{mark} {SCISSORS}\nDecison: x\nSupersedes: 0000") == []


def test_a_subject_may_be_written_in_any_of_the_usual_ways(billing):
    billing.commit("docs", {"docs/fees.adoc": "= Fees\n"})
    names = [
        *("roundFee", "roundFee(amount)", "Math.round", "fees.invoiceTotal", "round*", "billing"),
        *("src/fees.ts", "fees.ts", "src/", "src/*.ts", "src/fees.ts:2", "invoice total"),
        *("fee_${kind}", "fee_{low,high}", "docs/fees.adoc:12"),
    ]
    assert lint(billing, f"{GOOD}\nSubjects: " + ", ".join(f"`{n}`" for n in names)) == []


def test_a_subject_found_nowhere_is_reported_with_the_likely_one(billing):
    billing.write({"src/tax.ts": "export function applyTax() {}\n"})
    billing.git("add", "-A")
    found = lint(billing, f"{GOOD}\nSubjects: `applyTax`, `aplyTax`,\n  `src/gone.ts`, `roundFe`")
    assert [(f["line"], f["message"].split("`")[1]) for f in found] == [
        *((4, "aplyTax"), (5, "src/gone.ts"), (5, "roundFe")),
    ]
    assert found[0]["message"].endswith("did you mean `applyTax`?")


def test_a_subject_that_the_commit_removes_counts(billing):
    billing.git("rm", "-q", "src/fees.ts")
    body = f"{GOOD}\nSubjects: `invoiceTotal`, `src/fees.ts`"
    assert lint(billing, body) == []
    billing.commit(f"drop\n\n{body}")
    assert billing.json("lint") == []
    assert rules(lint(billing, body)) == ["unknown-subject"] * 2


def test_the_first_commit_and_a_bare_repository_can_be_checked(repo, tmp_path):
    assert repo.json("lint") == []
    repo.write({"fees.ts": FEES})
    repo.git("add", "-A")
    body = f"{GOOD}\nSubjects: `roundFee`, `noSuchName`"
    assert rules(lint(repo, body)) == ["unknown-subject"]
    repo.commit(f"title\n\n{body}")
    bare = repo.clone(tmp_path / "bare", "--bare")
    assert rules(bare.json("lint")) == rules(lint(bare, body)) == ["unknown-subject"]


def test_a_near_duplicate_is_reported_unless_the_message_answers_for_it(billing):
    old = billing.only()["id"]
    (finding,) = lint(billing, f"Decision: {REWORDED}")
    assert finding["rule"] == "near-duplicate" and f"Supersedes: {old}" in finding["message"]
    assert lint(billing, f"Decision: {REWORDED}\nSupersedes: {old[:5]}") == []
    assert lint(billing, f"Decision: {RATIONALE}") == []
    billing.cli("invalidate", old, "--reason", "wrong")
    assert lint(billing, f"Decision: {REWORDED}") == []


def test_of_two_near_duplicates_in_history_only_the_later_is_blamed(billing):
    later = billing.commit(f"again\n\nDecision: {REWORDED}")
    assert [(f["commit"], f["rule"]) for f in billing.json("lint", "--all")] == [
        (later, "near-duplicate")
    ]


def test_a_reference_must_name_one_decision(billing):
    old = billing.only()
    fine = f"Reaffirms: decision://{old['id']}\nImplements: JIRA-7\nAffects: billing"
    assert lint(billing, fine) == []
    found = lint(billing, f"Supersedes: 0000aaaa\nImplements: ADR-9\nReaffirms: {old['commit']}")
    assert [(f["rule"], f["line"]) for f in found] == [("unknown-reference", n) for n in (3, 4, 5)]
    assert found[2]["message"].endswith(f"write the id of its decision, {old['id']}")


def test_an_ambiguous_reference_lists_what_it_could_mean(billing):
    for what in ("one", "two"):
        billing.commit(f"{what}\n\nConstraint: {what}\nRecord-Id: r-same")
    assert "is ambiguous; write " in lint(billing, "Supersedes: r-same")[0]["message"]


def test_a_shallow_clone_gives_a_reference_the_benefit_of_the_doubt(billing, tmp_path):
    old = billing.only()["id"]
    billing.commit("later")
    assert lint(billing.clone(tmp_path / "shallow", "--depth=1"), f"Supersedes: {old}") == []


def test_a_range_is_checked_against_its_own_branch(billing):
    billing.git("switch", "-qc", "topic")
    billing.commit(f"one\n\n{GOOD}\nSubjects: `inCents`", {"cents.ts": "let inCents;\n"})
    new = billing.json("query", "floats")[0]["id"]
    billing.commit(f"two\n\nReaffirms: {new}")
    bad = billing.commit("three\n\nSubjects: `inCents`")
    assert billing.cli("lint", "main").stderr == "1 warning in 3 commits.\n"
    billing.git("switch", "-q", "main")
    assert [f["commit"] for f in billing.json("lint", "main..topic")] == [bad]
    assert billing.json("lint", "topic~1^!") == []


def test_what_is_neither_a_file_nor_a_range_is_refused(billing):
    done = billing.cli("lint", "no-such-thing", check=False)
    assert done.returncode == 1 and "neither a file nor a range" in done.stderr
    assert billing.cli("lint", "main", "--all", check=False).returncode == 2


def test_a_message_cannot_reach_the_terminal_or_git_s_options(billing):
    message = "t\n\nDecision: \x1b[2J\nSubjects: `--open-files-in-pager=nosuchword`, `a\0zzq`"
    done = billing.cli("lint", "-", input=message)
    assert "\\x1b[2J" in done.stdout and "\x1b" not in done.stdout
    assert done.stdout.count("unknown-subject") == 2


@pytest.fixture
def hooked(billing):
    billing.cli("init-hook", "--lint")
    return billing


def test_the_hook_warns_and_lets_the_commit_through(hooked):
    assert commit(hooked, "plain\n\nSigned-off-by: A <a@example.com>").stderr == ""
    assert "write 'Decision:'" in commit(hooked, "typo\n\nDecison: x").stderr
    assert hooked.git("log", "-1", "--format=%s") == "typo"


def test_the_hook_blocks_when_the_team_asks_and_the_message_is_not_lost(hooked):
    head = hooked.commit("strict", {".decisions.toml": "lintBlocks = true\n"})
    done = commit(hooked, "typo\n\nDecison: x", check=False)
    assert done.returncode and hooked.git("rev-parse", "HEAD") == head
    again = done.stderr.rpartition("Run: ")[2].split()
    mend = {"GIT_EDITOR": "perl -pi -e 's/Decison: x/Decision: x, because y/'"}
    hooked.run(*again, "--allow-empty", env=mend)
    assert hooked.git("log", "-1", "--format=%b") == "Decision: x, because y"


def test_the_hook_sees_what_commit_all_stages_and_not_the_verbose_diff(hooked):
    hooked.write({"README.md": "newName\nDecison: in a file\n"})
    done = commit(hooked, f"title\n\n{GOOD}\nSubjects: `newName`", "-a", "-v", "--edit")
    assert done.stderr == ""


def test_rewording_a_decision_by_amending_is_no_duplicate(hooked):
    hooked.write({"src/fees.ts": FEES + "// more\n"})
    hooked.git("add", "-A")
    message = f"billing: round fees line by line\n\nDecision: {REWORDED}"
    amend = ("env", "-u", "GIT_AUTHOR_DATE", "git", "commit", "-q", "--amend", "-m", message)
    assert "near-duplicate" not in hooked.run(*amend).stderr
    assert "near-duplicate" in commit(hooked, f"again\n\nDecision: {RATIONALE}").stderr


def test_with_the_index_busy_the_hook_still_checks_the_text_and_blocks(hooked):
    hooked.git("-c", "core.hooksPath=nowhere", "commit", "--allow-empty", "-m", "unseen")
    hooked.git("config", "decisions.lintBlocks", "true")
    with contextlib.closing(sqlite3.connect(hooked.path / ".git/neuro-decisions/index.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        done = commit(hooked, "title\n\nDecision: use cents\nSupersedes: 0000", check=False)
    assert done.returncode and "no-reason" in done.stderr and "0000" not in done.stderr
    assert "some checks ran out of time" in done.stderr


def test_a_commit_that_was_taken_for_an_empty_range_is_pointed_out(billing):
    assert "write main^!" in billing.cli("lint", "main").stderr


def test_a_plain_message_costs_the_hook_no_index_and_no_parser(billing):
    billing.write({"msg": "fix: a title\n\nSome prose.\n\nSigned-off-by: A <a@example.com>\n"})
    hook = "from neuro_decisions.githooks.entry import main; main()"
    done = billing.run(sys.executable, "-X", "importtime", "-c", hook, "commit-msg", "msg")
    assert "commit_msg" in done.stderr
    assert "sqlite3" not in done.stderr and read_message.__module__ not in done.stderr


def test_pre_commit_shows_the_warnings_of_our_manifest(billing):
    billing.run("pre-commit", "validate-manifest", MANIFEST)
    (hook,) = yaml.safe_load(MANIFEST.read_text())
    # Already installed here, so pre-commit need not build an environment for it.
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    billing.commit("config", {".pre-commit-config.yaml": json.dumps(config)})
    billing.run("pre-commit", "install", "--hook-type", "commit-msg")
    assert "write 'Decision:'" in commit(billing, "typo\n\nDecison: x").stderr
    billing.git("config", "decisions.lintBlocks", "true")
    assert commit(billing, "typo\n\nDecison: x", check=False).returncode
