"""Guards that cannot do what their author meant: checked against the tree that they come with."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from neuro_decisions.guards.breaches import breaches, decision_files, demand
from neuro_decisions.guards.finder import Differences, Finder, Scope, Sought, Unsearched
from neuro_decisions.guards.matching import parses
from neuro_decisions.guards.text_search import METAVARIABLE
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.text_checks import BROKEN_GUARD, EMPTY_GLOB, UNPARSED_PATTERN
from neuro_decisions.model.decision import FORBID, Breach, Guard
from neuro_decisions.model.text import shorten
from neuro_decisions.source.languages import guarded_language, language_of

Fault = tuple[Guard, str, str]  # with the rule and the message

_MOST_LANGUAGES = 5


def _unparsed(guard: Guard, paths: Sequence[str]) -> str | None:
    """Nearly anything parses as data or as shell, so those count only where there is no code."""
    code = [path for path in paths if language_of(path) not in (None, "bash")]
    counts = Counter(filter(None, map(guarded_language, code or paths)))
    languages = [language for language, _ in counts.most_common(_MOST_LANGUAGES)]
    pattern, wild = f"`{shorten(guard.pattern, 60)}`", METAVARIABLE.search(guard.pattern)
    if not languages:
        if paths and "$$$" in guard.pattern:
            return f"its files are matched as text, where the $$$ of {pattern} stands for itself"
        return None
    if any(parses(language, guard.pattern) for language in languages):
        return None
    literal = f", {wild[0]} and all" if wild else ""
    return (
        f"{pattern} does not parse as {' or '.join(languages)}, so it is matched as text{literal}; "
        "write a whole expression or statement"
    )


def _empty(finder: Finder, glob: str, differences: Differences) -> str | None:
    if finder.files(Scope((glob,)), differences):
        return None
    deeper = f"**/{glob}"
    is_deeper = not glob.startswith("**") and finder.files(Scope((deeper,)), differences)
    advice = f"did you mean {deeper}?" if is_deeper else "write it from the top of the repository"
    return f"{glob} matches no file; {advice}"


def _broken(found: Sequence[Breach]) -> str:
    guard, path, line, _ = found[0]
    if guard.kind != FORBID:
        lack = f"{path} lacks" if path and not line else "none of its files has"
        return f"the guard is broken from the start: it {demand(guard)}, which {lack}"
    more = f", and {len(found) - 1:,} more" if found[1:] else ""
    return (
        f"the guard is broken from the start: it {demand(guard)}, which is at {path}:{line}{more}"
    )


def faults(
    ws: Workspace,
    sought: Mapping[Guard, Sought],
    differences: Differences,
    contents: Mapping[str, bytes] | None = None,
) -> Iterator[Fault]:
    """In a hook that is out of time, it raises Unsearched after what it could find."""
    spared, covering = decision_files(ws), {}
    with Finder(ws, contents) as finder:
        for guard, one in sought.items():
            empty = [said for glob in guard.globs if (said := _empty(finder, glob, differences))]
            yield from ((guard, EMPTY_GLOB, said) for said in empty)
            paths = [path for path in finder.files(one.scope, differences) if path not in spared]
            if paths:
                covering[guard] = one
            elif not empty:
                yield guard, EMPTY_GLOB, "the guard covers no file; add `in` and a path or a glob"
            if said := _unparsed(guard, paths or guard.globs):
                yield guard, UNPARSED_PATTERN, said
        if len(finder.holders({*covering.values()}, differences)) < len({*covering.values()}):
            raise Unsearched
    found = breaches(ws, {"": covering}, differences, contents).get("", ())
    for guard in covering:
        if own := [breach for breach in found if breach.guard == guard]:
            yield guard, BROKEN_GUARD, _broken(own)
