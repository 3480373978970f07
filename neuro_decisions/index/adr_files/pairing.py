"""Which of the decision files that appeared together are those that vanished, under new names.

Git's measure will not do: two short records from one template are more than half alike, and one
that was renumbered and rewritten is not.
"""

import re
from collections.abc import Callable, Hashable, Mapping
from operator import itemgetter
from typing import NamedTuple

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.adr.locations import home_of, name_of
from neuro_decisions.adr.read.parse import Adr, parse
from neuro_decisions.model.similarity import terms

_ALIKE = 0.6  # the share of their rationales' terms that two files must have in common
_MOST_COMPARED = 100


class FileVersion(NamedTuple):
    blob: str | None  # None if it is not committed
    content: bytes | None  # None if this clone lacks it


class _Traits(NamedTuple):
    """The surest first. One that is empty tells nothing."""

    blob: str | None
    declared_id: str | None
    place: tuple[str, ...]  # its folder, and its name without the number
    name: tuple[str, ...]
    title: str
    summary: str
    terms: frozenset[str]


def _parsed(path: str, content: bytes | None) -> Adr | None:
    try:
        return parse(path, content) if content else None
    except Unreadable:
        return None


def _traits(path: str, version: FileVersion) -> _Traits:
    folder = home_of(path)
    stem = re.sub(r"^(?:adr)?[\W\d_]*", "", name_of(path).lower())
    name = tuple(re.findall(r"[^\W_]+", stem))
    adr = _parsed(path, version.content)
    declared = adr.declared_id if adr else None
    return _Traits(
        version.blob,
        declared if re.fullmatch("[0-9a-f]{12}", declared or "") else None,
        (folder, *name) if name else (),
        name,
        adr.title.casefold() if adr else "",
        adr.summary.casefold() if adr and len(terms(adr.summary)) > 2 else "",
        terms(adr.rationale) if adr else frozenset(),
    )


def _alone(files: Mapping[str, _Traits], key: Callable[[_Traits], Hashable]) -> dict[Hashable, str]:
    """The values that only one file has."""
    having: dict[Hashable, list[str]] = {}
    for path, traits in files.items():
        having.setdefault(key(traits), []).append(path)
    return {value: paths[0] for value, paths in having.items() if value and len(paths) == 1}


def paired(gone: Mapping[str, FileVersion], come: Mapping[str, FileVersion]) -> dict[str, str]:
    """Each path that was renamed, with its new one."""
    old = {path: _traits(path, version) for path, version in gone.items()}
    new = {path: _traits(path, version) for path, version in come.items()}
    pairs: dict[str, str] = {}

    def pair(before: str, after: str) -> None:
        pairs[before] = after
        del old[before], new[after]

    for field in range(len(_Traits._fields)):
        then, now = (_alone(files, itemgetter(field)) for files in (old, new))
        for value in then.keys() & now.keys():
            pair(then[value], now[value])
    likeness = [
        (len(a.terms & b.terms) / len(a.terms | b.terms), before, after)
        for before, a in (old.items() if max(len(old), len(new)) <= _MOST_COMPARED else ())
        for after, b in new.items()
        if a.terms
    ]
    for share, before, after in sorted(likeness, reverse=True):
        if share >= _ALIKE and before in old and after in new:
            pair(before, after)
    return pairs
