"""Telling a folder of decision files by what it holds, at the cost of a few files from each."""

from collections.abc import Iterable

from neuro_decisions.adr import locations, shapes
from neuro_decisions.index.adr_files.reader import AdrReader

MOST_FOLDERS = 100
_SAMPLES = 5


def by_home(paths: Iterable[str]) -> dict[str, list[str]]:
    homes: dict[str, list[str]] = {}
    for path in sorted(filter(locations.is_record_name, paths)):
        homes.setdefault(locations.home_of(path), []).append(path)
    return homes


def parts(reader: AdrReader, path: str) -> set[str]:
    return shapes.parts_of(path, reader.peek(path, shapes.ENOUGH))


def _holds_records(reader: AdrReader, folder: str, paths: list[str], tried: list[str]) -> bool:
    """Whether most of a sample are records. One alone may be a design note or an example."""
    hinted = locations.hints_at_decisions(folder)
    sample = paths[:: -(-len(paths) // _SAMPLES)]
    needed, found = max(len(sample) // 2 + 1, 1 if hinted else 2), 0
    for done, path in enumerate(sample):
        if found == needed or found + len(sample) - done < needed:
            break
        tried.append(path)
        held = parts(reader, path)
        lenient = hinted and locations.is_numbered(path)
        found += shapes.may_be_record(held) if lenient else shapes.is_record(held)
    return found == needed


def folders_of_records(reader: AdrReader, paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """Among the folders of these files of HEAD's; and the files that a likely one was judged by."""
    candidates = []
    for folder, held in by_home(paths).items():
        numbered = list(filter(locations.is_numbered, held))
        likely = locations.hints_at_decisions(folder) or len(numbered) > 1
        # What is not checked out may have to be fetched.
        worth_it = likely or (len(held) > 1 and not reader.repository.partial)
        if worth_it and not locations.is_foreign(folder):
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
        held = parts(reader, path)
        numbered = locations.is_numbered(path)
        if shapes.is_record(held) or (numbered and not held.isdisjoint(("decision", "status"))):
            yield path
