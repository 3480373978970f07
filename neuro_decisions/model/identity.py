"""A decision's id: a hash of its words, so that it outlives the commit that first carried it."""

import unicodedata

ID_LENGTH = 12
SHORTEST_PREFIX = 4
SCHEME = "decision://"
FORMERLY = "formerly:"  # before an id, among aliases: one that a corrected reading has changed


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
