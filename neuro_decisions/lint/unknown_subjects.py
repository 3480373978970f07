"""Whether a decision's subjects are anywhere in the code."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from neuro_decisions.git.grep import Contents, Unanswered
from neuro_decisions.lint.text_checks import UNKNOWN_SUBJECT, Finding, MessageText
from neuro_decisions.model.globs import matches
from neuro_decisions.model.keys import code_names, fold
from neuro_decisions.trailers.vocabulary import SUBJECTS

_MOST_SUBJECTS = 50  # each may cost a search of every file
_LONGEST_DIFF_FOR_A_GUESS = 200_000
_TEMPLATE = re.compile(r"\{|(?<!\w)<\w|…|\.\.\.|^/.*[\\^$]")  # stands for many names
_IN_A_FILE = re.compile(r"(\.\w+)[:#].*")  # `fees.ts:12`
_PATH = re.compile(r"[^\s(]*(?:/[^\s(]*|\.(?:[cmjtp][jst]x?|json|md|py|r[bs]|sh|go|toml|ya?ml))")


def _has(contents: Contents, word: str) -> bool:
    """A name must be spelt as the code spells it; an ordinary word may be part of a name."""
    exactly = word.isascii() and bool(code_names(word))
    pattern = rf"(?<!\w){re.escape(word)}(?!\w)" if exactly else f"(?i){re.escape(word)}"
    found = re.compile(pattern).search
    return bool(
        found(contents.diff)
        or contents.holds(word, exactly=exactly)
        or any(map(found, contents.paths))
    )


def is_present(contents: Contents, subject: str) -> bool:
    if _TEMPLATE.search(subject):
        return True
    if _PATH.fullmatch(place := _IN_A_FILE.sub(r"\1", subject)):
        path = place.removeprefix("./").strip("/")
        literal = max(path.split("*"), key=len).strip("/")
        named = (matches(f"**/{path}", file) for file in contents.paths)
        return literal in contents.diff or any(named) or contents.holds(literal, exactly=False)
    name = re.sub(r"(?<=\w)[(<].*", "", subject)
    # Of `Table.transform`, each part stands on its own in the code; `parse_*` names a family.
    words = re.findall(r"[^\W_]+" if "*" in name else r"\w+", name)
    return all(_has(contents, word) for word in words)


def _guess(contents: Contents, subject: str) -> str | None:
    """The name in the change that was probably meant."""
    words = re.findall(r"\w[\w./-]*\w|\w+", contents.diff[:_LONGEST_DIFF_FOR_A_GUESS])
    parts = (part for word in words for part in re.split(r"[./-]", word))
    names = {fold(name): name for name in (*(re.sub("^[ab]/", "", w) for w in words), *parts)}
    return next((names[n] for n in get_close_matches(fold(subject), names, 1, 0.8)), None)


def unknown_subjects(
    text: MessageText, stated: Iterable[str], contents: Contents
) -> Iterator[Finding]:
    """Only those of `Subjects:`. A backticked name in a rationale may be what was turned down."""
    subjects = dict.fromkeys(stated)
    with contextlib.suppress(Unanswered):
        for subject in list(subjects)[:_MOST_SUBJECTS]:
            if not is_present(contents, subject):
                guess = _guess(contents, subject)
                advice = f"did you mean `{guess}`?" if guess else "check its spelling"
                message = f"`{subject}` is found nowhere in the tree; {advice}"
                yield Finding(UNKNOWN_SUBJECT, message, text.line_of(SUBJECTS, subject))
