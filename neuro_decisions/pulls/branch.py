"""A branch in this clone: where it starts, and the block that carries what its commits say."""

import itertools
import os
from collections.abc import Sequence, Set

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git import history, ranges, refs
from neuro_decisions.index.opening import as_of
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.identity import bare_reference
from neuro_decisions.model.marks import CODE, version_mark
from neuro_decisions.model.statements import REAFFIRMS
from neuro_decisions.pulls.carried import Carried, carried, written
from neuro_decisions.pulls.description import marked
from neuro_decisions.status.lookup import load_ungraded
from neuro_decisions.status.precedence import blobs_at, trailer_event
from neuro_decisions.status.standing import UNREMARKED, standings
from neuro_decisions.store.index.records import decisions_named
from neuro_decisions.store.index.revert_rows import reverted_commits
from neuro_decisions.trailers import decided_in
from neuro_decisions.trailers.message import MOST_RECORDS, read_sections
from neuro_decisions.trailers.squashes import MessageSection
from neuro_decisions.trailers.vocabulary import DECIDED_IN, DECISION, Trailer, plain_key

_TARGET_IN_CI = ("GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
_LONGEST_WITH_PROSE = 30_000  # under half of a description on GitHub
_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def trunk(ws: Workspace) -> str:
    """The branch that HEAD is most likely to be merged into."""
    targets = [f"origin/{os.environ[name]}" for name in _TARGET_IN_CI if os.environ.get(name)]
    for name in targets or _TRUNKS:
        if refs.commit_named(ws.repo, name):
            return name
    missing = targets[0] if targets else "origin/HEAD, main or master"
    raise DecisionsError(f"this clone has no {missing} to start from; give a RANGE, as develop..")


def _code_seen(tip: Workspace, commit: str, trailer: Trailer) -> str:
    """The marks for a `Reaffirms:` that has none, if the branch went on to change that code.

    In the squash it would otherwise vouch for the later changes too.
    """
    marks, changed = set(), False
    for reference in read_sections([MessageSection("", (trailer,), (), "")]).references:
        event = trailer_event(reference.type, commit, reference.reason, None)
        named = decisions_named(tip.index, bare_reference(reference.target))
        if event.kind != REAFFIRMS or event.marks or len(named) != 1:
            continue
        # One that is taken back is known by its words, which must stay as they are.
        counting = standings(tip, named).get(named[0], UNREMARKED).for_others
        if event not in (one._replace(again=None) for one in counting):
            continue
        for file in load_ungraded(tip, named, tip.tree)[0].watched:
            then = blobs_at(tip, commit, tip.tree.trail(file.origin))
            blob = next(filter(None, then.values()), None)
            marks.add(version_mark(file.path, blob))
            changed |= blob != file.current
    return " ".join(sorted(marks)) if changed else ""


def _pinned(tip: Workspace, commit: str, section: MessageSection) -> MessageSection:
    def pin(trailer: Trailer) -> Trailer:
        marks = _code_seen(tip, commit, trailer)
        return trailer._replace(value=f"{trailer.value} [{CODE}: {marks}]") if marks else trailer

    # A Lore record's rationale is only its subject line: its reason is in its prose.
    is_lore = any(record.source == "lore" for record in read_sections([section]).records)
    return section._replace(
        trailers=tuple(map(pin, section.trailers)), prose=section.prose if is_lore else ""
    )


def _unanchored(section: MessageSection, own: Set[str], reverted: Set[str]) -> MessageSection:
    """Without the hashes of the branch's `own` commits in `Decided-in:`, which a squash kills.

    A decision that only reverted commits carry goes with them.
    """

    def is_among(commits: Set[str], name: str) -> bool:
        return any(commit.startswith(name) for commit in commits)

    starts = [at for at, (key, _) in enumerate(section.trailers) if plain_key(key) == DECISION]
    kept = []
    for start, end in itertools.pairwise([0, *starts[1:], len(section.trailers)]):
        group = section.trailers[start:end]
        named = decided_in.of_record(group) if group else ()
        if named and all(is_among(reverted, name) for name in named):
            continue
        for trailer in group:
            names = decided_in.named_commits(trailer.value) if trailer.key == DECIDED_IN else ()
            if not any(is_among(own, name) for name in names):
                kept.append(trailer)
            elif older := [name for name in names if not is_among(own, name)]:
                kept.append(Trailer(DECIDED_IN, ", ".join(older)))
    return section._replace(trailers=tuple(kept))


def said_in(ws: Workspace, revisions: str) -> list[Carried]:
    """What the commits of a range say, the oldest first."""
    span = ranges.proposed(ws.repo, revisions)
    with as_of(ws, span.tip) as tip:
        commits = tip.graph.newest_first(span.commits)[::-1]
        found = carried(
            history.messages(ws.repo, commits),
            {commit: tip.graph[commit].parents for commit in commits},
            lambda commit: bool(tip.graph.with_prefix(commit)),
        )
        own = set(commits)
        reverted = own & reverted_commits(tip.index)
        left = ((commit, _unanchored(section, own, reverted)) for commit, section in found)
        return [
            (commit, _pinned(tip, commit, section))
            for commit, section in left
            if section.trailers or read_sections([section]).reverts
        ]


def block_of(said: Sequence[Carried], *, prose: bool = True) -> str:
    """With its markers; empty when there is nothing to carry."""
    sections = [section if prose else section._replace(prose="") for _, section in said]
    if sum(len(read_sections([section]).records) for section in sections) > MOST_RECORDS:
        raise DecisionsError(
            f"these commits hold over {MOST_RECORDS:,} decisions, which is more than one squash "
            "can; check the range, or merge without squashing"
        )
    block = marked(written(sections)) if sections else ""
    return block_of(said, prose=False) if prose and len(block) > _LONGEST_WITH_PROSE else block
