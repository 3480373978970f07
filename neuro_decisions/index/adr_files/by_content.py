"""Telling a folder of decision files by what it holds, at the cost of a few files from each."""

from collections.abc import Iterable

from neuro_decisions.adr import locations, shapes
from neuro_decisions.index.adr_files.reader import AdrReader

MOST_FOLDERS = 100
_SAMPLES = 5
_SHIPPED = ("assets", "resources", "static", "scaffold", "skeleton")  # for a program's users


def _by_home(paths: Iterable[str]) -> dict[str, list[str]]:
    homes: dict[str, list[str]] = {}
    for path in sorted(filter(locations.is_record_name, paths)):
        homes.setdefault(locations.home_of(path), []).append(path)
    return homes


def looks_like_record(reader: AdrReader, path: str, *, expected: bool = False) -> bool:
    """`expected`: its folder is for records, so less will do for a file with a number."""
    lenient = expected and locations.is_numbered(path)
    test = shapes.may_be_record if lenient else shapes.is_record
    return test(path, reader.peek(path, shapes.ENOUGH))


def _holds_records(reader: AdrReader, folder: str, paths: list[str], tried: list[str]) -> bool:
    """Whether most of a sample are records. One alone may be a design note or an example."""
    hinted = locations.hints_at_decisions(folder)
    sample = paths[:: -(-len(paths) // _SAMPLES)]
    needed, found = max(len(sample) // 2 + 1, 1 if hinted else 2), 0
    for done, path in enumerate(sample):
        if found == needed or found + len(sample) - done < needed:
            break
        tried.append(path)
        found += looks_like_record(reader, path, expected=hinted)
    return found == needed


def folders_of_records(reader: AdrReader, paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """Among the folders of these files of HEAD's; and the files that a likely one was judged by."""
    candidates = []
    for folder, held in _by_home(paths).items():
        numbered = list(filter(locations.is_numbered, held))
        likely = locations.hints_at_decisions(folder) or len(numbered) > 1
        # What is not checked out may have to be fetched.
        worth_it = likely or (len(held) > 1 and not reader.repository.partial)
        is_ours = not locations.is_foreign(folder) and folder.rpartition("/")[2] not in _SHIPPED
        if worth_it and is_ours:
            telling = numbered if len(numbered) > 1 else held
            candidates.append((not likely, folder.count("/"), folder, telling))
    found: list[str] = []
    tried: list[str] = []
    for unlikely, _, folder, held in sorted(candidates)[:MOST_FOLDERS]:
        if _holds_records(reader, folder, held, [] if unlikely else tried):
            found.append(folder)
    return sorted(found), tried


def records_among(reader: AdrReader, paths: Iterable[str]) -> Iterable[str]:
    """Such a folder may hold other pages too. Each is watched, as it may become a record."""
    for path in paths:
        reader.mark(path)
        if looks_like_record(reader, path, expected=True):
            yield path
