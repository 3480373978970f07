"""Guards, for one who follows the working tree: any file under their globs may break one."""

import os
from collections.abc import Iterator, Sequence

from neuro_decisions.git.checkout import ignored_folders
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import IN_FORCE, Decision
from neuro_decisions.model.paths import literal_prefix
from neuro_decisions.review.guard_breaks import broken_after
from neuro_decisions.review.guard_states import broken_in
from neuro_decisions.review.pending import Pending
from neuro_decisions.watch.interest import Interest
from neuro_decisions.watch.view import View


def _globs(decision: Decision) -> Iterator[str]:
    """A commit's own files are followed already."""
    own = (decision.areas or ("**",)) if decision.path else ()
    return (glob for guard in decision.guards for glob in guard.globs or own)


def _folders(repo: Worktree, root: str, globs: Sequence[str]) -> Iterator[str]:
    """Those on disk that a glob may reach into. They are walked afresh, as one may be new."""
    prefixes = tuple({literal_prefix(glob) for glob in globs})
    ignored = {path.rstrip("/") for path in ignored_folders(repo)}

    def is_reached(path: str) -> bool:
        near = path.startswith(prefixes) or any(p.startswith(f"{path}/") for p in prefixes)
        return near and path not in ignored and os.path.basename(path) != ".git"

    for folder, below, _ in os.walk(root):
        yield folder
        above = os.path.join(folder, "")[len(os.path.join(root, "")) :].replace(os.sep, "/")
        below[:] = [name for name in below if is_reached(above + name)]


def with_guarded(interest: Interest, repo: Worktree, view: View) -> Interest:
    in_force = (d for d in view.decisions.values() if d.guards and d.status in IN_FORCE)
    globs = tuple(sorted({glob for decision in in_force for glob in _globs(decision)}))
    if not (globs and repo.root):
        return interest
    folders = {*interest.folders, *_folders(repo, repo.root, globs)}
    return interest._replace(folders=folders, guarded=globs, root=repo.root)


def mended_by(ws: Workspace, pending: Pending, view: View) -> frozenset[str]:
    """The decisions whose broken guards would all hold, were the working tree committed."""
    broken = frozenset(d.id for d in view.decisions.values() if broken_in(d))
    return broken and broken - {decision.id for decision in broken_after(ws, pending)[0]}
