"""Naming a grade or a measurement by all that it rests on."""

from neuro_decisions.store.index.tree import Tree

# Raise this whenever the same files could be measured or judged differently.
_RULES_VERSION = 3
_PRIME = 2**128 - 159


def cache_key(kind: str, *facts: object) -> str:
    """A short name for these facts. Importing hashlib would cost more than reading the grade."""
    return f"{kind}{_RULES_VERSION}:{int.from_bytes(ascii(facts).encode()) % _PRIME:x}"


def attribute_files(tree: Tree) -> dict[str, str]:
    """The blob of each .gitattributes at HEAD, by its folder. Every clone has the same."""
    parts = (
        (path.rpartition("/"), blob) for path, blob in sorted(tree.named(".gitattributes").items())
    )
    return {a + slash: blob for (a, slash, name), blob in parts if name == ".gitattributes"}
