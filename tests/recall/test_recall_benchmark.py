"""The recall benchmark counts what it says that it counts."""

import sys

from support.repos import ROOT

SCRIPT = ROOT / "benchmarks/recall.py"


def test_a_rewrite_of_an_old_decision_is_told_by_its_edit_and_missed_by_a_read(repo):
    source = ""
    for name in "abcdefgh":
        source += f"{name} = 1\n"
        repo.commit(f"add\n\nDecision: rule {name} holds", {"steps.py": source})
    repo.commit("rewrite the oldest", {"steps.py": source.replace("a = 1", "a = 2")})
    before = repo.git("rev-parse", "HEAD")

    summary, _, _, _, *lines = repo.run(sys.executable, SCRIPT, ".").stdout.splitlines()
    rows = {cells[0]: cells[1:5] for cells in (line.strip("| ").split(" | ") for line in lines)}
    assert summary == "8 decisions; 1 of 8 commits rewrite one"
    assert rows["one edit"] == rows["one patch for a commit"] == ["1", "100.0%", "0.0%", "100.0%"]
    assert rows["read alone"] == ["1", "0.0%", "0.0%", "100.0%"]
    assert repo.git("rev-parse", "HEAD") == before
    assert not (repo.path / ".git/neuro-decisions").exists()
