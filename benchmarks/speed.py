"""Times the hooks and commands beside `python -c pass`, git and neuralmind, in one interleaved run.

    python benchmarks/speed.py FOLDER [--peer PATH/TO/neuralmind] [--model FOLDER] [--cpu]

Run it with the Python of an environment that has the wheel installed. FOLDER keeps the generated
repositories for the next run. Every timed command's output is checked. Other work on the machine
only ever adds time, so each figure is the lower quartile of its rounds.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import histories

SCRIPTS = Path(sys.executable).parent
CLI, AGENT = str(SCRIPTS / "neuro-decisions"), str(SCRIPTS / "neuro-decisions-agent-hook")
MODEL = "NEURO_DECISIONS_MODEL_DIR"
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
SERIAL = itertools.count(time.time_ns())  # no edit repeats, so none finds its grade cached
IN_CPU_TIME = "--cpu" in sys.argv
GIT_ALONE = (
    "git log --format=%B >/dev/null && git diff-tree --stdin -r --root <.git/decided >/dev/null"
)


def run(folder, *command, feed="", expect=""):
    """Seconds, peak megabytes and output of a command that must succeed and print `expect`."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(feed.encode())
        stdin.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=output, stderr=output)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if IN_CPU_TIME else time.perf_counter() - start
        output.seek(0)
        said = output.read().decode()
    if child.returncode or not re.search(expect, said):
        raise SystemExit(f"{command} did not print {expect!r}:\n{said[:2000]}")
    return seconds, usage.ru_maxrss / 1024, said


class Clone:
    """A generated repository, and the cases that are timed in it."""

    def __init__(self, path, commits, sync):
        self.path, self.sync_command = path, sync
        if not path.exists():
            histories.build(path, commits, commits // 10, wide=commits // 20)
            self.git("tag", "base")
        self.git(*NO_HOOKS, "checkout", "-qfB", "main", "base")
        log = self.git("log", "--grep=^Decision:", "--format=%H %s", "base").splitlines()
        (path / ".git/decided").write_text("".join(f"{line.split()[0]}\n" for line in log))
        # Within the peer's last 300 commits; and one old enough to have drifted.
        self.recent, self.drifted = (log[n].split()[2] for n in (0, len(log) // 4))
        self.file = self.git("grep", "-lw", self.recent).strip()
        self.peak = 0

    def git(self, *arguments):
        return run(self.path, "git", *arguments)[2]

    def time(self, *command, **options):
        return run(self.path, *command, **options)[0]

    def settle(self):
        self.git(*NO_HOOKS, "checkout", "-qfB", "main", "base")
        self.time(*self.sync_command)

    def event(self, expect, command=(AGENT, "claude"), **payload):
        feed = json.dumps({"cwd": str(self.path), **payload})
        return lambda: self.time(*command, feed=feed, expect=expect)

    def describing(self, model=None):
        """A prompt with the words of a decision, and none of its names."""
        parts = re.sub(r"(?=[A-Z])", " ", self.drifted).lower()
        prompt = (
            f"let the {parts} case stop later, the earlier version did less work than it had to"
        )
        program = ("env", f"{MODEL}={model or os.devnull}", AGENT, "claude")
        return self.event("may bear", program, prompt=prompt)

    def editing(self):
        old = re.search(rf"{self.recent}\(items\):\n(.*)", (self.path / self.file).read_text())[1]
        call = {"file_path": self.file, "old_string": old, "new_string": "    limit = None"}
        return self.event(self.recent, tool_name="Edit", tool_input=call)

    def reading(self, path):
        return self.event("provenance", tool_name="Read", tool_input={"file_path": path})

    def edit(self, path):
        file = self.path / path
        text, number = file.read_text(), next(SERIAL)
        rewritten = re.sub(rf"({self.recent}\(items\):\n +limit = )\d+", rf"\g<1>{number}", text)
        file.write_text(rewritten if rewritten != text else f"{text}# {number}\n")
        self.git("add", path)

    def added(self, prepare, *command, expect=""):
        """A git command's seconds with the hooks, and without."""

        def case():
            seconds = []
            for options in (NO_HOOKS, ()):
                prepare()
                checked = "" if options else expect
                seconds.append(self.time("git", *options, *command, expect=checked))
                self.settle()
            return seconds[1], seconds[0]

        return case

    def commit(self, path, message="Edit", expect=""):
        return self.added(lambda: self.edit(path), "commit", "-qm", message, expect=expect)

    def branch_behind(self):
        self.git(*NO_HOOKS, "reset", "-q", "--hard", "base~10")
        for number in range(5):
            self.edit(histories.UNDECIDED)
            self.git(*NO_HOOKS, "commit", "-qm", f"Step {number}")
        self.time(*self.sync_command)

    def after_switch(self):
        self.git(*NO_HOOKS, "checkout", "-q", "base~20")
        seconds = self.event("provenance", prompt=f"simplify {self.drifted}")()
        self.settle()
        return seconds

    def first_scan(self):
        store = self.path / ".git/neuro-decisions"
        store.rename(kept := store.with_name("kept"))
        try:
            seconds, megabytes, _ = run(self.path, CLI, "scan", expect="STALE")
        finally:
            shutil.rmtree(store)
            kept.rename(store)
        self.peak = max(self.peak, megabytes)
        return seconds

    def cases(self, model):
        question = f"simplify {self.drifted} for me"
        pasted = "".join(f"{n} worker_{n % 9999} took {n % 97} ms\n" for n in range(40_000))
        decided = f"Edit\n\nDecision: keep the limit low\nSubjects: {self.recent}"
        return {
            "prompt": self.event("STALE", prompt=question),
            "prompt, nothing recalled": self.event("^$", prompt="fix the tests and commit"),
            "prompt, searched by word": self.describing(),
            **({"prompt, confirmed by the model": self.describing(model)} if model else {}),
            "file hook, a read": self.reading(self.file),
            "file hook, an edit": self.editing(),
            "why": lambda: self.time(CLI, "why", question, expect="STALE"),
            "commit, nothing decided": self.commit(histories.UNDECIDED, expect="^$"),
            "commit, rewrites a subject": self.commit(self.file, expect="now STALE"),
            "commit, carries a decision": self.commit(self.file, decided),
            "rebase of 5 commits over 10": self.added(self.branch_behind, "rebase", "-q", "base"),
            "prompt after a switch of 20 commits": self.after_switch,
            "file hook, a tenth of all decisions": self.reading(histories.BUSY),
            "commit to that file": self.commit(histories.BUSY),
            "prompt, a decision in the widest commit": self.event("STALE", prompt="licenceHeader"),
            "prompt of 1 MB": self.event("STALE", prompt=f"{pasted[: 1 << 20]} {question}"),
            "first scan": self.first_scan,
            "git alone": lambda: self.time("sh", "-c", GIT_ALONE),
        }

    def peer_cases(self, peer):
        question = f"simplify {self.recent} for me"
        return {
            "prompt": self.event(self.recent, (peer, "_hook", "prompt-submit"), prompt=question),
            "why": lambda: self.time(peer, "why", question, expect=self.recent),
            "commit, nothing decided": self.commit(histories.UNDECIDED),
            "commit, rewrites a subject": self.commit(self.file),
        }


def figure(samples):
    """The lower quartile; for pairs, that of the first less that of the second."""
    if isinstance(samples[0], tuple):
        hooked, plain = zip(*samples, strict=True)
        return figure(hooked) - figure(plain)
    return sorted(samples)[len(samples) // 4]


def measure(cases, rounds):
    samples = {key: [] for key in cases}
    for number in range(rounds + 1):  # the first round only warms bytecode, pages and grades
        for key, case in cases.items():
            if key[1] not in ("first scan", "git alone") or number % 3 == 0:
                seconds = case()
                samples[key] += [seconds] if number else []
    return {key: figure(seconds) for key, seconds in samples.items()}


def report(figures, peak):
    unit = figures["python", "pass"]
    print(f"`python -c pass`: {unit * 1000:.1f} ms\n")
    print("| case | ms | × `python -c pass` | × a tenth of the size | neuralmind ÷ ours |")
    print("|---|--:|--:|--:|--:|")
    for (where, name), seconds in figures.items():
        if where == "full":
            growth, peer = seconds / figures["tenth", name], figures.get(("peer", name))
            cells = f"{seconds * 1000:,.0f}", f"{seconds / unit:.1f}", f"{growth:.2f}"
            print(f"| {name} | {' | '.join(cells)} | {f'{peer / seconds:.1f}' if peer else ''} |")
    if ("full", "first scan") in figures and ("full", "git alone") in figures:
        ratio = figures["full", "first scan"] / figures["full", "git alone"]
        print(f"\nThe first scan takes {ratio:.2f}× git alone, and {peak:.0f} MB at its peak.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", help="the neuralmind program, in an environment of its own")
    parser.add_argument("--model", type=os.path.abspath, help="the embedding model's folder")
    parser.add_argument("--commits", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=24, help="at least 3")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--only", default="", help="a pattern for the cases to run")
    options = parser.parse_args()
    folder = options.folder.resolve()
    (folder / "home").mkdir(parents=True, exist_ok=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(HOME=str(folder / "home"), NEURO_DECISIONS_BACKGROUND="0")
    # A long history ends in the future, and git would walk it back to today's date at each commit.
    if (next_date := histories.date_of(options.commits + 1)) > time.time():
        os.environ.update(GIT_COMMITTER_DATE=f"{next_date} +0000")
    if IN_CPU_TIME:  # no hook may give up because the machine is busy
        os.environ.update(NEURO_DECISIONS_HOOK_SECONDS="60")

    cases = {("python", "pass"): lambda: run(folder, sys.executable, "-c", "pass")[0]}
    clones = {}
    for where, commits in (("full", options.commits), ("tenth", options.commits // 10)):
        clone = clones[where] = Clone(folder / f"ours-{commits}", commits, (CLI, "scan", "-q"))
        clone.time(CLI, "init-hook")
        clone.time("env", f"{MODEL}={options.model or os.devnull}", CLI, "scan", "-q", "--wait")
        cases |= {(where, name): case for name, case in clone.cases(options.model).items()}
    if options.peer:
        sync = (options.peer, "decisions", "scan", ".", "--quiet")
        clone = Clone(folder / f"peer-{options.commits}", options.commits, sync)
        clone.time(options.peer, "init-hook", ".")
        clone.settle()
        cases |= {("peer", name): case for name, case in clone.peer_cases(options.peer).items()}
    chosen = {
        k: case for k, case in cases.items() if k[1] == "pass" or re.search(options.only, k[1])
    }
    # Like cases run side by side, so that a drift in the machine's speed meets them all.
    order = list(dict.fromkeys(name for _, name in chosen))
    chosen = dict(sorted(chosen.items(), key=lambda item: order.index(item[0][1])))
    report(measure(chosen, max(options.rounds, 3)), clones["full"].peak)


if __name__ == "__main__":
    main()
