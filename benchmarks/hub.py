"""Times a hub that holds 200 repositories and 100,000 decisions.

    python benchmarks/hub.py FOLDER [--database URL] [--load-only]

Run it with the Python of an environment that has the wheel and its `hub` extra, on Linux. FOLDER
keeps the hub for the next run, as encoding takes minutes. The clients run on the same cores.
"""

import argparse
import http.client
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from speed import CLI, SERIAL, run

REPOSITORIES, EACH, CLIENTS, QUERIES, ROUNDS = 200, 500, 8, 2000, 9
# Runs of the manual's words, so that common and rare ones are as frequent as in real prose.
MANUAL = " ".join(page.read_text() for page in sorted(Path(__file__).parents[1].glob("docs/*.md")))
WORDS = re.findall(r"[a-z]{2,}", MANUAL.lower())


def prose(dice, runs):
    starts = (dice.randrange(len(WORDS) - 4) for _ in range(runs))
    return " ".join(word for start in starts for word in WORDS[start : start + 4])


def decision(repository, number):
    dice = random.Random(repository * EACH + number)
    links = [{"type": "implements", "to": f"acme/r0#{dice.randrange(EACH):012x}"}]
    return {
        "id": f"{number:012x}",
        "digest": "0",
        "status": dice.choices(("ACTIVE", "STALE", "SUPERSEDED"), (3, 6, 1))[0],
        "source": "trailer",
        "rationale": f"{prose(dice, 2)}, because {prose(dice, 3)}",
        "context": prose(dice, 8),
        "rejected": [prose(dice, 2)],
        "subjects": (subjects := [f"handle{repository}Step{number}"]),
        "stated": subjects,
        "commit": f"{dice.getrandbits(160):040x}",
        "author": f"Author {dice.randrange(400):03}",
        "date": f"{dice.randrange(2018, 2027)}-{dice.randrange(1, 13):02}-{dice.randrange(10, 29)}",
        "files": [f"src/part{dice.randrange(40)}/file{dice.randrange(30)}.py" for _ in range(4)],
        "links": links if dice.random() < 0.05 else [],
    }


def question(number):
    """Two to six words of some decision. One in four has a filter."""
    dice = random.Random(-number)
    about = decision(dice.randrange(1, REPOSITORIES), dice.randrange(EACH))
    filters = (
        {"repositories": [f"acme/r{dice.randrange(1, REPOSITORIES)}"]},
        {"path": about["files"][0].rpartition("/")[0]},
        {"author": about["author"]},
        {"since": "2025-01-01T00:00:00Z"},
    )
    text = " ".join(about["rationale"].split()[: dice.randint(2, 6)])
    return {"text": text} | (dice.choice(filters) if number % 4 == 0 else {})


class Client:
    def __init__(self, url, token):
        self.address = url.removeprefix("http://")
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def ask(self, method, route, body=None):
        start, connection = time.perf_counter(), http.client.HTTPConnection(self.address)
        connection.request(method, route, body and json.dumps(body), self.headers)
        reply = connection.getresponse()
        text = reply.read()
        connection.close()
        if reply.status != 200:
            raise SystemExit(f"{route} answered {reply.status}: {text[:500]}")
        return time.perf_counter() - start, text

    def api(self, method, route, body=None):
        return json.loads(self.ask(method, f"/api/v1{route}", body)[1])

    def settle(self):
        while self.api("GET", "/health")["search"] != "hybrid":
            time.sleep(0.5)


def load(client):
    held = {one["name"] for one in client.api("GET", "/repositories")["repositories"]}
    start, missing = time.time(), [n for n in range(REPOSITORIES - 1) if f"acme/r{n}" not in held]
    for number in missing:
        body = {"base": None, "head": "0" * 40}
        body["decisions"] = [decision(number, each) for each in range(EACH)]
        client.api("PUT", f"/publications/acme/r{number}", body)
    published = time.time()
    client.settle()
    if missing:
        print(
            f"Published in {published - start:.0f} s, and projected in {time.time() - start:.0f} s"
        )


def republish(folder):
    """The last repository is a real one. Each round commits ten more decisions."""
    shutil.rmtree(repo := folder / "repo", ignore_errors=True)
    run(folder, "git", "init", "-qb", "main", "repo")
    dice, publish = random.Random(0), (CLI, "hub", "publish", "--as", "acme/real")

    def commit():
        (repo / f"file{next(SERIAL)}.py").write_text("X = 1\n")
        lines = "".join(
            f"Decision: {prose(dice, 2)}, because {prose(dice, 3)}\n" for _ in range(10)
        )
        run(repo, "git", "add", "-A")
        identity = ("-c", "user.name=Dev", "-c", "user.email=dev@example.com")
        run(repo, "git", *identity, "commit", "-qF-", feed=f"Decide\n\n{lines}")

    for _ in range(EACH // 10):
        commit()
    run(repo, *publish, "--force")
    for name, is_fresh in (("with its index", False), ("from a fresh clone", True)):
        seconds = []
        for _ in range(ROUNDS):
            time.sleep(3)  # for the last round's projection
            commit()
            if is_fresh:
                shutil.rmtree(repo / ".git/neuro-decisions")
            seconds.append(run(repo, *publish, expect="10 added, 0 changed")[0])
        print(f"`hub publish` of ten changes, {name}: {statistics.median(seconds):.2f} s")


def latencies(client, method, route, bodies, clients):
    def one(body):
        seconds, text = client.ask(method, route, body)
        if body and json.loads(text)["note"]:
            raise SystemExit(f"{body} was not answered in full: {text[-300:]}")
        return seconds

    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        seconds = list(pool.map(one, bodies))
    cuts = statistics.quantiles(seconds, n=20)
    return cuts[9] * 1000, cuts[18] * 1000, len(seconds) / (time.perf_counter() - start)


def search(client):
    asked = [*map(question, range(QUERIES))]
    few, route = asked[: QUERIES // 5], "/api/v1/search"
    cases = {
        "health check": ("GET", "/api/v1/health", [None] * len(few), CLIENTS),
        "hybrid search": ("POST", route, asked, CLIENTS),
        "hybrid search, one client": ("POST", route, few, 1),
        "search by keyword": ("POST", route, [q | {"mode": "keyword"} for q in few], CLIENTS),
        "`why`": ("POST", "/api/v1/why", [{"text": q["text"]} for q in few], CLIENTS),
        "the list's page, one client": ("GET", "/", [None] * 20, 1),
    }
    latencies(client, "POST", route, [question(-n) for n in range(1, 100)], CLIENTS)
    print("| Case | Median ms | 95th percentile | A second |\n|---|--:|--:|--:|")
    for name, case in cases.items():
        print(
            "| {} | {:.0f} | {:.0f} | {:.0f} |".format(name, *latencies(client, *case)), flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--database")
    parser.add_argument("--load-only", action="store_true")
    options = parser.parse_args()
    (folder := options.folder.resolve()).mkdir(parents=True, exist_ok=True)
    kept = ["--data", "data", *(["--database", options.database] if options.database else [])]
    name = f"run{next(SERIAL)}"
    token = run(folder, CLI, "hub", "token", name, "--read", "--publish", "*", *kept)[2].strip()
    command = [CLI, "hub", "serve", "--port", "0", "--json", "--rate", "1000000", *kept]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            print(f"Started in {time.perf_counter() - start:.1f} s")
            os.environ.update(NEURO_DECISIONS_HUB=url, NEURO_DECISIONS_HUB_TOKEN=token)
            load(client := Client(url, token))
            if not options.load_only:
                republish(folder)
                client.settle()
                search(client)
            pids = [server.pid, *run(folder, "pgrep", "-P", str(server.pid))[2].split()]
            status = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
            peak, own = (
                sum(map(int, re.findall(rf"{key}:\s+(\d+)", status))) >> 10
                for key in ("HWM", "Anon")
            )
            print(f"{len(pids)} processes: {peak} MB at their peaks, {own} MB now beside files")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
