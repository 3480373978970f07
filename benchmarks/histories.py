"""Builds a repository of any size with `git fast-import`. The same arguments give the same hashes.

python benchmarks/histories.py DIR --commits 100000 --decisions 10000
"""

import argparse
import random
import subprocess
from pathlib import Path

VERBS = ["round", "parse", "queue", "merge", "retry", "index", "price", "route", "sign", "batch"]
NOUNS = ["Fee", "Order", "Email", "Token", "Ledger", "Report", "Upload", "Session", "Quota", "Tax"]
REASONS = [
    "invoices must add up to the cent",
    "the vendor rejects more than ten calls a second",
    "a restart must not send the same message twice",
    "the audit needs the value as it was entered",
    "older clients read the field by position",
]
BODY = (
    "The earlier version did more work than it had to, and hid the cause of a failure\n"
    "behind a generic message. This keeps the behaviour and shortens the path.\n"
)
FUNCTIONS = 4  # in each file
ADRS = 50
UNDECIDED = "notes/todo.txt"  # no decision ever watches it
BUSY = "src/busy.py"  # a tenth of the decisions watch it
_TOPIC = 4  # commits on each merged branch


def name_of(file, function):
    return f"{VERBS[file % 10]}{NOUNS[file // 10 % 10]}{file}Step{function}"


def date_of(commit):
    return 1_500_000_000 + commit * 600


def first_path(file):
    return f"src/area{file % 20}/part{file // 20 % 15}/module{file}.py"


def source(file, values):
    return "\n\n".join(
        f"def {name_of(file, function)}(items):\n"
        f"    limit = {value}\n"
        f"    kept = [item for item in items if item.size < limit + {function}]\n"
        f"    return sorted(kept, key=lambda item: item.rank * {file})\n"
        for function, value in enumerate(values)
    )


def adr(number):
    return (
        f"---\nstatus: accepted\ndate: 2024-01-01\nareas:\n  - src/area{number % 20}/**\n---\n\n"
        f"# {number}. Keep area {number} behind one interface\n\n## Context\n\n{BODY}\n"
        f"## Decision\n\nArea {number} has one entry point, as {REASONS[number % 5]}.\n"
    )


class _Stream:
    def __init__(self, pipe):
        self.pipe, self.count = pipe, 0

    def commit(self, message, files, parents, branch="main"):
        self.count += 1
        who = f"Dev {self.count % 7} <dev@example.com> {date_of(self.count)} +0000"
        parts = [f"commit refs/heads/{branch}\nmark :{self.count}\ncommitter {who}\n"]
        parts.append(_data(message))
        parts += [f"{word} :{n}\n" for word, n in zip(("from", "merge"), parents, strict=False)]
        for path, text in files.items():
            parts.append(f"M 100644 inline {path}\n{_data(text)}" if text else f"D {path}\n")
        self.pipe.write("".join(parts).encode())
        return self.count


def _data(text):
    return f"data {len(text.encode())}\n{text}\n"


def _write_history(stream, commits, decisions, wide):
    chance = random.Random(7)
    count = max(commits // 20, 10)
    values = [[0] * FUNCTIONS for _ in range(count)]
    paths = [first_path(file) for file in range(count)]
    start = {paths[file]: source(file, values[file]) for file in range(count)}
    start |= {f"docs/adr/{n:04}-area-{n}.md": adr(n) for n in range(1, ADRS + 1)}
    main = tip = stream.commit("Start\n", start | {UNDECIDED: "start\n"}, [])
    decided, pending = 0, {}
    while stream.count < commits:
        number = stream.count + 1
        if number % (2 * _TOPIC + 1) == 0 and tip != main and number < commits:
            main = tip = stream.commit(f"Merge topic {number}\n", pending, [main, tip])
            pending = {}
            continue
        touched = chance.sample(range(count), chance.choice((1, 1, 2, 3)))
        function = chance.randrange(FUNCTIONS)
        files = {}
        for file in touched:
            values[file][function] = number
            if chance.random() < 0.002:
                files[paths[file]] = None
                paths[file] = first_path(file).replace(".py", f"_v{number}.py")
            files[paths[file]] = source(file, values[file])
        subject = name_of(touched[0], function)
        message = f"Adjust {subject} for case {number}\n\n{BODY}"
        if decided < number * decisions // commits:
            decided += 1
            message += (
                f"\nDecision: {subject} stops at {number}, not later, because\n"
                f"  {chance.choice(REASONS)}.\nSubjects: `{subject}`\n"
            )
            if decided % 10 == 0:
                files[BUSY] = "".join(
                    f"LIMIT_{n} = {number - (number + n) % 500}\n" for n in range(40)
                )
            if decided == decisions // 2:
                message += "Subjects: `licenceHeader`\n"
                files |= {f"vendor/lib{n % 50}/file{n}.py": f"VALUE = {n}\n" for n in range(wide)}
        if decided > decisions // 2 and number == commits - 20 and wide:
            files["vendor/lib0/file0.py"] = "VALUE = -1\n"
        pending |= files
        on_topic = number % (2 * _TOPIC + 1) > _TOPIC and number < commits - 2 * _TOPIC
        tip = stream.commit(message, files, [tip], "topic" if on_topic else "main")
        if not on_topic:
            main, pending = tip, {}


def build(path, commits, decisions, wide=0):
    """Twenty commits to a file, merged topics, a few moves, and ADRs with areas.

    One decision's commit also adds `wide` files.
    """
    path = Path(path)
    subprocess.run(["git", "init", "-q", "-b", "main", path], check=True)
    git = ["git", "-C", path]
    with subprocess.Popen([*git, "fast-import", "--quiet"], stdin=subprocess.PIPE) as importer:
        _write_history(_Stream(importer.stdin), commits, decisions, wide)
    if importer.returncode:
        raise SystemExit("git fast-import failed")
    subprocess.run([*git, "update-ref", "-d", "refs/heads/topic"], check=True)
    # fast-import's pack is slow to read for git and for us alike; a clone has a repacked one.
    subprocess.run([*git, "repack", "-adfq"], check=True)
    subprocess.run([*git, "checkout", "-qf", "main"], check=True)
    for key, value in (("user.name", "Dev"), ("user.email", "dev@example.com"), ("gc.auto", "0")):
        subprocess.run([*git, "config", key, value], check=True)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--commits", type=int, default=100_000)
    parser.add_argument("--decisions", type=int, default=10_000)
    parser.add_argument("--wide", type=int, default=0, help="files in one decision's commit")
    options = parser.parse_args()
    build(options.folder, options.commits, options.decisions, options.wide)
