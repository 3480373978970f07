"""The names in a decision file that the code defines."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import islice

from neuro_decisions.git import trees
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.index.defined_names import MOST_CANDIDATES, is_source
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.lint.scope.text import Citation
from neuro_decisions.model.keys import code_names
from neuro_decisions.source.definitions import defining
from neuro_decisions.source.languages import PARSED_SUFFIXES
from neuro_decisions.source.roles import SOURCE, role_of
from neuro_decisions.store.refusal_log import RefusalLog

_MOST_SOUGHT = 25  # each is a search of every file
_MOST_HOMES = 2  # a name that more files define does not say which is meant
# A name, bare or called, or a setting with its value.
_NAME = re.compile(r"([^\W\d][\w-]*(?:(?:\.|::|#)[^\W\d][\w-]*)*)(?:\(.*\)|(?: ?=|:) ?\S+)?")


def _distinctive(cited: Sequence[Citation]) -> dict[str, Citation]:
    names: dict[str, Citation] = {}
    for citation in cited:
        found = _NAME.fullmatch(citation.text)
        if found and code_names(found[1]) and (citation.decisive or citation.times > 1):
            names.setdefault(found[1], citation)
    return names


def defined(
    ws: Workspace, cited: Sequence[Citation], among: Set[str]
) -> Iterator[tuple[str, Citation, list[str]]]:
    """Each name, where it is cited, and the files that define it: one that is cited, if any is."""
    if ws.repo.head is None:
        return
    refusals, said = RefusalLog(ws.repo), {citation.text for citation in cited}
    with Blobs(ws.repo) as blobs:
        for name, citation in islice(_distinctive(cited).items(), _MOST_SOUGHT):
            word = re.split(r"[.:#]", name)[-1]
            mentioning = trees.files_mentioning(ws.repo, ws.repo.head, [word], PARSED_SUFFIXES)
            code = [p for p in mentioning if p in among and is_source(p) and role_of(p) == SOURCE]
            homes = [
                path
                for path in (code if len(code) <= MOST_CANDIDATES else ())
                if defining(path, blobs.read(str(ws.tree.blob(path))) or b"", name, refusals)
            ]
            if 0 < len(homes) <= _MOST_HOMES:
                yield name, citation, [path for path in homes if path in said] or homes
