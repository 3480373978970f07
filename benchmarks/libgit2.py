"""Blame, merge bases and rename detection through git's plumbing, and through pygit2.

    python benchmarks/libgit2.py REPOSITORY

A figure is the mean CPU time of a call, children included, on seeded samples. A command's first
call also imports pygit2 and opens the repository. libgit2's blame cannot follow moved lines.
"""

import random
import re
import subprocess
import sys
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from statistics import mean, median

import pygit2
from pygit2.enums import BlameFlag, DiffFind

SAMPLES = 100
LINES = 10  # of each blame


def git(*arguments):
    return subprocess.check_output(["git", "-C", sys.argv[1], *arguments]).decode(errors="replace")


def timed(call, *arguments):
    def spent():
        return sum(sum(getrusage(who)[:2]) for who in (RUSAGE_SELF, RUSAGE_CHILDREN))

    start = spent()
    return call(*arguments), 1000 * (spent() - start)


def blame(repository, path, first):
    """Like the next two, it asks git when `repository` is None."""
    last = first + LINES - 1
    if repository is None:
        options = ("--porcelain", "-w", "-M", "-C20", f"-L{first},{last}")
        return re.findall(r"(?m)^([0-9a-f]{40}) ", git("blame", *options, "HEAD", "--", path))
    hunks = repository.blame(path, BlameFlag.IGNORE_WHITESPACE, min_line=first, max_line=last)
    return [str(hunk.final_commit_id) for hunk in hunks for _ in range(hunk.lines_in_hunk)]


def merge_base(repository, *commits):
    if repository is None:
        return git("merge-base", "--octopus", *commits).strip()
    return str(repository.merge_base_octopus(list(commits)))


def renames(repository, commit):
    if repository is None:
        options = ("-r", "-z", "-M", "-l2000", "--name-status", "--diff-filter=R")
        fields = git("diff-tree", *options, f"{commit}^", commit).split("\0")
        return set(zip(fields[1::3], fields[2::3], strict=True))
    diff = repository.diff(f"{commit}^", commit)
    diff.find_similar(DiffFind.FIND_RENAMES, rename_limit=2000)
    return {(d.old_file.path, d.new_file.path) for d in diff.deltas if d.status_char() == "R"}


def cases(chance):
    counts = re.findall(r"HEAD:(.*)\0(\d+)\n", git("grep", "-zIc", "", "HEAD", "--", ":!dist"))
    files = chance.choices([(path, int(n)) for path, n in counts if int(n) > LINES], k=SAMPLES)
    yield "blame", blame, [(path, chance.randint(1, n - LINES)) for path, n in files]
    commits = git("rev-list", "HEAD").split()
    for size in (2, 20):
        groups = [chance.choices(commits, k=size) for _ in range(SAMPLES)]
        yield f"merge base of {size}", merge_base, [sorted(g, key=commits.index) for g in groups]
    deleting = git("log", "--format=%H", "--no-renames", "--diff-filter=D", "-s").split()
    yield "renames", renames, [[c] for c in chance.sample(deleting, min(SAMPLES, len(deleting)))]


def main():
    def python(code):
        return timed(subprocess.check_call, [sys.executable, "-c", code])[1]

    importing = median(python("import pygit2") - python("pass") for _ in range(9))
    kept = pygit2.Repository(sys.argv[1])
    print("| ms a call | git | pygit2, kept open | opened anew | and imported | agree |")
    print("|---|---:|---:|---:|---:|---:|")
    for name, ask, samples in cases(random.Random(0)):
        rows = []
        for case in samples:
            (expected, by_git), (found, warm) = timed(ask, None, *case), timed(ask, kept, *case)
            repository, opening = timed(pygit2.Repository, sys.argv[1])
            cold = opening + timed(ask, repository, *case)[1]
            rows.append((by_git, warm, cold, cold + importing, found == expected))
        *times, agreed = zip(*rows, strict=True)
        means = " | ".join(f"{mean(each):,.1f}" for each in times)
        print(f"| {name} | {means} | {sum(agreed)} of {len(agreed)} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main()
