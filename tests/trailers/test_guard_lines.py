"""`Forbid:` and `Require:` lines, as people write them."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.model.decision import Guard
from neuro_decisions.model.identity import decision_id
from neuro_decisions.pulls.carried import carried, written
from neuro_decisions.pulls.losses import losses
from neuro_decisions.trailers.guard_lines import MOST_GUARDS, read_guard, write_guard
from neuro_decisions.trailers.message import read_message

WHY = "the org is resolved in each handler, as /health must not touch the database"
LINES = "Forbid: `resolveOrgId($$$)` in src/middleware/**\nRequire: `Pool: 5` in app.yaml\n"
CLEAN = f"Resolve late\n\nDecision: {WHY}\n{LINES}"
GUARDS = (
    Guard("forbid", "resolveOrgId($$$)", ("src/middleware/**",)),
    Guard("require", "Pool: 5", ("app.yaml",)),
)
SPELLINGS = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "lower case": CLEAN.replace("Forbid", "forbid").replace("Require", "require"),
    "wrapped before the globs": CLEAN.replace(" in src", "\nin src"),
    "wrapped before the pattern": CLEAN.replace(": `", ":\n  `"),
    "wrapped in the pattern": CLEAN.replace("`Pool: 5", "`\nPool: 5"),
    "indented under a wrap": CLEAN.replace(" must", "\n  must").replace("\nForbid", "\n  Forbid"),
    "a paragraph of their own": CLEAN.replace("\nForbid", "\n\nForbid"),
    "above the decision": f"Resolve late\n\n{LINES}Decision: {WHY}\n",
    "a sentence after them": f"{CLEAN}This also mends the build.\n",
    "escaped backticks": CLEAN.replace("`", "\\`"),
    "literal backslash-n": CLEAN.replace("\n", "\\n"),
    "said twice": CLEAN + LINES,
    "with prose": f"{CLEAN}Forbid: doing this again\n",
    "a squash": f"Orgs (#1)\n\n* {CLEAN}\n* typo\n",
    "a block": "Orgs (#1)\n\n" + written([section for _, section in carried({"a": CLEAN})]),
}


@pytest.mark.parametrize("message", SPELLINGS.values(), ids=SPELLINGS)
def test_guards_go_with_their_decision_and_leave_its_id(message: str) -> None:
    read = read_message(message)
    assert [(r.id, r.guards) for r in read.records] == [(decision_id(WHY), GUARDS)]
    assert not read.warnings


@pytest.mark.parametrize(
    ("lines", "patterns"),
    [
        ("Decision: A\nForbid: `a`\nDecision: B\nRequire: `b`", ["a", "b"]),
        ("Decision: A\nForbid: `a`\nDecision: B", ["a", ""]),
        ("Decision: A\nDecision: B\nForbid: `b`", ["", "b"]),
        ("Forbid: `a`\nDecision: A\nForbid: `b`\nRequire: `c`\nDecision: B", ["a", "bc"]),
        ("Constraint: no locks\nForbid: `a`", ["a"]),
    ],
)
def test_each_decision_has_its_own(lines: str, patterns: list[str]) -> None:
    records = read_message(f"Title\n\n{lines}").records
    assert ["".join(guard.pattern for guard in r.guards) for r in records] == patterns


@pytest.mark.parametrize(
    ("text", "pattern", "globs"),
    [
        ("`a  b`", "a b", ()),
        ("`a`.", "a", ()),
        ("`` `a` `` in ./x.js", "`a`", ("x.js",)),
        (
            "`a` in src/*.{js,ts}, `my docs/` and lib\\x",
            "a",
            ("src/*.{js,ts}", "my docs/", "lib/x"),
        ),
        ("`a` IN x.py y.py — it blocks", "a", ("x.py", "y.py")),
        ("`a` in app/(shop)/** (it blocks)", "a", ("app/(shop)/**",)),
        ("`a` because it blocks", "a", ()),
    ],
)
def test_a_line_is_a_pattern_and_globs(text: str, pattern: str, globs: tuple[str, ...]) -> None:
    assert read_guard("forbid", text) == Guard("forbid", pattern, globs)


@pytest.mark.parametrize(
    ("lines", "kept", "cause"),
    [
        ("Decision: A\nForbid: `a` or `b`", 0, "follows its pattern"),
        ("Decision: A\nForbid: `a` in the hot path", 0, "not a list of paths"),
        ("Decision: A\nForbid: `a in x.py\nRequire: `b`", 1, "closing backtick"),
        (f"Decision: A\nForbid: `{'a' * 301}`", 0, "over 300"),
        ("Decision: A" + "".join(f"\nForbid: `a{n}`" for n in range(30)), MOST_GUARDS, "may have"),
        ("Forbid: `a`", 0, "no 'Decision:'"),
    ],
)
def test_one_that_is_skipped_is_warned_of(lines: str, kept: int, cause: str) -> None:
    read = read_message(f"Title\n\n{lines}")
    assert sum(len(record.guards) for record in read.records) == kept
    assert [cause in warning for warning in read.warnings] == [True]


@given(
    st.lists(st.text("ab`$(:*#-\\", min_size=1, max_size=9), min_size=1, max_size=9).map(" ".join),
    st.lists(st.from_regex(r"[a-z*]([a-z*/. ,()]{0,9}[a-z*])?", fullmatch=True), unique=True),
)
def test_what_is_written_is_read_back_through_a_block(pattern: str, globs: list[str]) -> None:
    guard = Guard("require", pattern, tuple(globs[:5]))
    assert read_guard("require", write_guard(guard)) == guard
    said = carried({"a": f"Title\n\nDecision: A\nRequire: {write_guard(guard)}"})
    block = textwrap.dedent(written([section for _, section in said]))
    assert read_message(f"Squash\n\n{block}").records[0].guards == (guard,)


def test_a_description_that_lacks_a_guard_would_lose_it() -> None:
    earlier = written([s for _, s in carried({"a": CLEAN.replace(LINES, "")})])
    (loss,) = losses(carried({"a": CLEAN}), "Orgs", earlier, None)
    assert loss.statements == tuple(LINES.splitlines())
