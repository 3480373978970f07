"""Imports point down, and the rules stay pure."""

import ast
from pathlib import Path

import neuro_decisions

PACKAGE = Path(neuro_decisions.__file__).parent
LAYERS = {"errors": 0, "rules": 1, "git": 2, "store": 2, "core": 3}  # any other is above these
IMPURE = {"os", "pathlib", "sqlite3", "sqlite_utils", "subprocess", "click", "rich"}


def imports():
    """The part of the package that each import stands in, and what it imports."""
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path.name, part, f"{node.module}.{a.name}") for a in node.names)


def test_no_layer_imports_one_above_or_beside_it():
    upward = [
        (file, name)
        for file, part, name in imports()
        if part in LAYERS and name.startswith("neuro_decisions.")
        if (target := name.split(".")[1]) not in (part, "__version__")
        if LAYERS.get(target, 9) >= LAYERS[part]
    ]
    assert upward == []


def test_the_rules_touch_no_file_process_or_terminal():
    found = [(f, n) for f, part, n in imports() if part == "rules" and n.split(".")[0] in IMPURE]
    assert found == []
