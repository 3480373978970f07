"""What `lint` says of guards, and which `suggest` offers."""

import pytest

from neuro_decisions.git.diffs import commit_changes
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.lint.guard_offers import offers
from neuro_decisions.lint.text_checks import MessageText, text_findings
from support.guarded import BREAK, MEND, PLACE, RESOLVING, decide

START = "edit\n\nDecision: resolve it late, because it is slow\n"


@pytest.mark.parametrize(
    ("line", "rule", "said"),
    [
        ("Forbids: `eval($$$)`", "misspelt-key", "write 'Forbid:'"),
        ("Forbidden: `eval`", "misspelt-key", "write 'Forbid:'"),
        ("Requier: `a: 1` in b.yaml", "misspelt-key", "write 'Require:'"),
        ("- **Require:** `a: 1`", "misspelt-key", "write 'Require:'"),
        ("Forbid: eval($$$) in src/**", "unclear-guard", "in backticks"),
        ('Require: "pool size"', "unclear-guard", "in backticks"),
        ("Require: pool_size: 5", "unclear-guard", "in backticks"),
        ("Forbid:  in src/**", "unclear-guard", "a shell may have"),
        ("Forbid: `eval` anywhere at all", "unclear-guard", "follows its pattern"),
        ("Forbid: `eval in src", "unclear-guard", "closing backtick"),
        ("Forbid:", "empty-trailer", "is empty"),
        ("Forbid: doing this by hand in production.", None, ""),
        ("Require: sign-off by the owner(s)", None, ""),
        ("Requires: libfoo.so", None, ""),
        ("forbid : `eval($$$)` in src/**", None, ""),
    ],
)
def test_a_line_that_was_meant_for_a_guard_is_told_from_prose(line, rule, said):
    found = text_findings(MessageText(dict(enumerate((START + line).split("\n"), 1))))
    assert [(f.rule, f.line, said in f.message) for f in found] == [(rule, 4, True)][: bool(rule)]


def test_with_no_decision_such_lines_are_someone_else_s():
    assert text_findings(MessageText({1: "a", 2: "", 3: "Requires: `x`", 4: "Forbid: a.b"})) == []


def test_a_guard_is_tried_on_what_is_staged_and_later_on_its_own_commit(repo):
    decide(repo)
    assert repo.json("lint") == []
    repo.write(BREAK | {"notes.txt": "x"})
    repo.git("add", "-A")
    repo.write(MEND)
    message = START + (
        "Forbid: `resolveOrgId($$$)`\nForbid: `if (a` in src/**\nForbid: `x` in middleware/*.ts\n"
        "Require: `pool_size: 6` in app.yaml\nForbid: `f($$$)` in notes.txt\n"
        "Require: `return req.user` in src/**\n"
    )
    expected = [
        (4, "broken-guard", f"which is at {PLACE}"),
        (5, "unparsed-pattern", "does not parse as typescript"),
        (6, "empty-glob", "did you mean **/middleware/*.ts?"),
        (7, "broken-guard", "requires `pool_size: 6`"),
        (8, "unparsed-pattern", "stands for itself"),
    ]

    def check(found):
        assert [(f["line"], f["rule"]) for f in found] == [each[:2] for each in expected]
        assert all(each[2] in f["message"] for f, each in zip(found, expected, strict=True))

    check(repo.json("lint", "-", input=message))
    repo.cli("init-hook", "--lint")
    done = repo.run("git", "commit", "-qm", message, env={"NEURO_DECISIONS_HOOK_SECONDS": "60"})
    assert done.stderr.count("neuro-decisions: message:") == len(expected)
    repo.commit("mend", {"app.yaml": "pool_size: 6\n"})
    check(repo.json("lint", "--all"))
    repo.commit("empty\n\nDecision: no eval, because it is unsafe\nForbid: `eval`")
    assert "covers no file" in repo.json("lint")[0]["message"]


def test_an_adr_is_checked_as_a_file_and_with_the_commit_that_brings_it(repo):
    path = "docs/adr/0001-late.md"
    guards = "forbid:\n  - '`resolveOrgId($$$)` in src/**'\n  - eval\n"
    repo.commit("adr", {path: f"---\nstatus: accepted\n{guards}---\n# Late\n\nSo.\n", **BREAK})
    found = [(f["rule"], f["path"], f["line"]) for f in repo.json("lint")]
    assert found == [("unclear-guard", path, None), ("broken-guard", path, 4)]
    repo.commit("mend", MEND)
    assert repo.json("lint") == []
    repo.write({"src/new.ts": RESOLVING})
    printed = repo.cli("lint", "adr/0001-late.md", cwd="docs").stdout
    assert f"{path}:4: " in printed and "src/new.ts:2 [broken-guard]" in printed


SLEEPY = "import time\n\ndef poll():\n    time.sleep(1)\n    return read()\n"
AWAKE = SLEEPY.replace("    time.sleep(1)\n", "")
CASES = [
    ("a.yaml", "pool_size: 20\n", "pool_size: 5\n", "Require: `pool_size: 5` in a.yaml"),
    ("b.ini", "[db]\n", "[db]\ntimeout  = 3\n", "Require: `timeout = 3` in b.ini"),
    ("c.py", SLEEPY, AWAKE, "Forbid: `time.sleep($$$)` in c.py"),
    (
        "d.ts",
        "const MAX_TRIES = 3;\n",
        "const MAX_TRIES = 1;\n",
        "Require: `MAX_TRIES = 1` in d.ts",
    ),
    ("another_remains.py", f"{SLEEPY}time.sleep(2)\n", f"{AWAKE}time.sleep(2)\n", None),
    ("plain_name.py", "x = items.pop()\n", "x = 1\n", None),
    ("deleted_too.py", "def do_it():\n    pass\ndo_it()\n", "x = 1\n", None),
    ("version.yaml", "node_version: 18\n", "node_version: 20\n", None),
    ("two.yaml", "max_a: 1\nmax_b: 1\n", "max_a: 2\nmax_b: 2\n", None),
    ("held.yaml", "a:\n  max_a: 1\nb:\n  max_a: 2\n", "a:\n  max_a: 2\nb:\n  max_a: 2\n", None),
    ("tests/test_a.py", SLEEPY, AWAKE, None),
]


def test_a_guard_is_offered_only_for_the_one_distinctive_thing_that_a_change_does(repo):
    repo.commit("before", {path: old for path, old, _, _ in CASES})
    made = [repo.commit("after", {path: new}) for path, _, new, _ in CASES]
    with open_workspace(locate(str(repo.path))) as ws:
        changes = commit_changes(ws.repo, [(commit, None) for commit in made])
        offered = [next((o.line for o in offers(ws, changes[commit])), None) for commit in made]
    assert offered == [case[3] for case in CASES]


def test_an_offered_guard_counts_once_it_is_uncommented(repo):
    repo.commit("before", {"poll.py": SLEEPY})
    repo.write({"poll.py": AWAKE})
    repo.git("add", "-A")
    draft = repo.json("suggest")
    (guard,) = draft["guards"]
    filled = draft["trailers"].replace("Decision: \n", "Decision: never wait, as it blocks\n")
    repo.git("commit", "--edit", "-m", "x", "-m", filled.replace("# Forbid:", "Forbid:"))
    assert repo.json("lint") == [] and repo.only()["guards"][0]["pattern"] == guard["pattern"]
    repo.commit("undo", {"poll.py": SLEEPY})
    assert repo.only()["stale"]["broken"][0]["line"] == 4
