"""The commits that explain some code, each with a score."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from neuro_decisions.errors import GitError
from neuro_decisions.git import history
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.tracing.writers import FileAt
from neuro_decisions.history.candidates import OrdinaryCommit, Scored, ordinary
from neuro_decisions.history.line_edits import is_word
from neuro_decisions.history.places import CodeLines
from neuro_decisions.history.sentences import stems
from neuro_decisions.history.survival import changes_of, surviving
from neuro_decisions.history.tracing import LACKS_VERSIONS, LineWork, Tracer
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.source.roles import SOURCE, role_of

_HOUSEKEEPING = 0.2  # what is left of the score of a commit that says it changes no behaviour
_LONG_PASSAGE = 15  # lines; past this, no commit is expected to have written most of it
_LATEST = 300  # commits, of a folder
_SHORTLIST = 30
_FIXES = re.compile(r"(?i)\b(?:fix\w*|bug\w*|issue|don't|prevent|avoid|work ?around|handle)\b|#\d")


def _rarities(passages: Sequence[CodeLines]) -> dict[str, float]:
    """The terms of the passages. One that is all over the file says little of these lines."""
    weights = {}
    for listing, lines in passages:
        counts = Counter(re.findall(r"\w+", listing.text))
        for term in {term for line in lines for term in listing.terms(line)}:
            weights[term] = 1 / math.sqrt(counts[term] or 1) if is_word(term) else 0.1
    return weights


def _tells(commit: OrdinaryCommit) -> float:
    """How much its message is worth reading, from 0 to 2."""
    worth = min(commit.length / 6, 1) * (1 + 0.7 * commit.strength)
    worth *= 1.2 if _FIXES.search(commit.subject) else 1
    return worth * (_HOUSEKEEPING if commit.keeps_house else 1)


def _focus(own: LineWork, files: int) -> float:
    """The message of a small commit is about these lines. That of a sweep is about others."""
    return 1 / (1 + 0.25 * math.log(max(own.size / own.lines, 1)) + 0.3 * math.log(max(files, 1)))


def _ignored_by_blame(ws: Workspace, blobs: Blobs) -> set[str]:
    blob = ws.tree.blob(".git-blame-ignore-revs")
    listed = (blob and blobs.read(blob)) or b""
    return {commit.decode() for commit in re.findall(rb"(?m)^\s*([0-9a-f]{40,64})\b", listed)}


def behind(ws: Workspace, blobs: Blobs, passages: Sequence[CodeLines]) -> Scored:
    """The commits that gave these lines their behaviour."""
    starts = [(FileAt(str(ws.repo.head), one.listing.path), one.lines) for one in passages]
    traced = Tracer(ws, blobs).trace(starts)
    commits = ordinary(ws, sorted(traced.keys() - _ignored_by_blame(ws, blobs)))
    changes, rarities = changes_of(ws, commits), _rarities(passages)
    length, about = sum(len(one.lines) for one in passages), stems(" ".join(rarities))
    scored = []
    for name, commit in commits.items():
        own = traced[name]
        if length > _LONG_PASSAGE:
            share = min(own.lines / _LONG_PASSAGE, 1) / 2
        else:
            share = sum(rarities.get(term, 0) for term in own.gained) / (
                sum(rarities.values()) or 1
            )
        files = sum(role_of(change.path) == SOURCE for change in changes.get(name, ()))
        shared = len(about & stems(" ".join(sentence.text for sentence in commit.sentences)))
        score = math.sqrt(0.05 + share) * _focus(own, files) * (1 + 0.6 * shared / (shared + 2))
        scored.append((score * _tells(commit), commit))
    return scored


def touching(ws: Workspace, path: str, *, is_there: bool) -> Scored:
    """For a folder, a file that has no lines, or one that is gone: then its removal comes first."""
    try:
        latest = history.latest_touching(ws.repo, [path or "."], _LATEST)
    except GitError:
        if not ws.repo.partial:
            raise
        ws.warn(LACKS_VERSIONS)
        return []
    cut_off = ws.repo.shallow_boundary()
    commits = ordinary(ws, [commit for commit in latest if commit not in cut_off])
    best = sorted(commits.values(), key=_tells, reverse=True)[:_SHORTLIST]
    if not is_there:
        removal = commits.get(latest[0]) if latest else None
        earlier = [(_tells(one), one) for one in best if one is not removal]
        return [(3, removal), *earlier] if removal else earlier
    shares = surviving(ws, [one.commit for one in best])
    return [(_tells(one) * (0.2 + shares.get(one.commit, 0.5)), one) for one in best]
