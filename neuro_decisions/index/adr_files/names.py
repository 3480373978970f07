"""What a name means, which can depend on the other decision files and on their former paths."""

import json
from collections.abc import Collection, Iterator, Sequence

from neuro_decisions.adr.locations import home_of, name_of, number_of
from neuro_decisions.git.config import remote_urls
from neuro_decisions.git.trees import tree_files
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.index.adr_files.renames import Rename, Traced, former_paths
from neuro_decisions.model.identity import (
    ID_LENGTH,
    SHORTEST_PREFIX,
    bare_reference,
    decision_id,
    is_id_prefix,
)
from neuro_decisions.store.index import contributions, file_names
from neuro_decisions.store.index.commits import CommitGraph
from neuro_decisions.store.index.database import read_meta, write_meta
from neuro_decisions.store.index.records import file_decisions, read_records
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import Connection


def _hosted_here(repository: Worktree, targets: set[str]) -> dict[str, tuple[str, ...]]:
    """The paths that each web address could mean, of those that lead to one of our remotes."""
    from neuro_decisions.adr.forge_urls import forge_file, repository_at

    files = {target: file for target in targets if (file := forge_file(target))}
    ours = set(map(repository_at, remote_urls(repository))) if files else set()
    return {target: file.paths for target, file in files.items() if file.repository in ours}


def _prefixes(decision: str) -> Iterator[str]:
    return (decision[:length] for length in range(SHORTEST_PREFIX, ID_LENGTH + 1))


def _names_of(path: str) -> list[str]:
    stem, number = name_of(path), number_of(path)
    return [path, stem] if number is None else [path, stem, f"ADR-{number}"]


def _then(
    repository: Worktree,
    graph: CommitGraph,
    commit: str,
    were: Sequence[Rename],
    now: Collection[str],
) -> set[str]:
    """The files that a name meant in a commit, of those that `were` so called and are `now`."""
    earlier = [r for r in were if r.commit != commit and not _precedes(graph, r.commit, commit)]
    if not earlier:
        return set()
    had = tree_files(repository, commit, [*(rename.old for rename in earlier), *now])
    moved = {rename.old: rename.new for rename in earlier}
    return {moved.get(path, path) for path in (*moved, *now) if path in had}


def _misplaced(path: str, namesakes: Collection[str], holder: str) -> set[str]:
    """What a link means that starts at the top of a site, or has another format's suffix."""
    folder = home_of(path).rpartition("/")[2]
    return {p for p in namesakes if p != holder and home_of(p).lower().rpartition("/")[2] == folder}


def _precedes(graph: CommitGraph, commit: str, other: str) -> bool:
    return commit in graph and graph.is_ancestor(commit, other)


def settle_names(db: Connection, repository: Worktree) -> None:
    """Call this once files or their former paths have changed."""
    records = [said[0][1] for said in read_records(db, file_decisions(db)).values()]
    paths = {record.id: str(record.path) for record in records}
    ids = {path: decision for decision, path in paths.items()}
    former = [Rename._make(one) for one in json.loads(read_meta(db).get("adr_former", "[]"))]
    former = [rename for rename in former if rename.new in ids]

    # A copy of a file keeps the `id:` of its original, and may not take that name from it.
    old_ids = {decision_id(rename.old): ids[rename.new] for rename in reversed(former)}
    rows = [(bare_reference(alias), record.id) for record in records for alias in record.aliases]
    rows = [(a, d) for a, d in dict.fromkeys(rows) if a not in paths and a not in old_ids]
    declared = [(a, d) for a, d in rows if len(a) == ID_LENGTH and is_id_prefix(a)]
    outgrown = [(old, one) for old, one in (*old_ids.items(), *declared) if old not in paths]
    prefixes = ((prefix, one) for old, one in outgrown for prefix in _prefixes(old))
    contributions.replace_file_aliases(db, dict.fromkeys((*rows, *prefixes)))

    named: dict[str, list[str]] = {}
    for alias, decision in (*rows, *((p, d) for d in paths for p in _prefixes(d) if former)):
        named.setdefault(alias, []).append(paths[decision])
    renamed: dict[str, list[Rename]] = {}
    for rename in former:
        for name in (*_names_of(rename.old), *_prefixes(decision_id(rename.old))):
            renamed.setdefault(bare_reference(name), []).append(rename)

    graph, links = CommitGraph(db), file_names.references(db)
    hosted = _hosted_here(repository, {row[3] for row in links if row[1].startswith(FILE_OWNER)})
    for row, owner, holder, target, before in links:
        in_file = owner.startswith(FILE_OWNER)
        spellings = map(bare_reference, hosted.get(target, ()) if in_file else ())
        bare = next((s for s in spellings if s in named or s in renamed), bare_reference(target))
        now, were = named.get(bare, []), renamed.get(bare, [])
        meant = set() if now or is_id_prefix(bare) else {rename.new for rename in were}
        if in_file:  # each package of a monorepo has its own ADR-7, and means that one
            folder = home_of(paths[holder])
            meant = {path for path in now or meant if home_of(path) == folder} or meant
            if not (now or were) and "/" in bare and "://" not in bare:
                meant = _misplaced(
                    bare, named.get(bare_reference(name_of(bare)), []), paths[holder]
                )
        elif now or len(meant) > 1:  # its number or its path has gone to another file since
            meant = _then(repository, graph, owner, were, now)
        if (after := ids[meant.pop()] if len(meant) == 1 else bare) != before:
            contributions.redirect_reference(db, row, after)
    contributions.resolve_references(db)


def follow_renames(repository: Worktree, db: Connection) -> None:
    """Brings the former paths up to date."""
    meta = read_meta(db)
    former, traced = former_paths(repository, db, json.loads(meta["adr"]), Traced.read(meta))
    write_meta(
        db,
        adr_renames="unsure" if traced.unsure and repository.offline else "",
        adr_traced=json.dumps(traced),
        adr_former=json.dumps(former),
    )
    if former or meta.get("adr_former", "[]") != "[]":
        settle_names(db, repository)
