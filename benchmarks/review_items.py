"""How long the items of `review` are, and whether they show the decision's own changed lines.

    python benchmarks/review_items.py REPOSITORY [--program PATH] [--items N]

It skips every item of a piped `review`, so it gives no verdict. What counts as an own changed line
is asked of git, not of the program: `git blame` gives it to the decision's commit, it has at least
20 characters and is no comment, and no file at HEAD has its text. Generated files are left out.
"""

import argparse
import json
import re
import statistics
import subprocess
from functools import cache

SHORTEST = 20
COMPARED = 60  # characters, as a long line is cut when it is printed
FEW = 10
COMMENT = re.compile(r"//|/?\*|# ")
GENERATED = re.compile(r"(^|/)(dist|bridge)/|lock|CHANGELOG")


def run(*command, feed=""):
    done = subprocess.run(command, input=feed.encode(), capture_output=True, cwd=OPTIONS.repository)
    return done.stdout.decode(errors="replace")


@cache
def lines_at_head():
    found = run("git", "grep", "-hI", "", "HEAD", "--", ":!dist", ":!bridge")
    return {line.strip() for line in found.split("\n")}


def own_changed_lines(decision):
    commit, written = decision["commit"], set()
    for path in decision["stale"]["files"]:
        if GENERATED.search(path):
            continue
        blamed = run("git", "blame", "-slw", f"{commit}^!", "--", path)
        written.update(map(str.strip, re.findall(rf"(?m)^{commit} .*?\d+\) (.*)", blamed)))
    gone = written - lines_at_head()
    return {line for line in gone if len(line) >= SHORTEST and not COMMENT.match(line)}


def shown(lines, item):
    removed = [text.strip().strip("…") for text in re.findall(r"(?m)^(?:[>* ] +\d+ )?-(.*)", item)]
    pieces = {text[:COMPARED] for text in removed if len(text) >= SHORTEST}
    return {line for line in lines if any(piece in line for piece in pieces)}


def main():
    command = OPTIONS.program, "review", "--limit", str(OPTIONS.items)
    queue = json.loads(run(*command, "--json"))
    printed = run(*command, feed="s\n" * len(queue))
    items = re.findall(r"(?ms)^\[\d+/\d+\] decision .*?\[q\]uit\?", printed)
    assert len(items) == len(queue), "an item was not printed"
    lengths = [item.count("\n") + 1 for item in items]
    print(f"{len(items)} items print {printed.count(chr(10)):,} lines")
    print(f"an item: median {statistics.median(lengths):.0f}, longest {max(lengths)}")
    owned = [(own_changed_lines(d), item) for d, item in zip(queue, items, strict=True)]
    counts = [(len(shown(lines, item)), len(lines)) for lines, item in owned if lines]
    few = [(seen, total) for seen, total in counts if total <= FEW]
    print(f"with own changed lines: {len(counts)}; some shown: {sum(s > 0 for s, _ in counts)}")
    print(f"with {FEW} or fewer: {len(few)}; all shown: {sum(s == t for s, t in few)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--program", default="neuro-decisions")
    parser.add_argument("--items", type=int, default=10)
    OPTIONS = parser.parse_args()
    main()
