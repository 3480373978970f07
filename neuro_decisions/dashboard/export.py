"""The dashboard as a read-only site, written only over files that an earlier export wrote."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from neuro_decisions.dashboard.board import Board
from neuro_decisions.dashboard.detail import exported_detail
from neuro_decisions.dashboard.names import Names
from neuro_decisions.dashboard.pages import Pages
from neuro_decisions.dashboard.waiting import Waiting
from neuro_decisions.errors import DecisionsError
from neuro_decisions.facade import with_drift
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.deeds import did
from neuro_decisions.search import indexed
from neuro_decisions.userfiles import refuse_committed_escape, replace_content
from neuro_decisions.watch.view import view_of

MANIFEST = ".neuro-decisions-export"
_SUBFOLDERS = ("decisions", "static")
_SERVED_ONLY = ("live.js", "verdicts.js")
# The manifest may have come with a repository, so it is believed only about names like ours.
_OURS = re.compile(
    r"(index|folders|review|decisions/[0-9a-f]{12})\.html|static/[a-z]+\.(css|js|svg)"
)


def _written_before(folder: Path) -> set[str]:
    """Refuses a folder that is anything but empty, or an earlier export."""
    if folder.exists() and not folder.is_dir():
        raise DecisionsError(f"{folder} is a file; name a new or empty folder")
    manifest = folder / MANIFEST
    if manifest.is_file() and not manifest.is_symlink():
        return set(filter(_OURS.fullmatch, manifest.read_text("ascii", "replace").splitlines()))
    if folder.exists() and any(folder.iterdir()):
        raise DecisionsError(
            f"{folder} holds files that no export wrote, and was left as it is; "
            "name a new or empty folder"
        )
    return set()


def _refuse_the_users(folder: Path, names: set[str], before: set[str]) -> None:
    for name in (*_SUBFOLDERS, *sorted(names | before)):
        path = folder / name
        ours = path.is_dir() if name in _SUBFOLDERS else name in before and path.is_file()
        if path.is_symlink() or (path.exists() and not ours):
            raise DecisionsError(
                f"{path} was not written by an export, so nothing was; "
                "move it, or name another folder"
            )


def _assets() -> dict[str, bytes]:
    found = files(__package__ or "").joinpath("static").iterdir()
    named = {f"static/{file.name}": file for file in found if file.name not in _SERVED_ONLY}
    return {name: file.read_bytes() for name, file in named.items() if _OURS.fullmatch(name)}


def _pages(ws: Workspace, board: Board) -> Iterator[tuple[str, str]]:
    top, inner = Pages(board, up=""), Pages(board, up="../")
    for done, decision in enumerate(board.decisions.values()):
        ws.progress("Writing pages", done, len(board.decisions))
        yield f"decisions/{decision.id}.html", inner.decision(exported_detail(ws, decision))
    yield "folders.html", top.folders()
    yield "review.html", top.review(Waiting({}, board.queue, board.proposed), None)
    yield "index.html", top.every_decision(indexed.texts(ws))


def export(ws: Workspace, folder: Path) -> int:
    """How many decisions were written. Other files that were added to an export are kept."""
    refuse_committed_escape(ws.repo, folder.absolute())
    before, view, assets = _written_before(folder), view_of(ws), _assets()
    pages = ("index", "folders", "review", *(f"decisions/{one}" for one in view.decisions))
    names = {*assets, *(f"{page}.html" for page in pages)}
    _refuse_the_users(folder, names, before)
    graded = with_drift(ws, dict(view.decisions), blame=False)
    board = Board(view._replace(warnings=()), Names(ws, graded), graded)

    def claim(claimed: set[str]) -> None:
        replace_content(folder / MANIFEST, "".join(f"{n}\n" for n in sorted(claimed)).encode())

    claim(names | before)  # first, so that an interrupted export can be run again
    try:
        for name in _SUBFOLDERS:
            (folder / name).mkdir(exist_ok=True)
        for name, content in assets.items():
            replace_content(folder / name, content)
        for name, page in _pages(ws, board):
            replace_content(folder / name, page.encode(errors="replace"))
    except OSError as error:
        raise DecisionsError(
            f"{error}\nThe export in {folder} is incomplete; run it again."
        ) from None
    for name in before - names:
        (folder / name).unlink(missing_ok=True)
    claim(names)
    did(f"exported to {folder}")
    return len(board.decisions)
