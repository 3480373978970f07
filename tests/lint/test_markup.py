"""Decisions written as Markdown, in a description or a message."""

import pytest

from neuro_decisions.lint.text_checks import MessageText, text_findings
from neuro_decisions.trailers.drafts import worth_checking
from neuro_decisions.trailers.message import read_message

CENTS = "keep fees in cents, because floats drift"
SECTIONS = [
    *("## Decision\n\n{}", "# Decision\n{}", "### 🧠 Design decisions\n\n- {}\n- and another"),
    *("## Decision: {}", "## **Decision**\n{}\n## Tests", "Decision\n--------\n\n{}"),
    *("**Decision**\n\n{}", "**Decision:**\n{}", "<h2>Decision</h2>\n\n{}"),
    "## Decision\n<!-- What did you\nchoose? -->\n\n{}",
    "<details><summary>Decision</summary>\n\n{}\n</details>",
    "| Area | Decision |\n|---|:--|\n| fees | {} |",
    "| | |\n|---|---|\n| **Decision** | {} |",
]
LABELS = [
    *("**Decision:** {}", "**Decision**: {}", "__Decision:__ {}", "**Decision: {}**"),
    *("- Decision: {}", "1. Decision: {}", "- [x] Decision: {}", "- a\n  - **Decision:** {}"),
    *("> Decision: {}", "> **Decision:** {}", "`Decision: {}`", "Decision — {}"),
    *("Design decision: {}", "<b>Decision:</b> {}", "* **Decision:** {}\n\n* Other"),
]


def findings(body):
    return text_findings(MessageText(dict(enumerate(f"title\n\n{body}".split("\n"), 1))))


@pytest.mark.parametrize("form", [*SECTIONS, *LABELS])
def test_an_unread_decision_is_given_the_line_to_write(form):
    body = form.format(CENTS)
    assert not read_message(f"title\n\n{body}").records
    (finding,) = findings(body)
    assert finding.rule == ("unread-section" if form in SECTIONS else "misspelt-key")
    assert finding.message.endswith(f"write 'Decision: {CENTS}'")
    assert worth_checking(body)


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("- **Supersedes:** ADR-3", ["Supersedes: ADR-3"]),
        ("> Invalidates: 3fa9c1d2e4b7 too slow", ["Invalidates: 3fa9c1d2e4b7 too slow"]),
        ("Reaffirms 3fa9c1d2e4b7.", ["Reaffirms: 3fa9c1d2e4b7"]),
        ("## Implements\n\nADR-7", ["Implements: ADR-7"]),
        (
            "## Decision\nuse\ncents\n## Rejected\nfloats",
            ["Decision: use cents", "Rejected: floats"],
        ),
    ],
)
def test_so_are_verdicts_links_and_reasons(body, lines):
    assert [found.message.partition("write ")[2] for found in findings(body)] == [*map(repr, lines)]
    assert worth_checking(body)


@pytest.mark.parametrize(
    "body",
    [
        *("## Decision\n\n## Tests\nran them all", "## Decision\n\nN/A", "## Decision\nNone."),
        *("## Decision\n<!-- say why -->", "## Decision\n_Say what you chose._"),
        *("## Decision\nWhat did you choose?", "## Decision\n- [ ] I wrote one"),
        *("## Decision tree\n\nIt has leaves.", "We came to a\nDecision\nthat day, at last."),
        f"## Decision\n\nDecision: {CENTS}",
        f"## Decision\n\nCents it is.\n\nDecision: {CENTS}",
        f"* Decision: {CENTS}\n\n* Other work",
        f"```\n## Decision\n{CENTS}\n```",
        f"<!--\n**Decision:** {CENTS}\n-->",
        "| Tool | Decision |\n|---|---|\n| Bash | deny |",
        *("- Supersedes: #12", "- **Implements:** the parser", "- Rejected: bad input"),
        "We fail on\n`Supersedes: ADR-3` lines, which are wrong.",
        "# Supersedes: 3fa9c1d2e4b7",
    ],
)
def test_what_loses_nothing_passes(body):
    assert findings(body) == []


def test_a_heading_is_seen_in_a_draft_a_commit_and_the_hook_but_a_comment_is_not(billing):
    description = f"## Decision\r\n\r\n{CENTS}\r\n"
    (finding,) = billing.json("lint", "-", input=description)
    assert (finding["rule"], finding["line"]) == ("unread-section", 1)
    template = f"title\n\n# Decision: {CENTS}\n# Decision\n# Say what you chose.\n"
    assert billing.json("lint", "-", input=template) == []
    billing.cli("init-hook", "--lint")
    done = billing.run("git", "commit", "--allow-empty", "-m", "title", "-m", description)
    assert f"write 'Decision: {CENTS}'" in done.stderr
    assert [(found["rule"], found["line"]) for found in billing.json("lint")] == [
        ("unread-section", 3)
    ]
