"""Where the index goes when the git directory cannot be written, as in an agent's sandbox."""

import contextlib
import hashlib
import os
import stat
import tempfile
from collections.abc import Iterator


def _is_private(folder: str) -> bool:
    """Makes the folder. One that someone else could write might hold an index of their making."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        found = os.lstat(folder)
    except OSError:
        return False
    if not hasattr(os, "getuid"):
        return True
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o22


def _homes() -> Iterator[str]:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    yield os.path.join(cache or os.path.expanduser("~/.cache"), "neuro-decisions")
    with contextlib.suppress(OSError):
        user = os.getuid() if hasattr(os, "getuid") else "index"
        yield os.path.join(tempfile.gettempdir(), f"neuro-decisions-{user}")


def spare_folders(index_folder: str) -> Iterator[str]:
    """Folders of this user's own that can stand in for `index_folder`, the best first."""
    name = hashlib.sha256(os.fsencode(index_folder)).hexdigest()[:16]
    for home in _homes():
        if os.path.isabs(home) and _is_private(home):
            yield os.path.join(home, "indexes", name)
