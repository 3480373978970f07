"""Whatever a host says of a tool call, the lines at stake are lines of the file."""

from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.agents.tool_calls import touches
from neuro_decisions.drift.line_marks import fingerprint
from neuro_decisions.recall.features import CHANGED
from neuro_decisions.recall.signals.authorship import claims
from neuro_decisions.recall.signals.focus import FileAccess, Focus, Part, focus

PIECES = ["a", "b", " ", "\n", "\r\n", "\r", "\ud83d", "-", "+", "@@", "'", "cat ", "{", "}"]
texts = st.lists(st.sampled_from([*PIECES, "*** Update File: f\n"]), max_size=15).map("".join)
numbers = st.integers(-3, 10**20)
calls = texts | st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("file_path", "old_string", "new_string", "content", "command"), texts),
        **dict.fromkeys(("offset", "limit"), numbers | texts),
        "view_range": st.lists(numbers, max_size=3),
        "edits": st.lists(
            st.dictionaries(st.sampled_from(["old_str", "new_str"]), texts) | numbers
        ),
    },
)


@given(calls, texts)
def test_any_call_on_any_file_weighs_only_lines_that_are_there(call, source):
    for touch in touches(call):
        found = focus(touch, source)
        for part in found.parts:
            assert all(0 <= number < len(found.lines) for number in part.stakes)
            assert set(found.wording(part).split("\n")) <= {"", *found.lines, *part.added}
        assert claims(found, [fingerprint(b"a\n", b"a\n")]) == [[{}]] * len(found.parts)


def test_an_edit_puts_at_stake_what_it_changes_and_not_what_it_only_quotes():
    (part,) = focus(FileAccess("f", (("b\nc\nd", "b\nC\nd"),)), "a\nb\nc\nd\n\ne\n").parts
    assert sorted(part.stakes) == [0, 1, 2, 3]  # and its margin, as far as a blank line
    assert [number for number, weight in part.stakes.items() if weight == CHANGED] == [2]
    assert part.added == ["C"]


def test_an_insertion_is_under_the_definition_that_it_is_indented_into():
    source = "def fee(n):\n    return n\n"

    def headings(new):
        return focus(FileAccess("f", (("    return n", new),)), source).parts[0].headings

    assert headings("    if not n: return 0\n    return n") == ["def fee(n):"]
    assert headings("    return n\n\ndef other(): pass") == []


def test_indenting_a_line_does_not_take_it_from_its_author():
    newer, older = fingerprint(b"a()\n", b"if b:\n  a()\n"), fingerprint(b"", b"a()\n")
    ((nothing, sole),) = claims(Focus(["if b:", "  a()"], [Part({1: CHANGED})]), [newer, older])
    assert (nothing, sole) == ({}, {(CHANGED, True, False, False, True): 1})
