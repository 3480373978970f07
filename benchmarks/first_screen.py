"""Times the first screen of `list` and of `review`, with the index current and nothing graded.

    python benchmarks/first_screen.py REPOSITORY

It deletes the repository's cache.db. CPU time runs to the command's end: the reader leaves after a
screenful, as `head` does, or answers `q`.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

CLI = Path(sys.executable).with_name("neuro-decisions")
SCREENS = {
    "list": lambda shown: shown.count(b"\n") >= 50 and b"STALE:" in shown,
    "review": lambda shown: b"[q]uit?" in shown,
}


def first_screen(repository, command):
    """Seconds until it is shown; CPU seconds; peak megabytes."""
    for file in repository.glob(".git/neuro-decisions/cache.db*"):
        file.unlink()
    start, shown = time.perf_counter(), b""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([CLI, command], cwd=repository, bufsize=0, **pipes) as child:
        child.stdin.write(b"q\n")
        while not SCREENS[command](shown):
            shown += child.stdout.read(1 << 16) or sys.exit(f"{command} ended early:\n{shown}")
        seconds = time.perf_counter() - start
        child.stdout.close()
        _, child.returncode, usage = os.wait4(child.pid, 0)
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ.update(NEURO_DECISIONS_BACKGROUND="0")
    subprocess.run([CLI, "scan", "-q"], cwd=options.repository, check=True)
    print("| command | s | CPU s | MB |\n|---|--:|--:|--:|")
    for command in SCREENS:
        rounds = [first_screen(options.repository, command) for _ in range(options.rounds)]
        seconds, cpu, peak = map(statistics.median, zip(*rounds, strict=True))
        print(f"| `{command}` | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
