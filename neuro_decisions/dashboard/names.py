"""What decision files are called, and which decision a name in a text means."""

from collections import defaultdict
from collections.abc import Mapping

from neuro_decisions.adr import locations
from neuro_decisions.adr.forge_urls import forge_file, repository_at
from neuro_decisions.adr.read.references import target_of
from neuro_decisions.git.config import remote_urls
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.decision import Decision
from neuro_decisions.model.identity import SCHEME
from neuro_decisions.search.completions import numbers


class Names:
    def __init__(self, ws: Workspace, decisions: Mapping[str, Decision]) -> None:
        self._ids = decisions.keys()
        self._remotes = set(map(repository_at, remote_urls(ws.repo)))
        self.numbers = numbers(ws)  # by id: `ADR-7`
        self._files: defaultdict[str, dict[str, str]] = defaultdict(dict)  # each id's folder
        for decision in decisions.values():
            if decision.path:
                if (number := locations.number_of(decision.path)) is not None:
                    self.numbers.setdefault(decision.id, f"ADR-{number}")  # shared with another
                folder, _, file = decision.path.rpartition("/")
                names = decision.path, file.rpartition(".")[0], self.numbers.get(decision.id)
                for name in filter(None, names):
                    self._files[name][decision.id] = folder

    def meant(self, written: str, writer: Decision) -> str | None:
        """The id that a link's target, a wiki link or `ADR-7` means in a decision's text."""
        if (bare := written.removeprefix(SCHEME)) in self._ids:
            return bare
        folder = (writer.path or "").rpartition("/")[0]
        hosted = forge_file(written)
        ours = hosted.paths if hosted and hosted.repository in self._remotes else ()
        for name in ours or [target_of(written, folder)]:
            files = self._files.get(name, {})
            if len(found := [one for one in files if files[one] == folder] or [*files]) == 1:
                return found[0]
        return None
