"""The parts of a search by keyword, for pages that filter its matches or have no index."""

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.search.query import TERMS_OF_A_QUESTION
from neuro_decisions.store.index.fulltext import (
    FILLERS,
    STEMMED_APART,
    ranked_ids,
    search_columns,
    search_terms,
)
from neuro_decisions.store.index.records import all_ids, read_records

RULES = {"fillers": sorted(FILLERS), "forms": STEMMED_APART, "question": TERMS_OF_A_QUESTION}


def with_every_word(ws: Workspace, text: str) -> list[str]:
    """Ids, of any status, the best first."""
    return ranked_ids(ws.index, text)


def with_some_word(ws: Workspace, text: str) -> list[str]:
    """Ids, of any status, the best first; or none, if the text is too short to be a question."""
    is_question = len(search_terms(text)) >= TERMS_OF_A_QUESTION
    return ranked_ids(ws.index, text, any_word=True) if is_question else []


def texts(ws: Workspace) -> dict[str, str]:
    """By id: a line for each statement of a decision, with a tab between its columns."""
    found = {}
    for decision, said in read_records(ws.index, all_ids(ws.index)).items():
        lines = ("\t".join(" ".join(text.split()) for text in search_columns(r)) for _, r in said)
        found[decision] = "\n".join(dict.fromkeys(lines))
    return found
