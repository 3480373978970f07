"""How often `lint` warns of real commit messages, and how precise `backfill` is.

    python benchmarks/writing.py lint REPOSITORY
    python benchmarks/writing.py backfill REPOSITORY...

Few public histories have `Decision:` and `Subjects:` lines, so `lint` is also tried on stand-ins:
each commit's subject line as its decision, and the names that it backticks as its subjects. Every
warning is printed, to be judged by reading. What backfill lists is model-labelled, by the
rule in docs/backfill.md.
"""

import csv
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from neuro_decisions.authoring import backfill
from neuro_decisions.git import history, ranges
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.lint import repository_checks
from neuro_decisions.lint.past_commits import lint_commits
from neuro_decisions.lint.text_checks import MessageText
from neuro_decisions.model.subjects import backticked_symbols

LABELS = Path(__file__).parent / "labels" / "backfill.tsv"
STAND_INS = 100
FIRST = 20


def stand_ins(ws):
    """The newest commits that backtick a name, each with a message in our own trailers."""
    for commit, parents, _, raw in history.read_commits(ws.repo, ws.repo.head, None):
        message = history.split_text(raw)[2]
        if len(parents) == 1 and (names := backticked_symbols(message)[:3]):
            title = message.partition("\n")[0].split(": ")[-1]
            subjects = ", ".join(f"`{name}`" for name in names)
            yield (
                commit,
                MessageText({1: title, 2: "", 3: f"Decision: {title}", 4: f"Subjects: {subjects}"}),
            )


def measure_lint(repository):
    with open_workspace(locate(repository)) as ws:
        span = ranges.chosen(ws.repo, None)
        real = lint_commits(ws, span)
        tried = list(islice(stand_ins(ws), STAND_INS))
        staged = [
            found
            for commit, text in tried
            for found in repository_checks.lint_text(ws, text, commit)
        ]
    for finding in (*real, *staged):
        print(finding.text(""))
    subjects = sum(len(record.stated) for _, text in tried for record in text.read.records)
    print(f"{len(span.commits):,} messages:", dict(Counter(f.rule for f in real)))
    print(f"{len(tried)} stand-ins, {subjects} subjects:", dict(Counter(f.rule for f in staged)))


def measure_backfill(*repositories):
    with LABELS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        labels = {row["commit"]: row["worth_keeping"] == "yes" for row in rows}
    print(f"| repository | offered | worth keeping, of the first {FIRST} | not labelled |")
    print("|---|---|---|---|")
    for repository in repositories:
        with open_workspace(locate(repository)) as ws:
            offered = backfill.candidates(ws, ranges.chosen(ws.repo, None)).offered
        judged = Counter(labels.get(found.commit[:12]) for found in offered[:FIRST])
        print(f"| {Path(repository).name} | {len(offered):,} | {judged[True]} | {judged[None]} |")


if __name__ == "__main__":
    measures = {"lint": measure_lint, "backfill": measure_backfill}
    if len(sys.argv) < 3 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    measures[sys.argv[1]](*sys.argv[2:])
