"""A message as people and forges really write it reads the same as a clean one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.model.identity import decision_id
from neuro_decisions.trailers.message import (
    LONGEST_MESSAGE,
    LONGEST_VALUE,
    MOST_RECORDS,
    read_message,
)
from neuro_decisions.trailers.vocabulary import KEYS
from support.repos import RATIONALE, STORY

TITLE, TRAILERS = STORY.split("\n\n")
UNWRAPPED = f"Decision: {RATIONALE}\nSubjects: `roundFee`, `invoiceTotal`\n"
INDENTED = "".join(f"    {line}" for line in STORY.splitlines(keepends=True))
SPELLINGS = {
    "clean": f"{TITLE}\n\n{UNWRAPPED}",
    "wrapped and indented": STORY,
    "wrapped, not indented": STORY.replace("          ", ""),
    "wrapped with a tab": STORY.replace("          ", "\t"),
    "CRLF": STORY.replace("\n", "\r\n"),
    "lower case": STORY.replace("Decision:", "decision:").replace("Subjects:", "subjects:"),
    "upper case": STORY.replace("Decision:", "DECISION:"),
    "space before the colon": STORY.replace("Decision:", "Decision :"),
    "value on the next line": STORY.replace("Decision: ", "Decision:\n  "),
    "bare subjects": STORY.replace("`", ""),
    "wrapped subjects": STORY.replace("`, `", "`,\n  `"),
    "wrapped bare subjects": STORY.replace("`, `", ",\n").replace("`", ""),
    "co-author paragraph": f"{STORY}\nCo-Authored-By: B <b@example.com>\n",
    "sign-off in the block": f"{STORY}Signed-off-by: B <b@example.com>\n",
    "cherry-picked": f"{STORY}(cherry picked from commit {'a' * 40})\n",
    "no blank line after the title": f"{TITLE}\n{TRAILERS}",
    "no blank line after prose": f"{TITLE}\n\nSome prose about it\n{TRAILERS}",
    "forge squash": f"Billing (#12)\n\n* {STORY}\n* typo\n\n---------\n\nCo-authored-by: B",
    "merge --squash": (
        f"Squashed commit of the following:\n\ncommit {'b' * 40}\nAuthor: B <b@example.com>\n"
        f"Date:   Sun Mar 1 10:00:00 2026 +0100\n\n{INDENTED}"
    ),
    "literal backslash-n": STORY.strip().replace("\n", "\\n"),
    "byte order mark": f"\ufeff{STORY}",
    "trailing spaces": STORY.replace("\n", "  \n"),
}
MORE_SPELLINGS = {
    "an indented here-document": INDENTED.lstrip(),
    "backslash-n, escaped twice": STORY.strip().replace("\n", "\\\\n"),
    "backslash-n after a lone backtick": f"{TITLE}\n\nA ` here\n\n{UNWRAPPED}".replace("\n", "\\n"),
    "a squash with no blank lines": f"Billing (#12)\n\n* {TITLE}\n{TRAILERS}* typo\n",
    "a comment from a template": f"{TITLE}\n\n<!--\nDecision: what and why\n-->\n{TRAILERS}",
    "a sentence after the subjects": f"{STORY}This also mends the build.\n",
    **{
        names: f"{TITLE}\n\nDecision: {RATIONALE}\nSubjects: {names}\n"
        for names in (
            *("\n  - roundFee\n  - invoiceTotal", '["roundFee", "invoiceTotal"]'),
            *("`roundFee, invoiceTotal`", "\\`roundFee\\`, \\`invoiceTotal\\`"),
            *("`roundFee` (new), invoiceTotal", "roundFee (new), invoiceTotal"),
            *("`roundFee` in `invoiceTotal`", "“roundFee”, “invoiceTotal”"),
        )
    },
}
FOOTERS = [
    *("Closes PROJ-123", "Fixes https://example.com/1", "ticket: AB-1", "BUG=123"),
    *("Test Plan: ran it", "Reviewed By: b", "Co-authored-by:B <b@example.com>"),
    *("See merge request g/p!12", "[jc: mended the test]", "<!-- keep this -->"),
    "Generated with [Claude Code](https://example.com)",
]
WRAPPED_BEFORE = {
    "we store the sessions in Redis rather than": "PostgreSQL: it has expiry built in",
    "we batch by ten because the API has a hard": "limit: ten a second",
    "we batch by ten; larger batches are silently": "rejected: the API caps them",
    "we keep one writer because of a well known": "bug: locks leak.",
    "we keep retries in the client and not in the": "add-on: it is optional",
    "we page the results whenever their count is": "> 100, to spare memory",
    "we keep one writer because locks leak,": "see #123",
}
NOT_DECISIONS = {
    "prose": "x\n\nWe talked for a long while about the cache and then came to a\ndecision: no.\n",
    "rejected prose": "x\n\nThe first version of this patch was sent in May and was\nrejected: no",
    "program output": "x\n\nIt printed:\n\n    Warn: disk is full\n    Limit: 10\n",
    "fence": "x\n\n```\nDecision: an example\nSubjects: a\n```\n",
    "tilde fence": "x\n\n~~~text\nConstraint: an example\n~~~\n",
    "quotation": "x\n\n> Decision: what someone else said\n",
    "empty": "x\n\nDecision:\nSubjects: `roundFee`\n",
    "component in the title": "decision: rename the module\n",
    "a key as a word": "x\n\nThis teaches the hook to read all lines that have the\nDecision: key.",
    "prose in a note": "x\n\nNote: this is for all whose patch was previously\nrejected: resend",
    "a path in C++": "x\n\nDecision::create() now validates\nLimit::max is gone\n",
    "a log": "x\n\nIt printed:\n\nWarn: deprecated package\nError: build failed\n",
    "YAML": "x\n\nThe file is now:\n\nlimit: 10\nwarn: true\n",
    "a tally": "x\n\nAccepted: 10\nRejected: 3\n",
    "an indented example": "x\n\nWrite it so:\n\n    Decision: what and why\n",
    "a quoted string": 'x\n\nThe test feeds "a\\nDecision: b" to the parser.\n',
    "a template left blank": "x\n\nDecision: <what and why>\nDecision: N/A\nDecision: ...\n",
    "details alone": "x\n\nConfidence: high\nTested: yes\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_is_the_same_decision(repo, name):
    repo.commit(SPELLINGS[name], {"a": "1"})
    found = repo.only()
    assert (found["id"], found["rationale"]) == (decision_id(RATIONALE), RATIONALE)
    assert found["subjects"] == ["roundFee", "invoiceTotal"]


@pytest.mark.parametrize("name", MORE_SPELLINGS)
def test_rarer_spellings_read_the_same(name):
    (record,) = read_message(MORE_SPELLINGS[name]).records
    assert (record.rationale, record.stated) == (RATIONALE, ("roundFee", "invoiceTotal"))


@pytest.mark.parametrize("footer", FOOTERS)
def test_a_footer_is_no_part_of_the_rationale(footer):
    (record,) = read_message(f"x\n\nDecision: {RATIONALE.rstrip('.')}\n{footer}\n").records
    assert record.id == decision_id(RATIONALE)


@pytest.mark.parametrize(("start", "rest"), WRAPPED_BEFORE.items())
def test_a_rationale_may_wrap_before_what_looks_like_a_trailer(start, rest):
    (record,) = read_message(f"x\n\nDecision: {start}\n{rest}\nSubjects: aB\n").records
    assert (record.rationale, record.stated) == (f"{start} {rest}", ("aB",))


def test_keys_in_mixed_case_are_still_trailers():
    long = "we round each line and never the total of an invoice"
    read = read_message(
        f"x\n\nDecision: {long}\ndecision: {long}s\nrejected: a | b\nsupersedes: 3fa9"
    )
    assert [(r.rationale, r.rejected) for r in read.records] == [
        (long, ()),
        (f"{long}s", ("a | b",)),
    ]
    assert [reference.target for reference in read.references] == ["3fa9"]


@pytest.mark.parametrize("title", ["Second", "[core] second", ":bug: second", "🐛 second"])
def test_each_message_of_an_interactive_squash_is_its_own_record(title):
    records = read_message(f"First\n\nDecision: one\n\n{title}\n\nConstraint: two\n").records
    assert [record.rationale for record in records] == ["one", title]


@pytest.mark.parametrize(
    ("line", "targets", "reason"),
    [
        ('Supersedes: 3fa9 ("old"), and 91be', ["3fa9", "91be"], ""),
        ("Supersedes: decision 3fa9", ["3fa9"], ""),
        ("Reaffirms: [id 3fa9]", ["3fa9"], ""),
        ("Reaffirms: 3fa9 2024 audit agrees", ["3fa9"], "2024 audit agrees"),
        ("Invalidates: 3fa9, 2024 prices differ", ["3fa9"], "2024 prices differ"),
        ("Invalidates: 3fa9—no longer", ["3fa9"], "no longer"),
    ],
)
def test_a_verdict_is_parted_into_its_ids_and_its_reason(line, targets, reason):
    references = read_message(f"x\n\n{line}\n").references
    assert [(r.target, r.reason) for r in references] == [(one, reason) for one in targets]


@pytest.mark.parametrize(
    ("body", "commits"),
    [
        ("This reverts commits aaaaaaa, bbbbbbb and\nccccccc.", ["aaaaaaa", "bbbbbbb", "ccccccc"]),
        ("This reverts commit `aaaaaaa`.", ["aaaaaaa"]),
        ("This partially reverts commit aaaaaaa.", []),
        ("This reverts commit aaaaaaa in part.", []),
    ],
)
def test_a_revert_may_name_several_commits_and_a_partial_one_is_none(body, commits):
    assert [revert.commit for revert in read_message(f'Revert "x"\n\n{body}').reverts] == commits


@pytest.mark.parametrize(
    "line",
    [f"Decision: a{'`' * 9_900}b", f"Subjects: a{'`' * 9_900}b", f"Supersedes: a{' ' * 9_900},,"],
)
def test_long_runs_of_one_character_are_read(line):
    """A pattern that backtracks over these takes minutes."""
    assert read_message("x\n\nDecision: kept\n" + f"{line}\n" * 100).records[0].rationale == "kept"


def test_what_only_looks_like_a_trailer_is_no_decision(repo):
    for message in NOT_DECISIONS.values():
        repo.commit(message)
    assert repo.decisions() == []


def test_the_id_ignores_case_spacing_composition_and_full_stops():
    assert decision_id("Use  `WAL`, not locks.") == "04463d16f1f3"
    assert decision_id(" use `wal`,\n not LOCKS...") == "04463d16f1f3"
    assert decision_id("caf\u00e9") == decision_id("cafe\u0301")


@pytest.mark.parametrize(
    ("trailers", "subjects"),
    [
        ("Decision: a\nSubjects: x1\nDecision: b\nSubjects: y1", {"a": ["x1"], "b": ["y1"]}),
        ("Decision: a\nDecision: b\nSubjects: x1", {"a": ["x1"], "b": ["x1"]}),
        ("Decision: a\nSubjects: x1\nDecision: b", {"a": ["x1"], "b": []}),
        ("Subjects: x1\nDecision: a\nSubjects: y1\nDecision: b", {"a": ["x1"], "b": ["y1"]}),
        ("Decision: a\nSubjects: none", {"a": []}),
        ("Decision: `b` or `x1`\nSubjects: x1, y1", {"`b` or `x1`": ["x1", "y1", "b"]}),
    ],
)
def test_subjects_go_with_the_decision_above(repo, trailers, subjects):
    repo.commit(f"x\n\n{trailers}\n")
    assert {d["rationale"]: d["subjects"] for d in repo.decisions()} == subjects


@pytest.mark.parametrize(
    "keys", [("Constraint", "Rejected", "Directive"), ("Limit", "Ruled-out", "Warn")]
)
def test_lore_is_a_record_under_its_subject_line(repo, keys):
    lines = f"{keys[0]}: ten a second\n{keys[1]}: a queue | too slow\n{keys[2]}: keep it"
    repo.commit(f"Throttle calls\n\n{lines}\nConfidence: high\n", {"a": "1"})
    found = repo.only()
    assert (found["source"], found["rationale"]) == ("lore", "Throttle calls")
    assert found["id"] == decision_id(lines)
    assert found["rejected"] == ["a queue | too slow"]
    assert found["constraints"] == ["ten a second", "keep it"]
    assert "Rejected: a queue | too slow" in repo.cli("why", "a").stdout


def test_lore_enriches_a_decision_beside_it(repo):
    repo.commit(f"{STORY}Rejected: the total | a cent off\n")
    found = repo.only()
    assert (found["source"], found["rejected"]) == ("trailer", ["the total | a cent off"])


def test_each_section_of_a_squash_is_its_own_lore_record(repo):
    repo.commit("All (#3)\n\n* First\n\nConstraint: one\n\n* Second\n\nConstraint: two\n")
    found = {d["rationale"]: d["id"] for d in repo.decisions()}
    assert found == {
        n: decision_id(f"Constraint: {v}") for n, v in (("First", "one"), ("Second", "two"))
    }


@pytest.mark.parametrize(("encoding", "text"), [("ISO-8859-1", "déjà vu"), ("Shift_JIS", "手数料")])
def test_a_legacy_encoding_header_is_honoured(repo, encoding, text):
    (repo.path / ".git/message").write_bytes(f"x\n\nDecision: {text}\n".encode(encoding))
    repo.git("-c", f"i18n.commitEncoding={encoding}", "commit", "--allow-empty", "-qF.git/message")
    assert repo.only()["rationale"] == text


def test_an_unknown_encoding_header_loses_nothing(repo):
    repo.git("-c", "i18n.commitEncoding=no-such", "commit", "--allow-empty", "-qm", STORY)
    assert repo.only()["rationale"] == RATIONALE


def test_a_merge_commit_watches_what_it_changed_against_its_first_parent(repo):
    repo.commit("start", {"a": "1"})
    repo.git("switch", "-qc", "topic")
    repo.commit("topic", {"b": "1"})
    repo.git("switch", "-q", "main")
    repo.commit("main", {"c": "1"})
    repo.git("merge", "-q", "topic", "-m", STORY)
    assert repo.only()["files"] == ["b"]


def test_past_a_limit_a_record_is_cut_with_a_warning(repo):
    repo.commit(f"long\n\nDecision: {'word ' * LONGEST_VALUE}\n")
    repo.commit("many\n\n" + "".join(f"Decision: d{n}\n" for n in range(MOST_RECORDS + 1)))
    repo.commit("huge\n\n" + "log line\n" * (LONGEST_MESSAGE // 4) + f"\n{TRAILERS}")
    done = repo.cli("scan")
    assert done.stdout.startswith(f"{MOST_RECORDS + 2:,} decisions")
    for warning in ("cut to 10,000 characters", "first 1,000 decisions", "middle of a message"):
        assert warning in done.stderr
    assert len(repo.json("why", "roundFee")) == 1


PIECES = [
    *(f"{key}: " for key in KEYS),
    *("\n", "\n\n", "\r\n", "\\n", "* ", "    ", "```", "`", "> ", ",", "|", "(", "abcd1234"),
    *('Revert "', '"', "This reverts commit ", f"commit {'c' * 40}\nAuthor: a\n"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=40).map("".join))
def test_any_message_gives_well_formed_records(message):
    for record in read_message(message).records:
        assert len(record.id) == 12
        assert "\n" not in record.rationale
        assert record.source == "lore" or record.id == decision_id(record.rationale)
        assert all(subject and "`" not in subject for subject in record.stated + record.mentioned)


@given(st.lists(st.from_regex(r"[a-zé]{1,9}", fullmatch=True), min_size=1, max_size=30), st.data())
def test_wrapping_never_changes_a_rationale(words, data):
    breaks = st.sampled_from([" ", "\n", "\n  ", "\r\n\t"])
    wrapped = words[0] + "".join(data.draw(breaks) + word for word in words[1:])
    (record,) = read_message(f"x\n\nDecision: {wrapped}\n").records
    assert record.rationale == " ".join(words)
