"""The order that features give, with no repository."""

from neuro_decisions.model.statements import CHORE, DEFINED, MENTIONED, ROUTINE, STATED
from neuro_decisions.recall.features import (
    BESIDE,
    CHANGED,
    BehindLines,
    ChangedFile,
    Edited,
    InArea,
    NamedOutright,
    SharedName,
    SharedWords,
    Signal,
    Touched,
    Wording,
)
from neuro_decisions.recall.ranking import candidates


def assert_best_first(*features):
    """Ids and dates both favour the last, so only its feature can put one ahead."""
    signals = [Signal(f"{99 - at}", one, "term", "", at) for at, one in enumerate(features)]
    assert [found.decision for found in candidates(signals)] == [s.decision for s in signals]


def wrote(stake, *, latest=True):
    part = Touched(ChangedFile(1, 1, ROUTINE), {(stake, True, False, False, latest): 1}, (), False)
    return Edited(part, SharedWords(Wording({}, 1), {}))


def test_a_name_goes_before_a_file_and_the_rare_before_the_common():
    assert_best_first(
        NamedOutright(),
        SharedName(STATED, 1, False),
        SharedName(STATED, 1, True),
        SharedName(STATED, 9, False),
        SharedName(MENTIONED, 1, False),
        SharedName(DEFINED, 1, False),
        ChangedFile(2, 1),
        ChangedFile(50, 30),
        ChangedFile(1, 31),
        ChangedFile(1, 1, CHORE),
        InArea(20),
        InArea(0),
    )


def test_one_changed_line_goes_before_one_that_is_only_quoted_or_was_written_again():
    assert_best_first(wrote(CHANGED), wrote(BESIDE), wrote(CHANGED, latest=False))


def test_the_author_of_a_line_goes_before_a_decision_that_names_its_definition():
    assert_best_first(
        BehindLines(True, True, False, False, False, 9),
        BehindLines(False, True, True, True, False, 1),
        BehindLines(False, True, False, False, True, 1),
        BehindLines(False, True, False, False, True, 2),
    )


def test_terms_add_up_and_a_repeated_one_counts_once():
    name = SharedName(STATED, 4, False)
    both = [Signal("b", name, term, term) for term in ("x", "y")]
    twice = [Signal("a", name, "x", "x")] * 2
    assert [(c.decision, c.because) for c in candidates(twice + both)] == [
        ("b", ("x", "y")),
        ("a", ("x",)),
    ]
