"""Globs over repository paths, anchored at the top of the repository."""

_WILDCARDS = frozenset("*?[")
_MOST_SPELLINGS = 64


def matches(pattern: str, path: str) -> bool:
    """Whether `pattern` covers `path`.

    `*`, `?` and `[a-z]` stay within one name, `**` crosses folders and `{a,b}` is either.
    A pattern that ends in a plain name or a slash also covers everything under that folder.
    """
    names = path.split("/")
    return any(_covers(_parts(spelling), names) for spelling in _spellings(pattern))


def _spellings(pattern: str) -> list[str]:
    """The pattern as written, then with each choice between braces made."""
    found = [pattern]
    for spelling in found:
        head, closing, after = spelling.partition("}")
        before, opening, choices = head.rpartition("{")
        if opening and closing:
            room = _MOST_SPELLINGS - len(found)
            found += [before + choice + after for choice in choices.split(",")[:room]]
    return found


def _parts(pattern: str) -> list[str]:
    if not pattern:
        return []
    parts: list[str] = []
    for part in pattern.split("/"):
        if part.startswith("**") and part.strip("*"):
            parts += ["**", "*" + part.lstrip("*")]
        elif part.endswith("**") and part.strip("*"):
            parts += [part.rstrip("*") + "*", "**"]
        elif part not in ("", "."):
            parts.append(part)
    if not parts or pattern.endswith("/") or not {"*", "?"} & set(parts[-1]):
        parts.append("**")
    return parts


def _covers(parts: list[str], names: list[str]) -> bool:
    # Every position reached is carried forward at once, so nothing is ever retried.
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _same(part, names[at])}
        if not reached:
            return False
    return len(names) in reached


def _same(part: str, name: str) -> bool:
    if part == name or part == "*":  # `[id]` is also an ordinary name in web projects
        return True
    if _WILDCARDS.isdisjoint(part):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part)
