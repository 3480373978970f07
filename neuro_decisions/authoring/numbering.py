"""Where the next decision file goes, and its number."""

from neuro_decisions.adr import locations
from neuro_decisions.adr.write.new_file import file_name
from neuro_decisions.errors import DecisionsError
from neuro_decisions.index.adr_files.discovery import AdrFolders, survey
from neuro_decisions.index.adr_files.reader import AdrReader
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.store.index.mentions import would_retire


def _holds(folder: str, path: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _home(ws: Workspace, found: AdrFolders) -> str:
    """The folder of the package that we stand in; failing that, the repository's."""
    if ws.settings.adr_dirs and found.named and "*" not in ws.settings.adr_dirs[0]:
        return found.named[0]
    here = ws.repo.relative(ws.repo.here) or ""
    choices = []
    for order, folder in enumerate((*found.named, *found.usual, *found.by_content)):
        package = max((p for p in found.packages if _holds(p, folder)), key=len)
        numbered = filter(locations.is_numbered, found.files)
        count = sum(_holds(folder, path) for path in numbered)
        named = order < len(found.named)
        # A bare `decisions/` with no record in it is as likely to be code.
        is_sure = named or count or folder in found.by_content
        if _holds(package, here) and (is_sure or folder.lower().startswith(("doc", "adr"))):
            choices.append(
                (not _holds(folder, here), -len(package), not named, -count, order, folder)
            )
    return min(choices)[-1] if choices else locations.DEFAULT_FOLDER


def next_path(ws: Workspace, title: str, folder: str | None) -> str:
    """`folder` is from the top of the repository."""
    with AdrReader(ws.repo, ws.index) as reader:
        found = survey(reader, ws.settings)
        wanted = _home(ws, found) if folder is None else folder
        inside = locations.within("", wanted)
        home = None if inside is None else reader.real(inside)
        if home is None:
            raise DecisionsError(
                f"{wanted} leads out of the working tree; pass --dir, or set decisions.adrDirs"
            )
        prefix = home and f"{home}/"
        # HEAD's files count too: a deletion that is not committed frees no number.
        taken = [path for path in found.files if path.startswith(prefix)]
        taken += reader.names(home)
        taken += (p for p in reader.tree.starting_with(prefix) if "/" not in p[len(prefix) :])
    number = 1 + max((locations.number_of(path) or 0 for path in taken), default=0)
    # History may still retire a deleted ADR of this number, as it would the new one.
    while would_retire(ws.index, f"adr-{number}"):
        number += 1
    return prefix + file_name(number, title)


def is_found(ws: Workspace, path: str) -> bool:
    with AdrReader(ws.repo, ws.index) as reader:
        return path in survey(reader, ws.settings).files
