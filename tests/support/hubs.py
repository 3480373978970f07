"""A real hub, started by its command, and repositories that publish to it."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx

from neuro_decisions.hub.database import tokens
from neuro_decisions.hub.grants import Grant
from neuro_decisions.hub.service import Premises, open_database
from neuro_decisions.hub_client.wire import digest
from neuro_decisions.model.identity import decision_id
from support.repos import FEES, STORY, Repo
from support.servers import PATIENCE, until

GRPC = """\
---
status: accepted
date: 2025-11-03
deciders: [Mei Tanaka]
subjects: [HttpClient]
areas: [rpc/**]
---
# Services call each other over gRPC

## Decision

No `HttpClient` between services, because deadlines must propagate.
"""
GRPC_PATH = "docs/adr/0003-grpc.md"
GRPC_NAME = f"acme/platform#{decision_id(GRPC_PATH)}"
QUEUE = "jobs go through RabbitMQ, because a cron table lost work on deploys"


def commit_of(word):
    return hashlib.sha1(str(word).encode()).hexdigest()


def decided(rationale, **fields):
    """A decision as the API takes one."""
    shape = {"id": decision_id(rationale), "status": "ACTIVE", "source": "trailer"}
    shape |= {"rationale": rationale, "commit": commit_of(rationale), **fields}
    return shape | {"digest": digest(shape)}


def rationales(answer):
    return [decision["rationale"] for decision in answer["decisions"]]


class Hub:
    """One replica. With `remote`, it uses the adapter for a Qdrant server."""

    def __init__(self, folder, database=None, *, remote=False):
        self.folder, self.database, self.process = Path(folder), database, None
        self.folder.mkdir(exist_ok=True)
        self.data, self.qdrant = self.folder / "data", self.folder / "qdrant"
        self.kept_in = ["--data", str(self.data), *(["--database", database] if database else [])]
        self._program, self._index = [shutil.which("neuro-decisions")], []
        if remote:
            launcher = Path(__file__).with_name("local_qdrant.py")
            self._program = [sys.executable, launcher, self.qdrant]
            self._index = ["--qdrant", "http://local"]
        self._client, self.port = httpx.Client(timeout=PATIENCE, trust_env=False), 0

    def opened(self):
        return open_database(Premises(self.data, self.database))

    def token(self, name, read=("*",), publish=()):
        with self.opened() as database, database.writing() as db:
            return tokens.issue(db, Grant(name, read, publish))

    def start(self, *options):
        arguments = ["hub", "serve", "--json", "--port", self.port, *self.kept_in, *self._index]
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [*self._program, *map(str, (*arguments, "--rate", 10**6, *options))],
                stdout=subprocess.PIPE,
                stderr=log,
            )
        with self.process.stdout:
            said = self.process.stdout.readline()
        assert said, self.log
        self.url = json.loads(said)["url"]
        self.port = httpx.URL(self.url).port
        return self

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)

    def close(self):
        self._client.close()
        if self.process:
            self.kill()
            assert "Traceback" not in self.log, self.log

    def rebuild(self):
        command = [*self._program, "hub", "rebuild", "--json", *self.kept_in, *self._index]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def request(self, method, route, token=True, **options):
        token = os.environ["NEURO_DECISIONS_HUB_TOKEN"] if token is True else token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        headers |= options.pop("headers", {})
        self._client.cookies.clear()
        return self._client.request(method, self.url + route, headers=headers, **options)

    def api(self, method, route, body=None, token=True):
        reply = self.request(method, f"/api/v1{route}", token, json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def search(self, text="", token=True, **filters):
        return self.api("POST", "/search", {"text": text, **filters}, token)

    def held(self, name):
        return sorted(rationales(self.api("GET", f"/repositories/{name}")))

    def difference(self, name, decisions):
        """From what it holds, to just these."""
        held = self.api("GET", f"/publications/{name}")
        return {
            "base": held["revision"],
            "head": commit_of(held["head"]),
            "decisions": [d for d in decisions if held["digests"].get(d["id"]) != d["digest"]],
            "removed": sorted(held["digests"].keys() - {d["id"] for d in decisions}),
        }

    def offer(self, name, *decisions):
        return self.api("PUT", f"/publications/{name}", self.difference(name, decisions))

    def health(self):
        return self.request("GET", "/api/v1/health", None).json()

    def settled(self):
        until(lambda: self.health()["search"] == "hybrid")
        return self

    def metric(self, name):
        lines = self.request("GET", "/api/v1/metrics").text.splitlines()
        return float(next(line for line in lines if line.startswith(f"{name} ")).split()[1])


@contextlib.contextmanager
def in_use(hub, monkeypatch, *options):
    """It runs, and the environment names it, with a token that may do anything."""
    with contextlib.closing(hub):
        monkeypatch.setenv("NEURO_DECISIONS_HUB_TOKEN", hub.token("all", publish=("*",)))
        monkeypatch.setenv("NEURO_DECISIONS_HUB", hub.start(*options).url)
        yield hub


def named(folder, name):
    repo = Repo.create(folder / name.partition("/")[2])
    repo.git("remote", "add", "origin", f"git@git.example:{name}.git")
    return repo


def platform_repo(folder):
    repo = named(folder, "acme/platform")
    repo.commit("Record gRPC", {GRPC_PATH: GRPC, "rpc/client.py": "x = 1\n"})
    message = f"Queue\n\nDecision: {QUEUE}\nSubjects: `JobQueue`\nRejected: Kafka | too much to run"
    by_kim = {"GIT_AUTHOR_NAME": "Kim Müller", "GIT_AUTHOR_DATE": "2020-05-01T12:00:00+00:00"}
    repo.commit(message, {"jobs/queue.py": "class JobQueue: ...\n"}, env=by_kim)
    return repo


def service_repo(folder):
    repo = named(folder, "acme/billing")
    repo.commit(STORY, {"src/fees.ts": FEES})
    return repo
