"""Lore's ids, contextual commits, and what stands beside trailers without being part of them."""

import pytest

from neuro_decisions.model.identity import FORMERLY, decision_id
from neuro_decisions.pulls.carried import carried, written
from neuro_decisions.trailers.message import read_message

WHY = "rates are floats, because of speed"
LONG = "rates are floats here, because a decimal is forty times slower in the loop"
FULL = "Decision: rates are floats here, because a decimal is forty times slower"  # 72 columns


def rationales(body, title="Title", author=""):
    return [record.rationale for record in read_message(f"{title}\n\n{body}", author).records]


def through_a_block(message):
    return f"Squash (#1)\n\n{written([section for _, section in carried({'a': message})])}"


MARKDOWN = [
    *("## Test plan\n- [x] unit", "### Notes", "##Notes", "Test plan\n=====", "Testing\n-------"),
    *("- ran the tests", "+ one\n+ two", "1. build\n2. run", "1) build", "• one", " - [ ] docs"),
    *("**Test plan**", "**Tested:** by hand", "| a | b |\n|---|---|", "<details>", "<h2>More</h2>"),
    *("***", "![shot](a.png)"),
]


@pytest.mark.parametrize("markdown", MARKDOWN)
@pytest.mark.parametrize("why", [WHY, LONG])
def test_markdown_ends_a_trailer_and_the_longer_id_is_kept(why, markdown):
    message = f"Title\n\nDecision: {why}\n{markdown}\nSubjects: rateOf\n{markdown}"
    swallowed = " ".join((why, *markdown.removesuffix("-------").split()))
    for text in (message, message.replace("\n", "\r\n"), through_a_block(message)):
        (record,) = read_message(text).records
        assert (record.rationale, record.stated) == (why, ("rateOf",))
        assert record.aliases == (FORMERLY + decision_id(swallowed),)


@pytest.mark.parametrize(
    "lines",
    [
        "Decision: rates are floats, because:\n- decimals are slow\n  in loops\n- nobody minds",
        "Decision:\n- rates are floats",
        f"Decision: {WHY}\n  - and of habit",
        f"{FULL}\n- and nobody minds",
        f"Decision: {LONG} since\n2019. Nobody minds",
        f"Decision: {LONG} of the\n**hot path**",
        f"Decision: {LONG} of\n#12 and of\n__init__",
        f"Decision: {LONG} by\n-40 degrees, as\n<br> shows",
    ],
)
def test_a_wrap_or_a_list_that_belongs_to_it_does_not(lines):
    (record,) = read_message(f"Title\n\n{lines}").records
    assert (record.rationale, record.aliases) == (" ".join(lines.split()[1:]), ())


@pytest.mark.parametrize(
    ("lines", "now", "first"),
    [
        ("Decision: a\nforbid: `b`", "a", "a forbid: `b`"),
        ("Decision: a,\nRequire: `b`", "a,", "a, Require: `b`"),
        ("Decision: a\n  Forbid: `b` in c", "a", "a Forbid: `b` in c"),
        ("Decision: a\nrejected(x): b", "a", "a rejected(x): b"),
        ("Limit: a\nRejected: b\n## C", "Limit: a\nRejected: b", "Limit: a\nRejected: b ## C"),
        ("Constraint: a\n\ndecision: allow\nuser: b", "Constraint: a", "allow user: b"),
        ("Constraint: a\nForbid: `b`\nLore-id: 1a2b3c4d", "Constraint: a", None),
        ("rejected(x): b\n\nConstraint: a", "Constraint: a", None),
        ("decision(x): b\n\nConstraint: a", "Constraint: a", None),
    ],
)
def test_a_new_kind_of_line_leaves_the_id_or_the_old_one_is_kept(lines, now, first):
    record = read_message(f"Title\n\n{lines}").records[0]
    former = [name for name in record.aliases if name.startswith(FORMERLY)]
    assert record.id == decision_id(now)
    assert former == ([FORMERLY + decision_id(first)] if first else [])


@pytest.mark.parametrize(
    "body",
    [
        "It reads:\n\ndecision: allow\nresource: bucket\n\nand that is all.",
        "resource: bucket\ndecision: deny",
        "It reads:\ndecision: allow",
        "---\ndecision: accepted\n---",
        "It reads:\n\nname: a\n\ndecision: allow",
        "decision: allow reads from the bucket\nrules:\n  - path: /a",
        "It reads:\n\ndecision: use the cache\nttl: 30",
        'id: 7\ndecision: "use the cache"\nsubjects:\n  - kind: User',
        "decision:\n  effect: allow",
        "decision: |\n  free text",
        "constraint: >=1.2\nlimit: 10\nwarn: true",
        "rejected: false",
        "name: web\nsupersedes: 3fa9\naffects: all",
        "The rule is:\n\nEffect: Allow\nDecision: Permit\nResource: '*'",
    ],
)
def test_yaml_says_nothing(body):
    assert not read_message(f"Title\n\n{body}").statements
    assert rationales(f"{body}\n\nDecision: {WHY}") == [WHY]


@pytest.mark.parametrize(
    "body",
    [
        f"decision: {WHY}\nsubjects: rateOf\nconfidence: high\nticket: AB-1",
        f"In short:\n\ndecision: {WHY}\nsigned-off-by: A <a@example.com>",
        f"decision: {WHY}\nTeam: billing",
        f"decision: allow\nresource: bucket\nDecision: {WHY}",
        f"<details>\n<summary>Why</summary>\n\nDecision: {WHY}\n\n</details>",
        f"## Release notes\n\n### 2.0\n\nDecision: {WHY}",
    ],
)
def test_a_true_decision_in_such_company_is_read(body):
    assert rationales(body) == [WHY]


THEIRS = "Decision: `pack` is removed\nSupersedes: 3fa9\n\nThis reverts commit 1234567."
NOTES = [
    f"### Release Notes\n\n<details>\n<summary>lib</summary>\n\n{THEIRS}\n\n</details>",
    f"<details><summary>a/lib (lib)</summary>\n<details>\nx\n</details>\n\n{THEIRS}\n</details>",
    f"<details>\n<summary>Changelog</summary>\n\n{THEIRS}\n</details>",
    f"<blockquote>\n<h2>2.0</h2>\n\n{THEIRS}\n</blockquote>",
    f"### Release Notes\n\n### [`v2.0.0`](a)\n\n{THEIRS}\n\n---\n\n### Configuration",
    f"Release notes:\n\n## 2.0\n\n{THEIRS}",
    f"## Changelog\n\n#### 2.0\n\n{THEIRS}",
    f"<details>\n<summary>Release notes</summary>\n\n{THEIRS}\n\n(truncated)",
]


@pytest.mark.parametrize("notes", NOTES)
def test_notes_that_a_bot_quotes_are_not_ours(notes):
    title = "Bump lib from 1.0 to 2.0 (#7)"
    assert not read_message(f"{title}\n\n{notes}", "updater[bot]").statements
    assert rationales(f"Decision: a\n\n{notes}\n\nDecision: b", title, "A. Dev") == ["a", "b"]


CONTEXTUAL = """feat(auth): sign in with Google

intent(auth): social login
rejected(tokens): cookies — the apps have none
decision(library): `passport` over a hosted service, since more providers will
follow after Google
constraint(routes): callbacks are under /auth
decision(tokens): short-lived tokens
This also mends the build.
rejected(library): a hosted service — it owns the sessions
learned(google): refresh needs offline access
Forbid: `setCookie($$$)`
Supersedes: 3fa9

Co-authored-by: B <b@example.com>
"""


@pytest.mark.parametrize(
    "message",
    [
        CONTEXTUAL,
        CONTEXTUAL.replace("\nfollow", "\n  follow").replace("\n", "\r\n"),
        CONTEXTUAL.replace("\n", "\\n"),
        CONTEXTUAL.replace("\n", "\n    "),
        CONTEXTUAL.replace("\ndecision", "\n\nDecision").replace("\nrej", "\n\nrej"),
        f"Auth (#1)\n\n* {CONTEXTUAL}\n* typo",
        through_a_block(CONTEXTUAL),
    ],
)
def test_contextual_lines_go_with_the_decision_of_their_scope_or_else_the_one_above(message):
    read = read_message(message)
    library, tokens = read.records
    why = "`passport` over a hosted service, since more providers will follow after Google"
    assert (library.id, library.mentioned) == (decision_id(why), ("passport",))
    assert library.rejected == ("a hosted service — it owns the sessions",)
    assert library.constraints == ("callbacks are under /auth",)
    assert library.details == (("Scope", "library, routes"),)
    assert (tokens.rationale, len(tokens.guards)) == ("short-lived tokens", 1)
    assert tokens.rejected == ("cookies — the apps have none",)
    assert [(one.target, one.holder) for one in read.references] == [("3fa9", tokens.id)]


def test_contextual_commits_and_lore_ids_in_a_repository(repo):
    repo.commit("decision(a): only a subject\n\nintent(a): no more than a wish", {"a": "0"})
    repo.commit("Cut\n\nLore-id: deadbeef\nConstraint: 32 letters", {"a": "1"})
    repo.commit("Pad\n\nLore-ID: 1a2b3c4d\nRejected: tabs | they jam", {"a": "2"})
    repo.commit("Wrap\n\nLore-id: 5e6f7a8b\nSupersedes: 1a2b3c4d, deadbeef", {"a": "3"})
    repo.commit("fix: jams\n\nlearned(ink): it dries\nconstraint(ink): one colour", {"b": "1"})
    (found,) = repo.json("query")
    assert (found["source"], found["rationale"]) == ("lore", "fix: jams")
    assert found["id"] == decision_id("Constraint: one colour")
    assert found["context"] == "learned(ink): it dries"
    assert {repo.json("show", one)["status"] for one in ("deadbeef", "1a2b3c4d")} == {"SUPERSEDED"}
