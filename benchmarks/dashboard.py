"""How quickly `dashboard` and `watch` answer: python benchmarks/dashboard.py REPOSITORY

It works in a clone of its own, whose index is current and whose drift has never been graded.
"""

import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PROGRAM = (sys.executable, "-m", "neuro_decisions")
RUNS = 9
IDLE = 10  # seconds

fetch = build_opener(ProxyHandler({})).open


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@contextlib.contextmanager
def timed(what):
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.2f} s", flush=True)


@contextlib.contextmanager
def started(*arguments):
    with subprocess.Popen([*PROGRAM, *arguments, "--json"], stdout=subprocess.PIPE) as child:
        try:
            yield child
        finally:
            child.terminate()


def page(url):
    with fetch(url) as response:
        return response.read().decode()


def latencies(state, url, routes):
    for name, route in routes.items():
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            page(url + route)
            times.append(1000 * (time.perf_counter() - start))
        print(f"{state}, {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f}")


def idle_cost(child):
    if not (proc := Path(f"/proc/{child.pid}")).exists():
        return

    def used():
        ticks = (proc / "stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    time.sleep(3)
    before = used()
    time.sleep(IDLE)
    peak = int(re.search(r"VmHWM:\s*(\d+)", (proc / "status").read_text())[1]) // 1024
    print(f"CPU in {IDLE} idle seconds: {used() - before:.2f} s; peak memory {peak} MB")


def decide(words):
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
    run("git", *identity, "commit", "--allow-empty", "-m", f"bench\n\nDecision: {words}")


def dashboard(sample):
    routes = {
        "list": "",
        "search": f"?q={max(re.findall('[A-Za-z]+', sample['rationale']), key=len)}",
        "path filter": f"?path={sample['files'][0].rpartition('/')[0]}",
        "folders": "folders",
        "decision": f"decisions/{sample['id']}",
        "review": "review",
    }
    with started("dashboard", "--port", "0") as child:
        with timed("from the command to the first page"):
            url = json.loads(child.stdout.readline())["url"]
            page(url)
        with timed("grading all drift"):
            latencies("while grading", url, routes)
            while 'id="grading"' in page(url):
                time.sleep(2)
        latencies("graded", url, routes)
        decide("the dashboard shows this")
        with timed("from a commit to the list"):
            while "the dashboard shows this" not in page(url):
                time.sleep(0.1)
        idle_cost(child)


def watch(sample):
    with started("watch") as child:

        def wait_for(name):
            while json.loads(child.stdout.readline())["event"] != name:
                pass

        with timed("watch: ready"):
            wait_for("ready")
        idle_cost(child)
        with open(next(filter(os.path.isfile, sample["files"])), "a") as file:
            file.write("\nedited = 1\n")
        with timed("watch: from a save to the warning"):
            wait_for("drift")
        decide("watch reports this")
        with timed("watch: from a commit to its event"):
            wait_for("added")


def main(source):
    os.environ["NEURO_DECISIONS_BACKGROUND"] = "0"
    with tempfile.TemporaryDirectory() as scratch:
        run("git", "clone", "--shared", source, f"{scratch}/clone")
        with contextlib.chdir(f"{scratch}/clone"):
            print(run(*PROGRAM, "scan").strip())
            sample = json.loads(run(*PROGRAM, "query", "--status=STALE", "--limit=1", "--json"))[0]
            dashboard(sample)
            watch(sample)
            with timed("export"):
                run(*PROGRAM, "dashboard", "--export", f"{scratch}/site")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
