"""Git's spelling of a path that was typed in another case, or another Unicode normal form."""

import os
from collections.abc import Callable, Collection

from neuro_decisions.model.paths import folded


def _on_disk(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _among(name: str, names: Collection[str], ignore_case: bool) -> str | None:
    if name in names:
        return name
    wanted = folded(name, ignore_case)
    return next((other for other in names if folded(other, ignore_case) == wanted), None)


def respelt(
    root: str, path: str, committed: Callable[[str], Collection[str]], ignore_case: bool
) -> str:
    """`committed` lists a folder at HEAD. What is neither there nor on disk stays as it was typed.

    Git is asked only about a name that the disk lacks, or that is not ASCII: macOS may keep that
    in another normal form than git does.
    """
    names = path.split("/")
    for depth, name in enumerate(names):
        folder = "/".join(names[:depth])
        here = _on_disk(os.path.join(root, folder))
        if name.isascii() and name in here:
            continue
        here = [folded(other, ignore_case=False) for other in here]  # as git would add them
        found = _among(name, committed(folder), ignore_case) or _among(name, here, ignore_case)
        if found is None:
            break
        names[depth] = found
    return "/".join(names)
