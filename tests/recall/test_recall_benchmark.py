"""The recall benchmark counts what it says that it counts."""

import json
import sys

from support.repos import ROOT


def test_it_counts_noise_and_misses_beside_hits(repo, tmp_path):
    source = ""
    for name in ("apples", "pears"):
        source += f"{name} = 1\n" + "\n" * 9
        repo.commit(f"add\n\nDecision: {name} are sold by weight", {"shop.py": source})
    ids = {d["rationale"].split()[0]: d["id"] for d in repo.decisions()}
    commit = repo.commit("change", {"shop.py": source.replace("1", "2")})
    hunk = {"repo": "a/b", "set": "test", "commit": commit, "path": "shop.py"}
    cases = [
        hunk | {"old_start": 1, "labels": {ids["apples"]: "undoes", ids["pears"]: "relevant"}},
        hunk | {"old_start": 8, "labels": {ids["apples"]: "noise", ids["pears"]: "noise"}},
    ]
    (tmp_path / "edits.jsonl").write_text("\n".join(map(json.dumps, cases)))
    (tmp_path / "prompts.tsv").write_text(
        "repo\tset\tkind\ttext\twanted\n"
        f"a/b\ttest\tquestion\twhy sell pears by weight?\t{ids['pears']}\n"
        f"a/b\ttest\tquestion\twhy is fruit not counted?\t{ids['pears']}\n"
        "a/b\ttest\teveryday\tgo on\t-\n"
        "a/b\ttune\teveryday\tapples sold by weight\t-\n"
    )
    command = (ROOT / "benchmarks/recall.py", "a/b=.", "--labels", tmp_path, "--parts=edits,words")
    lines = repo.run(sys.executable, *command).stdout.splitlines()[2:]
    rows = dict(line.strip("| ").split(" | ")[:2] for line in lines)
    assert rows["edit: of what is told, relevant"] == "50% of 2"
    assert rows["edit: of what is relevant, told"] == "50% of 2"
    assert rows["edit: of what it undoes, told"] == "100% of 1"
    assert rows["edit: speaks when nothing is relevant"] == "100% of 1"
    assert rows["words: question, gets a right one"] == "50% of 2"
    assert rows["words: everyday, gets any"] == "0% of 1"
    assert repo.git("rev-parse", "HEAD") == commit
