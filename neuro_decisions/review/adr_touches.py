"""What a change does to a decision file: by its subjects, its areas, or what its text names."""

from collections import Counter
from collections.abc import Iterator, Sequence

from neuro_decisions.drift.judge import LOST_AREAS, severity
from neuro_decisions.drift.measurer import Measurer, MissingBlob
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.index.defined_names import is_source
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import (
    DIRECT,
    INCIDENTAL,
    PARTIAL,
    Decision,
    Staleness,
    WatchedFile,
)
from neuro_decisions.model.text import counted
from neuro_decisions.recall.features import A_FILE, A_FOLDER, Cites, Signal
from neuro_decisions.recall.signals.by_citation import names_in, spelt_in
from neuro_decisions.review.pending import Pending
from neuro_decisions.review.touch import Touch, first_edited_line
from neuro_decisions.source.roles import DATA, role_of
from neuro_decisions.status.lost_subjects import absent, stated_subjects_of
from neuro_decisions.store.index.citations import cited_names
from neuro_decisions.store.index.records import has_citations

_MOST_FILES_READ = 500


class AdrTouches:
    def __init__(self, base: Workspace, measurer: Measurer, pending: Pending) -> None:
        self._base, self._measurer, self._pending = base, measurer, pending
        # By decision: the files whose old text spells a subject; the changed lines with a name.
        self._with_subjects: dict[str, list[FileChange]] = {}
        self._named: dict[str, list[tuple[str, int | None, str]]] = {}
        if has_citations(base.index):
            subjects = cited_names(base.index, stated=True)
            edited = (c for c in pending.changes.values() if c.old and c.old != c.new)
            for change in [c for c in edited if role_of(c.path) != DATA][:_MOST_FILES_READ]:
                self._read(change, subjects)
        self.ids = sorted(self._with_subjects.keys() | self._named.keys())

    def _read(self, change: FileChange, subjects: Sequence[tuple[str, str, int]]) -> None:
        try:
            versions = [self._measurer.version(change.path, b) for b in (change.old, change.new)]
        except MissingBlob:
            return
        if any(version.binary for version in versions):
            return
        old, new = (version.source.decode(errors="replace") for version in versions)
        if subjects and is_source(change.path):
            spelt = spelt_in(old, {name for name, _, _ in subjects})
            for decision in {decision for name, decision, _ in subjects if name in spelt}:
                self._with_subjects.setdefault(decision, []).append(change)
        before, after = (
            ["".join(line.split()) for line in text.split("\n")] for text in (old, new)
        )
        lost, came = Counter(before) - Counter(after), Counter(after) - Counter(before)
        lines = (line for line, bare in zip(old.split("\n"), before, strict=True) if bare in lost)
        rows = names_in(self._base, change.path, "\n".join(lines))
        if rows and not versions[0].reads_as(versions[1]):
            for name, decision, _ in rows:
                at = (n for n, line in enumerate(after, 1) if line in came and name in line)
                place = change.renamed_to or change.path, next(at, None), name
                self._named.setdefault(decision, []).append(place)

    def _touch(
        self, decision: Decision, paths: Sequence[str], drift: str | None, evidence: str
    ) -> Touch:
        paths = list(dict.fromkeys(paths))
        change = Staleness(tuple(paths), drift, evidence, self._pending.commits_of(paths))
        return Touch(decision, change, None, unanswered=drift, outdates=False)

    def _of_subjects(self, decision: Decision, stated: Sequence[str]) -> Iterator[Touch]:
        """As for a trailer whose commit changed no file: it watches those that define them."""
        files = [
            WatchedFile(
                c.renamed_to or c.path, c.path, str(self._pending.base), c.old, c.old, c.old, c.new
            )
            for c in self._with_subjects.get(decision.id, ())
            if any(map(self._measurer.version(c.path, c.old).defining, stated))
        ]
        if files:
            bases = {file.path: file.accepted for file in files}
            found, _, changes, _ = self._measurer.grade(stated, files, bases)
            worst = [change for change in changes[:1] if change.file.path in bases]
            paths = [*(change.file.path for change in worst), *bases]
            line = next((first_edited_line(self._measurer, change) for change in worst), None)
            yield self._touch(decision, paths, found.drift, found.evidence)._replace(line=line)

    def _has_lost_a_subject(self, stated: Sequence[str]) -> bool:
        after = absent(self._base, stated, *self._pending.outcome(lambda _: True))
        return bool(after and set(after) - set(absent(self._base, after, {})))

    def _of_names(self, decision: Decision) -> Iterator[Touch]:
        if places := self._named.get(decision.id):
            _, line, name = places[0]
            evidence = f"a line with `{name}`, which it names, has changed"
            paths = [path for path, _, _ in places]
            yield self._touch(decision, paths, PARTIAL, evidence)._replace(line=line)

    def _of_paths(self, decision: Decision, signals: Sequence[Signal]) -> Iterator[Touch]:
        cited = {s.term: s.feature.how for s in signals if isinstance(s.feature, Cites)}
        if paths := sorted({s.term for s in signals if not isinstance(s.feature, Cites)}):
            before = (path for glob in decision.areas for path in self._base.tree.matching(glob))
            exists = self._pending.exists
            if not (decision.watched or any(map(exists, before)) or any(map(exists, paths))):
                yield self._touch(decision, paths, DIRECT, LOST_AREAS)._replace(outdates=True)
        elif paths := sorted(path for path, how in cited.items() if how == A_FILE):
            yield self._touch(decision, paths, INCIDENTAL, "its text names this file")
        if paths := paths or sorted(path for path, how in cited.items() if how != A_FOLDER):
            governs = f"it governs {counted(len(paths), 'changed file')}"
            yield self._touch(decision, paths, INCIDENTAL, governs)

    def of(self, decision: Decision, signals: Sequence[Signal]) -> Touch | None:
        """The worst that can be said, with all the files that bear on it."""
        if not self._base.tree.blob(decision.path or ""):  # the change itself brings this decision
            return None
        stated = stated_subjects_of(self._base, decision)
        found = [*self._of_subjects(decision, stated), *self._of_names(decision)]
        found += self._of_paths(decision, signals)
        if not found:
            return None
        worst = max(found, key=lambda touch: severity(touch.change.drift))
        paths = [path for touch in (worst, *found) for path in touch.change.files]
        whole = self._touch(decision, paths, worst.change.drift, worst.change.evidence)
        outdates = any(touch.outdates for touch in found)
        if not (outdates or decision.watched) and decision.id in self.ids:
            outdates = self._has_lost_a_subject(stated)
        return whole._replace(line=worst.line, outdates=outdates)
