"""The fenced block reads back as it was written, and is inert, whatever it holds."""

import re
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_decisions.pulls.carried import carried, written
from neuro_decisions.trailers.message import read_message
from neuro_decisions.trailers.squashes import MessageSection, split_sections
from neuro_decisions.trailers.vocabulary import GUARD_KEYS, KEYS, Trailer

AWKWARD = (
    *(
        "Decision:",
        "limit :",
        "Takes_back：",
        "Co-authored-by:",
        "*",
        ">",
        "This reverts",
        "/close",
    ),
    *("```", "~~~~", "```neuro-decisions", "<!--", "-->", "\\", "\\n", "\\{41}", "\\nSubjects:"),
    *("@alice", "fixes #12", "closes PROJ-7", "https://x.test/a/b/issues/3", "[skip ci]", "!4"),
    *(" ", " ", " ", "  ", "\t", "\xa0", "\x1b", "\u2028", "\u3164", "x" * 65, "決定" * 15, "a-b"),
)
TEXTS = (
    st.lists(
        st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", min_codepoint=1)),
        max_size=12,
    )
    .map("".join)
    .map(str.strip)
    .filter(bool)
)
SECTIONS = st.builds(
    MessageSection,
    TEXTS,
    st.lists(
        st.builds(Trailer, st.sampled_from([key for key in KEYS if key not in GUARD_KEYS]), TEXTS),
        min_size=1,
        max_size=3,
    ).map(tuple),
    st.just(()),
    st.just("Why."),
)


@settings(max_examples=60)
@given(st.lists(SECTIONS, min_size=1, max_size=2))
def test_any_text_reads_back_and_does_nothing_on_a_forge(sections):
    block = written(sections)
    assert split_sections(f"Title (#3)\n\n{block}".replace("\n", "\r\n"))[1:] == sections
    inside = "\n".join(block.split("\n")[1:-1])
    acts = r"(?m)@\w|[#!]\d|PROJ-\d|issues/\d|^\s*/close\b(?!\S)|```|~~~|<!--|-->|\[skip ci|-by:"
    assert not re.search(acts, inside)
    assert max(len(line.encode()) for line in block.splitlines()) <= 72


def test_it_may_be_wrapped_narrower_still():
    value = "we set the Limit: to ten * two > nine as This reverts nothing " * 4
    sections = [MessageSection("a subject", (Trailer("Decision", value.strip()),), (), "Why.")]
    for width in range(20, 72):
        lines = (textwrap.fill(line, width) for line in written(sections).split("\n"))
        assert split_sections("Title\n\n" + "\n".join(lines))[1:] == sections


def rationales(message):
    return [record.rationale for record in read_message(message).records]


def test_a_fence_left_open_hides_no_block_but_a_quotation_of_one_does():
    block = written([section for _, section in carried({"a1": "one\n\nDecision: use WAL"})])
    for before in ("```sh\nls", "~~~", "````"):
        assert rationales(f"Title\n\n{before}\n\n{block}\n\nmore") == ["use WAL"]
    assert rationales(f"Title\n\n```\nls\n\n{block}\n\n```\nDecision: quoted\n```") == ["use WAL"]
    for opening, closing in (("````md", "````"), ("~~~", "~~~"), ("<!--", "-->")):
        assert rationales(f"Title\n\n{opening}\n{block}\n{closing}") == []
    assert rationales(f"Title\n\n{block}\n\n{block}") == ["use WAL"]
