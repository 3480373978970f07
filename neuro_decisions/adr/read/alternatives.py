"""The alternatives that a decision file turned down."""

import re

from neuro_decisions.adr.languages import everywhere
from neuro_decisions.adr.markdown import plain
from neuro_decisions.adr.read.outline import Section
from neuro_decisions.adr.read.translation import any_of
from neuro_decisions.model.similarity import chosen_part, option_name, terms
from neuro_decisions.model.text import shorten

MOST_OPTIONS = 50
LONGEST_OPTION = 400

_CHOSEN_ELSEWHERE = any_of(everywhere("prose", "chosen"))
_OPTION = any_of(["option", "alternative", *everywhere("prose", "option")])
_BECAUSE = any_of(["because", *everywhere("prose", "because")])
_CHOSEN = re.compile(
    rf"(?:chosen (?:option|alternative|solution)s?\W*?[:\s]|(?:{_CHOSEN_ELSEWHERE}) ?[:：])\s*(.+)",
    re.IGNORECASE,
)
_MARKED = re.compile(
    rf"[(（\[—–-] ?(?:chosen|selected|accepted|preferred|{_CHOSEN_ELSEWHERE})(?: option)?"
    r"(?:[)）\]:.,]|$)"
    r"|^(?!.*❌).*✅",  # beside a cross, a tick marks an advantage
    re.IGNORECASE,
)
_RECOMMENDED = re.compile(r"[(\[—–-] ?recommended[)\]]?$", re.IGNORECASE)
_LABEL = re.compile(
    rf"(?:(?<![a-z])(?:{_OPTION}) ?#?|^(?=\w[.)] ))(\d+|(?<![a-z])[a-z])(?![a-z])", re.IGNORECASE
)
_NO_OPTION = re.compile(r"(?:n/a\b.*|none|tbd|pros|cons|pros and cons)?\W*", re.IGNORECASE)


def options_in(text: str, section: Section) -> dict[str, str]:
    """Its subheadings; failing those its list items, its table's rows, or its paragraphs.

    Each as plain text, with the Markdown that it came from.
    """
    found: dict[str, list[str]] = {"heading": [], "item": [], "row": [], "paragraph": []}
    tokens = section.tokens
    top = min((token.tag for token in tokens if token.type == "subheading"), default="")
    for at, token in enumerate(tokens):
        opened = [before.type for before in tokens[max(at - 2, 0) : at]]
        if token.type == "subheading" and token.tag == top:
            found["heading"].append(text[slice(*token.meta["title"])])
        elif token.type != "inline":
            continue
        elif opened == ["list_item_open", "paragraph_open"] and token.level == 3:
            found["item"].append(token.content)
        elif opened == ["tr_open", "td_open"]:
            found["row"].append(token.content)
        elif token.level == 1:
            found["paragraph"].append(token.content)
    for passages in found.values():
        options = {shorten(plain(raw), LONGEST_OPTION): raw for raw in passages[:MOST_OPTIONS]}
        if options := {
            name: raw for name, raw in options.items() if not _NO_OPTION.fullmatch(name)
        }:
            return options
    return {}


def not_chosen(options: list[str], title: str, decision: str, *, has_winner: bool) -> list[str]:
    """`has_winner`: a list of "considered options" holds the one that was taken too."""
    unmarked = [option for option in options if not _MARKED.search(option)]
    if not options or unmarked != options:
        return unmarked
    stated = _CHOSEN.search(decision)
    if not stated and not has_winner:
        return options
    choice = chosen_part(stated[1] if stated else decision)
    winner = _by_name(options, stated[1]) if stated else None
    if winner is None:
        winner = _by_label(options, choice)
    if winner is None:
        winner = _by_words(options, choice, certain=has_winner)
    if winner is None:
        winner = next((at for at, x in enumerate(options) if _RECOMMENDED.search(x)), None)
    later = decision.split(". ")[1:] if has_winner else []
    for claim in map(chosen_part, (title, *later)):
        if winner is None:
            winner = _by_words(options, claim, certain=has_winner)
    return [option for at, option in enumerate(options) if at != winner]


def _by_name(options: list[str], stated: str) -> int | None:
    """The option whose words are just those between the quotation marks."""
    quoted = re.split(rf"[\"'”“’»」]\W{{0,2}}(?:{_BECAUSE})|[\"”]\.?$", stated, maxsplit=1)[0]
    words = re.findall(r"\w+", quoted.casefold())
    same = (at for at, x in enumerate(options) if re.findall(r"\w+", x.casefold()) == words)
    return next(same, None)


def _by_label(options: list[str], choice: str) -> int | None:
    label = _LABEL.search(choice.lstrip('"“«* '))
    if not label:
        return None
    for at, option in enumerate(options):
        if (own := _LABEL.match(option)) and own[1].lower() == label[1].lower():
            return at
    return int(label[1]) - 1 if label[1].isdecimal() else None


def _by_words(options: list[str], claim: str, *, certain: bool) -> int | None:
    claimed = terms(claim)

    def likeness(at: int) -> tuple[float, float]:
        name, whole = terms(option_name(options[at])), terms(options[at])
        cover = len(name & claimed) / (min(len(name), len(claimed)) or 1)
        return cover, len(whole & claimed) / (len(whole | claimed) or 1)

    best = max(range(len(options)), key=likeness)
    return best if likeness(best)[0] >= (0.5 if certain else 1) else None
