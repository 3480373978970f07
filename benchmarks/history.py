"""How often `why --history` gives the commit that explains a line, or answers a question.

    git clone https://github.com/psf/requests && git -C requests checkout 1f6589ec
    git clone https://github.com/rack/rack && git -C rack checkout 8bf4eb07
    python benchmarks/history.py requests --git-why "$(command -v git-why)"

The labels are model-labelled. Those of psf/requests were used to choose the constants, and those
of rack/rack were not. Every program runs as a whole process, and they take turns on each ask.
"""

import argparse
import csv
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from neuro_decisions.search.semantic import model_files, model_home

LABELS = Path(__file__).parent / "labels" / "history.tsv"
PROGRAM = str(Path(sys.executable).with_name("neuro-decisions"))


class Run(NamedTuple):
    commits: list[str]  # the best first, perhaps cut short
    wall: float
    cpu: float


def cpu_of_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def run(repository, command, read, env=None):
    wall, cpu = time.perf_counter(), cpu_of_children()
    done = subprocess.run(
        command, cwd=repository, env=os.environ | (env or {}), capture_output=True, check=True
    )
    spent = time.perf_counter() - wall, cpu_of_children() - cpu
    return Run(read(done.stdout.decode(errors="replace")), *spent)


def ours(repository, ask, env=None):
    command = [PROGRAM, "why", "--history", "--json", ask]
    return run(repository, command, lambda text: [one["commit"] for one in json.loads(text)], env)


def plain_why(repository, ask):
    """It looks for decisions first."""
    return run(repository, [PROGRAM, "why", ask], re.compile(r"--keep (\w+)").findall)


def log_of_the_line(repository, ask):
    path, _, line = ask.rpartition(":")
    command = ["git", "log", "--no-patch", "--format=%H", f"-L{line},{line}:{path}"]
    return run(repository, command, str.split)


def git_why(program):
    """Offline, as its default looks for a model server. Its table lists the commits."""
    read = re.compile(r"(?m)^ +([0-9a-f]{10}) +\d{4}-\d\d-\d\d").findall
    return lambda repository, ask: run(
        repository, [program, "--provider", "offline", ask], read, {"COLUMNS": "200"}
    )


def within(row, commits):
    return any(wanted[:10] == c[:10] for wanted in row["wanted"].split(",") for c in commits)


def report(repository, rows, programs):
    for program in programs.values():  # the indexes are built, and the files are in memory
        program(repository, rows[0]["ask"])
    runs = [[program(repository, row["ask"]) for program in programs.values()] for row in rows]
    print(
        f"\n| {len(rows)} of kind {rows[0]['kind']} | first | first three | silent | wall | CPU |"
    )
    print("|---|---|---|---|---|---|")
    for name, own in zip(programs, zip(*runs, strict=True), strict=True):
        pairs = list(zip(rows, own, strict=True))
        counts = [sum(within(row, one.commits[:k]) for row, one in pairs) for k in (1, 3)]
        counts.append(sum(not one.commits for one in own))
        cells = [f"{count} ({count / len(rows):.0%})" for count in counts]
        for seconds in ([one.wall for one in own], [one.cpu for one in own]):
            cells.append(f"{statistics.median(seconds):.2f} s, at most {max(seconds):.2f}")
        print(f"| {name} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("--git-why", metavar="PROGRAM", help="git-why 0.1, from PyPI")
    parser.add_argument("--kind", action="append", choices=("line", "question", "unrelated"))
    arguments = parser.parse_args()
    (head,) = run(arguments.repository, ["git", "rev-parse", "HEAD"], str.split).commits
    with LABELS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if head.startswith(row["head"])]
    if not rows:
        sys.exit(f"No label is about commit {head[:8]}; check out one that {LABELS.name} names.")

    for_lines = {"`why --history`": ours, "`why`": plain_why, "`git log -L`": log_of_the_line}
    if arguments.git_why:
        for_lines["git-why"] = git_why(arguments.git_why)
    model_files.download()
    with tempfile.TemporaryDirectory() as empty:
        no_model = {model_home.FOLDER_VARIABLE: empty}
        for_words = {"by word": lambda *asked: ours(*asked, no_model), "with the model": ours}
        for kind in arguments.kind or ("line", "question", "unrelated"):
            own = [row for row in rows if row["kind"] == kind]
            report(arguments.repository, own, for_lines if kind == "line" else for_words)


if __name__ == "__main__":
    main()
