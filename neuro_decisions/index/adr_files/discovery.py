"""Finding the decision files, committed or not, without walking the working tree."""

from collections.abc import Iterable, Iterator

from neuro_decisions.adr import locations
from neuro_decisions.adr.file_kinds import MANIFESTS, SUFFIXES
from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.index.adr_files.by_content import folders_of_records, records_among
from neuro_decisions.index.adr_files.reader import AdrReader
from neuro_decisions.index.adr_files.stamps import POINTER
from neuro_decisions.model.settings import Settings
from neuro_decisions.model.tuples import NamedTuple

DEEPEST = 4  # folders within a folder of decisions
MOST_PACKAGES = 100

_ON_THE_WAY = (
    *("doc", "docs", "documentation", "architecture", "design", "source", ".github", ".archgate"),
)


class AdrFolders(NamedTuple):
    named: list[str]  # by a setting, or by `.adr-dir`
    usual: list[str]
    files: list[str]
    packages: list[str]
    by_content: list[str]
    sampled: list[str]  # files whose change could make their folder one of those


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


def _records(folder: str, paths: Iterable[str]) -> Iterator[str]:
    """Of the files beneath a folder of decisions. A subfolder's README may be its one record."""
    beside: dict[str, list[str]] = {}
    for path in paths:
        beside.setdefault(_parent(path), []).append(path)
    for parent, held in beside.items():
        # Of the two, a README is often a link to the index.
        fronts = sorted(filter(locations.is_front_page, held), key=str.lower)
        others = [path for path in held if path not in fronts and locations.is_record_name(path)]
        yield from others
        is_category = parent == folder or any(map(locations.is_numbered, others))
        if fronts and not is_category and (not others or locations.is_numbered(fronts[0])):
            yield fronts[0]


def _within(reader: AdrReader, folder: str) -> Iterator[str]:
    """Its own files, and those of the subfolders that are each one record's."""
    for name in reader.names(folder):
        path = _join(folder, name)
        if not name.endswith("/"):
            yield path
        elif locations.is_numbered(f"{path}/README.md"):
            yield from (_join(path, one) for one in reader.names(path) if not one.endswith("/"))


def survey(reader: AdrReader, settings: Settings) -> AdrFolders:
    manifests = {"", *map(_parent, _with_name(reader, *MANIFESTS))}
    packages = sorted(manifests, key=lambda path: (path.count("/"), path))[:MOST_PACKAGES]
    named = list(dict.fromkeys(_named(reader, settings, packages)))
    pages = [path for path in reader.tree.pages() if path.lower().endswith(SUFFIXES)]
    likely = [path for path in pages if "adr" in path.lower() or "decision" in path.lower()]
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
        files.update(_records(folder, _beneath(reader, folder)))
        tracked.update(_records(folder, _tracked_beneath(reader, folder)))

    known = tuple(f"{folder}/" for folder in (*named, *usual))
    elsewhere = [path for path in pages if path not in tracked and not path.startswith(known)]
    by_content, sampled = folders_of_records(reader, elsewhere)
    for folder in by_content:
        here = set(_records(folder, _within(reader, folder)))
        at_head = _records(folder, (p for p in elsewhere if locations.home_of(p) == folder))
        files.update(records_among(reader, here | reader.not_checked_out({*at_head} - here)))
    files |= reader.not_checked_out(tracked - files)
    return AdrFolders(named, usual, sorted(files), packages, by_content, sampled)
