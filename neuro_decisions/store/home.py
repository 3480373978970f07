"""Where the files go that all worktrees of a clone share, and that may be lost."""

import contextlib
import os


def home(status_folder: str) -> str:
    """That folder, or a spare one where the git directory is read-only."""
    with contextlib.suppress(OSError):
        os.mkdir(status_folder)
    if os.path.isdir(status_folder) and os.access(status_folder, os.W_OK):
        return status_folder
    from neuro_decisions.store.index.spare import spare_folders

    for folder in spare_folders(status_folder):
        with contextlib.suppress(OSError):
            os.makedirs(folder, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return status_folder
