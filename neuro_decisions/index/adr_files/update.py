"""Putting decision files into the index, at a cost that follows those that changed."""

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.git.config import remote_urls
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files.reader import AdrReader, fingerprint
from neuro_decisions.model.identity import bare_reference, decision_id
from neuro_decisions.model.progress import Progress
from neuro_decisions.store.index import contributions
from neuro_decisions.store.index.records import file_decisions, read_records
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
        _settle_names(db, reader.repository)
        contributions.resolve_references(db)
    return versions


def _replace(db: Connection, entries: list[contributions.Contribution]) -> None:
    if entries:
        contributions.remove_owners(db, [entry.owner for entry in entries])
        contributions.add_contributions(db, entries)
        entries.clear()


def _hosted_here(repository: Worktree, targets: set[str]) -> dict[str, tuple[str, ...]]:
    """The paths that each web address could mean, of those that lead to one of our remotes."""
    from neuro_decisions.adr.forge_urls import forge_file, repository_at

    files = {target: file for target in targets if (file := forge_file(target))}
    ours = set(map(repository_at, remote_urls(repository))) if files else set()
    return {target: file.paths for target, file in files.items() if file.repository in ours}


def _settle_names(db: Connection, repository: Worktree) -> None:
    """What a name means can depend on the other files."""
    files = {
        record.id: (str(record.path).rpartition("/")[0], set(map(bare_reference, record.aliases)))
        for said in read_records(db, file_decisions(db)).values()
        for _, record in said
        if record.path
    }

    # A copy of a file keeps the `id:` of its original, and may not take that name from it.
    rows = [(alias, decision) for decision, (_, names) in files.items() for alias in names]
    contributions.replace_file_aliases(db, (row for row in rows if row[0] not in files))

    # Each package of a monorepo has its own ADR-7, and means that one.
    beside: dict[tuple[str, str], list[str]] = {}
    for alias, decision in rows:
        if alias not in files:
            beside.setdefault((files[decision][0], alias), []).append(decision)
    links = contributions.file_references(db)
    hosted = _hosted_here(repository, {target for _, _, target in links})
    known = {alias for alias, _ in rows}
    for row, holder, target in links:
        paths = map(bare_reference, hosted.get(target, ()))
        bare = next((path for path in paths if path in known), bare_reference(target))
        near = beside.get((files[holder][0], bare), [])
        contributions.redirect_reference(db, row, near[0] if len(near) == 1 else bare)
