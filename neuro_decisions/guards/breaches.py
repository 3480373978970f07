"""Where decisions' guards are broken: at HEAD, or with some files as they will be."""

import json
from collections.abc import Iterator, Mapping, Sequence

from neuro_decisions.guards.finder import (
    EVERYWHERE,
    Differences,
    Finder,
    Scope,
    Sought,
    Unsearched,
)
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import DIRECT, FORBID, Breach, Guard, Staleness, WatchedFile
from neuro_decisions.model.text import shorten

Guarded = Mapping[str, Mapping[Guard, Sought]]  # by decision

MOST_BREACHES = 100  # of one guard
_LONGEST_SHOWN = 60


def sought_by(
    guards: Sequence[Guard],
    watched: Sequence[WatchedFile],
    areas: Sequence[str] | None,
    renamed: Mapping[str, str] | None = None,
) -> dict[Guard, Sought]:
    """`areas` is None for a commit's decision. A guard follows its decision's files."""
    moved = {file.origin: (renamed or {}).get(file.path, file.path) for file in watched}
    own = Scope(tuple(areas or ()), tuple(sorted({*moved.values(), *(f.path for f in watched)})))
    if not any(own):
        own = own if areas is None else EVERYWHERE

    def scope(globs: tuple[str, ...]) -> Scope:
        return Scope(globs, tuple(moved[glob] for glob in globs if moved.get(glob, glob) != glob))

    return {
        guard: Sought(guard.pattern, scope(guard.globs) if guard.globs else own)
        for guard in guards
        if guard.globs or any(own)
    }


def decision_files(ws: Workspace) -> set[str]:
    """No guard covers these, as they have to name what they forbid."""
    return set(json.loads(ws.meta.get("adr", "{}")))


def _forbidden(
    finder: Finder, guard: Guard, sought: Sought, blobs: Mapping[str, str | None]
) -> Iterator[Breach]:
    for path, blob in blobs.items():
        for line, text in finder.lines([sought], path, blob).get(sought, ()):
            yield Breach(guard, path, line, text)


def lacking(
    finder: Finder, guard: Guard, sought: Sought, blobs: Mapping[str, str | None]
) -> Breach:
    """Points at what stands in its place, if a file has its longest word on one line."""
    from neuro_decisions.guards.text_search import words_of

    for word in words_of(guard.pattern)[:1]:
        near = Sought(word, sought.scope, as_text=True)
        for path, blob in blobs.items():
            if found := {*_forbidden(finder, guard, near, {path: blob})}:
                return found.pop() if len(found) == 1 else Breach(guard, path, None)
    return Breach(guard, next(iter(blobs)) if len(blobs) == 1 else None, None)


def breaches(
    ws: Workspace,
    guarded: Guarded,
    differences: Differences,
    contents: Mapping[str, bytes] | None = None,
) -> dict[str, tuple[Breach, ...]]:
    """For each decision with a broken guard. What a hook has no time for goes to the background."""

    def blobs(paths: Sequence[str]) -> dict[str, str | None]:
        first = paths[:MOST_BREACHES]
        return {p: differences[p] if p in differences else ws.tree.blob(p) for p in first}

    found: dict[str, list[Breach]] = {}
    spared, unknown = decision_files(ws), set()
    with Finder(ws, contents) as finder:
        held = finder.holders({s for own in guarded.values() for s in own.values()}, differences)
        for decision, own in guarded.items():
            for guard, sought in own.items():
                try:
                    if sought not in held:
                        raise Unsearched
                    holders = sorted(held[sought] - spared)
                    if guard.kind == FORBID:
                        broken = [*_forbidden(finder, guard, sought, blobs(holders))]
                    elif holders:
                        broken = []
                    else:
                        paths = [
                            p for p in finder.files(sought.scope, differences) if p not in spared
                        ]
                        broken = [lacking(finder, guard, sought, blobs(paths))]
                    found.setdefault(decision, []).extend(broken[:MOST_BREACHES])
                except Unsearched:
                    unknown.add(decision)
    if unknown:
        from neuro_decisions.index.later import grade_later

        grade_later(ws, sorted(unknown))
    return {decision: tuple(own) for decision, own in found.items() if own}


def demand(guard: Guard) -> str:
    verb = "forbids" if guard.kind == FORBID else "requires"
    return f"{verb} `{shorten(guard.pattern, _LONGEST_SHOWN)}`"


def describe(breach: Breach) -> str:
    """As a clause for people. It quotes the pattern and the path as they are."""
    line = f":{breach.line}" if breach.line else ""
    place = f" at {breach.path}{line}" if breach.path else ""
    return f"guard broken{place}: it {demand(breach.guard)}"


def as_staleness(broken: Sequence[Breach], changed: Sequence[str] = ()) -> Staleness:
    """The files that break a guard come before the others that have `changed`."""
    files = dict.fromkeys([*(breach.path for breach in broken if breach.path), *changed])
    more = f", and {len(broken) - 1:,} more" if len(broken) > 1 else ""
    return Staleness(tuple(files), DIRECT, describe(broken[0]) + more, None, tuple(broken))
