"""Writing, changing and deleting decision files. The index follows at the next read."""

import contextlib
import datetime
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neuro_decisions.adr.file_kinds import other_format
from neuro_decisions.adr.limits import Unchangeable, Unreadable
from neuro_decisions.adr.read import parse, statuses
from neuro_decisions.adr.write import editor, new_file
from neuro_decisions.adr.write.field_values import Value
from neuro_decisions.adr.write.new_file import Snapshot
from neuro_decisions.adr.write.unlink import unlink
from neuro_decisions.authoring.numbering import is_found, next_path
from neuro_decisions.authoring.values import checked
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.config import author_name
from neuro_decisions.graph.conflicts import conflicts_of
from neuro_decisions.index.adr_files.reader import AdrReader, read_plain_file
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import (
    INVALIDATED,
    LINK_TYPES,
    SUPERSEDED,
    Decision,
    Link,
    cite,
    title_of,
)
from neuro_decisions.model.deeds import did
from neuro_decisions.model.identity import decision_id
from neuro_decisions.search.duplicates import near_duplicates
from neuro_decisions.status import lookup
from neuro_decisions.store.index.mentions import naming
from neuro_decisions.store.index.schema import FILE_OWNER
from neuro_decisions.store.sql import SqliteError, exclusive, is_unwritable
from neuro_decisions.userfiles import replace_content, replace_contents

_WAIT = 30
_FRONT_MATTER = (
    *("title", "status", "date", "deciders", "areas", "affects", "supersedes", "overrides"),
    *("constrains", "relates_to", "motivates", "derives_from"),
)
_ONLY_WHEN_GIVEN = ("implements", "subjects", "forbid", "require", "inferred")


class Draft(NamedTuple):
    """A decision file that is yet to be written."""

    title: str
    context: str = ""
    decision: str = ""
    consequences: str = ""
    alternatives: Sequence[str] = ()
    areas: Sequence[str] = ()
    subjects: Sequence[str] = ()
    deciders: Sequence[str] = ()  # git's author, when none is given
    status: str = "accepted"
    links: Sequence[Link] = ()
    inferred: str = ""  # what it was inferred from, when nobody stated it
    date: str | None = None
    folder: str | None = None  # from the top of the repository
    snapshots: Sequence[Snapshot] = ()
    forbid: Sequence[str] = ()  # guards, as in a trailer: "`pattern` in glob"
    require: Sequence[str] = ()


class Written(NamedTuple):
    id: str
    path: str


class Deleted(NamedTuple):
    decision: Decision
    unlinked: tuple[str, ...]  # the files that linked to it
    still_named_by: tuple[str, ...]  # commits, and files not checked out or not Markdown


class NearDuplicate(DecisionsError):
    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.decisions = tuple(decisions)
        first = decisions[0]
        super().__init__(
            f'this nearly repeats {first.id}, "{title_of(first)}" '
            f"({cite(first.commit, first.path)}).\n"
            f"Pass --supersedes {first.id} to replace it, or --force to keep both."
        )


@contextlib.contextmanager
def holding_files(ws: Workspace) -> Iterator[Path]:
    """The working tree, held against other writers: two would take the same number."""
    if ws.repo.root is None:
        raise DecisionsError("a bare repository has no files to change; run this in a checkout")
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(exclusive(os.path.join(ws.repo.index_folder, "files.lock"), _WAIT))
        except SqliteError as error:
            if not is_unwritable(error):  # a sandbox may open the working tree and shut .git
                raise
        yield Path(ws.repo.root)


@contextlib.contextmanager
def _refusing(path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise DecisionsError(f"{path} was not written, as it could not be read: {error}") from None
    except Unchangeable as error:
        raise DecisionsError(f"{path} was not written: {error}") from None


def _reread(path: str, raw: bytes) -> parse.Adr:
    """Nothing is written that the next read would skip."""
    with _refusing(path):
        adr = parse.parse(path, raw)
    if adr is None:
        raise DecisionsError(f"{path} was not written, as it would no longer hold a decision")
    return adr


def add(ws: Workspace, draft: Draft, *, force: bool = False) -> Written:
    """Writes the next numbered file. Raises NearDuplicate."""
    given: dict[str, Any] = draft._asdict() | {
        "date": draft.date or datetime.date.today().isoformat(),
        "deciders": draft.deciders or [author_name(ws.repo)],
    }
    given |= {kind: [to for of, to in draft.links if of == kind] for kind in LINK_TYPES}
    given["derives_from"] += [snapshot.source for snapshot in draft.snapshots]
    keys = (*_FRONT_MATTER, *_ONLY_WHEN_GIVEN, *new_file.SECTIONS)
    values = {key: checked(ws, key, given[key]) for key in keys}
    title = str(values["title"])
    front: dict[str, object] = {key: values[key] for key in _FRONT_MATTER}
    front |= {key: values[key] for key in _ONLY_WHEN_GIVEN if values[key]}
    front["date"] = datetime.date.fromisoformat(str(values["date"]))

    with holding_files(ws) as root:
        path = next_path(ws, title, draft.folder)
        text = new_file.render(title, {"id": decision_id(path), **front}, values, draft.snapshots)
        raw = text.encode(errors="replace")
        adr = _reread(path, raw)
        if not (force or values["supersedes"]) and (same := near_duplicates(ws, adr.rationale)):
            raise NearDuplicate(same)
        made = [folder for folder in (root / path).parents if not folder.exists()]
        replace_content(root / path, raw)
        found = False
        try:
            found = is_found(ws, path)
        finally:
            if not found:
                (root / path).unlink()
                for folder in made:
                    folder.rmdir()
        if not found:
            home = path.rpartition("/")[0] or "."
            raise DecisionsError(
                f"decisions are not read from {home}; "
                f"first run: git config --add decisions.adrDirs {home}"
            )
    did(f"wrote {path}")
    return Written(decision_id(path), path)


def file_of(ws: Workspace, reference: str) -> tuple[Decision, str]:
    decision = lookup.get(ws, reference)
    if decision.path is None:
        raise DecisionsError(
            f"{decision.id} is in the message of {cite(decision.commit, None)}, not in a file.\n"
            f"To retract it, run: neuro-decisions invalidate {decision.id} --reason TEXT"
        )
    return decision, decision.path


def read_file(ws: Workspace, root: Path, path: str) -> bytes:
    if AdrReader(ws.repo, ws.index).real(path) != path or not (root / path).exists():
        raise DecisionsError(f"{path} is not checked out; add it with `git sparse-checkout add`")
    return read_plain_file(str(root / path))


def edited(
    ws: Workspace,
    decision: Decision,
    before: bytes,
    changes: Mapping[str, Value],
    snapshots: Sequence[Snapshot] = (),
) -> bytes:
    """What `edit` makes of a decision's file."""
    path = str(decision.path)
    values = {key: checked(ws, key, value) for key, value in changes.items()}
    if any(decision.id in values.get(kind, ()) for kind in LINK_TYPES):
        raise DecisionsError(f"{decision.id} cannot link to itself; name another decision")
    if snapshots:
        known = [to for kind, to in _reread(path, before).links if kind == "derives_from"]
        sources = [*values.get("derives_from", known), *(s.source for s in snapshots)]
        values["derives_from"] = tuple(dict.fromkeys(sources))
    with _refusing(path):
        after = editor.edit(path, before, values, snapshots)
    status = _reread(path, after).status
    if "status" in values and status != statuses.status_of(str(values["status"])):
        raise DecisionsError(f"{path} would still read as {status}; change its status by hand")
    return after


def edit(
    ws: Workspace, reference: str, changes: Mapping[str, Value], snapshots: Sequence[Snapshot] = ()
) -> Written:
    """Each change replaces one field, named as in front matter, or one section. Empty clears it."""
    decision, path = file_of(ws, reference)
    with holding_files(ws) as root:
        before = read_file(ws, root, path)
        if (after := edited(ws, decision, before, changes, snapshots)) != before:
            replace_content(root / path, after)
            did(f"edited {path}")
    return Written(decision.id, path)


def delete(ws: Workspace, reference: str) -> Deleted:
    """Removes a decision file, and the links to it from other files."""
    decision, path = file_of(ws, reference)
    links: dict[str, set[Link]] = {}
    for owner, kind, target in naming(ws.index, [decision.id]):
        if owner != FILE_OWNER + decision.id:
            links.setdefault(owner, set()).add(Link(kind, target))
    holders = [owner.removeprefix(FILE_OWNER) for owner in links if owner.startswith(FILE_OWNER)]
    remaining = [cite(owner, None) for owner in links if not owner.startswith(FILE_OWNER)]
    with holding_files(ws) as root:
        read_file(ws, root, path)
        rewritten = {}
        for holder in lookup.load(ws, holders):
            other = holder.path or ""
            if other_format(other) or not (root / other).exists():
                remaining.append(other)
                continue
            doomed = links[FILE_OWNER + holder.id].__contains__
            with _refusing(other):
                rewritten[other] = unlink(other, read_file(ws, root, other), doomed)
            _reread(other, rewritten[other])
        replace_contents({root / other: raw for other, raw in rewritten.items()})
        for other in rewritten:
            did(f"removed the link from {other}")
        (root / path).unlink()
        did(f"deleted {path}")
    return Deleted(decision, tuple(sorted(rewritten)), tuple(remaining))


def read_back(ws: Workspace, written: Written) -> Decision:
    """What a file has come to mean, with a warning of whatever its author may not expect."""
    decision = lookup.get(ws, written.id)
    stated = statuses.status_of(dict(decision.details).get("Status", ""))
    if decision.status in (SUPERSEDED, INVALIDATED) and stated != decision.status:
        ws.warn(
            f"it is {decision.status} whatever its status line says; `show {decision.id}` says why"
        )
    for glob in decision.areas if ws.repo.head else ():
        if not any(ws.tree.matching(glob)):
            ws.warn(f"the area {glob} matches no committed file yet")
    if not decision.areas and any(not guard.globs for guard in decision.guards):
        ws.warn("a guard with no `in` covers the record's areas, and it has none; pass --area")
    for conflict in conflicts_of(ws, [decision]):
        ws.warn(conflict.message)
    return decision
