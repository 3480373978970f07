"""What a journal decision says, in the words of a commit's trailers or of a decision file."""

import re
from collections.abc import Iterator, Mapping, Sequence

from neuro_decisions.model.journal import ABANDONED, Entry
from neuro_decisions.model.text import without_controls

_LEADS_A_REASON = re.compile(r"(?i)(?:because|since|so that)\b")


def _line(text: str) -> str:
    """Trailers read a backslash-n as a line break, and what follows it as another trailer."""
    return re.sub(r"(?i)(\\n(?:\\r)?[\w-]+) ?:", r"\1,", without_controls(" ".join(text.split())))


def with_reason(choice: str, reason: str) -> str:
    """One sentence that gives the choice and then why."""
    choice, reason = " ".join(choice.split()), " ".join(reason.split())
    if not reason or re.match(rf"(?i){re.escape(choice.rstrip('.'))}(?!\w)", reason):
        return reason or choice
    if _LEADS_A_REASON.match(reason):
        return f"{choice.rstrip('.')}, {reason[0].lower()}{reason[1:]}"
    return f"{choice.rstrip('.')} — {reason}"


def rationale(entry: Entry) -> str:
    return _line(with_reason(entry.title, entry.description))


class EntryTree:
    """The entries as a tree."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._children: dict[str | None, list[Entry]] = {}
        for entry in entries.values():
            self._children.setdefault(entry.parent_id, []).append(entry)

    def children(self, parent: str) -> list[Entry]:
        return self._children.get(parent, [])

    def ancestors(self, entry: Entry) -> Iterator[Entry]:
        """The nearest first. A file edited by hand may have put a cycle among them."""
        seen = {entry.id}
        while (parent := self._entries.get(entry.parent_id or "")) and parent.id not in seen:
            entry = parent
            seen.add(entry.id)
            yield entry

    def _sole_goal(self, decision: Entry) -> Entry | None:
        """The goal that it hangs from, directly or by an option, if it is alone there."""
        goal = next((a for a in self.ancestors(decision) if a.node_type != "option"), None)
        if goal is None or goal.node_type not in ("goal", "revisit"):
            return None
        for child in self.children(goal.id):
            for rival in self.children(child.id) if child.node_type == "option" else [child]:
                stands = rival.node_type == "decision" and rival.status != ABANDONED
                if stands and rival.id != decision.id:
                    return None
        return goal

    def turned_down(self, decision: Entry) -> list[Entry]:
        """The blocked or abandoned options under a decision, or under the goal that it settles."""
        if decision.node_type != "decision":
            return []
        goal = self._sole_goal(decision)
        near = [*(self.children(goal.id) if goal else ()), *self.children(decision.id)]
        lost = [e for e in near if e.edge_type == "blocks" or e.status == ABANDONED]
        lost = [entry for entry in lost if entry.id != decision.parent_id]
        if decision.edge_type == "blocks" and (parent := next(self.ancestors(decision), None)):
            lost.insert(0, parent)
        return [entry for entry in lost if entry.node_type == "option"]


def alternative(option: Entry) -> str:
    why = (option.note if option.status == ABANDONED else "") or option.description
    return _line(" | ".join(filter(None, (option.title, why))))


def trailers(
    decision: Entry,
    rejected: Sequence[str],
    subjects: Sequence[str] = (),
    links: Sequence[tuple[str, str]] = (),
) -> str:
    """One line each: git's own parser, and `git commit --trailer`, take them as they are."""
    names = ", ".join(f"`{_line(name).replace('`', '')}`" for name in subjects if name.strip("` "))
    lines = [
        ("Decision", rationale(decision)),
        ("Subjects", names),
        *(("Rejected", text) for text in rejected),
        *((kind.capitalize().replace("_", "-"), to) for kind, to in links),
    ]
    return "\n".join(f"{key}: {value}" for key, value in lines if value)
