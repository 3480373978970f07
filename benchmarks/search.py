"""Recall of each search mode on paraphrased questions about real decisions.

    git clone https://github.com/Yeachan-Heo/oh-my-claudecode omc
    git -C omc checkout 94e71c3
    python benchmarks/search.py omc

The questions are model-labelled, each with the one decision that it was written from. Those of
the set `tune` were used to choose the search's constants, and those of `test` were not.
"""

import argparse
import csv
import math
import sys
from pathlib import Path

from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.search import query
from neuro_decisions.search.semantic import model_files

COMMIT = "94e71c3"
QUESTIONS = Path(__file__).parent / "labels" / "search-questions.tsv"
DEPTH = 10


def ranks(ws, questions, mode):
    """Where each question's decision comes in the answer; infinity when it does not."""
    for row in questions:
        ids = [d.id for d in query.query(ws, row["question"], mode=mode, limit=DEPTH)]
        yield ids.index(row["id"]) + 1 if row["id"] in ids else math.inf


def sign_test(won, lost):
    """The two-sided chance of so uneven a split between two equally good modes."""
    tail = sum(math.comb(won + lost, k) for k in range(min(won, lost) + 1))
    return min(2 * tail / 2 ** (won + lost), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("--set", choices=("test", "tune"), default="test")
    arguments = parser.parse_args()
    with QUESTIONS.open(encoding="utf-8") as file:
        questions = [r for r in csv.DictReader(file, delimiter="\t") if r["set"] == arguments.set]
    model_files.download()
    with open_workspace(locate(arguments.repository)) as ws:
        if not (ws.repo.head or "").startswith(COMMIT):
            sys.exit(f"The questions are about oh-my-claudecode at {COMMIT}; check that out.")
        in_force = {decision.id for decision in query.query(ws)}
        if lost := [row["id"] for row in questions if row["id"] not in in_force]:
            sys.exit(f"These decisions are not in force: {' '.join(lost)}")
        results = {mode: list(ranks(ws, questions, mode)) for mode in query.MODES}

    print(f"{len(questions)} questions, {len(in_force)} decisions in force\n")
    print("| mode | recall@1 | recall@5 | recall@10 |\n|---|---|---|---|")
    for mode, found in results.items():
        hits = (sum(rank <= k for rank in found) for k in (1, 5, DEPTH))
        print(f"| {mode} | {' | '.join(f'{n / len(found):.0%} ({n})' for n in hits)} |")
    pairs = list(zip(results["hybrid"], results["keyword"], strict=True))
    won = sum(hybrid <= 5 < keyword for hybrid, keyword in pairs)
    lost = sum(keyword <= 5 < hybrid for hybrid, keyword in pairs)
    print(f"\nAt 5, hybrid gains {won} and loses {lost}; sign test p = {sign_test(won, lost):.1g}")
    sys.exit(won <= lost)


if __name__ == "__main__":
    main()
