"""A decision that checks itself: its status, and `check`."""

import pytest

ORG = """\
handlers: resolve the org

Decision: the org is resolved in each handler, as /health must not touch the database
Forbid: `resolveOrgId($$$)` in src/middleware/**
Require: `pool_size: 5` in app.yaml
"""
CALL = (
    "export function auth(req) {\n  // resolveOrgId(req) is for handlers\n  resolveOrgId(req);\n}\n"
)
APP = "name: api\ndb:\n  pool_size: 5\n"
AUTH = "src/middleware/auth.ts"


@pytest.fixture
def org(repo):
    repo.commit("start", {AUTH: "export function auth(req) {}\n", "app.yaml": APP})
    repo.commit(ORG, {"src/handlers.ts": "export const get = (req) => resolveOrgId(req);\n"})
    return repo


def places(broken):
    return [(one["kind"], one["file"], one["line"]) for one in broken]


def gate(repo, *arguments):
    return repo.cli("check", *arguments, "--fail-on", "direct", check=False)


def test_whichever_file_breaks_a_guard_it_is_stale_and_direct_until_mended(org, tmp_path):
    before = org.only()
    assert before["status"] == "ACTIVE"
    assert before["guards"] == [
        {"kind": "forbid", "pattern": "resolveOrgId($$$)", "in": ["src/middleware/**"]},
        {"kind": "require", "pattern": "pool_size: 5", "in": ["app.yaml"]},
    ]
    org.commit("auth", {"src/middleware/new.ts": CALL, "app.yaml": APP.replace("5", "50")})
    stale = org.only()["stale"]
    assert (stale["drift"], stale["files"]) == ("direct", ["src/middleware/new.ts", "app.yaml"])
    assert places(stale["broken"]) == [
        ("forbid", "src/middleware/new.ts", 3),
        ("require", "app.yaml", 3),
    ]
    assert "src/middleware/new.ts:3" in stale["evidence"]
    assert org.clone(tmp_path / "fresh").only() == org.only()
    assert "src/middleware/new.ts:3" in org.cli("why", "src/handlers.ts").stdout

    # No verdict accepts it, and no setting plays it down.
    assert "guard" in org.cli("restore", before["id"]).stderr
    org.git("config", "decisions.staleWhen", "direct")
    org.commit(f"fine\n\nReaffirms: {before['id']}")
    assert org.only()["stale"]["drift"] == "direct" and org.json("scan")["stale"] == 1

    org.commit("mend", {"src/middleware/new.ts": None, "app.yaml": APP})
    assert org.only() == before
    org.git("checkout", "-q", "HEAD~1")
    assert org.only()["status"] == "STALE"


def test_check_fails_the_change_that_breaks_one_and_reaffirming_does_not_answer(org, tmp_path):
    one, base = org.only()["id"], org.git("rev-parse", "HEAD")
    org.write({"src/middleware/new.ts": CALL})  # not yet tracked
    failed = gate(org)
    assert failed.returncode == 1 and "src/middleware/new.ts:3" in failed.stdout
    assert "does not answer for a broken guard" in failed.stderr
    assert gate(org, "--staged").returncode == 0
    org.git("add", "-A")
    message = tmp_path / "message"
    for said, code in [
        (f"Reaffirms: {one}", 1),
        (f"Invalidates: {one} the org is cached now", 0),
        (ORG.split("\n")[2], 0),  # stated again, with no guards
    ]:
        message.write_text(f"auth\n\n{said}\n")
        assert gate(org, "--staged", "--message-file", message).returncode == code, said

    org.commit(f"auth\n\nReaffirms: {one}")
    (touch,) = org.json("check", base)
    assert places(touch["change"]["broken"]) == [("forbid", "src/middleware/new.ts", 3)]
    assert touch["status"] == "STALE" and gate(org, base).returncode == 1
    assert "file=src/middleware/new.ts,line=3" in gate(org, base, "--format", "github").stdout
    assert "guard broken" in gate(org, base, "--format", "markdown").stdout

    # The next change finds it broken, and is not to blame.
    org.write({"src/middleware/new.ts": "\n" + CALL.replace("(req);", "(req.org);")})
    assert gate(org).returncode == 0
    org.commit(f"cache\n\nDecision: the org is cached\nSupersedes: {one}")
    (touch,) = org.json("check", base)
    assert touch["change"]["answer"] == "superseded" and gate(org, base).returncode == 0


def test_check_guards_reads_the_whole_tree_as_it_is(org):
    assert org.cli("check", "--guards").stdout == "All 2 guards hold.\n"
    org.commit("auth", {AUTH: CALL})
    org.write({"app.yaml": None})
    listed = org.cli("check", "--guards")
    assert "2 of 2 guards broken." in listed.stdout and f"{AUTH}:3" in listed.stdout
    assert gate(org, "--guards").returncode == 1
    (touch,) = org.json("check", "--guards", "--staged")
    assert places(touch["change"]["broken"]) == [("forbid", AUTH, 3)]
    assert org.json("check", "--guards", "HEAD~2..HEAD~1") == []
    org.write({"app.yaml": APP, AUTH: "\n"})
    assert gate(org, "--guards").returncode == 0


def test_with_no_glob_a_guard_covers_its_own_files_wherever_they_move(repo):
    code = "def fee(n):\n    return round(n, 2)\n" + "".join(f"A{n} = {n}\n" for n in range(20))
    said = "fees\n\nDecision: round, never floor\nRequire: `round($$$)`\nForbid: `floor($$$)`"
    repo.commit(said, {"fees.py": code, "tax.py": "RATE = 1\n"})
    repo.commit("other", {"other.py": "floor(1)\nround(1)\n"})
    repo.git("mv", "fees.py", "money.py")
    assert gate(repo, "--staged").returncode == 0
    repo.commit("move")
    assert repo.only()["status"] == "ACTIVE"
    repo.write({"money.py": code.replace("round", "abs"), "tax.py": "RATE = round(1)\n"})
    assert repo.json("check")[0]["change"]["broken"] == []  # one of its files still has it
    repo.write({"tax.py": "RATE = floor(1)\n"})
    broken = places(repo.json("check")[0]["change"]["broken"])
    assert broken == [("require", "money.py", 2), ("forbid", "tax.py", 1)]


def test_the_newest_statement_gives_the_guards_and_a_retired_decision_has_none_checked(org):
    one = org.only()["id"]
    org.commit("auth", {AUTH: CALL})
    org.commit(ORG.replace("src/middleware/**", "src/health/**"))
    assert (org.only()["id"], org.only()["status"]) == (one, "ACTIVE")
    org.cli("invalidate", one, "--reason", "gone")
    org.write({"app.yaml": "name: api\n"})
    assert gate(org).returncode == 0
    assert org.cli("check", "--guards").stdout == "No decision in force has a guard.\n"


def test_an_adrs_guard_covers_its_areas_or_everything_but_decision_files(repo):
    adr = "---\nforbid: ['`pickle.loads`']\n---\n# No pickles\n\nNo `pickle.loads`.\n"
    repo.commit("adr", {"docs/adr/0001-no-pickles.md": adr, "a.py": "x = 1\n"})
    assert repo.only()["status"] == "ACTIVE"
    repo.write({"a.py": "x = pickle.loads(y)\n"})
    assert gate(repo).returncode == 1
    repo.commit("load")
    assert places(repo.only()["stale"]["broken"]) == [("forbid", "a.py", 1)]
    repo.write({"docs/adr/0001-no-pickles.md": adr.replace("---\n#", "areas: [lib]\n---\n#")})
    assert repo.only()["status"] == "ACTIVE"
