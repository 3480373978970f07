"""Prints how the decisions of a repository divide by status and drift, as a Markdown table.

python scripts/drift_table.py PATH
"""

import argparse
from collections import Counter

from neuro_decisions.drift.grading import grade
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.model.decision import DRIFTS, IN_FORCE, STALE
from neuro_decisions.status.lookup import everything


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="a clone, at the commit to measure")
    with open_workspace(locate(parser.parse_args().path)) as ws:
        recorded = [decision for decision in everything(ws) if decision.commit]
        in_force = grade(ws, [decision for decision in recorded if decision.status in IN_FORCE])
        head = (ws.repo.head or "no commit")[:7]
    drifts = Counter(decision.stale.drift for decision in in_force if decision.stale)
    rows = [
        ("ACTIVE", len(in_force) - drifts.total()),
        (STALE, drifts.total()),
        *((f"STALE, `{drift}`", drifts[drift]) for drift in DRIFTS),
    ]
    if drifts[None]:
        rows.append(("STALE, not graded: a blob is missing from the clone", drifts[None]))
    print(f"At {head}: {len(recorded):,} decisions in commits, {len(in_force):,} in force.\n")
    print("| status | decisions | of those in force |\n|---|---:|---:|")
    for label, count in rows:
        print(f"| {label} | {count:,} | {count / (len(in_force) or 1):.1%} |")


if __name__ == "__main__":
    main()
