"""`why --history`: telling lines, a name, a path and a question apart, and quoting for each."""

import re

from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.blobs import Blobs
from neuro_decisions.history import by_code, by_words, places
from neuro_decisions.history.candidates import OrdinaryCommit, Scored
from neuro_decisions.history.places import CodeLines
from neuro_decisions.history.quotes import QuotedCommit, quoted
from neuro_decisions.history.sentences import stems
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import LONGEST_QUESTION, code_names
from neuro_decisions.model.paths import path_words
from neuro_decisions.recall.why import LINES, spellings
from neuro_decisions.recall.words import of_prose

_MOST_UNASKED = 3
_TAIL = 0.25  # a commit with less than this share of the best score is left out
_MOST_NAMED = 2  # names and files of one question that are traced
_ONLY_BY_CODE = 0.6  # beside one that is found by a question's words

Found = tuple[Scored, str]  # with the text that a quotation should bear on


def _behind(ws: Workspace, blobs: Blobs, passages: list[CodeLines]) -> Found:
    words = (word for listing, lines in passages for n in lines for word in listing.words(n))
    return by_code.behind(ws, blobs, passages), " ".join(words)


def _about_place(ws: Workspace, blobs: Blobs, typed: str) -> Found | None:
    """None unless it names a file, some of its lines, or a folder."""
    if path := places.file_at_head(ws, typed):
        if whole := places.whole_file(ws, blobs, path):
            return by_code.behind(ws, blobs, [whole]), ""
        return by_code.touching(ws, path, is_there=True), ""
    if (at := re.fullmatch(LINES, typed)) and (path := places.file_at_head(ws, at[1])):
        first, last = sorted((int(at[2]), int(at[3] or at[2])))
        return _behind(ws, blobs, [places.lines_of(ws, blobs, path, first, last)])
    for folder in spellings(ws, typed):
        if next(ws.tree.starting_with(f"{folder}/" if folder else ""), None):
            return by_code.touching(ws, folder, is_there=True), ""
    return None


def _about_name(ws: Workspace, blobs: Blobs, name: str) -> Found | None:
    passages = places.definitions_of(ws, blobs, name)
    if not passages and (member := re.fullmatch(r"[A-Z]\w+(?:\.|::|#)(\w{4,})", name)):
        passages = places.definitions_of(ws, blobs, member[1])  # it may be inherited
    return (by_code.behind(ws, blobs, passages), name) if passages else None


def _about_what_is_gone(ws: Workspace, typed: str) -> Found | None:
    for path in spellings(ws, typed) if path_words(typed) else ():
        if scored := by_code.touching(ws, path, is_there=False):
            return scored, ""
    return None


def _relative(scored: Scored) -> Scored:
    best = max((score for score, _ in scored), default=0)
    return [(score / best, commit) for score, commit in scored if score]


def _about_question(ws: Workspace, blobs: Blobs, asked: str, limit: int, patient: bool) -> Found:
    """By its words; and the commits behind the code that it names count for more."""
    words = [word.strip("`'\"?,()").rstrip(".") for word in asked.split()]
    paths = [word for word in words if path_words(word)][:_MOST_NAMED]
    named = [_about_place(ws, blobs, path) for path in paths]
    if not any(named):
        named = [_about_name(ws, blobs, name) for name in code_names(asked)[:_MOST_NAMED]]
    rankings = [(1.0, by_words.answering(ws, of_prose(asked), asked, limit, patient=patient))]
    rankings += [(_ONLY_BY_CODE, scored) for scored, _ in filter(None, named)]
    sums: dict[str, float] = {}
    commits = {}
    for weight, scored in rankings:
        for score, commit in _relative(scored):
            commits[commit.commit] = commit
            sums[commit.commit] = sums.get(commit.commit, 0) + weight * score
    return [(sums[name], commit) for name, commit in commits.items()], " ".join(of_prose(asked))


def _found(ws: Workspace, asked: str, limit: int, patient: bool) -> Found:
    with Blobs(ws.repo) as blobs:
        if found := _about_place(ws, blobs, asked):
            return found
        if len(asked.split()) > 1:
            return _about_question(ws, blobs, asked, limit, patient)
        word = asked.strip("`?")
        if found := _about_name(ws, blobs, word) or _about_what_is_gone(ws, word):
            return found
    if (at := re.fullmatch(LINES, asked)) and path_words(at[1]):
        if patient:
            raise DecisionsError(f"HEAD has no file {at[1]}; ask without a line for a deleted one")
        return [], ""
    # A name or a path is sought as it stands: its parts would be found anywhere.
    words = of_prose(word)
    return by_words.answering(
        ws, [word] if words and word.isascii() else words, word, limit, patient=patient
    ), word


def _distinct(commits: list[OrdinaryCommit]) -> list[OrdinaryCommit]:
    """A merge, its branch's commit and a backport may share a title: the fullest is kept."""
    by_title: dict[str, OrdinaryCommit] = {}
    for commit in commits:
        first = by_title.setdefault(title := commit.sentences[0].text, commit)
        if len(first.sentences) == 1 and len(commit.sentences) > 1:
            by_title[title] = commit
    return list(by_title.values())


def _quotes(ws: Workspace, asked: str, limit: int, *, patient: bool) -> list[QuotedCommit]:
    asked = asked.strip()[:LONGEST_QUESTION]
    if not (asked and limit and ws.repo.head):
        return []
    if not patient or ws.deadline is not None:  # git would fetch old files one at a time
        ws = ws._replace(repo=ws.repo._replace(offline=True))
    scored, about = _found(ws, asked, limit, patient)
    telling = [(score, commit) for score, commit in scored if not commit.says_nothing]
    ranked = sorted(_relative(telling), key=lambda one: (-one[0], one[1].commit))
    best = _distinct([commit for score, commit in ranked if score >= _TAIL])[:limit]
    return [quoted(ws, commit, stems(about)) for commit in best]


def from_history(ws: Workspace, asked: str, limit: int) -> list[QuotedCommit]:
    """What commits that record no decision say of it, the best first."""
    return _quotes(ws, asked, limit, patient=True)


def failing_decisions(ws: Workspace, asked: str, limit: int) -> list[QuotedCommit]:
    """For one who asked for decisions and got none: a few, with no long wait and no refusal."""
    try:
        return _quotes(ws, asked, min(limit, _MOST_UNASKED), patient=False)
    except DecisionsError as error:
        ws.warn(f"commit messages were not searched: {error}")
        return []
