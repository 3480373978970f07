"""What ties a decision file to code: its guards, its globs, and what its text cites."""

import pytest

from neuro_decisions.adr.read.parse import Adr, parse
from neuro_decisions.adr.write.editor import edit
from neuro_decisions.model.decision import Guard

PATH = "docs/adr/0001-pool.md"
EVAL = Guard("forbid", "eval($$$)", ("src/**", "lib/*.js"))
POOL = Guard("require", "pool_size: 5", ("app.yaml",))
F, R = "`eval($$$)` in src/**, lib/*.js", "`pool_size: 5` in app.yaml"

STYLES = [
    f"---\nforbid: '{F}'\nrequire: [\"{R}\"]\n---\n# Pool\n",
    f"---\nforbid: {F}  # why\nrequire:\n  - {R}\n---\n# Pool\n",
    f"---\nforbid: [{F}]\nrequire:\n  {R}\n---\n# Pool\n",
    f"---\nforbid: |\n  {F}\nrequire: >\n  `pool_size: 5`\n  in app.yaml\n---\n# Pool\n",
    f"+++\nforbid = '{F}'\nrequire = ['{R}']\n+++\n# Pool\n",
    f"# Pool\n\nForbid: {F}\nRequire: {R}\n",
    f"# Pool\n\n- **Forbid:** `eval($$$)`\n  in src/**, lib/*.js\n- Require:\n  - {R}\n",
    f"# Pool\n\n| Field | Value |\n|---|---|\n| Forbid | {F} |\n| Require | {R} |\n",
    f"# Pool\n\n## Forbid\n\n- {F}\n\n## Require\n\n{R}\n",
]


def read(text: str | bytes, path: str = PATH) -> Adr:
    adr = parse(path, text.encode() if isinstance(text, str) else text)
    assert adr
    return adr


@pytest.mark.parametrize("text", STYLES)
def test_guards_are_read_replaced_and_cleared_in_any_style(text: str) -> None:
    assert (read(text).guards, read(text).warnings) == ((EVAL, POOL), ())
    changed = edit(PATH, text.encode(), {"forbid": ["`a | b` in x, y", "`c: d`"], "require": ()})
    assert read(changed).guards == (Guard("forbid", "a | b", ("x", "y")), Guard("forbid", "c: d"))


@pytest.mark.parametrize(
    "field",
    ["forbid: eval() in src", "require:\n  - pool_size: 5 in app.yaml", "forbid: `x` anywhere"],
)
def test_an_unclear_guard_is_warned_of_and_the_record_stands(field: str) -> None:
    adr = read(f"---\n{field}\n---\n# Pool\n")
    assert adr.guards == ()
    assert ["is not checked" in warning for warning in adr.warnings] == [True]


def test_prose_in_the_header_is_no_guard() -> None:
    adr = read("# Pool\n\nRequire: a review by two people\n")
    assert (adr.guards, adr.warnings) == ((), ())


def test_archgates_globs_start_at_its_project() -> None:
    text = '---\nstatus: accepted\nfiles: ["src/**/*.{ts,js}"]\n---\n# A\n\nFiles: b.ts\n'
    assert read(text, ".archgate/adrs/ARCH-001-a.md").applies_to == ("src/**/*.{ts,js}",)
    assert read(text, "web/.archgate/adrs/ARCH-001-a.md").applies_to == ("web/src/**/*.{ts,js}",)


def test_code_and_paths_are_cited_but_not_examples_or_rejected_options() -> None:
    adr = read(
        "# Use `Pool`\n\n## Context\n\nNode.js and/or example.com read app.yaml, e.g. in\n"
        "**src/db/pool.py**. See [it](../../lib/a%20b.py#L3), <https://x.org/a/b.py>, `Pool`.\n\n"
        "```\n`fenced`\n```\n\n## Considered Options\n\n- `Queue`\n\n## Decision\n\n"
        "Set `pool_size:\n5` in `../../etc/x.ini`.\n\n## Pros and Cons of the Options\n\n"
        "### `Stack`\n\n## Consequences\n\n### Alternatives\n\n`Heap`\n\n### Cost\n\n`` a`b ``\n"
    )
    assert adr.cited == (
        *("Pool", "app.yaml", "src/db/pool.py", "lib/a b.py", "pool_size: 5", "etc/x.ini", "a`b"),
    )


def test_a_backfilled_file_names_its_commit_whole_where_it_can() -> None:
    whole = "5c1e0d7" + "a" * 33
    front = "---\ninferred: from commit 5c1e0d7\n{}---\n# A\n"
    assert read(front.format(f"derives_from: [plan.md, {whole}]\n")).made_from == whole
    assert read(front.format("")).made_from == "5c1e0d7"
    assert read(f"---\nderives_from: [{whole}]\n---\n# A\n").made_from is None
