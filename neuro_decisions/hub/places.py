"""Terms by which an index narrows a path filter. `Filters.admit` has the last word."""

from neuro_decisions.model.decision import Decision
from neuro_decisions.model.paths import literal_prefix

LONGEST_TERM = 300


def _down_to(path: str) -> list[str]:
    names = path[:LONGEST_TERM].split("/")
    return ["/".join(names[:count]) for count in range(1, len(names) + 1)] if path else []


def _folder_of(glob: str) -> str:
    """All that it matches is this, or lies under it."""
    prefix = literal_prefix(glob)
    return prefix if prefix == glob.removeprefix("./").strip("/") else prefix.rpartition("/")[0]


def place_terms(decision: Decision) -> set[str]:
    areas = [_folder_of(area) for area in decision.areas]
    paths = (*decision.files, decision.path or "", *areas)
    within = {f"in:{folder}" for path in paths for folder in _down_to(path)}
    return within | {f"over:{area[:LONGEST_TERM]}" for area in areas}


def sought_places(path: str) -> list[str]:
    """A decision about the path has one of these. Empty for a glob that may start anywhere."""
    folders = _down_to(_folder_of(path))
    return [f"in:{folders[-1]}", *(f"over:{one}" for one in ("", *folders))] if folders else []
