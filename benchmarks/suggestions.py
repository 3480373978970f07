"""How much `suggest` offers on real repositories, and how much of that is right.

    python benchmarks/suggestions.py scopes REPOSITORY...
    python benchmarks/suggestions.py guards REPOSITORY...

Every offer is printed with its label from labels/suggestions.tsv, which is model-labelled.
"""

import csv
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from neuro_decisions.git import history, unlanded
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.lint.guard_offers import offers
from neuro_decisions.lint.scope.draft import suggest_scope
from neuro_decisions.status import lookup

LABELS = Path(__file__).parent / "labels" / "suggestions.tsv"
COMMITS = 500


def scopes(ws):
    """For each decision file: its name, and each kind of offer with its value and evidence."""
    for decision in sorted((d for d in lookup.everything(ws) if d.path), key=lambda d: d.path):
        draft = suggest_scope(ws, decision.id)
        found = [("area", *p) for p in draft.areas] + [("subject", *p) for p in draft.subjects]
        yield decision.path.rpartition("/")[2], found


def guards(ws):
    """For each of the newest commits that are no merge, as if it were staged."""
    commits = history.read_commits(ws.repo, ws.repo.head, None)
    for commit, parents, _, raw in islice((c for c in commits if len(c[1]) == 1), COMMITS):
        title = history.split_text(raw)[2].partition("\n")[0]
        changes = unlanded.committed_changes(ws.repo, parents[0], commit)
        yield commit[:12], [(o.guard.kind, o.line, title) for o in offers(ws, changes)]


def measure(cases, repository, labels):
    tried, answered, offered, right, unlabelled = 0, 0, Counter(), Counter(), 0
    with open_workspace(locate(repository)) as ws:
        for case, found in cases(ws):
            tried, answered = tried + 1, answered + bool(found)
            for kind, value, because in found:
                label = labels.get((case, value), "?")
                print(case, value, label, because, sep="\t")
                offered[kind] += 1
                right[kind] += label == "yes"
                unlabelled += label == "?"
    shares = "".join(f"; {kind}: {right[kind]} of {offered[kind]} right" for kind in offered)
    print(f"# {repository}: offers for {answered} of {tried}{shares}; {unlabelled} unlabelled")


if __name__ == "__main__":
    measures = {"scopes": scopes, "guards": guards}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    with LABELS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        known = {(row["case"], row["offer"]): row["right"] for row in rows}
    for each in sys.argv[2:]:
        measure(measures[sys.argv[1]], each, known)
