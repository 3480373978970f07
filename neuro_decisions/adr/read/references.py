"""The links that a decision file states, each by its target and never by its text."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from neuro_decisions.adr import locations
from neuro_decisions.adr.fields import EDGES, Field, Span
from neuro_decisions.adr.file_kinds import SUFFIXES
from neuro_decisions.adr.forge_urls import forge_file
from neuro_decisions.adr.read import statuses
from neuro_decisions.adr.read.translation import in_english
from neuro_decisions.model.citations import CLOSED_LINKS
from neuro_decisions.model.decision import SUPERSEDED, Link
from neuro_decisions.model.identity import QUALIFIED, qualified
from neuro_decisions.model.links import SUPERSEDED_BY

_REPLACES = r"(?:super[sc]ee?des|replaces)"
_VERBS = {
    "relates_to": rf"{statuses.PARTLY} (?:{_REPLACES}|{statuses.REPLACED})"
    rf"|(?:{_REPLACES}|{statuses.REPLACED}) {statuses.PARTLY}"
    rf"|{_REPLACES} (?:parts?|sections?|some)|amend(?:s|ed)|clarifie[sd]|refine[sd]"
    "|extend(?:s|ed)|relate[sd]|complements|depends on|builds on",
    SUPERSEDED_BY: statuses.REPLACED,
    "supersedes": _REPLACES,
    "derives_from": "derive[sd] from",
    **{verb: verb for verb in ("overrides", "constrains", "motivates", "implements")},
}
_VERB = "|".join(rf"(?<![^\W_])(?P<{edge}>{verb})(?![^\W_])" for edge, verb in _VERBS.items())
_TARGET = (
    r"\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"(?:\(\s*+(?P<inline><[^<>\n]*+>|[^()]*+)[^()]*+\)"
    r"|\[(?P<key>[^\[\]]*)\])?"
    r"""|<a\s[^<>]{0,200}?href=["'](?P<href>[^"'<>]*+)[^<>]*+>(?:[^<>]*+</a>)?"""
    r"|(?P<bare>(?:https?|decision)://[^\s<>()`]*[^\s<>().,;`]"
    f"|{QUALIFIED}"
    r"|(?<![\w./-])[\w./-]+\.(?:mdx?|markdown|rst|adoc|asciidoc|html)\b"
    r"|\bADR[-_ #]{0,2}[0-9]{1,6}\b|\b[0-9a-f]{12}\b|(?<![\w./-])0[0-9]{2,3}(?:-[^\W\d_][\w-]*))"
)
_TOKEN = re.compile(f"{statuses.WIKI_LINK.pattern}|{_TARGET}|{_VERB}", re.IGNORECASE)
_OPENING = re.compile(
    rf"[\W_]*(?:this (?:adr |decision |record )?(?:is |was |has been )?)?(?:{_VERB})", re.IGNORECASE
)
_NUMBER = re.compile(r"(?:ADR[-_ ]?#?)?([0-9]{1,6})", re.IGNORECASE)
_BY = re.compile(r"[*_ ]*+(?:by\b|with\b|:)", re.IGNORECASE)
_AFTER_VERB = re.compile(r"[*_ ]*+(?:by[*_ ]*+)?:?[*_ `]*+#?([0-9]{1,4})(?![\w/-])")
# Hugo's `ref`, and Jekyll's `link` and `site.baseurl`.
_SITE_TAG = re.compile(
    r"""\{[{%][<%]? *(?:(?:rel)?ref|link|post_url) +"?([^\s"]+)"? *[>%]?\}?\}|\{\{[\w. ]*\}\}"""
)
# "Supersedes ADR-2's runtime clause", "section 3 of ADR-2", "nothing. See ADR-2".
_PART_BEFORE = re.compile(
    r"(?<!\d)[.;·] |\b(?:nothing|none)\b|\b(?:(?<!all )of|in|from|against)\W*$", re.IGNORECASE
)
_PART_AFTER = re.compile(
    rf"[*_]*(?:['’]s\b|[ ,(—–-]*(?:§|(?:{statuses.PARTLY}|only|sections?|parts?)\b))", re.IGNORECASE
)
_NOTHING = ("", "-", "—", "n/a", "na", "none", "nothing", "tbd", "no")


class Mention(NamedTuple):
    """A link, and the characters of its field's text that name the target."""

    link: Link
    span: Span
    value: str = ""  # the item of a list that it is in


def opens_with_verb(line: str) -> bool:
    return bool(_OPENING.match(in_english(line)))


def values_of(field: Field) -> list[str]:
    """A field as a list. Commas part it, except within braces, brackets or backticks."""
    pieces = field.items or re.findall(
        r"(?:`[^`\n]*`|\{[^{}\n]*\}|\[[^\[\]\n]*\]|[^,\n])+", field.text
    )
    values = (re.sub(r"^[-*+] +|^`(.*)`$", r"\1", piece.strip()).strip("`") for piece in pieces)
    return [value for value in values if value.lower() not in _NOTHING]


def mentions(field: Field, folder: str, definitions: Mapping[str, str]) -> list[Mention]:
    """The links in one field of a file in `folder`."""
    if field.key not in (*EDGES, "status", "links") or field.style == "badge":
        return []
    if field.key in EDGES and field.style != "statement":
        return list(_sparing_the_rest(field, _as_written(field, folder, definitions), folder))
    english = field._replace(text=in_english(field.text))
    found, end = [], 0
    for mention in _sparing_the_rest(english, _as_written(english, folder, definitions), folder):
        if english != field:
            written = english.text[slice(*mention.span)]
            start = max(field.text.find(written, end), end)
            end = start + len(written)
            mention = mention._replace(span=Span(start, end))
        found.append(mention)
    return found


def _sparing_the_rest(field: Field, found: list[Mention], folder: str) -> Iterator[Mention]:
    """To supersede a part of a record retires nothing, and nor does naming it in a remark."""
    end, in_remark = 0, False
    for mention in found:
        if mention.link.type == "supersedes":
            *verbs, lead = re.split(f"(?i){_REPLACES}", field.text[end : mention.span.start])
            in_remark = (in_remark and not verbs) or bool(_PART_BEFORE.search(lead))
            after = in_english(field.text[mention.span.end : mention.span.end + 40])
            if (in_remark and not field.items) or _PART_AFTER.match(after):
                mention = mention._replace(link=Link("relates_to", mention.link.to))
                in_remark = True
        end = mention.span.end
        if not in_remark or _may_be_decision(mention.link.to, folder):
            yield mention


def _as_written(field: Field, folder: str, definitions: Mapping[str, str]) -> list[Mention]:
    if field.key not in EDGES or field.style == "statement":
        return list(_in_prose(field.text, field.key, folder, definitions))
    found = []
    at = 0
    for value in values_of(field):
        at = max(field.text.find(value, at), 0)
        named = list(_in_prose(value, field.key, folder, definitions))
        is_link = "](" in value or statuses.WIKI_LINK.search(value)
        is_name = field.key not in (*CLOSED_LINKS, SUPERSEDED_BY) and not is_link
        if is_name or (not named and (field.in_front_matter or _NUMBER.fullmatch(value))):
            target = value if is_name else _target(value, folder)
            named = [Mention(Link(field.key, target), Span(0, len(value)))]
        found += [Mention(m.link, Span(at + m.span.start, at + m.span.end), value) for m in named]
    return found


def _in_prose(text: str, key: str, folder: str, known: Mapping[str, str]) -> Iterator[Mention]:
    edge = key if key in EDGES else None
    superseded = (
        statuses.status_of(f"superseded by {text}" if key == SUPERSEDED_BY else text) == SUPERSEDED
    )
    end, stated = 0, True
    for token in _TOKEN.finditer(text):
        if key not in EDGES and re.search(" [·|] ", text[end : token.start()]):
            edge = None  # "Superseded · Closes [#29](…)"
        end = token.end()
        written, span = token["bare"] or token["href"], Span(*token.span())
        if token["wiki"]:
            written = _page(token["wiki"], folder)
        elif token["label"] is not None:
            label = token["label"]
            written = token["inline"] or known.get((token["key"] or label).casefold())
            written = written or (label if _NUMBER.fullmatch(label) else None)
            if qualified(label):  # no address could name it better
                written = label.strip("` ")
            if re.fullmatch(rf"{statuses.REPLACED}(?: by)?", label, re.IGNORECASE):
                edge = SUPERSEDED_BY
        elif not written and (key not in EDGES or token.lastgroup == "relates_to"):
            edge = token.lastgroup
            if edge == SUPERSEDED_BY and not statuses.speaks_of_the_whole(text[: token.start()]):
                edge = "relates_to"  # "Section 3 is superseded by" leaves the rest in force
            # After a bare "Superseded", a link may as well lead to a ticket.
            stated = edge != SUPERSEDED_BY or bool(_BY.match(text, end))
            if number := _AFTER_VERB.match(text, token.end()):
                written, span = number[1], Span(*number.span(1))
        if not edge or not written or written.startswith("#"):
            continue
        kind = "relates_to" if edge == SUPERSEDED_BY and not superseded else edge
        target = _target(_address(written), folder)
        if (kind != "relates_to" and stated) or _may_be_decision(target, folder):
            yield Mention(Link(kind, target), span)


def _address(written: str) -> str:
    """Less a link's title, and a site generator's tags."""
    untitled = re.split(r"""\s["']""", _SITE_TAG.sub(r"\1", written[:2000]))[0]
    return untitled.strip("<> \n")


def target_of(written: str, folder: str) -> str:
    """What a link's target, or a whole wiki link, names in a file in `folder`."""
    wiki = statuses.WIKI_LINK.fullmatch(written)
    return _target(_page(wiki["wiki"], folder) if wiki else written, folder)


def _page(link: str, folder: str) -> str:
    """What a wiki link names, as a Markdown link or a file's name would."""
    page = re.split(r"\\?\||#", link)[0].strip()
    above, _, name = page.rpartition("/")
    stem = name.rpartition(".")[0] if name.lower().endswith(SUFFIXES) else name
    if not name or _NUMBER.fullmatch(page):
        return page or "#"
    if not above and not stem.isalnum():
        return stem  # a wiki finds a page by its name, in any folder
    file = f"{name}.md" if name == stem else name
    if not above or f"/{folder}".endswith(f"/{above}"):
        return file
    return f"{above}/{file}" if above.startswith((".", "/")) else f"/{above}/{file}"


def _may_be_decision(target: str, folder: str) -> bool:
    if qualified(target):
        return True
    if hosted := forge_file(target):
        files = (path for path in hosted.paths if path.lower().endswith(SUFFIXES))
        return any(_may_be_decision(path, folder) for path in files)
    if "://" in target or not target.lower().endswith(SUFFIXES):
        return not target.startswith("http") and "/" not in target.removeprefix("decision://")
    homes = (folder, locations.home_of(f"{folder}/README.md"))
    beside = locations.home_of(target) in homes or locations.usual_folder(target)
    return bool(beside) and locations.is_record_name(target)


def _published(path: str) -> str | None:
    """The name of the record that a site shows at `0002-b.html` or `../0002-b/`."""
    page = re.sub(r"(?:/index)?\.html?$|/$", "", path)
    name = page.rpartition("/")[2]
    if re.fullmatch(r"0[0-9]+", name) or (name != path and name.lower().startswith("adr")):
        number = _NUMBER.fullmatch(name)
        return f"ADR-{int(number[1])}" if number else name
    is_page = path.endswith(".html") or ("." not in name and locations.is_numbered(f"{name}.md"))
    return name if is_page and not name.isalnum() else None


def _target(written: str, folder: str) -> str:
    """`ADR-7`, a path from the top of the repository, or else what was written."""
    if number := _NUMBER.fullmatch(written.replace(" #", " ")):
        return f"ADR-{int(number[1])}"
    path = unquote(re.split("[#?]", written)[0])
    if "://" in written or qualified(written):
        return written
    if not path.lower().endswith(SUFFIXES):
        return _published(path) or written
    from_top = path.startswith(("/", f"{folder.partition('/')[0]}/")) or re.match(r"\.\w+/", path)
    return locations.within("" if from_top else folder, path.lstrip("/")) or written
