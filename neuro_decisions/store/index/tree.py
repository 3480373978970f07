"""HEAD's files, and where the watched ones have moved to."""

from collections.abc import Iterable, Iterator, Mapping

from neuro_decisions.git.process import decode, encode
from neuro_decisions.model.globs import matches
from neuro_decisions.model.paths import file_name, literal_prefix
from neuro_decisions.store.sql import Connection, bounds, each, insert, paths_in

_LONGEST_TRAIL = 100
# Picks Markdown, reStructuredText and AsciiDoc, and a few more. The first test is the quick one.
_PAGES = "instr(name, '.m') AND name GLOB '*.m[da]*' OR substr(name, -3) IN ('rst', 'doc')"


def write_tree(db: Connection, blobs: Mapping[str, str | None]) -> None:
    here = ((encode(path), blob, file_name(path)) for path, blob in blobs.items() if blob)
    insert(db, "tree", here, "OR REPLACE")
    gone = ((encode(path),) for path, blob in blobs.items() if not blob)
    db.executemany("DELETE FROM tree WHERE path = ?", gone)


class Tree:
    """The files at HEAD, or at another commit when `differences` gives its blobs."""

    def __init__(self, db: Connection, differences: Mapping[str, str | None] | None = None) -> None:
        self._db = db
        self.differences: Mapping[str, str | None] = differences or {}
        self._blobs: dict[str, str | None] = dict(self.differences)

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = {path: None for path in paths if path not in self._blobs}
        self._blobs.update(wanted)
        sql = "SELECT path, blob FROM tree WHERE path IN (*)"
        self._blobs.update(
            (decode(p), blob) for p, blob in each(self._db, sql, map(encode, wanted))
        )

    def blob(self, path: str) -> str | None:
        if path not in self._blobs:
            self.prefetch([path])
        return self._blobs[path]

    def trail(self, path: str) -> list[str]:
        """A file's names, from `path` to the one that it has now, or had last."""
        names = [path]
        while self.blob(names[-1]) is None and len(names) < _LONGEST_TRAIL:
            sql = "SELECT successor FROM departures WHERE path = ? AND successor IS NOT NULL"
            row = self._db.execute(sql, (encode(names[-1]),)).fetchone()
            if row is None or decode(row[0]) in names:
                break
            names.append(decode(row[0]))
        return names

    def former_names(self, paths: Iterable[str]) -> dict[str, str]:
        """These paths and every name that they were moved from, each with the path it leads to."""
        names = {path: path for path in paths}
        latest = list(names)
        sql = "SELECT path, successor FROM departures WHERE successor IN (*)"
        while latest:
            rows = [(decode(a), decode(b)) for a, b in each(self._db, sql, map(encode, latest))]
            found = {a: names[b] for a, b in rows if a not in names and self.blob(a) is None}
            names.update(found)
            latest = list(found)
        return names

    def with_name(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The files, present or once watched, for each `file_name`."""
        found: dict[str, list[str]] = {}
        wanted = list(names)
        for table in ("tree", "departures"):
            for name, path in each(
                self._db, f"SELECT name, path FROM {table} WHERE name IN (*)", wanted
            ):
                if decode(path) not in found.setdefault(name, []):
                    found[name].append(decode(path))
        return found

    def named(self, *names: str) -> dict[str, str]:
        """The blob of each file at HEAD with one of these `file_name`s."""
        rows = each(self._db, "SELECT path, blob FROM tree WHERE name IN (*)", names)
        return {decode(path): blob for path, blob in rows}

    def everything(self) -> dict[str, str]:
        return {
            decode(path): blob for path, blob in self._db.execute("SELECT path, blob FROM tree")
        }

    def pages(self) -> list[str]:
        return paths_in(self._db.execute(f"SELECT path FROM tree WHERE {_PAGES}"))

    def starting_with(self, prefix: str) -> Iterator[str]:
        sql = "SELECT path FROM tree WHERE path >= ? AND path < ?"
        for (path,) in self._db.execute(sql, bounds(prefix)):
            yield decode(path)

    def matching(self, glob: str) -> Iterator[str]:
        return (path for path in self.starting_with(literal_prefix(glob)) if matches(glob, path))
