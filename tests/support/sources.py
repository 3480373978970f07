"""The package's source, as syntax trees and as a graph of imports."""

import ast
from pathlib import Path
from typing import NamedTuple

import neuro_decisions

NAME = neuro_decisions.__name__
PACKAGE = Path(neuro_decisions.__file__).parent


def _name(path):
    return ".".join((NAME, *path.relative_to(PACKAGE).with_suffix("").parts)).removesuffix(
        ".__init__"
    )


TREES = {_name(path): ast.parse(path.read_bytes()) for path in sorted(PACKAGE.rglob("*.py"))}


class Import(NamedTuple):
    module: str
    target: str
    deferred: bool  # inside a function, or only for the type checker


def part_of(module):
    """The package, or the lone module, at the top level. Empty for the top itself."""
    return f"{module}..".split(".")[1]


def nodes(kind):
    """Each node of this kind, with the module that it stands in."""
    return [
        (m, node) for m, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)
    ]


def _run_at_once(tree):
    """The statements at the top, in the `else` of an `if TYPE_CHECKING`, or in a `try` there."""
    found = [*tree.body, *(node for top in tree.body for node in getattr(top, "orelse", ()))]
    return found + [node for top in found if isinstance(top, ast.Try) for node in top.body]


def _imports():
    for module, node in nodes(ast.Import | ast.ImportFrom):
        assert not getattr(node, "level", 0), f"{module} has a relative import"
        for alias in node.names:
            target = alias.name
            if isinstance(node, ast.ImportFrom):
                inner = f"{node.module}.{alias.name}"
                target = inner if inner in TREES else node.module
            yield Import(module, target, node not in _run_at_once(TREES[module]))


IMPORTS = sorted(set(_imports()))
