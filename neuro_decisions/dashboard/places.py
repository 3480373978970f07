"""Where in the repository a decision lies, for a page that is filtered by a path."""

import posixpath
from collections.abc import Callable, Iterable

from neuro_decisions.model.decision import Decision
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.search.query import Filters, overlaps
from neuro_decisions.source.generated import is_generated_path
from neuro_decisions.source.roles import SOURCE, role_of


def from_the_top(typed: str) -> str:
    """`./src/` is `src`, and `.` is empty."""
    path = posixpath.normpath(typed.lstrip("/"))
    return "" if path == "." else path


def about(typed: str) -> Callable[[Decision], bool]:
    """What `query --path` admits."""
    path = from_the_top(typed)
    prefix, filters = literal_prefix(path), Filters(path=path)

    def admit(decision: Decision) -> bool:
        # Matching a glob costs far more than ruling it out by its first letters.
        near = any(
            f.path.startswith(prefix) or f.origin.startswith(prefix) for f in decision.watched
        )
        return not path or ((near or bool(decision.path)) and filters.admit(decision))

    return admit


def _telling_first(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=lambda path: (is_generated_path(path), role_of(path) != SOURCE))


def _changed(decision: Decision) -> list[str]:
    return _telling_first(decision.stale.files if decision.stale else ())


def files_of(decision: Decision) -> list[str]:
    """Those that changed first, and former names last."""
    former = (file.origin for file in decision.watched)
    files = (*_changed(decision), *_telling_first(decision.files), decision.path, *former)
    return list(dict.fromkeys(filter(None, files)))


def places(decision: Decision, typed: str = "") -> list[str]:
    """What its row names: the files and areas that the path picks out, or else its own."""
    if path := from_the_top(typed):
        files = (file for file in files_of(decision) if matches(path, file))
        return [*files, *(area for area in decision.areas if overlaps(area, path))]
    return _changed(decision) or _telling_first(decision.files) or [*filter(None, [decision.path])]
