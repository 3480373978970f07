"""The guards that one change breaks, as opposed to those that it finds broken."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from neuro_decisions.git.diffs import FileChange
from neuro_decisions.guards.breaches import MOST_BREACHES, Guarded, decision_files, lacking
from neuro_decisions.guards.finder import Differences, Finder, Sought
from neuro_decisions.guards.matching import Lines
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import FORBID, Breach, Guard

Outcome = Callable[[Callable[[str], bool]], tuple[Differences, Mapping[str, bytes]]]
_Step = tuple[FileChange, Lines, Lines]  # with the matches before and after


def _target(change: FileChange) -> str:
    return change.renamed_to or change.path


def _steps(
    finder: Finder, sought: set[Sought], changes: Iterable[FileChange]
) -> dict[Sought, list[_Step]]:
    found: dict[Sought, list[_Step]] = {}

    def lines(path: str, blob: str | None) -> dict[Sought, Lines]:
        covering = [one for one in sought if one.scope.covers(path)]
        return finder.lines(covering, path, blob) if covering else {}

    for change in changes:
        old, new = lines(change.path, change.old), lines(_target(change), change.new)
        for one in old.keys() | new.keys():
            found.setdefault(one, []).append((change, old.get(one, []), new.get(one, [])))
    return found


def _added(guard: Guard, steps: Iterable[_Step]) -> Iterator[Breach]:
    """Moving or rewording in its file what was there already breaks nothing more."""
    for change, old, new in steps:
        had = Counter(text for _, text in old)
        for line, text in new if len(new) > len(old) else ():
            had[text] -= 1
            if had[text] < 0:
                yield Breach(guard, _target(change), line, text)


def newly_broken(
    ws: Workspace,
    guarded: Guarded,
    changes: Iterable[FileChange],
    contents: Mapping[str, bytes],
    outcome: Outcome,
) -> dict[str, tuple[Breach, ...]]:
    """`outcome` gives all that will then differ from HEAD, as another file may hold what was lost.

    Raises Unsearched in a hook that is out of time.
    """
    spared, found = decision_files(ws), dict[str, tuple[Breach, ...]]()
    with Finder(ws, contents) as finder:

        def removed(guard: Guard, sought: Sought, steps: list[_Step]) -> Iterator[Breach]:
            if steps and not any(new for _, _, new in steps):
                differences, unstored = outcome(sought.scope.covers)
                finder.contents.update(unstored)
                held = finder.holders([sought], differences)
                if sought in held and held[sought] <= spared:
                    change, old, _ = steps[0]
                    breach = lacking(finder, guard, sought, {_target(change): change.new})
                    yield (
                        breach if breach.line or not change.new else breach._replace(line=old[0][0])
                    )

        sought = {one for own in guarded.values() for one in own.values()}
        steps = _steps(finder, sought, (one for one in changes if _target(one) not in spared))
        for decision, own in guarded.items():
            for guard, one in own.items():
                its = steps.get(one, [])
                broken = _added(guard, its) if guard.kind == FORBID else removed(guard, one, its)
                if listed := tuple(broken)[:MOST_BREACHES]:
                    found[decision] = found.get(decision, ()) + listed
    return found
