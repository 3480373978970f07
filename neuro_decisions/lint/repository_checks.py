"""Checking one commit message against the repository's code and decisions."""

from __future__ import annotations

import os
from collections.abc import Iterator

from neuro_decisions.git.checkout import nothing_staged
from neuro_decisions.git.config import comment_setting
from neuro_decisions.git.history import last_authored
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.lint import text_checks
from neuro_decisions.lint.text_checks import Finding, MessageText, quoted
from neuro_decisions.model.citations import CLOSED_LINKS, looks_like_decision
from neuro_decisions.model.decision import Decision, title_of
from neuro_decisions.model.identity import bare_reference, is_id_prefix, qualified
from neuro_decisions.model.statements import TAKES_BACK, VERDICT_TYPES, Statement
from neuro_decisions.model.text import shorten
from neuro_decisions.store.index.anchors import recorded_in
from neuro_decisions.store.index.records import decisions_named, stated_by_prefix
from neuro_decisions.trailers.drafts import comment_mark, draft_lines, numbered
from neuro_decisions.trailers.vocabulary import DECIDED_IN, DECISION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from neuro_decisions.index.workspace import Workspace

_MOST_COMPARED = 20  # decisions of one message


def read_draft(repo: Worktree, written: str) -> MessageText:
    kept = draft_lines(written, comment_mark(comment_setting(repo), written))
    return MessageText(kept, {n: line for n, line in numbered(written).items() if n not in kept})


def _named(ws: Workspace, text: MessageText, target: str) -> set[str]:
    """A message may refer to a decision that it makes itself."""
    bare = bare_reference(target)
    named = {
        record.id
        for record in text.read.records
        if bare in map(bare_reference, record.aliases)
        or (is_id_prefix(bare) and record.id.startswith(bare))
    }.union(decisions_named(ws.index, bare))
    if named:
        return named
    from neuro_decisions.status.file_ids import ever_named

    return set(ever_named(ws, bare))


def _references(ws: Workspace, text: MessageText) -> Iterator[Finding]:
    for kind, target, *_ in text.read.references:
        if kind not in (*VERDICT_TYPES, TAKES_BACK, *CLOSED_LINKS) and not looks_like_decision(
            target, strictly=True
        ):
            continue
        key = kind.capitalize().replace("_", "-")
        if qualified(target):
            from neuro_decisions.following.catalogue import meant
            from neuro_decisions.following.faults import fault_of

            if fault := fault_of(ws, kind, target, meant(ws, [target]).get(target)):
                message = f"'{key}: {shorten(target, 60)}' {fault}"
                yield Finding(text_checks.UNKNOWN_REFERENCE, message, text.line_of(key, target))
            continue
        named = sorted(_named(ws, text, target))
        if len(named) == 1:
            continue
        fault = "names no decision; `neuro-decisions list --status ALL` gives their ids"
        if named:
            fault = f"is ambiguous; write {' or '.join(named[:5])}"
        elif carried := _carried_by(ws, target):
            fault = f"names a commit; write the id of its decision, {' or '.join(carried[:5])}"
        elif ws.shallow:
            continue  # it may be in the history that this clone lacks
        message = f"'{key}: {shorten(target, 60)}' {fault}"
        yield Finding(text_checks.UNKNOWN_REFERENCE, message, text.line_of(key, target))


def _carried_by(ws: Workspace, target: str) -> list[str]:
    is_hash = len(target) >= 7 and is_id_prefix(target[:12])
    return stated_by_prefix(ws.index, target) if is_hash else []


def _is_amending(repo: Worktree, text: MessageText) -> bool:
    """Git does not tell a hook, but it does give an amended commit its old author date."""
    date = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@")
    then, title = last_authored(repo)
    if date != then:
        return False
    return text.whole.strip().startswith(title) or nothing_staged(repo)


def _came_before(ws: Workspace, other: Decision, text: MessageText, commit: str | None) -> bool:
    if other.path:
        return True
    stating = [c for one in other.carriers for c in recorded_in(ws.index, other.id, one) or [one]]
    if commit:
        return any(ws.graph.is_ancestor(one, commit) for one in stating)
    return stating != [ws.repo.head] or not _is_amending(ws.repo, text)


def _duplicates(ws: Workspace, text: MessageText, commit: str | None) -> Iterator[Finding]:
    # A lore record's rationale is its subject line, and those repeat in any history.
    records = [record for record in text.read.records if record.source == "trailer"]
    if not records:
        return
    from neuro_decisions.search.duplicates import near_duplicates

    # To state a decision again in the same words is to reaffirm it.
    known = {record.id for record in records}
    known.update(*(_named(ws, text, reference.target) for reference in text.read.references))
    for record in records[:_MOST_COMPARED]:
        if not ws.wait:
            return
        near = (d for d in near_duplicates(ws, record.rationale) if d.id not in known)
        if other := next((d for d in near if _came_before(ws, d, text, commit)), None):
            message = (
                f"this nearly repeats {quoted(title_of(other))}; add 'Supersedes: {other.id}' "
                f"to replace that, or write 'Reaffirms: {other.id}' instead"
            )
            yield Finding(
                text_checks.NEAR_DUPLICATE, message, text.line_of(DECISION, record.rationale)
            )


def _earlier_commits(ws: Workspace, text: MessageText, commit: str | None) -> Iterator[Finding]:
    if not text.read.names_earlier or ws.shallow:
        return
    from neuro_decisions.index.anchoring import ancestors_named, why_unnamed

    if commit is None and ws.repo.head and _is_amending(ws.repo, text):
        commit = ws.repo.head
    said: list[Statement] = [*text.read.records, *text.read.references, *text.read.reverts]
    for written in dict.fromkeys(written for one in said for written in one.decided_in):
        if len(ancestors_named(ws.graph, commit, written)) != 1:
            fault = why_unnamed(ws.graph, commit, written, shallow=False)
            message = f"'{DECIDED_IN}: {shorten(written, 70)}' {fault}"
            yield Finding(text_checks.UNKNOWN_COMMIT, message, text.line_of(DECIDED_IN, written))


def index_findings(ws: Workspace, text: MessageText, commit: str | None = None) -> list[Finding]:
    return [
        *_references(ws, text),
        *_duplicates(ws, text, commit),
        *_earlier_commits(ws, text, commit),
    ]


def guard_findings(
    ws: Workspace, text: MessageText, commit: str | None = None
) -> Iterator[Finding]:
    """In a hook that is out of time, it raises Unsearched after what it could find."""
    if any(record.guards for record in text.read.records):
        from neuro_decisions.lint.message_guards import faulty_guards

        is_amending = commit is None and ws.repo.head and _is_amending(ws.repo, text)
        yield from faulty_guards(ws, text, commit, ws.repo.head if is_amending else None)


def tree_findings(
    repo: Worktree, text: MessageText, commit: str | None = None, deadline: float | None = None
) -> list[Finding]:
    if not any(record.stated for record in text.read.records):
        return []
    from neuro_decisions.git.grep import Contents
    from neuro_decisions.lint.unknown_subjects import unknown_subjects

    stated: dict[str | None, list[str]] = {}  # by the commit whose files should have them
    for record in text.read.records:
        if len(record.decided_in) < 2 and all(is_id_prefix(c[:12]) for c in record.decided_in):
            stated.setdefault(next(iter(record.decided_in), commit), []).extend(record.stated)
    return [
        finding
        for where, names in list(stated.items())[:_MOST_COMPARED]
        for finding in unknown_subjects(text, names, Contents(repo, where, deadline))
    ]


def lint_text(ws: Workspace, text: MessageText, commit: str | None = None) -> list[Finding]:
    """`commit` has this message; with none, it is a draft for what is staged."""
    found = [*text_checks.text_findings(text), *index_findings(ws, text, commit)]
    found += [*tree_findings(ws.repo, text, commit), *guard_findings(ws, text, commit)]
    return text_checks.in_order([finding._replace(commit=commit) for finding in found])
