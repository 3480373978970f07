"""Following lines from one version of a file to another, through edits to them too."""

from collections.abc import Set
from itertools import takewhile

from neuro_decisions.source.canonical import Code
from neuro_decisions.source.survival import arrivals, follow, runs

_MOST_COMPARISONS = 40_000
_ALIKE = 0.3  # the share of their words that an edited line and its original have in common


def heirs(old: Code, new: Code, lines: Set[int]) -> set[int]:
    """The lines of `new` that are `lines` of `old`, or that took the place of one."""
    places = follow(old, new, lines)
    found = {j for i in lines for j in places.get(i, ())}
    fresh = set(arrivals(new, places))
    for run in runs([i for i in range(len(old.keys)) if i not in places]):
        if lines.isdisjoint(run):
            continue
        above, below = places.get(run[0] - 1), places.get(run[-1] + 1)
        downwards = range(above[-1] + 1 if above else 0, len(new.keys))
        upwards = range(below[0] - 1 if below else len(new.keys) - 1, -1, -1)
        stretches = [[*takewhile(fresh.__contains__, way)] for way in (downwards, upwards)]
        if not above and not below:
            stretches = [sorted(fresh)]
        elif not (above and below) and stretches[0][-1:] != stretches[1][:1]:
            del stretches[bool(above)]  # its neighbour has moved away from the edge of the file
        gap = sorted({j for stretch in stretches for j in stretch})
        found.update(_replacements(old, run, lines, new, gap))
    return found


def _replacements(
    old: Code, run: list[int], lines: Set[int], new: Code, gap: list[int]
) -> list[int]:
    """Of a gap that took a run's place, what stands for `lines`, and was not merely added there."""
    if len(gap) <= 2 * len(run) and all(i in lines for i in run):
        return gap
    affordable = len(run) * len(gap) <= _MOST_COMPARISONS
    words = {j: _words(new, j) for j in gap} if affordable else {}
    found = []
    for offset, i in enumerate(run):
        if i in lines:
            own = _words(old, i)
            likeness = {j: len(own & each) / (len(own | each) or 1) for j, each in words.items()}
            best = max(likeness, key=likeness.__getitem__, default=None)
            if best is not None and likeness[best] >= _ALIKE:
                found.append(best)
            else:
                found += gap[offset : offset + 1]
    return found


def _words(code: Code, line: int) -> set[str]:
    return {token for token in code.tokens(line) if token.isalnum() or len(token) > 1}
