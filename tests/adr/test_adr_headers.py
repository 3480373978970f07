"""Badges, TOML, definition lists, labels with no colon, and front matter of any layout."""

import tomllib

import pytest
import yaml

from neuro_decisions.adr.limits import Unchangeable, Unreadable
from neuro_decisions.adr.read.parse import parse
from neuro_decisions.adr.write.editor import edit
from neuro_decisions.adr.write.unlink import unlink
from support.adr_samples import BODY, TITLE, by_path

PATH = "docs/adr/0007-ledger.md"
STATUSES = {"Proposed": "PROPOSED", "Superseded": "SUPERSEDED", "Accepted": "ACTIVE"}
SHIELD = "https://img.example/badge"
BADGES = (
    f"![Status]({SHIELD}/status-WORD-yellow)",
    f"![]({SHIELD}/WORD-yellow.svg?style=flat)",
    f"[![ADR]({SHIELD}/ADR--7-WORD-blue)](README.md)",
    f"![Build]({SHIELD}/build-pending-red) ![x]({SHIELD}/ADR%20Status-WORD_in_2026-red)",
    f"![Status]({SHIELD}/status/WORD/yellow)",
    "![Status](https://img.example/static/v1?label=status&message=WORD&color=red)",
    f'<p><img alt="status" src="{SHIELD}/status-WORD-red"></p>',
    f"![Status][shield]\n\n[shield]: {SHIELD}/status-WORD-red",
    f"![x]({SHIELD}/status-WORD)",
    "![Status: WORD](state.svg)",
    f"**Status**: ![Status]({SHIELD}/status-WORD-red)",
    f"## Status\n\n![Status]({SHIELD}/status-WORD-red)",
    f"## Status ![Status]({SHIELD}/status-WORD-red)",
    f"| Status | Date |\n|-|-|\n| ![]({SHIELD}/-WORD-red) | 2026-03-01 |",
)
HEADERS = (
    "Status\n: WORD\n\nDate\n: 2026-03-01",
    "Date\n: 2026-03-01\nStatus\n:   WORD\nDeciders\n: Kim\n: Lee",
    "**Status**\n\n: WORD\n\n**Date**\n\n: 2026-03-01",
    "Status:\n  ~ WORD",
    "<dl>\n<dt>Status</dt>\n<dd><b>WORD</b></dd>\n</dl>",
    "**Status** WORD\n**Date** 2026-03-01",
    "- __Status__ WORD (2026-03-01)",
    "> *Status* — WORD",
    "**Status**\nWORD",
    "<b>Status</b> WORD",
    "**Status** WORD, as agreed: see the minutes",
    "**Date** 2026-03-01 | **Status** WORD",
    "**Team** Payments<br>**Status** WORD · **Date** 2026-03-01",
    "**Status** Currently WORD for the ledger",
    "Status - WORD",
    "* Status WORD",
    ":Status: WORD",
    "## Status - WORD",
)
FRONT_MATTER = (
    '+++\ntitle = "TITLE"\nstatus = "WORD"  # see the wiki\ndate = 2026-03-01\n+++',
    "+++\nnote = '''\nstatus = \"draft\"\n'''\n'Status'='WORD'\n[menu]\nstatus = 'draft'\n+++",
    '+++\ntags = [\n  "a=b", # one\n]\n\n[extra]\nstatus = "WORD"\n\n[[menu]]\nx = 1\n+++',
    '+++\nparams = { weight = 1, status = "WORD" }\n+++',
    '+++\nextra.status = "WORD"\n+++',
    "---\n  status: WORD\n  tags:\n    - a\n# the end\n---",
    "---\n{status: WORD, date: 2026-03-01}\n---",
    "---\n{ a: &a x, status: WORD, b: *a }  # }\n---",
    '---\n{\n  "status": "WORD",  # so far\n}\n---',
    "---\n{status: WORD, areas: }\n---",
)
EDITABLE = (
    *(f"# {TITLE}\n\n{header}\n\n{BODY}" for header in HEADERS),
    *(f"{front.replace('TITLE', TITLE)}\n# {TITLE}\n\n{BODY}" for front in FRONT_MATTER),
)
BADGED = (
    *(f"# {TITLE}\n\n{badge}\n\n{BODY}" for badge in BADGES),
    f"# {TITLE} {BADGES[0]}\n\n{BODY}",
    f"{BADGES[0]}\n\n# {TITLE}\n\n{BODY}",
)


def saying(text, word):
    return text.replace("WORD", word).encode()


def each(texts):
    return pytest.mark.parametrize("text", texts, ids=range(len(texts)))


@each(EDITABLE + BADGED)
def test_the_status_is_read(text):
    for word, status in STATUSES.items():
        adr = parse(PATH, saying(text, word))
        assert (adr.status, adr.title) == (status, TITLE)


@each(EDITABLE)
def test_only_the_word_of_the_status_changes(text):
    for old, new in (("Proposed", "Accepted"), ("Superseded", "Proposed")):
        assert edit(PATH, saying(text, old), {"status": new.lower()}) == saying(text, new)


@each(EDITABLE + BADGED)
def test_new_fields_are_read_back_and_a_link_can_go_again(text):
    changes = {"areas": ["src/**", "{a,b}/*"], "overrides": ["ADR-2"], "date": "2027-01-02"}
    edited = edit(PATH, saying(text, "Proposed"), changes)
    adr = parse(PATH, edited)
    assert (adr.status, adr.areas, adr.date) == ("PROPOSED", ("src/**", "{a,b}/*"), "2027-01-02")
    assert adr.links == (("overrides", "ADR-2"),)
    assert parse(PATH, unlink(PATH, edited, lambda link: True)) == adr._replace(links=())


@each(BADGED)
def test_a_badge_is_never_left_saying_another_status(text):
    raw = saying(text, "Proposed")
    assert edit(PATH, raw, {"status": "proposed"}) == raw
    with pytest.raises(Unchangeable, match="badge"):
        edit(PATH, raw, {"status": "accepted"})


@pytest.mark.parametrize(
    "header",
    [
        f"![Review]({SHIELD}/review-pending-red)",
        f"`{BADGES[0]}`",
        f"<!-- {BADGES[0]} -->",
        f"```\n{BADGES[0]}\n```",
        "![The rejected design](rejected.png)",
        "**Status** codes are deprecated in the old API.",
        "Status pages were rejected.",
        *(f"## Context\n\n{example}" for example in (BADGES[0], HEADERS[0], HEADERS[5])),
    ],
)
def test_what_only_looks_like_a_status_is_not_one(header):
    assert parse(PATH, saying(f"# A\n\n{header}\n", "Proposed")).status == "ACTIVE"


def test_a_link_beside_a_badge_keeps_its_meaning():
    text = f"# A\n\n## Status\n\n{BADGES[0]} Superseded by ADR-9\n"
    assert parse(PATH, saying(text, "Superseded")).links == (("superseded_by", "ADR-9"),)


def test_a_new_field_is_written_where_other_tools_look_for_it():
    zola = edit(PATH, saying(FRONT_MATTER[2], "draft"), {"areas": ['a"b\\']}).decode()
    assert tomllib.loads(zola.strip("+"))["extra"] == {"status": "draft", "areas": ['a"b\\']}
    empty = edit(PATH, b"---\n{}\n---\n# A\n", {"areas": ["a"]})
    assert next(yaml.safe_load_all(empty.removesuffix(b"# A\n"))) == {"areas": ["a"]}
    listed = edit(PATH, b"# A\n\nStatus\n: Draft\n", {"deciders": ["Kim"]})
    assert listed == b"# A\n\nStatus\n: Draft\n\nDeciders\n: Kim\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+++\na = 1\nstatus = proposed\n+++\n", "not valid TOML at line 3"),
        ('+++\nstatus = "proposed"\n# A\n', "never ends"),
        (f"+++\na = {'[' * 5000}{']' * 5000}\n+++\n", "not valid TOML"),
    ],
    ids=["unquoted", "open", "deep"],
)
def test_broken_toml_is_named_and_is_not_in_force(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(PATH, text.encode())


def test_approve_changes_the_file_or_says_why_not(repo):
    texts = (EDITABLE[0], EDITABLE[len(HEADERS)], BADGED[0], "---\nstatus: &s WORD\nb: *s\n---\n")
    files = {f"adr/{n}-a.md": saying(text, "Proposed") for n, text in enumerate(texts, 1)}
    repo.write(files)
    repo.cli("approve", "ADR-1", "--by", "Kim")
    repo.cli("approve", "ADR-2", "--by", "Kim")
    for number, cause in ((3, "its status is a badge, at line 3"), (4, "alias")):
        path, done = f"adr/{number}-a.md", repo.cli("approve", f"ADR-{number}", check=False)
        assert done.returncode == 1
        assert f"{path} was not written" in done.stderr
        assert cause in done.stderr
        assert (repo.path / path).read_bytes() == files[path]
    found = by_path(repo)
    assert [found[path]["status"] for path in files] == ["ACTIVE"] * 2 + ["PROPOSED"] * 2
