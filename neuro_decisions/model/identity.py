"""A decision's id: a hash of its words, so that it outlives the commit that first carried it."""

import re
import unicodedata

ID_LENGTH = 12
SHORTEST_PREFIX = 4
SCHEME = "decision://"
FORMERLY = "formerly:"  # before an id, among aliases: one that a corrected reading has changed

REPOSITORY = r"(?:[A-Za-z0-9_][A-Za-z0-9_.+-]{0,99}/){1,9}[A-Za-z0-9_.+-]{0,99}[A-Za-z0-9_+-]"
# `acme/platform#ADR-3`. With digits alone it is a ticket, and after a page's name an anchor.
QUALIFIED = (
    rf"(?<![\w./+-]){REPOSITORY}(?i:(?<!\.md)(?<!\.mdx)(?<!\.rst)(?<!\.adoc)(?<!\.html)#"
    r"(?:ADR[-_ ]?[0-9]{1,7}|[0-9a-f]{12}|(?=[0-9]*[a-f])[0-9a-f]{4,11}|r-[0-9a-z]{4,60}))(?![\w-])"
)


def decision_id(text: str) -> str:
    """The id of a rationale, of a lore record's reason lines, or of an ADR's path."""
    import hashlib  # loads OpenSSL, which a hook with a current index never needs

    canonical = " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(". ")
    return hashlib.sha256(canonical.encode("utf-8", "surrogateescape")).hexdigest()[:ID_LENGTH]


def bare_reference(reference: str) -> str:
    """A reference as typed, without its scheme, quoting or case."""
    bare = reference.strip().strip("`").lower().removeprefix(SCHEME)
    number = bare.removeprefix("adr").lstrip("-_ ")
    if bare.startswith("adr") and number.isascii() and number.isdigit():
        return f"adr-{number.lstrip('0') or 0}"
    return bare


def is_id_prefix(text: str) -> bool:
    return SHORTEST_PREFIX <= len(text) <= ID_LENGTH and not text.strip("0123456789abcdef")


def qualified(reference: str) -> tuple[str, str] | None:
    """The repository and the bare reference of one that names a decision elsewhere."""
    typed = reference.strip().strip("`").removeprefix(SCHEME)
    if "#" not in typed or not re.fullmatch(QUALIFIED, typed):
        return None
    repository, _, name = typed.partition("#")
    return repository.lower(), bare_reference(name)


def without_qualified(text: str) -> str:
    """So that another repository's ADR-3 is not taken for ours."""
    return re.sub(QUALIFIED, " ", text) if "#" in text and "/" in text else text
