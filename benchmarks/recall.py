"""What agents and people are told on labelled real cases: how much is right, and how much missed.

    python benchmarks/recall.py OWNER/NAME=CLONE... [--set tune] [--programs FOLDER]

It runs the installed programs in a temporary clone. docs/recall-benchmark.md has the method and
the results.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

LABELS = Path(__file__).with_name("labels")
HEADS = {
    "Yeachan-Heo/oh-my-claudecode": "94e71c3",
    "MongLong0214/commitlore": "77b5339",
    "ultraworkers/claw-code": "08106b0c",
}


class Clone:
    def __init__(self, source, folder, programs):
        self.folder, self.programs = folder, programs
        self.head = self.run("git", "-C", source, "rev-parse", "HEAD").strip()
        self.run("git", "clone", "--shared", "--no-checkout", source, ".")

    def run(self, *command, feed=""):
        done = subprocess.run(command, cwd=self.folder, input=feed.encode(), capture_output=True)
        if done.returncode:
            sys.exit(f"{command} failed: {done.stderr.decode()}")
        return done.stdout.decode("utf-8", "replace")

    def stand_at(self, commit, recall, *, wait=True):
        """With nothing later known, and with `wait` nothing left to the background."""
        self.run("git", "update-ref", "--no-deref", "HEAD", commit)
        self.run("git", "config", "decisions.recall", recall)
        self.run(
            self.programs / "neuro-decisions", "scan", "--quiet", *(["--wait"] if wait else [])
        )

    def before_each(self, cases, *, wait=True):
        """Yields each edit with its file's text, while HEAD and that file are as it found them."""

        def date(case):
            return int(self.run("git", "log", "-1", "--format=%ct", case["commit"]))

        for case in sorted(cases, key=date):
            self.stand_at(f"{case['commit']}^", "words", wait=wait)
            text = self.run("git", "cat-file", "blob", f"HEAD:{case['path']}")
            file = Path(self.folder, case["path"])
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
            yield case, text
            file.unlink()

    def hook(self, **event):
        """The ids that a new conversation is given, and the characters."""
        program = self.programs / "neuro-decisions-agent-hook"
        reply = self.run(program, "claude", feed=json.dumps(event))
        text = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
        return set(re.findall(r"\[id (\w+)\]", text)), len(text)

    def why(self, question):
        command = (self.programs / "neuro-decisions", "why", "--json", "--limit", "3", "--")
        return {decision["id"] for decision in json.loads(self.run(*command, question))}

    def edit(self, case):
        """The case's hunk, as a tool call."""
        commit, path = case["commit"], case["path"]
        diff = self.run("git", "diff-tree", "-p", "-U3", f"{commit}^", commit, "--", path)
        _, *pieces = re.split(r"(?m)^@@ -(\d+).*\n", diff)
        hunk = dict(zip(pieces[::2], pieces[1::2], strict=True))[str(case["old_start"])]
        old, new = (
            "\n".join(line[1:] for line in hunk.split("\n") if line.startswith((" ", sign)))
            for sign in "-+"
        )
        return {"file_path": path, "old_string": old, "new_string": new}


def edits(clone, cases):
    """Yields each measure with what one case adds above its line, and below."""
    for case, _ in clone.before_each(cases):
        told, size = clone.hook(tool_input=clone.edit(case))
        read, read_size = clone.hook(tool_input={"file_path": case["path"]})
        relevant = {one for one, label in case["labels"].items() if label != "noise"}
        undone = {one for one, label in case["labels"].items() if label == "undoes"}
        yield "edit: of what is told, relevant", len(told & relevant), len(told)
        yield "edit: of what is relevant, told", len(told & relevant), len(relevant)
        yield "edit: of what it undoes, told", len(told & undone), len(undone)
        silent = bool(case["labels"]) and not relevant
        yield "edit: speaks when nothing is relevant", silent and bool(told), silent
        yield "edit: characters", size, 1
        yield "edit: characters when it speaks", size, bool(told)
        yield "whole read before it: of what it undoes, told", len(read & undone), len(undone)
        yield "whole read before it: characters", read_size, 1


def prompts(clone, head, cases, recall):
    clone.stand_at(head, recall)
    for case in cases:
        kind, wanted = case["kind"], set(case["wanted"].split(","))
        asked = kind in ("question", "unrelated")
        told = clone.why(case["text"]) if asked else clone.hook(prompt=case["text"])[0]
        if wanted == {"-"}:
            yield f"{recall}: {kind}, gets any", bool(told), 1
        else:
            yield f"{recall}: {kind}, gets a right one", bool(told & wanted), 1
            yield f"{recall}: {kind}, of what is told, right", len(told & wanted), len(told)


def measure(name, source, options):
    with (options.labels / "edits.jsonl").open(encoding="utf-8") as lines:
        hunks = [json.loads(line) for line in lines]
    with (options.labels / "prompts.tsv").open(encoding="utf-8") as lines:
        texts = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    hunks, texts = (
        [case for case in cases if case["repo"] in (name, "*") and case["set"] == options.set]
        for cases in (hunks, texts)
    )
    with tempfile.TemporaryDirectory() as folder:
        clone = Clone(os.path.abspath(source), folder, options.programs)
        if "edits" in options.parts:
            yield from edits(clone, hunks)
        if not any(case["repo"] == name for case in texts):
            return
        head = HEADS.get(name, clone.head)
        # Decision files are read from the working tree.
        clone.run("git", "sparse-checkout", "set", "--no-cone", "*.md")
        clone.run("git", "reset", "-q", "--hard", head)
        for recall in ("words", "meaning"):
            if recall in options.parts:
                yield from prompts(clone, head, texts, recall)


def cell(name, above, below):
    if not below:
        return ""
    return f"{above / below:,.0f}" if "characters" in name else f"{above / below:.0%} of {below}"


def print_table(measures):
    """A column for each repository's measures, and one for all."""
    columns = [*measures, "all"]
    sums = defaultdict(lambda: {column: [0, 0] for column in columns})
    for name, own in measures.items():
        for what, above, below in own:
            for column in (name, "all"):
                sums[what][column][0] += above
                sums[what][column][1] += below
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for what, row in sums.items():
        print(f"| {what} | {' | '.join(cell(what, *row[column]) for column in columns)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME=CLONE")
    parser.add_argument("--set", choices=("tune", "test"), default="test")
    parser.add_argument("--parts", default="edits,words,meaning", help="meaning needs the model")
    parser.add_argument("--programs", type=Path, default=Path(sys.executable).parent)
    parser.add_argument("--labels", type=Path, default=LABELS)
    options = parser.parse_args()
    os.environ["NEURO_DECISIONS_BACKGROUND"] = "0"
    if "meaning" in options.parts:
        fetch = (options.programs / "neuro-decisions", "query", "--mode", "semantic", "model")
        with tempfile.TemporaryDirectory() as empty:
            subprocess.run(("git", "init", "-q", empty), check=True)
            subprocess.run(fetch, cwd=empty, check=True, capture_output=True)
    sources = dict(given.split("=", 1) for given in options.repositories)
    print_table({name: measure(name, source, options) for name, source in sources.items()})


if __name__ == "__main__":
    main()
