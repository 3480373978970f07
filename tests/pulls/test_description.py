"""The block is kept between its markers, and the author's words are never touched."""

import pytest

from neuro_decisions.pulls.description import BEGIN, END, marked, own_words, with_block

OLD, NEW = (marked(f"```neuro-decisions\n* one\nDecision: {age}\n```") for age in ("old", "new"))
WORDS = (
    *("", "Why.", "Why.\r\n\r\n  trailing  \r\n", "```\nleft open", "<!-- left open", BEGIN, END),
    *(f"As in:\n````\n{OLD}\n````", f"```\n{BEGIN}\nexample\n{END}\n```", f"> {BEGIN}\n> {END}"),
)


@pytest.mark.parametrize("words", WORDS)
def test_adding_replacing_and_removing_it_leave_the_words_as_they_were(words):
    added = with_block(words, OLD)
    assert added.startswith(words) and added.endswith(OLD)
    assert with_block(added, NEW) == with_block(words, NEW)
    assert with_block(f"{added}\r\nafter", NEW) == f"{with_block(words, NEW)}\r\nafter"
    assert own_words(added) == words


def test_a_block_that_a_browser_has_sent_back_is_not_written_again():
    edited = with_block("Why.", OLD).replace("\n", "\r\n")
    assert with_block(edited, OLD) == edited and own_words(edited) == "Why."


@pytest.mark.parametrize(
    "damaged", [OLD.removesuffix(f"\n{END}"), OLD.removeprefix(f"{BEGIN}\n"), f"{BEGIN}\n?\n{END}"]
)
def test_a_damaged_block_is_mended(damaged):
    assert with_block(f"before\n{damaged}\nafter", NEW) == f"before\n{NEW}\nafter"


def test_a_second_block_is_removed():
    assert with_block(f"{OLD}\nbetween\n\n{OLD}", NEW) == f"{NEW}\nbetween"
