import os

import pytest

from neuro_decisions.adr.read.parse import parse
from neuro_decisions.adr.write.editor import edit
from neuro_decisions.adr.write.unlink import unlink
from support.adr_samples import (
    CONTEXT,
    DECISION,
    ENCODINGS,
    STYLES,
    TITLE,
    by_path,
    nygard,
    styled,
    with_fields,
)

PATH = "docs/adr/0007-ledger.md"


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_only_the_bytes_of_the_field_change(style, encode):
    for key, value, old, new in (
        ("status", "deprecated", "Accepted", "Deprecated"),
        ("title", "One store", f" {TITLE}\n", " One store\n"),
        ("context", "Two\n\nparagraphs.", CONTEXT, "Two\n\nparagraphs."),
        ("decision", "PostgreSQL 17.", DECISION, "PostgreSQL 17."),
    ):
        edited = edit(PATH, encode(styled(style)), {key: value})
        assert edited == encode(styled(style).replace(old, new)), key


@pytest.mark.parametrize("style", STYLES)
def test_a_new_field_only_adds_lines_and_is_read_back(style):
    changes = {"areas": ["src/**", "lib/{a,b}/*"], "deciders": ["B. Lead"], "overrides": ["ADR-2"]}
    edited = edit(PATH, styled(style).encode(), changes)
    adr = parse(PATH, edited)
    assert (adr.areas, adr.deciders) == (("src/**", "lib/{a,b}/*"), ("B. Lead",))
    assert (adr.status, adr.links) == ("ACTIVE", (("overrides", "ADR-2"),))
    remaining = iter(edited.decode().splitlines())
    assert all(line in remaining for line in styled(style).splitlines())
    cleared = parse(PATH, edit(PATH, edited, dict.fromkeys(changes, ())))
    assert cleared == parse(PATH, styled(style).encode())


@pytest.mark.parametrize("style", STYLES)
def test_the_alternatives_that_are_given_are_those_read_back(style):
    edited = edit(PATH, styled(style).encode(), {"alternatives": ["A ledger in SQLite", "Paper"]})
    assert parse(PATH, edited).rejected == ("A ledger in SQLite", "Paper")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("**Accepted** (2026-07-26), by the owner", "**Proposed** (2026-07-26), by the owner"),
        ("✅ ACCEPTED", "PROPOSED"),
        ("Accepted\n\nAmended by [B](0009-b.md)", "Proposed\n\nAmended by [B](0009-b.md)"),
        ("Amended by [B](0009-b.md)", "Proposed\n\nAmended by [B](0009-b.md)"),
    ],
)
def test_what_stands_beside_a_status_stays(before, after):
    edited = edit(PATH, nygard("A", before).encode(), {"status": "proposed"})
    assert (edited.decode(), parse(PATH, edited).status) == (nygard("A", after), "PROPOSED")


def test_a_block_list_stays_one_and_comments_stay():
    text = "---\nareas:\n  - a/**\n  - b/**\n# ours\nstatus: 'accepted'\n---\n# A\n"
    edited = edit(PATH, text.encode(), {"areas": ["c/**"], "status": "rejected"})
    assert edited.decode() == "---\nareas:\n  - c/**\n# ours\nstatus: 'rejected'\n---\n# A\n"


@pytest.mark.parametrize("style", STYLES)
def test_a_superseded_record_can_be_accepted_again(style):
    raw = styled(style, "Superseded by [B](0009-b.md)").encode()
    adr = parse(PATH, edit(PATH, raw, {"status": "accepted"}))
    assert (adr.status, adr.links) == ("ACTIVE", ())


def test_edit_keeps_the_id_the_name_and_the_mode(repo):
    repo.commit("add", {PATH: styled("nygard")})
    (repo.path / PATH).chmod(0o640)
    mode, before = (repo.path / PATH).stat().st_mode, repo.only()
    after = repo.json("edit", "ADR-7", "--title", "One store")
    assert (after["id"], after["rationale"]) == (before["id"], f"One store — {DECISION}")
    assert (repo.path / PATH).stat().st_mode == mode
    assert os.listdir(repo.path / "docs/adr") == ["0007-ledger.md"]


def test_an_edit_that_is_refused_changes_nothing(repo):
    repo.commit("add", {PATH: styled("madr")})
    assert repo.cli("edit", "ADR-7", check=False).returncode == 2
    for change in (("--supersedes", "ADR-7"), ("--status", "maybe"), ("--context", "x\n" * 21_000)):
        assert repo.cli("edit", "ADR-7", "--title", "B", *change, check=False).returncode == 1
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", [["edit", "--title", "A"], ["delete"], ["approve"]])
def test_a_trailer_is_refused_with_a_pointer_to_invalidate(billing, command):
    decision = billing.only()["id"]
    done = billing.cli(*command, decision, check=False)
    assert done.returncode == 1 and f"invalidate {decision}" in done.stderr


def test_a_proposal_does_nothing_until_it_is_approved(billing):
    old = billing.only()["id"]
    proposal = ("add", "Round the total", "--area", "src/**", "--supersedes", old)
    new = billing.json(*proposal, "--status", "proposed")["id"]
    assert [decision["id"] for decision in billing.json("why", "src/fees.ts")] == [old]
    approved = billing.json("approve", new, "--by", "B. Lead")
    assert {"key": "Approved by", "value": "B. Lead"} in approved["details"]
    assert [decision["id"] for decision in billing.json("why", "src/fees.ts")] == [new]
    assert "only a PROPOSED" in billing.cli("approve", new, check=False).stderr


def test_delete_removes_the_file_and_the_links_to_it_for_good(repo):
    before_and_after = {
        "adr/0001-a.md": [nygard("A", s) for s in ("Superseded by [B](0002-b.md)", "Superseded")],
        "adr/0003-c.md": [with_fields("C", relates_to=v) for v in ("[ADR-2, ADR-1]", "[ADR-1]")],
        "adr/0004-d.md": [nygard("D", f"Accepted{s}") for s in ("\n\nAmends [B](0002-b.md)", "")],
        "adr/0006-f.md": [
            f"# F\n\n- Related: {name}, whose limits we chose to keep\n"
            for name in ("[B](0002-b.md)", "a former record")
        ],
        "adr/0005-e.md": [nygard("E") + "\n## Context\n\nSee [B](0002-b.md).\n"] * 2,
    }
    repo.write({path: before for path, (before, _) in before_and_after.items()})
    repo.commit("add\n\nImplements: ADR-2", {"adr/0002-b.md": nygard("B")})
    done = repo.cli("rm", "ADR-2")
    assert "adr/0003-c.md" in done.stdout and "still links to it" in done.stderr
    repo.cli("scan", "--rebuild")
    assert sorted(by_path(repo)) == sorted(before_and_after)
    for path, (_, after) in before_and_after.items():
        assert (repo.path / path).read_text() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Proposed\nSecurity has yet to reply.", "Accepted\nSecurity has yet to reply."),
        ("Proposed for the spring release", "Accepted for the spring release"),
        ("Pending approval", "Accepted"),
        ("Waiting on the board", "Accepted\n\nWaiting on the board"),
        (
            "Draft 2025-01-01, rejected 2026-03-01",
            "Draft 2025-01-01, rejected 2026-03-01 → Accepted",
        ),
    ],
)
def test_a_new_status_loses_no_remark(before, after):
    edited = edit(PATH, nygard("A", before).encode(), {"status": "accepted"})
    assert (edited.decode(), parse(PATH, edited).status) == (nygard("A", after), "ACTIVE")


@pytest.mark.parametrize(
    "remark",
    ["· Runtime clause superseded by ADR-9", "· §1 superseded by ADR-9", "([#64](https://a.b/64))"],
)
def test_a_new_status_leaves_the_links_beside_it_as_they_were_read(remark):
    raw = styled("bold", f"Accepted {remark}").encode()
    adr = parse(PATH, edit(PATH, raw, {"status": "superseded"}))
    assert (adr.status, adr.links) == ("SUPERSEDED", parse(PATH, raw).links)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("**Status:**\nDraft", "**Status:**\nAccepted"),
        ("**Status:**\n\nDraft", "**Status:**\n\nAccepted"),
        ("|Status|Date|\n|-|-|\n||2026-03-01|", "|Status|Date|\n|-|-|\n|Accepted|2026-03-01|"),
    ],
)
def test_a_status_is_changed_where_it_stands(before, after):
    before, after = (f"# A\n\n{header}\n\n## Decision\n\nD\n" for header in (before, after))
    assert edit(PATH, before.encode(), {"status": "accepted"}).decode() == after


def test_sections_of_a_like_kind_stay_beside_the_one_that_is_changed():
    text = (
        "# A\n\n## Background\n\nb\n\n## Context\n\n{}\n\n## Proposal\n\np\n\n## Decision\n\n{}\n"
    )
    edited = edit(PATH, text.format("c", "d").encode(), {"context": "C", "decision": "D"})
    assert edited.decode() == text.format("C", "D")


@pytest.mark.parametrize("style", STYLES)
def test_markup_and_commas_in_a_value_are_read_back_as_given(style):
    title = "Pass *args* to <div> as [a](b) in `C_#` #"
    changes = {"title": title, "deciders": ["Doe, Jane"], "derives_from": ["https://a.b/c,d"]}
    adr = parse(PATH, edit(PATH, styled(style).encode(), changes))
    assert (adr.title, adr.deciders) == (title, ("Doe, Jane",))
    assert adr.links == (("derives_from", "https://a.b/c,d"),)


def test_a_date_can_be_cleared_and_a_mistyped_one_is_refused(repo):
    repo.write({PATH: styled("nygard")})
    assert repo.cli("edit", "ADR-7", "--date", "2026-01-011", check=False).returncode == 1
    assert repo.json("edit", "ADR-7", "--date", "")["date"] is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Related: ADR-2, PAY-12", "Related: PAY-12"),
        ("Status: Superseded by ADR-2 after the outage", "Status: Superseded after the outage"),
        ("Status: **Superseded by** ADR-2 in March", "Status: **Superseded** in March"),
        ("Status: Superseded (see ADR-2)", "Status: Superseded"),
        ("Status: Superseded → ADR-2", "Status: Superseded"),
        (
            "Status: Accepted. Supersedes ADR-2 because it was slow.",
            "Status: Accepted. Supersedes a former record because it was slow.",
        ),
    ],
)
def test_the_words_beside_a_removed_link_stay(before, after):
    unlinked = unlink(PATH, f"# A\n\n{before}\n".encode(), lambda link: link.to == "ADR-2")
    assert unlinked.decode() == f"# A\n\n{after}\n"


def test_a_status_that_another_decision_overrules_is_warned_of(repo):
    repo.write(
        {PATH: styled("nygard", "Superseded"), "adr/0009-b.md": with_fields("B", supersedes=7)}
    )
    assert repo.cli("edit", "ADR-7", "--title", "A").stderr == ""
    assert "it is SUPERSEDED" in repo.cli("edit", "ADR-7", "--status", "accepted").stderr


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("remark", ["Amended by", "Partly superseded by", "Superseded in part by"])
def test_a_link_that_stood_for_the_status_outlives_a_new_one(style, remark):
    adr = parse(PATH, edit(PATH, styled(style, f"{remark} ADR-9").encode(), {"status": "rejected"}))
    assert (adr.status, adr.links) == ("DEPRECATED", (("relates_to", "ADR-9"),))


@pytest.mark.parametrize("line", ["Superseded by: 0002-b.md", "Superseded by [A [b]](0002-b.md)"])
def test_a_record_stays_superseded_when_its_successor_is_deleted(line):
    assert unlink(PATH, nygard("A", line).encode(), bool).decode() == nygard("A", "Superseded")
