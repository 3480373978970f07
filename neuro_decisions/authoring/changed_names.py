"""The definitions that a change adds, alters or removes: the likely subjects of its decision."""

from collections.abc import Sequence

from neuro_decisions.git.blobs import Blobs
from neuro_decisions.git.diffs import FileChange
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.citations import is_test
from neuro_decisions.source.definitions import changed_definitions, definitions
from neuro_decisions.source.generated import is_generated_path, looks_generated
from neuro_decisions.source.languages import has_definitions, settings_form
from neuro_decisions.source.roles import DATA, role_of
from neuro_decisions.store.refusal_log import RefusalLog

_MOST_FILES = 100


def written_paths(ws: Workspace, changes: Sequence[FileChange]) -> list[str]:
    """The changed files that people wrote, less the tests unless there is nothing else."""
    paths = [change.renamed_to or change.path for change in changes]
    written = [path for path in paths if not is_generated_path(path, ws.settings.generated)]
    return [path for path in written if not is_test(path)] or written


def changed_names(ws: Workspace, changes: Sequence[FileChange]) -> list[str]:
    """The keys of settings count only where no code changed: they often ride along with it."""
    paths = [p for p in written_paths(ws, changes) if has_definitions(p) and role_of(p) != DATA]
    code = [path for path in paths if not settings_form(path)]
    settings = [path for path in paths if settings_form(path)]
    return _names_in(ws, changes, code) or _names_in(ws, changes, settings)


def _names_in(ws: Workspace, changes: Sequence[FileChange], paths: Sequence[str]) -> list[str]:
    """Those that were there before come first, then the public ones, then the longest."""
    code = set(paths[:_MOST_FILES])
    ranks: dict[str, tuple[bool, bool, int]] = {}
    refusals = RefusalLog(ws.repo)
    with Blobs(ws.repo) as blobs:
        for change in changes:
            path = change.renamed_to or change.path
            if path not in code or change.old == change.new:
                continue
            old, new = (blobs.read(blob) if blob else b"" for blob in (change.old, change.new))
            if old is None or new is None or looks_generated(path, new or old):
                continue
            before, after = (
                {d.name: len(d.text) for d in definitions(path, s, refusals)} for s in (old, new)
            )
            changed = changed_definitions(path, old, new, refusals)
            whole = {name for name in changed if (name in before) != (name in after)}
            for name in changed:
                if name.rpartition(".")[0] not in whole:  # a new class stands for its methods
                    private = name.rpartition(".")[2].startswith("_")
                    ranks[name] = (name in whole, private, -(before | after)[name])
    return sorted(ranks, key=ranks.__getitem__)
