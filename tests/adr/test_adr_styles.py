import pytest

from neuro_decisions.adr.locations import is_record_name
from neuro_decisions.adr.read.parse import parse
from support.adr_samples import (
    CONSEQUENCES,
    CONTEXT,
    DECISION,
    ENCODINGS,
    MADR_BODY,
    STYLES,
    TITLE,
    by_path,
    nygard,
    styled,
)

PATH = "docs/adr/0007-ledger.md"


def read(text):
    return parse(PATH, text.encode())


def test_every_style_in_every_encoding_reads_the_same(repo):
    repo.write(
        {
            f"docs/adr/0007-{style}-{name}.md": encode(styled(style))
            for style in STYLES
            for name, encode in ENCODINGS.items()
        }
    )
    found = by_path(repo)
    assert len(found) == len(STYLES) * len(ENCODINGS)
    for path, decision in found.items():
        details = {detail["key"]: detail["value"] for detail in decision["details"]}
        assert decision["rationale"] == f"{TITLE} — {DECISION}", path
        assert decision["rejected"] == ["DynamoDB: no joins", "Flat files"], path
        assert (decision["status"], decision["date"]) == ("ACTIVE", "2026-03-01"), path
        assert (details["Context"], details["Consequences"]) == (CONTEXT, CONSEQUENCES), path


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        *((word, "ACTIVE") for word in ("accepted", "APPROVED", "✅ Accepted", "Accepted.", "")),
        *((word, "PROPOSED") for word in ("Proposed", "📝 draft", "Pending", "On hold")),
        *((word, "DEPRECATED") for word in ("Deprecated", "❌ Rejected", "reverted")),
        ("Not accepted", "DEPRECATED"),
        ("Superseded", "SUPERSEDED"),
        ("Superceded by [Accepted tools](0009-tools.md)", "SUPERSEDED"),
        ("Accepted, superseded by ADR-9", "SUPERSEDED"),
        ("~~Accepted~~ Deprecated", "DEPRECATED"),
        ("Proposed → Accepted", "ACTIVE"),
        ("Superseded → ADR-9", "SUPERSEDED"),
        ("Accepted on 2025-01-01, deprecated on 2026-03-01", "DEPRECATED"),
        ("Accepted (after a year, proposed 2025-01-01)", "ACTIVE"),
        *((words, "PROPOSED") for words in ("Needs approval", "To be approved")),
        ("Accepted · §1 superseded by ADR-9", "ACTIVE"),
        ("Accepted, section 3.2 superseded by ADR-9", "ACTIVE"),
        ("Amended by [Rejected mail](0009-mail.md)", "ACTIVE"),
        ("Partly superseded by ADR-9", "ACTIVE"),
        ("Superseded by ADR-9 (partially)", "ACTIVE"),
        ("Accepted · Runtime clause superseded by ADR-9", "ACTIVE"),
    ],
)
def test_a_status_is_read_as_typed_in_every_style(typed, status):
    assert {style: read(styled(style, typed)).status for style in STYLES} == dict.fromkeys(
        STYLES, status
    )


@pytest.mark.parametrize("style", STYLES)
def test_a_no_break_space_reads_as_a_space(style):
    assert read(styled(style, "Draft").replace(" ", "\xa0")) == read(styled(style, "Draft"))


def test_a_file_with_no_status_is_in_force():
    assert read(f"# {TITLE}\n\n{MADR_BODY}").status == "ACTIVE"


@pytest.mark.parametrize(
    "example",
    [
        "```yaml\n---\nstatus: rejected\n---\n```",
        "    status: rejected",
        "status: rejected",
        "- Status: rejected",
        "```\n## Status\n\nRejected\n```",
        "### Status\n\nRejected",
    ],
)
def test_an_example_in_the_body_is_not_the_status(example):
    assert (
        read(f"# Add a status field\n\n## Decision\n\nLike so:\n\n{example}\n").status == "ACTIVE"
    )


def test_the_last_step_of_a_history_is_the_status():
    assert read(nygard("T", "2025-01-01 Proposed\n\n2025-02-01 Accepted")).status == "ACTIVE"
    table = "| Date | Status |\n|-|-|\n| 2026-01-01 | Deprecated |\n| 2025-01-01 | Accepted |"
    assert read(f"# T\n\n{table}\n").status == "DEPRECATED"


def test_a_date_may_stand_in_the_status_or_the_name():
    assert read(nygard("T", "Accepted (2026-07-26)")).date == "2026-07-26"
    assert parse("docs/adr/20200926-ids.md", b"# Ids\n").date == "2020-09-26"


@pytest.mark.parametrize(
    ("line", "links"),
    [
        ("Supersedes [ADR-1](0002-b.md)", [("supersedes", "docs/adr/0002-b.md")]),
        ("Supersedes [b](../old/0002-b%20c.md#top)", [("supersedes", "docs/old/0002-b c.md")]),
        ("Supersedes [b][two]\n\n[two]: ./0002-b.md", [("supersedes", "docs/adr/0002-b.md")]),
        ("Supersedes: ADR-002, ADR 3 and 0004-d.md", [
            ("supersedes", "ADR-2"), ("supersedes", "ADR-3"), ("supersedes", "docs/adr/0004-d.md"),
        ]),
        ("Amended by [9. Help](0009-help.md)", [("relates_to", "docs/adr/0009-help.md")]),
        ("Partly superseded by ADR-9", [("relates_to", "ADR-9")]),
        ("Superseded by: ADR-9 (in part)", [("relates_to", "ADR-9")]),
        ("Supersedes: ADR-2's runtime clause", [("relates_to", "ADR-2")]),
        ("Supersedes: ADR-2 §1", [("relates_to", "ADR-2")]),
        ("Supersedes: the cache section of ADR-2", [("relates_to", "ADR-2")]),
        ("Supersedes: nothing. Resolves [#5](https://example.com/5)", []),
        ("Supersedes: ADR-2. ADR-3 stands.", [("supersedes", "ADR-2"), ("relates_to", "ADR-3")]),
    ],
)  # fmt: skip
def test_a_link_is_read_by_its_target_and_a_partial_one_retires_nothing(line, links):
    adr = read(nygard("T", f"Accepted\n\n{line}"))
    assert (adr.status, list(adr.links)) == ("ACTIVE", links)


@pytest.mark.parametrize(
    "outcome",
    [
        'Chosen option: "Option 2: Lunr", because it stems.',
        "We take option 2.",
        "We will use Lunr.",
        "We did not pick Fuse. We will use Lunr.",
    ],
)
def test_the_chosen_option_is_not_among_the_rejected(outcome):
    options = "### Option 1: Fuse\n\n- small\n\n### Option 2: Lunr\n\n- stems"
    adr = read(f"# Search\n\n## Considered Options\n\n{options}\n\n## Decision\n\n{outcome}\n")
    assert adr.rejected == ("Option 1: Fuse",)


@pytest.mark.parametrize("form", ["- host.stack", "    host.stack", "```\nhost.stack\n```"])
def test_the_rationale_goes_on_past_a_colon(form):
    adr = read(f"# Names\n\n## Decision\n\nThey have this form:\n\n{form}\n")
    assert adr.rationale == "Names — They have this form: host.stack"


def test_a_title_keeps_a_number_that_is_part_of_it():
    assert read(nygard("7. 2FA for everyone")).title == "2FA for everyone"
    assert read(nygard("3 replicas in each zone")).title == "3 replicas in each zone"
    assert read(nygard("2026: one region")).title == "2026: one region"


def test_a_title_may_be_the_name_of_a_section():
    adr = read(nygard("Validation", "Rejected"))
    assert (adr.title, adr.status) == ("Validation", "DEPRECATED")


def test_a_template_is_known_by_its_list_of_statuses():
    assert read(nygard("Title", "{proposed | accepted | deprecated}")) is None


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("**Status:**\nProposed", "PROPOSED"),
        ("**Status:**\n\nProposed", "PROPOSED"),
        ("**Status**\n\nProposed", "PROPOSED"),
        ("**Status:**\n**Date:** 2026-03-01", "ACTIVE"),
        ("| Status | Rejected |\n|-|-|\n| Date | 2026-03-01 |", "DEPRECATED"),
        ("| Date | Deciders | Status |\n|-|-|-|\n|2026-03-01||Draft|", "PROPOSED"),
        ("Status: Proposed | Accepted | **Deprecated**", "DEPRECATED"),
        ("Status: Draft (draft / accepted / rejected / deprecated / superseded)", "PROPOSED"),
        ("## Status\n\n- 2025-01-01 Rejected\n- 2026-03-01 Accepted", "ACTIVE"),
    ],
)
def test_a_status_is_found_however_the_header_is_laid_out(header, status):
    adr = read(f"# T\n\n{header}\n\n## Decision\n\nD\n")
    assert (adr.status, adr.rationale, adr.rejected) == (status, "T — D", ())


@pytest.mark.parametrize("section", ["State\n\nRejected, or done.", "Details\n\nstatus: rejected"])
def test_a_section_about_the_system_is_not_the_status(section):
    assert read(f"{nygard('Orders')}\n## Decision\n\nD\n\n## {section}\n").status == "ACTIVE"


def test_keys_in_camel_case_are_read():
    adr = read("---\nsupersededBy: 9\n---\n# T\n")
    assert (adr.status, adr.links) == ("SUPERSEDED", (("superseded_by", "ADR-9"),))


def test_the_decision_outranks_the_proposal_before_it():
    assert read("# T\n\n## Proposal\n\nUse A\n\n## Decision\n\nUse B\n").rationale == "T — Use B"


def test_a_tick_beside_a_cross_does_not_mark_the_chosen_option():
    adr = read("# T\n\n## Options\n\n- MySQL ✅ fast ❌ lax\n- PostgreSQL ✅\n")
    assert adr.rejected == ("MySQL ✅ fast ❌ lax",)


def test_a_recommended_option_counts_only_where_the_decision_names_none():
    text = "# T\n\n## Options\n\n- Fuse (recommended)\n- Lunr\n\n## Decision\n\n"
    assert read(f"{text}As above.").rejected == ("Lunr",)
    assert read(f"{text}Use Lunr.").rejected == ("Fuse (recommended)",)


@pytest.mark.parametrize(
    "name", ["template.en", "YYYY-MM-DD-template", "adr-template-v2", "NNNN-title-with-dashes"]
)
def test_a_template_is_known_by_its_name(name):
    assert not is_record_name(f"docs/adr/{name}.md")
    assert is_record_name("docs/adr/0005-use-a-jinja-template.md")
