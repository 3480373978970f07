"""What the git hooks say of guards."""

from support.guarded import BREAK, HANDLER, ID, MEND, PLACE, RESOLVING, decide


def said(repo, *command, files=None):
    repo.write(files or {})
    repo.git("add", "-A")
    done = repo.run("git", *(command or ("commit", "-qm", "edit")))
    assert not (repo.path / ".git/neuro-decisions/hooks.log").exists()
    return [line for line in done.stderr.splitlines() if "neuro-decisions" in line]


def test_a_guard_is_named_when_any_file_breaks_it_and_when_it_is_wholly_mended(repo):
    decide(repo)
    repo.cli("init-hook", ".")
    first, advice = said(repo, files=BREAK | {"src/orders.ts": HANDLER.replace("req", "r")})
    assert ID in first and f"guard broken at {PLACE}: it forbids `resolveOrgId($$$)`" in first
    assert "check --guards" in advice
    assert said(repo, files={"src/middleware/auth.ts": f"// moved down\n{RESOLVING}"}) == []
    assert "at app.yaml:1: it requires" in said(repo, files={"app.yaml": "pool_size: 9\n"})[0]
    assert said(repo, files=MEND) == []
    (mended,) = said(repo, files={"app.yaml": "pool_size: 5\n"})
    assert ID in mended and mended.endswith("its guard is mended.")


def test_a_merge_names_a_guard_that_one_side_brought_and_the_other_broke(repo):
    repo.commit("root", {"a": ""})
    repo.git("branch", "side")
    decide(repo)
    repo.git("switch", "-q", "side")
    repo.commit("early", {"src/middleware/org.ts": RESOLVING})
    repo.cli("init-hook", ".")
    assert "src/middleware/org.ts:2" in said(repo, "merge", "-q", "--no-edit", "main")[0]


def test_a_guard_that_is_broken_from_the_start_is_named_and_so_is_an_adr_s(repo):
    adr = "---\nstatus: accepted\nforbid: ['`eval($$$)`']\n---\n# No eval\n\nIt is unsafe.\n"
    repo.commit("start", BREAK | {"docs/adr/0001-eval.md": adr})
    repo.cli("init-hook", ".")
    repo.cli("scan")
    message = "late\n\nDecision: resolve late, as it is slow\nForbid: `resolveOrgId` in src/**"
    assert PLACE in said(repo, "commit", "-q", "--allow-empty", "-m", message)[0]
    assert '"No eval": guard broken at b.py:1' in said(repo, files={"b.py": "eval(x)\n"})[0]
