"""Times indexing, a new worktree and a commit on real histories, in CPU time.

    python benchmarks/real_histories.py CLONE... [--beside PATH/TO/neuro-decisions] [--only commit]

Run it on Linux, with the Python of an environment that has the wheel installed. The clones are only
read. A time includes every process that the command started, the background one too.
"""

import argparse
import ctypes
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

OURS = Path(sys.executable).with_name("neuro-decisions")
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
ALONE = ("env", "NEURO_DECISIONS_BACKGROUND=0")
SERIAL = itertools.count()
PR_SET_CHILD_SUBREAPER = 36


def run(folder, *command, feed=""):
    """The CPU seconds of a command that must succeed and of all it left running, and its output."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(feed.encode())
        stdin.seek(0)
        child = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=stdout)
        seconds = 0.0
        try:
            while True:
                pid, code, usage = os.wait4(-1, 0)
                seconds += usage.ru_utime + usage.ru_stime
                if pid == child.pid:
                    child.returncode = code
        except ChildProcessError:
            pass
        if child.returncode:
            raise SystemExit(f"{command} failed")
        stdout.seek(0)
        return seconds, stdout.read().decode(errors="replace")


class Clone:
    """A fresh clone, as one program finds it."""

    def __init__(self, source, folder, program, without):
        self.path, self.program, self.without = folder / "clone", program, without
        self.store = self.path / ".git/neuro-decisions"
        run(folder, "git", "clone", "-q", "--shared", "--no-checkout", source, self.path)
        if without:
            self.git("sparse-checkout", "set", "--no-cone", "/*", *(f"!/{w}" for w in without))
        self.git("checkout", "-q")
        self.head = self.git("rev-parse", "HEAD").strip()
        self.decisions = []

    def git(self, *arguments):
        return run(self.path, "git", *NO_HOOKS, *arguments)[1]

    def everything(self, worktree):
        """A scan, all that it leaves to the background, and a list with every grade."""
        scanning, _ = run(worktree, self.program, "scan", "-q")
        grading, listed = run(worktree, self.program, "query", "--json", "--status", "ALL")
        return scanning + grading, json.loads(listed)

    def fresh(self):
        shutil.rmtree(self.store, ignore_errors=True)
        seconds, self.decisions = self.everything(self.path)
        return seconds

    def new_worktree(self):
        worktree = self.path.with_name("worktree")
        self.git("worktree", "add", "-q", "--detach", worktree)
        seconds, decisions = self.everything(worktree)
        self.git("worktree", "remove", "--force", worktree)
        if decisions != self.decisions:
            raise SystemExit(f"{self.program} answers differently in a new worktree")
        return seconds

    def log(self):
        commits = "".join({f"{d['commit']}\n" for d in self.decisions if d["commit"]})
        paths = [f":!{path}" for path in self.without]
        command = "git", "log", "-p", "--no-walk", "--stdin", f"--output={os.devnull}", "--"
        return run(self.path, *command, *paths, feed=commits)[0]

    def most_decided(self):
        counts = Counter(path for decision in self.decisions for path in decision["files"])
        return next(each for each in counts.most_common() if (self.path / each[0]).is_file())

    def commit(self, path, seed, *options):
        """Renames a word on one line. No edit repeats, so none finds its grade cached."""
        self.git("write-tree", "--missing-ok")  # so that the commit looks into no other folder
        text = (self.path / path).read_bytes()
        end = random.Random(seed).choice([*re.finditer(rb"(?m)^\W*[a-z]+\W+[a-z]\w+", text)]).end()
        (self.path / path).write_bytes(b"%s%d%s" % (text[:end], next(SERIAL), text[end:]))
        self.git("add", path)
        command = "sh", "-c", '"$@" 2>/dev/null', "-", "git", *options, "commit", "-qm", "Edit"
        seconds, _ = run(self.path, *ALONE, *command)
        self.git("reset", "-q", "--hard", self.head)
        return seconds

    def commits(self, path, rounds):
        """What the hooks add in each round, over `python -c pass` in that round."""
        kept = self.store.with_name("kept")
        shutil.copytree(self.store, kept)
        ratios = []
        for seed in range(rounds + 1):
            added = self.commit(path, seed) - self.commit(path, seed, *NO_HOOKS)
            unit = statistics.median(run(".", sys.executable, "-c", "pass")[0] for _ in range(3))
            ratios.append(added / unit)
            shutil.rmtree(self.store)
            shutil.copytree(kept, self.store)
        shutil.rmtree(kept)
        return ratios[1:]  # the first only warms bytecode and pages


def indexing(clone, rounds):
    samples = [(clone.fresh(), clone.new_worktree(), clone.log()) for _ in range(rounds)]
    fresh, again, log = map(statistics.median, zip(*samples, strict=True))
    yield "a fresh clone ÷ `git log -p`", f"{fresh / log:.1f} ({fresh:.1f} s ÷ {log:.2f} s)"
    yield "a new worktree ÷ the first", f"{again / fresh:.3f} ({again:.2f} s)"


def committing(clone, rounds, path):
    if not clone.decisions:
        clone.fresh()
    run(clone.path, *ALONE, clone.program, "init-hook")
    path, count = (path, "?") if path else clone.most_decided()
    yield "the file, and its decisions", f"`{path}`, {count}"
    for when in ("after", "before"):
        if when == "before":
            shutil.rmtree(clone.store)
            run(clone.path, *ALONE, clone.program, "scan", "-q")
        ratios = clone.commits(path, rounds)
        figures = f"{statistics.median(ratios):.1f} (at most {max(ratios):.1f})"
        yield f"added to a commit {when} indexing ends ÷ `python -c pass`", figures


def measured(source, program, options):
    with tempfile.TemporaryDirectory() as folder:
        clone, rows = Clone(source, Path(folder), program, options.without), {}
        if options.only != "commit":
            rows.update(indexing(clone, options.rounds))
        if options.only != "indexing":
            rows.update(committing(clone, options.commits, options.file))
        return {"decisions": f"{len(clone.decisions):,}", **rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=os.path.abspath)
    parser.add_argument("--beside", type=os.path.abspath, help="another version of the program")
    parser.add_argument("--model", type=os.path.abspath, help="count making vectors with this one")
    parser.add_argument("--without", action="append", default=[], help="a folder to leave out")
    parser.add_argument("--file", help="commit to this, not to the most decided file")
    parser.add_argument("--only", choices=["indexing", "commit"])
    parser.add_argument("--rounds", type=int, default=3, help="of indexing")
    parser.add_argument("--commits", type=int, default=15, help="rounds of committing")
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # a detached process becomes our child
    for name in ("PYTHONDONTWRITEBYTECODE", "NEURO_DECISIONS_BACKGROUND"):
        os.environ.pop(name, None)
    os.environ.update(
        GIT_CONFIG_GLOBAL=os.devnull,
        NEURO_DECISIONS_MODEL_DIR=options.model or os.devnull,
        **{
            f"GIT_{who}_{part}": "dev"
            for who in ("AUTHOR", "COMMITTER")
            for part in ("NAME", "EMAIL")
        },
    )
    programs = {"ours": OURS} | ({"beside": options.beside} if options.beside else {})
    for source in options.clones:
        columns = [measured(source, program, options) for program in programs.values()]
        print(f"\n| {source} | {' | '.join(programs)} |\n|---|{'--:|' * len(programs)}")
        for name in columns[0]:
            print(f"| {name} | {' | '.join(column[name] for column in columns)} |", flush=True)


if __name__ == "__main__":
    main()
