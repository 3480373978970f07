"""What a `git commit` will take in, counting the `git add` that comes before it in one command."""

import contextlib
import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from neuro_decisions.agents.gate.outcomes import LARGEST_FILE, Edits, Unforeseeable, on_disk
from neuro_decisions.agents.gate.turn_changes import stored
from neuro_decisions.agents.teach.commit_command import CommitCommand
from neuro_decisions.git.activity.dirty import UNTRACKED, dirty_files
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.unlanded import staged_changes
from neuro_decisions.index.workspace import Workspace

_MOST_FILES = 500


def to_be_committed(ws: Workspace, command: CommitCommand) -> Edits:
    """From HEAD."""
    repo, root = ws.repo, str(ws.repo.root)

    def named(paths: Sequence[str], among: Sequence[str]) -> set[str]:
        globs = [glob for path in paths if (glob := repo.relative(path or root)) is not None]
        globs += [os.path.join(glob, "*").replace(os.sep, "/") for glob in globs]
        return {path for path in among if any(g == path or fnmatchcase(path, g) for g in globs)}

    dirty = dirty_files(repo)
    staged: dict[str, str | None] = {}
    for change in staged_changes(repo, repo.head):
        staged |= {change.path: None, change.renamed_to or change.path: change.new}
    working = named(command.added, [*dirty])
    working |= named(command.updated, [path for path in dirty if dirty[path] != UNTRACKED])
    if command.removed:
        removed = named(command.removed, [*ws.tree.everything()])
        staged, working = staged | dict.fromkeys(removed), working - removed
    paths = {*staged, *working}
    edits: Edits = {}
    with Blobs(repo, largest=LARGEST_FILE) as blobs:
        for path in sorted(named(command.only, [*paths]) if command.only else paths)[:_MOST_FILES]:
            with contextlib.suppress(Unforeseeable):
                full = os.path.join(root, path)
                new = on_disk(full) if path in working else stored(blobs, staged[path])
                if (old := stored(blobs, ws.tree.blob(path))) != new:
                    edits[path] = old, new
    return edits
