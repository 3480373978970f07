"""Putting decision files into the index, at a cost that follows those that changed."""

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.index.adr_files.names import settle_names
from neuro_decisions.index.adr_files.reader import AdrReader, fingerprint
from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.progress import Progress
from neuro_decisions.store.index import contributions
from neuro_decisions.store.index.database import write_meta
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import Connection

# For each path: its owner, its mark, and a fingerprint of what was read there.
Versions = dict[str, tuple[str, str | None, str]]

_BATCH = 200


def _entry(owner: str, path: str, content: bytes | str) -> contributions.Contribution:
    """`content` is a file's bytes, or why there are none."""
    if isinstance(content, bytes):
        from neuro_decisions.adr.read.parse import parse
        from neuro_decisions.adr.read.statement import level_of, record_of, references_of

        try:
            adr = parse(path, content)
        except Unreadable as error:
            content = str(error)
        else:
            if adr is None:
                return contributions.Contribution(owner, 0, ())
            warnings = [_storable(f"{path}: {warning}") for warning in adr.warnings]
            return contributions.Contribution(
                owner, level_of(adr), [record_of(adr)], references_of(adr), warnings
            )
    return contributions.Contribution(
        owner, 0, (), warnings=[_storable(f"{path} is skipped: {content}")]
    )


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def update_records(
    db: Connection, reader: AdrReader, paths: list[str], known: Versions, progress: Progress
) -> Versions:
    owners: dict[str, str] = {}
    for path in paths:
        owner = known[path][0] if path in known else FILE_OWNER + decision_id(path)
        if owners.setdefault(owner, path) != path:
            reader.warnings.append(
                f"{path} is skipped: its name differs from {owners[owner]} only in case; rename it"
            )
    gone = [owner for path, (owner, _, _) in known.items() if owners.get(owner) != path]
    changed = contributions.remove_owners(db, gone)

    versions: Versions = {}
    entries: list[contributions.Contribution] = []
    for done, (owner, path) in enumerate(owners.items()):
        mark = reader.mark(path)
        _, old_mark, old_contents = known.get(path, ("", None, ""))
        if mark is not None and mark == old_mark:
            versions[path] = known[path]
            continue
        progress("Reading decision files", done, len(owners))
        content: bytes | str | None
        try:
            content = reader.read(path)
        except Unreadable as error:
            content = str(error)
        if content is None:
            mark, content = None, "this partial clone has yet to fetch it; run `scan`"
        contents = content if isinstance(content, str) else fingerprint(content)
        versions[path] = (owner, mark, contents)
        if contents != old_contents:
            changed = True
            entries.append(_entry(owner, path, content))
        if len(entries) == _BATCH:
            _replace(db, entries)
    _replace(db, entries)

    contributions.replace_folder_warnings(db, map(_storable, dict.fromkeys(reader.warnings)))
    if changed:
        settle_names(db, reader.repository)
        write_meta(db, adr_renames="behind")
    return versions


def _replace(db: Connection, entries: list[contributions.Contribution]) -> None:
    if entries:
        contributions.remove_owners(db, [entry.owner for entry in entries])
        contributions.add_contributions(db, entries)
        entries.clear()
