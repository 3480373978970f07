import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_decisions.adr.limits import Unchangeable, Unreadable
from neuro_decisions.adr.read.parse import parse
from neuro_decisions.adr.read.statement import record_of, references_of
from neuro_decisions.adr.write.editor import edit
from neuro_decisions.adr.write.new_file import Snapshot, render
from neuro_decisions.adr.write.unlink import unlink
from neuro_decisions.model.decision import STATUSES
from support.adr_samples import ENCODINGS, STYLES, styled

PATH = "docs/adr/0007-a.md"
PIECES = (
    *(
        "---\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "\t",
        "# ",
        "## ",
        "### ",
        "===\n",
        "```\n",
    ),
    *("- ", "* ", "> ", "1. ", "|", "|-|-|\n", "**", "~~", "`", "<!--", "-->", "[", "]", "(", ")"),
    *(": ", ", ", "&a ", "*a", "? ", "{", "}", '"', "'", "\\", "\\ud83d", "\u2028", "\x85", "\x0c"),
    *("Status", "status: ", "Date", "title: ", "areas: ", "supersedes: ", "id: ", "Context"),
    *("Decision", "Considered Options", "Links", "Accepted", "Superseded by ", "Supersedes "),
    *("+++\n", "\n: ", " = ", "[[0002-b]]", "**Status** ", "![](a/badge/draft-red)"),
    *("ADR-3", "[a](0002-b.md)", "2026-03-01", "Chosen option: ", "Option 1", "²", "٣", "x", "✅"),
)
scraps = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
words = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30) | scraps
lines = words.map(lambda text: " ".join(text.split())).filter(bool)


@st.composite
def mangled(draw):
    text = styled(draw(st.sampled_from(sorted(STYLES))))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(scraps) + text[at + draw(st.integers(0, 20)) :]
    return text


@settings(max_examples=600)
@given((scraps | mangled()).map(str.encode) | st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(raw):
    with contextlib.suppress(Unreadable):
        if adr := parse(PATH, raw):
            assert adr.status in STATUSES
            assert json.dumps([record_of(adr), references_of(adr)], ensure_ascii=False).encode()
            assert unlink(PATH, raw, lambda link: False) == raw


@settings(max_examples=300)
@given(mangled(), st.sampled_from(["status", "title", "areas", "decision", "supersedes", "date"]))
def test_any_file_that_can_be_read_is_edited_or_refused(text, key):
    value = {"areas": ["a/**"], "supersedes": ["ADR-1"], "date": "2027-01-01"}.get(key, "rejected")
    with contextlib.suppress(Unreadable, Unchangeable):
        if parse(PATH, text.encode()):
            assert unlink(PATH, edit(PATH, text.encode(), {key: value}), lambda link: True)


@settings(max_examples=200)
@given(lines, words, words, lines)
def test_nothing_in_a_new_record_changes_its_status_links_or_areas(title, prose, source, area):
    front = {"title": title, "status": "proposed", "areas": [f"src/{area}/x"]}
    sections = {"context": prose, "decision": prose, "consequences": "The end."}
    adr = parse(PATH, render(title, front, sections, [Snapshot("a.md", source)]).encode())
    assert (adr.status, adr.links, adr.areas) == ("PROPOSED", (), (f"src/{area}/x",))
    assert "The end." in dict(adr.details)["Consequences"]


@settings(max_examples=100)
@given(st.sampled_from(sorted(STYLES)), st.sampled_from(sorted(ENCODINGS)), words)
def test_editing_the_context_changes_nothing_else_that_is_read(style, encoding, context):
    raw = ENCODINGS[encoding](styled(style))
    before, after = parse(PATH, raw), parse(PATH, edit(PATH, raw, {"context": context}))
    assert after._replace(details=(), cited=()) == before._replace(details=(), cited=())


@pytest.mark.parametrize("opening", ["supersedes", "superseded by", "[a](", "chosen option"])
@pytest.mark.parametrize("run", ["*", " ", "[", "a.", ", "])
def test_a_long_run_of_one_mark_is_still_read(opening, run):
    # At this length a pattern that backtracks takes minutes.
    text = f'---\nstatus: "{opening}{run * 15_000}"\n---\n# A\n\n## Decision\n\n{run * 100_000}'
    assert parse(PATH, text.encode()).title == "A"
