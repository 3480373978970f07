"""Recall keys: what a decision is filed under, and what a question looks up.

Both sides reduce to exact strings, so that recall is an index look-up:

    roundfee          a name, in any case or convention
    table.transform   a qualified name, in any language's punctuation
    retry policy      a subject of several words
    `table            an ordinary word, which counts only where it is written as code
    =WAL              an ordinary word, which counts only in this very case
    .transform        the last part of a qualified name, written as code
    ~手数料           a name in a script without spaces, which is sought as a substring
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from neuro_decisions.model.paths import is_generic
from neuro_decisions.model.statements import MENTIONED, STATED, WORD, Record
from neuro_decisions.model.text import is_unspaced, storable

SUBSTRING = "~"
LONGEST_QUESTION = 20_000
_MOST_NAMES_FROM_THE_MIDDLE = 5_000
_LONGEST_NAME = 300
_LONGEST_PHRASE = 3

# Groups: a backtick or sigil before the name, the name, a bracket or backtick after it. Those of
# "well...then", "this--that" and "file(s)" are punctuation.
_NAME = re.compile(
    r"(`|(?<![\w.])(?:--|[@$.:#]))?(\w+(?:(?:::|->|[-.#:/\\$])\w+)*)[?!]?(\((?!s\))|`)?"
)
# Arguments, type parameters, an index, an arity, and the method before a route.
_AROUND_A_NAME = r"(?<=\w)(\(.*|<.*>|\[.*\]|/\d$)|^(GET|POST|PUT|PATCH|DELETE) (?=/)"
_QUALIFIER = re.compile(r"::|->|[.#:/\\$]")

_EVERYDAY_WORDS = """
    a add again ahead all an and any are as at be branch bug build but by can change check code
    commit continue do does done error errors file files fix for from get go help how i if in is it
    let look make merge more my new next no none not now of ok okay on or please pr pull push read
    review run set so start stop test tests thanks that the then this to try up update use we what
    when why with work write yes you
"""
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())
_NAMES_THAT_ONLY_LOOK_LIKE_CODE = """
    github gitlab bitbucket javascript typescript macos ios iphone powershell youtube openai chatgpt
    vscode nodejs node.js e.g i.e and.or prs apis ids urls oauth graphql postgresql mysql sqlite
    mongodb pypi
"""
# What `setUp` or `read_only` folds to is also said in plain speech.
_COMPOUND_WORDS = """
    backup builtin callback checkout cleanup dryrun email endtoend filename followup frontend
    backend login logout output readme readonly realtime rerun rollback setup shutdown signup
    startup timeout todo toplevel inprogress uptodate username workflow
"""
_NOT_CODE = frozenset(_NAMES_THAT_ONLY_LOOK_LIKE_CODE.split())
_COMPOUNDS = frozenset(_COMPOUND_WORDS.split())
_PROGRAMS = (
    "npm",
    "npx",
    "pnpm",
    "yarn",
    "git",
    "gh",
    "make",
    "cargo",
    "go",
    "uv",
    "pip",
    "docker",
)
_FILE_ENDINGS = "c cc cjs cpp cs css go h html java js json jsx md mjs py rb rs sh toml ts tsx txt"
_EXTENSIONS = frozenset([*_FILE_ENDINGS.split(), "yaml", "yml"])


def fold(name: str) -> str:
    """The same string for `roundFee`, `round_fee`, `round-fee` and `ROUND_FEE`."""
    return name.casefold().replace("_", "").replace("-", "")


def _spaced(text: str) -> str:
    """Text in which `\\w+` finds names: composed, with marks made letters and no unspaced runs."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    table: dict[int, str] = {}
    for character in set(text):
        if is_unspaced(character):
            table[ord(character)] = " "
        elif unicodedata.category(character)[0] == "M":  # Indic vowel signs are part of a word
            table[ord(character)] = f"m{ord(character)}"
    return text.translate(table)


def _looks_like_code(word: str) -> bool:
    """Whether no one would write this word in an ordinary sentence."""
    if "_" in word:
        return True
    tail = word[1:]
    return "-" not in word and tail != tail.lower() and word != word.upper()


def is_coined(word: str) -> bool:
    """Whether it was made up for code, and is not also the name of a product or a plain word."""
    spoken = fold(word) in _NOT_CODE or fold(word) in _COMPOUNDS
    return _looks_like_code(word.strip("_")) and not spoken and not word[0].isdigit()


def _word_keys(word: str, *, stated: bool) -> list[str]:
    folded = fold(word)
    if not folded or folded.isdigit():
        return []
    inner = word.strip("_")  # folding leaves of `__tests__` an ordinary word
    if stated and folded not in _EVERYDAY and inner == word:
        return [folded]
    spoken = folded in _COMPOUNDS or folded in _NOT_CODE
    if not spoken and (_looks_like_code(inner) or not inner.isalpha()):
        return [folded]
    shouted = word.isupper() and folded in _EVERYDAY
    return [f"`{folded}", *([f"={word}"] if word[0].isupper() and not (spoken or shouted) else [])]


def subject_keys(subject: str, *, stated: bool = False) -> list[str]:
    """The keys of a name. An ordinary word needs no backticks only if its author `stated` it."""
    if not subject.isascii() and any(map(is_unspaced, subject)):
        return [SUBSTRING + substring_form(subject.partition("(")[0])]
    bare = re.sub(_AROUND_A_NAME, "", subject)
    names = [match[2] for match in _NAME.finditer(_spaced(bare))]
    if len(names) > 1 and " " in bare:
        words = [fold(name) for name in names]
        return [" ".join(words[:_LONGEST_PHRASE]), "".join(words)]
    parts = [part for name in names for part in _QUALIFIER.split(name)]
    if len(parts) < 2:
        marked = subject.startswith(("-", ".", "/", "$")) or subject.endswith(("/", "*"))
        return _word_keys(parts[0], stated=stated and not marked) if parts else []
    folded = [fold(part) for part in parts]
    keys = [".".join(folded[start:]) for start in range(len(folded) - 1)]
    if folded[-1] not in _EXTENSIONS or subject.endswith(")"):
        return [*keys, f".{folded[-1]}"]
    # Many folders have an index.ts, so it goes by its folder's name too.
    return keys[:-1] if len(parts) > 2 and is_generic(parts[-2]) else keys


def substring_form(text: str) -> str:
    return fold(_QUALIFIER.sub(".", unicodedata.normalize("NFKC", text)))


def _code_words(text: str) -> Iterator[str]:
    for before, name, after in _NAME.findall(_spaced(text)):
        if len(name) > _LONGEST_NAME or fold(name) in _NOT_CODE:
            continue
        # The first word in `npm run build` names a program, not the code.
        if before == "--" or (before == "`" and after) or after == "(" or "::" in name:
            yield from subject_keys(name)
        elif "." in name and "/" not in name and not (name[0].isdigit() or is_generic(name)):
            yield from subject_keys(name)[:1]
        if not name.isalpha() or _looks_like_code(name):
            for part in re.split(r"[^\w]+", name):
                if _looks_like_code(part) and fold(part) not in _NOT_CODE:
                    yield from _word_keys(part, stated=False)


def record_keys(record: Record) -> dict[str, int]:
    """Each key of a record, with the strongest way in which it holds."""
    keys: dict[str, int] = {}
    if not record.stated:
        text = " ".join((record.rationale, *record.rejected, *record.constraints))
        keys.update(dict.fromkeys(_code_words(text), WORD))
    for subject in record.mentioned:
        keys.update(dict.fromkeys(subject_keys(subject), MENTIONED))
    for subject in record.stated:
        keys.update(dict.fromkeys(subject_keys(subject, stated=True), STATED))
    keys.pop("", None)
    return keys


def definition_keys(names: Iterable[str]) -> set[str]:
    return {key for name in names for key in subject_keys(name)}


def _name_keys(name: str, as_code: bool, called: bool) -> Iterator[str]:
    parts = _QUALIFIER.split(name) if not name.isalnum() else [name]
    folded = [fold(part) for part in parts]
    for start in range(len(parts) - 1):
        for end in range(start + 2, min(start + 6, len(parts)) + 1):
            yield ".".join(folded[start:end])
    # The pieces of a path, of an address or of "and/or" are not written as code.
    ending = folded[-1] if len(parts) > 1 and not called else ""
    is_path = "/" in name or ending in _EXTENSIONS or ending in ("com", "org")
    qualified = len(parts) > 1 and not parts[0].isdigit()  # "1.read it" is a step in a list
    for position, part in enumerate(parts):
        code = _looks_like_code(part) and folded[position] not in _NOT_CODE
        code = code or (not is_path and (as_code or qualified))
        if code or not is_path:
            yield folded[position]
        if code:
            yield f"`{folded[position]}"
            # `rows.transform()` may be Table's; `Other.transform` is not.
            if not position or not parts[position - 1][:1].isupper():
                yield f".{folded[position]}"
        if "-" in part:
            yield from (fold(word) for word in part.split("-") if _looks_like_code(word))


def code_names(text: str, *, as_code: bool = False) -> list[str]:
    """The last parts of the names that a text writes as code, spelt as they are there."""
    found = (
        (_QUALIFIER.split(name)[-1], as_code or bool(before or after))
        for before, name, after in _NAME.findall(text[:LONGEST_QUESTION])
    )
    return list(dict.fromkeys(name for name, marked in found if marked or _looks_like_code(name)))


def excerpt(text: str) -> str:
    """A long text's two ends, and the words that look like code or paths from between them."""
    text = storable(text)
    if len(text) <= LONGEST_QUESTION:
        return text
    half = LONGEST_QUESTION // 2
    middle = dict.fromkeys(text[half - _LONGEST_NAME : -half + _LONGEST_NAME].split())
    telling = re.compile(r"[a-z][A-Z]|\w[_./(]\w|`").search
    names = [word[:_LONGEST_NAME] for word in middle if telling(word, 0, _LONGEST_NAME)]
    return "\n".join((text[:half], *names[:_MOST_NAMES_FROM_THE_MIDDLE], text[-half:]))


def _commands_unquoted(text: str) -> str:
    """The backticks of `npm run build` do not make names of its words."""
    first, *pieces = text.split("`")
    joined, closing = [first], False
    for piece in pieces:
        opening = not closing and " " in piece and piece.partition(" ")[0] in _PROGRAMS
        joined += [" " if opening or closing else "`", piece]
        closing = opening
    return "".join(joined)


def question_keys(question: str, *, as_code: bool = False) -> dict[str, str]:
    """The keys to look up, each with the words that it came from."""
    text = _spaced(_commands_unquoted(question))
    keys: dict[str, str] = {}
    seen: set[tuple[str, bool, bool]] = set()
    recent: list[str] = []
    for match in _NAME.finditer(text):
        before, name, after = match.groups()
        if len(name) > _LONGEST_NAME:
            continue
        written = (name, as_code or bool(before or after), after == "(")
        if written not in seen:
            seen.add(written)
            for key in _name_keys(*written):
                keys.setdefault(key, name)
        if name[0].isupper() and name.isalpha():
            lead = text[max(match.start() - 3, 0) : match.start()].rstrip(" ")
            if name.isupper() or lead[-1:].isalnum() or lead.endswith((",", "=")):
                keys.setdefault(f"={name}", name)
        recent = [*recent[1 - _LONGEST_PHRASE :], name]
        for start in range(len(recent) - 1):
            phrase = " ".join(recent[start:])
            keys.setdefault(fold(phrase), phrase)
    return keys
