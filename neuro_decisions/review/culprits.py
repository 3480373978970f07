"""Which of the commits that edited a file changed the lines that count for a decision."""

from collections import Counter
from collections.abc import Iterable, Set
from functools import cache

from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git.edits import Edit
from neuro_decisions.model.decision import WatchedFile
from neuro_decisions.source.survival import locate


def lines_changed(
    measurer: Measurer, file: WatchedFile, edits: Iterable[Edit], removed: Set[int], added: Set[int]
) -> Counter[str]:
    """By commit, how many it took of the accepted version's lines `removed`, or brought of HEAD's
    lines `added`. Lines are followed as for a grade, so a commit that reformats takes none."""

    @cache
    def held(blob: str | None, of_head: bool) -> Set[int]:
        source, numbers = (file.current, added) if of_head else (file.accepted, removed)
        if blob is None or not numbers:
            return set()
        code = measurer.version(file.path, source).code
        sought = {index for index, number in enumerate(code.numbers) if number in numbers}
        if blob == source:
            return sought
        return locate(code, measurer.version(file.path, blob).code, sought).keys()

    counts: Counter[str] = Counter()
    for edit in edits:
        try:
            # A merge answers only for what it did to all of its parents.
            taken = set.intersection(*({*held(old, False)} for old in edit.olds))
            brought = set(held(edit.new, True)).difference(*(held(old, True) for old in edit.olds))
            counts[edit.commit] += len(taken - held(edit.new, False)) + len(brought)
        except MissingBlob:
            continue
    return +counts
