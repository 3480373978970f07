"""The rules of docs/architecture.md."""

import ast
import graphlib
import re
import subprocess
from collections import Counter

import pytest

from support.repos import ROOT
from support.sources import IMPORTS, NAME, PACKAGE, TREES, nodes, part_of

ORDER = re.findall(
    r"(?m)^\| `(\w+)(?:/|\.py)` \|", (ROOT / "docs/architecture.md").read_text("utf-8")
)
FRONT_ENDS = {"api", "cli", "dashboard", "mcp"}
HOOKS = {"agents", "githooks"}
PURE = {"model", "source", "trailers", "adr"}
MOST_MODULES = 20
SQL = re.compile(
    r"\b(SELECT .*FROM|INSERT .*INTO|DELETE FROM|UPDATE \w+ SET|CREATE (\w+ )?TABLE|PRAGMA \w)"
    r"|^(SELECT |WHERE |BEGIN)",
    re.DOTALL,
)
# Its commits are what the demo shows a person typing.
SPELLS_GIT = {f"{NAME}.cli.story"}


def importers(*targets):
    """The modules that import any of these, or anything in them."""
    for target in targets:
        assert not target.startswith(NAME) or target in TREES, f"there is no {target}"
    starts = tuple(f"{target}." for target in targets)
    return {found.module for found in IMPORTS if f"{found.target}.".startswith(starts)}


def parts(modules):
    return set(map(part_of, modules))


def strings():
    return [(m, node.value) for m, node in nodes(ast.Constant) if isinstance(node.value, str)]


def uses(*names):
    """The modules in which any of these stands as a name or an attribute."""
    named = nodes(ast.Name | ast.Attribute)
    return {m for m, node in named if getattr(node, "id", getattr(node, "attr", "")) in names}


def test_the_table_in_the_manual_is_the_folder_listing():
    assert sorted(ORDER) == sorted(parts(TREES) - {"", "__main__"})


def test_a_package_imports_only_those_above_it_in_the_table():
    upward = [
        found
        for found in IMPORTS
        if found.target in TREES and {part_of(found.module), part_of(found.target)} <= {*ORDER}
        if ORDER.index(part_of(found.target)) > ORDER.index(part_of(found.module))
    ]
    assert upward == []


def test_no_imports_run_in_a_circle_however_late_they_are_made():
    graph = {module: set() for module in TREES}
    for found in IMPORTS:
        # The top's `__version__` is there before it goes on to offer the API.
        if found.target in TREES and found.target != NAME:
            graph[found.module].add(found.target)
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


def test_no_folder_but_the_commands_has_more_than_twenty_modules():
    sizes = Counter(path.parent.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))
    assert {folder for folder, size in sizes.items() if size > MOST_MODULES} == {"cli/commands"}


def test_nothing_is_named_for_a_layer_or_for_nothing():
    vague = {"core", "rules", "utils", "util", "helpers", "common", "misc", "manager"}
    assert [module for module in TREES if vague & set(module.split("."))] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name.lstrip("_") for _, node in nodes(ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_tests_mirror_the_packages():
    folders = {path.parent.name for path in (ROOT / "tests").glob("*/test_*.py")}
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert folders - {"system"} <= packages
    assert packages - folders == {"git"}  # every test goes through it


def test_the_pure_packages_touch_no_file_process_or_terminal():
    impure = ("os", "pathlib", "subprocess", "click", "rich", f"{NAME}.git", f"{NAME}.store")
    assert parts(importers(*impure)) & PURE == set()


def beside_the_hubs(modules):
    return parts(module for module in modules if not module.startswith(f"{NAME}.hub.database."))


def test_sql_is_in_the_store_alone_or_in_the_hubs_database():
    assert beside_the_hubs(module for module, text in strings() if SQL.search(text)) == {"store"}
    assert beside_the_hubs(importers("sqlalchemy", "alembic", "psycopg")) == set()
    assert parts(importers("sqlite3", "_sqlite3", "sqlite_utils")) == {"store"}
    assert beside_the_hubs(uses("execute", "executemany", "executescript", "rollback")) == {"store"}


def test_no_query_reaches_into_the_json_of_a_record():
    reaching = re.compile(r"\$\[|json_(extract|array_length|\w+\(body)|body *->")
    assert [text for m, text in strings() if part_of(m) == "store" and reaching.search(text)] == []


def test_no_query_compares_a_baseline_with_head():
    """That is what makes a decision STALE, and `status` alone works it out."""
    queries = [
        text for module, text in strings() if part_of(module) == "store" and "SELECT" in text
    ]
    assert any("FROM changes" in text for text in queries)
    assert [t for t in queries if re.search(r"\bblob\b", t) and re.search(r"\bchanges\b", t)] == []


def test_sqlite_utils_makes_every_write_to_the_status_store():
    writes = re.compile(r"\b(INSERT|UPDATE|DELETE|CREATE|ALTER|REPLACE)\b")
    local = [text for module, text in strings() if module.startswith(f"{NAME}.store.local")]
    assert any(map(SQL.search, local)) and not any(map(writes.search, local))


def test_git_commands_are_in_git_alone():
    listed = subprocess.run(["git", "--list-cmds=builtins"], capture_output=True, text=True)
    commands = set(listed.stdout.split())
    runners = ("read", "ask", "start", "stream", "write", "command")
    spelling = {
        module
        for module, call in nodes(ast.Call)
        if getattr(call.func, "attr", "") in runners and call.args
        if re.search(r"repo(sitory)?\.\w+$", ast.unparse(call.func))
        or (getattr(call.args[0], "value", None) in commands and call.func.attr != "command")
    }
    spelling |= {
        module
        for module, words in nodes(ast.List | ast.Tuple)
        if [getattr(word, "value", None) for word in words.elts[:1]] == ["git"]
        if isinstance(words.elts[1], ast.Starred)
        or getattr(words.elts[1], "value", None) in commands
    }
    assert parts(spelling - SPELLS_GIT) == {"git"}
    assert parts(uses("Started")) == {"git"}


def test_only_the_facade_opens_a_workspace_for_a_front_end_or_retries():
    assert parts(uses("open_workspace")) & {*FRONT_ENDS, *HOOKS, "watch", "upkeep"} == set()
    assert uses("IndexDiscarded") == {f"{NAME}.facade", f"{NAME}.index.opening"}
    assert parts(importers(f"{NAME}.facade")) >= {*FRONT_ENDS, *HOOKS, "watch"}


def test_no_front_end_grades_or_reads_a_store_itself():
    assert parts(importers(f"{NAME}.drift.grading")) & {*FRONT_ENDS, "watch"} == set()
    assert parts(importers(f"{NAME}.store")) & FRONT_ENDS == set()


def test_only_what_starts_a_process_asks_for_the_current_folder():
    asking = uses("getcwd", "curdir", "cwd", "chdir")
    assert parts(asking) <= FRONT_ENDS | HOOKS


def test_signals_hold_no_weight():
    signals = [module for module in TREES if module.startswith(f"{NAME}.recall.signals.")]
    fractions = {m for m, node in nodes(ast.Constant) if isinstance(node.value, float)}
    assert signals and fractions.isdisjoint(signals)
    assert f"{NAME}.recall.ranking" not in fractions
    for weighing in ("ranking", "weights"):
        assert importers(f"{NAME}.recall.{weighing}").isdisjoint(signals)


def is_a_truth(node):
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", getattr(node.func, "attr", ""))
        return bool(re.match(r"bool$|any$|all$|_?is|_?has_|.*with$", name))
    return isinstance(node, ast.Compare | ast.BoolOp) or isinstance(getattr(node, "op", 0), ast.Not)


@pytest.mark.parametrize("kind", [ast.BinOp, ast.AugAssign])
def test_nothing_is_multiplied_by_a_truth_in_place_of_an_if(kind):
    products = [(m, node) for m, node in nodes(kind) if isinstance(node.op, ast.Mult)]
    clever = [(m, n.lineno) for m, n in products if any(map(is_a_truth, ast.iter_child_nodes(n)))]
    assert products and clever == []
