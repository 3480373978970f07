"""A start-up trick stays only where a real run of a hook shows that it spares an import."""

import ast

import pytest

from support.hook_imports import hook_imports
from support.sources import IMPORTS, NAME, nodes

# They import as they go, so that git works meanwhile, and a broken install fails no host.
ENTRIES = {NAME, f"{NAME}.agents.entry", f"{NAME}.agents.places", f"{NAME}.githooks.entry"}
EXCUSED = {
    "an extra, which may not be installed": {
        ("cli.commands.dashboard", f"{NAME}.dashboard"),
        ("cli.commands.hub_server", f"{NAME}.dashboard.server"),
        ("cli.commands.hub_server", f"{NAME}.hub"),
        ("cli.commands.mcp", f"{NAME}.mcp.server"),
        ("history.by_words", f"{NAME}.history.meanings"),
        ("search.query", f"{NAME}.search.semantic.vectors"),
        ("upkeep.chores", f"{NAME}.search.semantic.vectors"),
        ("search.semantic.encoder", "onnxruntime"),
        ("search.semantic.encoder", "tokenizers"),
        ("search.semantic.model_files", "huggingface_hub"),
    },
    "docutils is slow to load, and few records need it": {
        ("adr.read.parse", f"{NAME}.adr.formats.restructured")
    },
    "`check` runs as a pre-commit hook, and mostly has no diff to show": {
        ("drift.hunks", "pygit2")
    },
    "`check` runs as a commit-msg hook, where it asks no forge": {
        ("cli.commands.check", f"{NAME}.forges.finding"),
        ("cli.commands.check", f"{NAME}.pulls.request"),
    },
    "httpx is slow to load, and only one flag asks a forge": {
        ("api", f"{NAME}.pulls.open_work"),
        ("cli.commands.impact", f"{NAME}.pulls.open_work"),
        ("cli.commands.lint", f"{NAME}.forges.finding"),
    },
    "httpx is slow to load, and only one flag asks a hub": {
        (f"cli.commands.{name}", f"{NAME}.cli.hub_answers")
        for name in ("conflicts", "impact", "query", "show", "why")
    },
    "qdrant-client is slow to load, and only a Qdrant server needs it": {
        ("hub.service", f"{NAME}.hub.projection.remote")
    },
    "while the background process runs, every hook looks for it and none starts it": {
        ("index.later", "subprocess")
    },
    "every command loads it, and `why` has a budget": {
        ("cli", f"{NAME}.cli.completion.offers"),
        ("cli.printing.progress_bar", "rich"),
    },
    "`why` has a budget, and most questions name something that is indexed": {
        ("cli.commands.why", f"{NAME}.cli.why_history"),
        ("recall.why", f"{NAME}.index.unread_definitions"),
        ("recall.why", f"{NAME}.recall.followed"),
        ("recall.why", f"{NAME}.recall.near_misses"),
        ("recall.why", f"{NAME}.recall.signals.by_line"),
        ("recall.why", f"{NAME}.status.file_ids"),
    },
}


@pytest.fixture
def runs(billing):
    return hook_imports(billing)


def excuse(found):
    pairs = (pair for excused in EXCUSED.values() for pair in excused)
    matching = (
        p for p in pairs if found.module == f"{NAME}.{p[0]}" and found.target.startswith(p[1])
    )
    return next(matching, None)


def test_every_start_up_trick_spares_some_hook_an_import(runs):
    def spares(module, target):
        return any(module in loaded and target not in loaded for loaded in runs.values())

    deferred = [found for found in IMPORTS if found.deferred and found.module not in ENTRIES]
    assert [f for f in deferred if not spares(f.module, f.target) and not excuse(f)] == []
    assert set(map(excuse, deferred)) == {None}.union(*EXCUSED.values())

    instead_of_typing = {f.module for f in IMPORTS if f.target == f"{NAME}.model.tuples"} | {
        module for module, node in nodes(ast.Assign) if ast.unparse(node) == "TYPE_CHECKING = False"
    }
    assert [module for module in instead_of_typing if not spares(module, "typing")] == []


def test_no_hook_can_reach_a_forge_or_a_hub(runs):
    online = ("httpx", f"{NAME}.forges", f"{NAME}.pulls", f"{NAME}.hub")
    assert [m for loaded in runs.values() for m in loaded if m.startswith(online)] == []

    # Nor on any other run: this follows every import, however late it is made.
    reached = {f"{NAME}.agents.entry", f"{NAME}.githooks.entry", f"{NAME}.upkeep.worker"}
    while more := {f.target for f in IMPORTS if f.module in reached - {NAME}} - reached:
        reached |= more
    assert {f"{NAME}.index.sync", f"{NAME}.upkeep.chores"} <= reached
    assert [module for module in reached if module.startswith(online[1:])] == []


def test_a_hook_with_nothing_to_work_out_loads_no_library(runs):
    slow = {"click", "rich", "pygit2", "sqlite_utils", "ast_grep_py", "yaml", "markdown_it"}
    slow |= {"typing", "dataclasses", "subprocess", "hashlib", "tomllib"}
    quiet = [
        name
        for name in runs
        if name.startswith(("prompt", "read", "edit", "plain", "commit of no"))
    ]
    assert len(quiet) == 13
    assert {name: runs[name] & slow for name in quiet} == {name: set() for name in quiet}
    assert all(f"{NAME}.git.worktree" in runs[name] for name in quiet)
