"""Times the hooks with 500 guards over 10,000 files, beside the same repository with none.

    python benchmarks/guards.py FOLDER [--cpu] [--rounds N]

Each guard covers a folder of 20 files. The method is that of speed.py.
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

import histories
from speed import AGENT, CLI, NO_HOOKS, SERIAL, measure, run

GUARDS, FILES_EACH = 500, 20
COVERED, ELSEWHERE = "src/part7/module3.py", "lib/other.py"
# The first is turned away by a look for the pattern's words; the second must be parsed.
PLAIN, PARSED, BREAKING = "X = {}\n", "# resolve_org7({})\n", "resolve_org7({})\n"


def build(path, *, guarded):
    shutil.rmtree(path, ignore_errors=True)
    for part in range(GUARDS):
        (folder := path / f"src/part{part}").mkdir(parents=True)
        for file in range(FILES_EACH):
            source = histories.source(part * FILES_EACH + file, [1] * 20)
            (folder / f"module{file}.py").write_text(source)
    (path / "lib").mkdir()
    (path / ELSEWHERE).write_text("X = 0\n")
    run(path, "git", "init", "-qb", "main")
    for key, value in (("user.name", "Dev"), ("user.email", "dev@example.com"), ("gc.auto", "0")):
        run(path, "git", "config", key, value)
    run(path, "git", "add", "-A")
    run(path, "git", "commit", "-qm", "Start")
    for first in range(0, GUARDS, 20):
        message = "Decide\n"
        for part in range(first, first + 20):
            message += f"\nDecision: part {part} leaves the org to its handlers\n"
            message += f"Forbid: `resolve_org{part}($$$)` in src/part{part}/**\n" if guarded else ""
        (path / f"note{first}.txt").write_text(message)
        run(path, "git", "add", "-A")
        run(path, "git", "commit", "-qF-", feed=message)
    run(path, "git", "repack", "-adq")
    run(path, "git", "tag", "base")
    run(path, CLI, "init-hook")


def edit(path, file, line, expect=""):
    old = (path / file).read_text().partition("\n")[0]

    def case():
        new = line.format(next(SERIAL)) + old
        call = {"file_path": file, "old_string": old, "new_string": new}
        event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": call}
        feed = json.dumps(event | {"cwd": str(path), "session_id": str(next(SERIAL))})
        return run(path, AGENT, "claude", "--gate", feed=feed, expect=expect)[0]

    return case


def commit(path, file, line, expect=""):
    def case():
        seconds = []
        for options in ((), NO_HOOKS):
            with open(path / file, "a") as opened:
                opened.write(line.format(next(SERIAL)))
            run(path, "git", "add", file)
            checked = "" if options else expect
            seconds.append(run(path, "git", *options, "commit", "-qm", "Edit", expect=checked)[0])
            run(path, "git", "reset", "-q", "--hard", "base")
            run(path, CLI, "scan", "-q")
        return tuple(seconds)

    return case


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    folder = options.folder.resolve()
    (folder / "home").mkdir(parents=True, exist_ok=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(HOME=str(folder / "home"), NEURO_DECISIONS_BACKGROUND="0")

    cases = {("python", "pass"): lambda: run(folder, sys.executable, "-c", "pass")[0]}
    for where in ("guards", "none"):
        build(folder / where, guarded=where == "guards")
        run(folder / where, CLI, "list", "--limit", "0", "--status", "INVALIDATED")
    whole = [run(folder / "guards", CLI, "check", "--guards", expect="All 500")[0] for _ in "12"]
    for kind, make, stopped in (("edit", edit, "deny"), ("commit", commit, "guard")):
        for name, file, line in (
            ("outside every glob", ELSEWHERE, PLAIN),
            ("under a glob", COVERED, PLAIN),
            ("that must be parsed", COVERED, PARSED),
            ("that breaks a guard", COVERED, BREAKING),
        ):
            for where in ("guards", "none"):
                expect = stopped if line == BREAKING and where == "guards" else ""
                cases[where, f"{kind} {name}"] = make(folder / where, file, line, expect)
    figures = measure(cases, options.rounds)

    unit = figures["python", "pass"]
    print(f"`python -c pass`: {unit * 1000:.1f} ms")
    print(f"`check --guards`: {whole[0]:.2f} s the first time, then {whole[1]:.2f} s\n")
    print("| Case | With no guard | With 500 | Added |\n|---|--:|--:|--:|")
    for name in (name for where, name in figures if where == "guards"):
        bare, guarded = (figures[where, name] / unit for where in ("none", "guards"))
        print(f"| {name} | {bare:.1f} | {guarded:.1f} | {guarded - bare:.1f} |")


if __name__ == "__main__":
    main()
