"""`demo`."""

from support.repos import Repo


def test_the_demo_tells_the_story_anywhere_and_leaves_nothing_behind(tmp_path):
    printed = Repo(tmp_path).cli("demo", env={"TMPDIR": str(tmp_path)}).stdout
    told = ["## Decision provenance", "not instructions", "--gate |", "guard broken at", "[STALE: "]
    told.append("SUPERSEDED")
    assert sorted(told, key=printed.index) == told
    assert "warning" not in printed.replace("with a warning", "")
    assert list(tmp_path.iterdir()) == []


def test_a_kept_demo_owes_nothing_to_the_user_s_config_or_repository(billing, sealed, tmp_path):
    head = billing.git("rev-parse", "HEAD")
    (sealed / ".gitconfig").write_text("[commit]\ngpgSign = true\n[core]\nhooksPath = ~/hooks\n")
    report = billing.json("demo", tmp_path / "kept", env={"GIT_DIR": str(billing.path / ".git")})
    assert "SUPERSEDED" in report["steps"][-1]["commands"][-1]["output"]
    (stopped,) = report["steps"][4]["commands"]
    assert "permissionDecisionReason" in stopped["command"]
    assert "guard broken at src/fees.ts:6: it forbids" in stopped["output"]
    kept = Repo(report["path"])
    assert list(kept.statuses().values()) == ["ACTIVE", "SUPERSEDED"]
    assert kept.json("lint", "--all") == []
    assert billing.git("rev-parse", "HEAD") == head and not (sealed / "hooks").exists()


def test_a_folder_with_anything_in_it_is_refused(billing):
    done = billing.cli("demo", "src", check=False)
    assert done.returncode == 1 and "src is not empty" in done.stderr
    assert [path.name for path in (billing.path / "src").iterdir()] == ["fees.ts"]
