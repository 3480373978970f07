"""How often `direct` is a real doubt, and how many real doubts it catches.

    python benchmarks/staleness.py score SPLIT NAME=CLONE... [--program PATH] [--errors]
    python benchmarks/staleness.py draw NAME=CLONE... --program RELEASE
    python benchmarks/staleness.py show CLONE ID... --program RELEASE

Each clone stands at the commit in `HEADS`. The cases of labels/staleness.tsv are STALE decisions,
drawn at random from each stratum: a repository and the grade that the release 1d16f8c gave. A case
weighs its stratum's size over the number of its split's cases from there, and the figures pool the
repositories. A case is `broken` if the code now goes against the record or what it made is gone,
`doubt` if that is so in part, and else `holds`: a past release or a finished task holds. A real
doubt is `doubt` or `broken`. `show` prints what a case is labelled from: the
record and git's diff, with no grade.
"""

import argparse
import csv
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

LABELS = Path(__file__).parent / "labels" / "staleness.tsv"
HEADS = {"oh-my-claudecode": "94e71c3", "commitlore": "77b5339", "claw-code": "08106b0c"}
SEED = 12
DRAWN = {"direct": (10, 20), "partial": (6, 14), "incidental": (2, 5)}  # to tune on, and held out
RESAMPLES = 2000
GENERATED = re.compile(r"(^|/)dist/|^bridge/.*js$|[.-]lock|CHANGELOG")
SIDE_FILES = re.compile(r"test|\.(md|jsonl?)$")
ROOM, WIDTH = 3200, 130  # characters of a case's diff, and of a line


def run(*command, cwd):
    return subprocess.run(command, capture_output=True, cwd=cwd).stdout.decode(errors="replace")


@cache
def decisions(clone):
    listed = json.loads(run(OPTIONS.program, "query", "--status", "ALL", "--json", cwd=clone))
    return {decision["id"]: decision for decision in listed if decision["commit"]}


def grades(name, clone):
    assert run("git", "rev-parse", "HEAD", cwd=clone).startswith(HEADS[name]), "wrong commit"
    return {key: (each["stale"] or {}).get("drift") for key, each in decisions(clone).items()}


def labelled():
    with LABELS.open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def draw():
    seen = {case["id"] for case in labelled() if case["split"] == "first"}
    for name, clone in OPTIONS.clones:
        graded = grades(name, clone)
        for stratum, (tune, held_out) in DRAWN.items():
            members = sorted(key for key, grade in graded.items() if grade == stratum)
            unseen = [key for key in members if key not in seen]
            random.Random(f"{SEED} {name} {stratum}").shuffle(unseen)
            for at, key in enumerate(unseen[: tune + held_out]):
                split = "tune" if at < tune else "held-out"
                print(name, key, split, stratum, len(members), sep="\t")


def figures(strata):
    """Precision and recall, from each stratum's size and its cases as (is direct, is a doubt)."""
    cells = Counter()
    for size, cases in strata:
        for case in cases:
            cells[case] += size / len(cases)
    hits = cells[True, True]
    return hits / (hits + cells[True, False] or 1), hits / (hits + cells[False, True] or 1)


def report(title, strata):
    counts = Counter(case for _, cases in strata for case in cases)
    chance = random.Random(SEED)
    resampled = [
        figures([(size, chance.choices(cases, k=len(cases))) for size, cases in strata])
        for _ in range(RESAMPLES)
    ]
    said = [
        f"{figure:.0%} ({spread[RESAMPLES // 20]:.0%} to {spread[-RESAMPLES // 20]:.0%})"
        for figure, spread in zip(
            figures(strata), map(sorted, zip(*resampled, strict=True)), strict=True
        )
    ]
    print(
        f"{title}: precision {said[0]}, recall {said[1]}; of {counts.total()} cases,"
        f" {counts[True, True]} caught, {counts[True, False]} false, {counts[False, True]} missed"
    )


def score():
    pooled, doubts = [], Counter()
    for name, clone in OPTIONS.clones:
        graded, strata = grades(name, clone), defaultdict(list)
        for case in labelled():
            if (case["repository"], case["split"]) == (name, OPTIONS.split):
                outcome = graded[case["id"]] == "direct", case["label"] != "holds"
                strata[case["stratum"], int(case["size"])].append(outcome)
                doubts[graded[case["id"]]] += outcome[1]
                if OPTIONS.errors and outcome[0] != outcome[1]:
                    evidence = decisions(clone)[case["id"]]["stale"]["evidence"]
                    print(" ", case["id"], case["label"], case["reason"], evidence, sep=" | ")
        sized = [(size, cases) for (_, size), cases in strata.items()]
        if sized:
            report(name, sized)
        pooled += sized
    report("all", pooled)
    print("real doubts by grade:", dict(doubts))


def names_of(clone, commit, path):
    """At HEAD, and in the commit if the file has moved since."""
    if run("git", "ls-tree", commit, "--", path, cwd=clone):
        return [path]
    log = run("git", "log", "--follow", "--format=", "--name-only", "--", path, cwd=clone)
    return list(dict.fromkeys([path, *log.splitlines()]))


def hunks_since(clone, commit, path):
    """Those that change a line which the commit added, or add one beside it."""
    names = names_of(clone, commit, path)
    written = run("git", "diff", "-U0", f"{commit}^", commit, "--", *names, cwd=clone)
    own = set()
    for start, count in re.findall(r"(?m)^@@ \S+ \+(\d+),?(\d*)", written):
        own.update(range(int(start), int(start) + max(int(count or 1), 1)))
    since = run("git", "diff", "-U1", "-w", "--histogram", commit, "HEAD", "--", *names, cwd=clone)
    for start, body in re.findall(r"(?ms)^@@ -(\d+)[^\n]*\n(.*?)(?=^@@ |\Z)", since):
        number, shown, last = int(start), [], -9
        for at, line in enumerate(body.splitlines()):
            if line[:1] != "+" and number in own:
                last = at
            if (number in own or line[:1] == "+") and last >= 0 and at - last < 40:
                shown.append(line[:1] + line[1:].strip()[:WIDTH])
            number += line[:1] != "+"
        if any(line[:1] in "+-" for line in shown):
            yield [line for line in shown if re.search(r"\w", line)]


def show():
    for key in OPTIONS.ids:
        case = decisions(OPTIONS.clone)[key]
        print(f"\n=== {key} {case['commit'][:8]} {case['rationale']}")
        print(*(f"C: {text[:260]}" for text in case["constraints"][:3]), sep="\n")
        print(*(f"R: {text[:170]}" for text in case["rejected"][:3]), sep="\n")
        files = sorted(case["files"], key=lambda path: (bool(SIDE_FILES.search(path)), path))
        files = [path for path in files if not GENERATED.search(path)]
        changed = {
            path: [
                line for hunk in hunks_since(OPTIONS.clone, case["commit"], path) for line in hunk
            ]
            for path in files[:30]
            if path in case["stale"]["files"]
        }
        print("intact:", *[path for path in files if not changed.get(path)][:8])
        left = ROOM
        for at, (path, lines) in enumerate(shown := [x for x in changed.items() if x[1]]):
            signs = Counter(line[0] for line in lines)
            there = run("git", "ls-tree", "HEAD", "--", path, cwd=OPTIONS.clone)
            print(f"# {path} -{signs['-']} +{signs['+']}", "" if there else "(gone)")
            share = left // min(len(shown) - at, 2)
            for sign in "-+":
                text = "\n".join(line for line in lines if line[0] == sign)[: share // 2]
                if text and share > WIDTH:
                    print(text)
                    left -= len(text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for action in (score, draw, show):
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        command.add_argument("--program", default="neuro-decisions")
        if action is score:
            command.add_argument("split", choices=("first", "tune", "held-out"))
            command.add_argument("--errors", action="store_true")
        if action is show:
            command.add_argument("clone")
            command.add_argument("ids", nargs="+")
        else:
            command.add_argument("clones", nargs="+", type=lambda text: text.split("=", 1))
    OPTIONS = parser.parse_args()
    OPTIONS.action()
