"""The tools with which an agent reads the review queue. A docstring here is what a model reads."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from neuro_decisions.facade import Facade
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.mcp.arguments import Id, Limit
from neuro_decisions.mcp.results import LARGEST, Result, as_text, brief
from neuro_decisions.model.suggestion import Suggestion
from neuro_decisions.model.text import shorten
from neuro_decisions.review import queue
from neuro_decisions.review.excerpts import OWN
from neuro_decisions.review.item import Excerpt, Item, items
from neuro_decisions.status import lookup, suggestions

_ROOM = 40
_MOST_ON_A_PAGE = 20  # more seldom fit, and their evidence would be worked out for nothing
_MOST_OTHER_FILES = 5
_LONGEST_SUBJECT = 200
_LONGEST_REASON = 600
_LONGEST_CONTEXT = 800
_SPARE = 2_000  # bytes, for all of a result but its items


def _file(excerpt: Excerpt) -> Result:
    lines = "\n".join(map("".join, excerpt.rows()))
    was = excerpt.old_path if excerpt.old_path != excerpt.path else ""
    shape = {"path": excerpt.path, "was": was, "note": excerpt.note, "lines": lines}
    return {key: value for key, value in shape.items() if value}


def _shape(item: Item, seen: str, suggestion: Suggestion | None) -> Result:
    decision = item.decision
    stale = decision.stale and decision.stale._replace(commits=None)  # they may be hundreds
    commits = [c._replace(subject=shorten(c.subject, _LONGEST_SUBJECT)) for c in item.culprits]
    evidence = {
        "excerpts": [*map(_file, item.excerpts)],
        "own_lines_changed": item.own_lines,
        "own_lines_shown": item.shown(OWN),
        "commits": [commit._asdict() for commit in commits],
        "more_commits": item.other_commits,
        "other_files": [*map(_file, item.other_files[:_MOST_OTHER_FILES])],
        "more_files": len(item.other_files[_MOST_OTHER_FILES:]),
    }
    suggested = suggestion.to_json() if suggestion else None
    shape = brief(decision._replace(stale=stale))
    shape["context"] = shorten(decision.context, _LONGEST_CONTEXT) or None
    return shape | {"evidence": evidence, "seen": seen, "suggestion": suggested}


def _fitting(shapes: Iterable[Result]) -> Iterator[Result]:
    """The first, and as many more as fit whole: a short page is better than cut evidence."""
    used = _SPARE
    for number, shape in enumerate(shapes):
        used += len(as_text(shape).encode()) + 1
        if number and used > LARGEST:
            return
        yield shape


def review_queue(
    facade: Facade,
    drift: Annotated[
        Literal["direct", "partial", "incidental", "any"],
        Field(description="direct: its own code was rewritten. incidental: that is intact."),
    ] = "any",
    path: Annotated[str, Field(description="Only those about this file, folder or glob.")] = "",
    author: Annotated[str, Field(description="Only those by someone with this name.")] = "",
    mine: Annotated[
        bool, Field(description="Only those that the user made, or whose files they changed.")
    ] = False,
    since: Annotated[str, Field(description="Only those made since this date.")] = "",
    include_suggested: Annotated[
        bool, Field(description="Also those that already have a suggested verdict.")
    ] = False,
    limit: Limit = 5,
    after: Annotated[str, Field(description="The last page's `next`, for the next page.")] = "",
) -> Result:
    """The STALE decisions, the worst first, each with the changed lines and the commits that
    changed them. In `lines`, > marks a line that the decision wrote and that is gone, or deleted
    and that is back, and * a change inside its code. Call it when asked to review decisions. Judge
    whether each one's reason still holds, reading the file or decision_show where the excerpt does
    not settle it, and answer with suggest_verdict."""

    def page(ws: Workspace) -> Result:
        wanted = queue.Wanted((), [ws.from_root(path)], author, queue.since_typed(since), mine)
        stale = queue.to_review(ws.within(ws.wait / 2), wanted)
        standing = suggestions.suggested(ws, {each.id for each in stale})
        waiting = [each for each in stale if include_suggested or each.id not in standing]
        counts = queue.tally(waiting)
        if queue.UNGRADED in counts:
            ws.warn("some are not graded, and so not in their place; another call may grade them")
        waiting = queue.worst_first(waiting, () if drift == "any" else [drift])
        waiting = queue.after(ws, waiting, after) if after else waiting
        first = waiting[: min(limit, _MOST_ON_A_PAGE)]
        seen = suggestions.bases(ws, [each.id for each in first])
        found = ((item, item.decision.id) for item in items(ws, first, room=_ROOM))
        shapes = [*_fitting(_shape(item, seen[one], standing.get(one)) for item, one in found)]
        more = len(waiting) - len(shapes)
        return {
            "waiting": counts,
            "suggested": len(standing),
            "decisions": shapes,
            "more": more,
            "next": queue.place(waiting[len(shapes) - 1]) if more else None,
        }

    return facade.ask(page)


def suggest_verdict(
    facade: Facade,
    id: Id,
    verdict: Annotated[
        Literal["restore", "invalidate"],
        Field(description="restore: it still holds. invalidate: it no longer does."),
    ],
    reason: Annotated[
        str,
        Field(max_length=_LONGEST_REASON, description="What you found in the code, in a sentence."),
    ],
    seen: Annotated[
        str, Field(description="The item's `seen`: refuses if its code changed since you read it.")
    ] = "",
) -> Result:
    """Records what you think of a decision, for the user to accept or dismiss. It changes no
    status, and replaces an earlier suggestion. Call it for each item of review_queue that you
    could judge, and leave the others. Then tell the user to run `neuro-decisions review
    --suggested`."""
    made = facade.ask(suggestions.suggest, id, verdict, reason, author="agent", seen=seen or None)
    return brief(facade.graded(lookup.get, made.decision)) | {"suggestion": made.to_json()}
