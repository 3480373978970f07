"""Finding the decision files, committed or not, without walking the working tree."""

from collections.abc import Iterator

from neuro_decisions.adr import locations
from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.index.adr_files.reader import AdrReader
from neuro_decisions.index.adr_files.stamps import POINTER
from neuro_decisions.model.settings import Settings
from neuro_decisions.model.tuples import NamedTuple

DEEPEST = 4  # folders within a folder of decisions
MOST_PACKAGES = 100

_ON_THE_WAY = ("doc", "docs", "documentation", "architecture", "design", "source", ".github")


class AdrFolders(NamedTuple):
    named: list[str]  # by a setting, or by `.adr-dir`
    usual: list[str]
    files: list[str]
    packages: list[str]


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}".strip("/")


def _with_name(reader: AdrReader, *names: str) -> list[str]:
    return [path for path in reader.tree.named(*names) if not locations.is_foreign(_parent(path))]


def _near(reader: AdrReader, folder: str, depth: int = 0) -> Iterator[str]:
    """The usual folders of one package, whether or not git knows them yet."""
    for name in reader.names(folder):
        path = _join(folder, name)
        if name.endswith("/") and locations.usual_folder(f"{path}/") == path:
            yield path
        elif name.lower()[:-1] in _ON_THE_WAY and depth < 3:
            yield from _near(reader, path, depth + 1)


def _beneath(reader: AdrReader, folder: str, depth: int = 0) -> Iterator[str]:
    for name in reader.names(folder):
        if not name.endswith("/"):
            yield _join(folder, name)
        elif folder and depth < DEEPEST and not locations.is_foreign(name):
            yield from _beneath(reader, _join(folder, name), depth + 1)


def _tracked_beneath(reader: AdrReader, folder: str) -> Iterator[str]:
    for path in reader.tree.starting_with(folder and f"{folder}/"):
        between = path[len(folder) :].strip("/").split("/")[:-1]
        if len(between) <= (DEEPEST if folder else 0) and not locations.is_foreign(
            "/".join(between)
        ):
            yield path


def _pointed_at(reader: AdrReader, packages: list[str]) -> Iterator[tuple[str, str, str]]:
    tracked = [path for path in _with_name(reader, POINTER) if f"/{path}".endswith(f"/{POINTER}")]
    homes = {*packages, *map(_parent, tracked)}
    present = {_join(home, POINTER) for home in homes if POINTER in reader.names(home)}
    for pointer in sorted(present | reader.not_checked_out(tracked), key=lambda p: (len(p), p)):
        reader.mark(pointer)
        try:
            lines = (reader.read(pointer) or b"").decode("utf-8-sig", "replace").strip()
        except Unreadable as error:
            reader.warnings.append(f"{pointer} is skipped: {error}")
            continue
        if lines:
            yield pointer, _parent(pointer), lines.splitlines()[0].strip()[:1000]


def _named(reader: AdrReader, settings: Settings, packages: list[str]) -> Iterator[str]:
    settled = [("decisions.adrDirs", "", folder) for folder in settings.adr_dirs]
    for origin, start, written in (*settled, *_pointed_at(reader, packages)):
        folder = locations.within(start, written)
        if folder and "*" in folder:
            yield from sorted({_parent(path) for path in reader.tree.matching(f"{folder}/*")})
            continue
        real = None if folder is None else reader.real(folder)
        if folder is not None and real != folder:
            reader.names(folder)  # to notice when the link is replaced
        if real is None:
            reader.warnings.append(
                f"{origin} is ignored: {written} is not a folder inside the working tree"
            )
        else:
            yield real


def survey(reader: AdrReader, settings: Settings) -> AdrFolders:
    manifests = {"", *map(_parent, _with_name(reader, *locations.MANIFESTS))}
    packages = sorted(manifests, key=lambda path: (path.count("/"), path))[:MOST_PACKAGES]
    named = list(dict.fromkeys(_named(reader, settings, packages)))
    markdown = (
        path for path in reader.tree.markdown() if path.lower().endswith(locations.SUFFIXES)
    )
    likely = [path for path in markdown if "adr" in path.lower() or "decision" in path.lower()]
    found = {folder for package in packages for folder in _near(reader, package)}
    usual = sorted(found.union(filter(None, map(locations.usual_folder, likely))))

    # A file such as docs/adr-007-x.md says what it is, wherever it lies.
    strays = {
        p for p in likely if locations.is_named_adr(p) and not locations.is_foreign(_parent(p))
    }
    tracked = set(strays)
    files = {
        path
        for folder in set(map(_parent, strays))
        for name in reader.names(folder)
        if not name.endswith("/") and locations.is_named_adr(path := _join(folder, name))
    }
    for folder in {*named, *usual}:
        files.update(filter(locations.is_record_name, _beneath(reader, folder)))
        tracked.update(filter(locations.is_record_name, _tracked_beneath(reader, folder)))
    return AdrFolders(
        named, usual, sorted(files | reader.not_checked_out(tracked - files)), packages
    )
