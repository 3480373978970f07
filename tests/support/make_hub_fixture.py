"""Stores a hub of today's format, made through the real commands, for later versions to open.

PYTHONPATH=tests python -m support.make_hub_fixture
"""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
from pathlib import Path
from unittest import mock

import psycopg

from support.hubs import Hub, platform_repo, service_repo
from support.real_postgres import postgres_running
from support.repos import FIXTURES

TOKEN = "ndh_of-a-fixture"


def answers(hub):
    return {
        "platform": hub.api("GET", "/repositories/acme/platform"),
        "billing": hub.api("GET", "/repositories/acme/billing"),
        "manifest": hub.api("GET", "/publications/acme/billing"),
        "words": hub.search("invoices", mode="keyword", path="src"),
        "subject": hub.api("POST", "/why", {"text": "HttpClient"})["decisions"],
        "impact": hub.api("POST", "/impact", {"reference": "ADR-3"}),
    }


def load_dump(hub, stored):
    if hub.database:
        with psycopg.connect(hub.database) as db:
            db.execute((stored / "postgres.sql").read_text("utf-8"))
    else:
        hub.data.mkdir()
        shutil.copy(stored / "hub.db", hub.data)


def _fill(hub, repos):
    with mock.patch("secrets.token_urlsafe", return_value=TOKEN.removeprefix("ndh_")):
        os.environ["NEURO_DECISIONS_HUB_TOKEN"] = hub.token("all", publish=("*",))
    os.environ["NEURO_DECISIONS_HUB"] = hub.start().url
    for repo in repos:
        repo.cli("hub", "publish")
    repos[-1].cli("hub", "pull")
    return json.dumps(answers(hub), indent=1) + "\n"


def make(folder):
    os.environ.update(HOME=str(folder), HF_HUB_OFFLINE="1", NEURO_DECISIONS_BACKGROUND="0")
    (folder / ".gitconfig").write_text("[user]\nname = A. Dev\nemail = dev@example.com\n")
    platform, service = repos = platform_repo(folder), service_repo(folder)
    platform.commit("Rename", {"jobs/queue.py": "class Jobs: ...\n"})
    service.commit("REST\n\nDecision: tax is called by REST\nSupersedes: acme/platform#ADR-3")
    service.commit("Deadlines\n\nImplements: acme/platform#ADR-3")
    service.git("config", "decisions.follow", "acme/platform")
    with contextlib.closing(Hub(folder / "sqlite")) as hub:
        said = _fill(hub, repos)
        with contextlib.closing(sqlite3.connect(hub.data / "hub.db")) as db:
            (version,) = db.execute("SELECT version_num FROM alembic_version").fetchone()
            (stored := FIXTURES / "hub" / version).mkdir(parents=True)
            db.execute("VACUUM INTO ?", (str(stored / "hub.db"),))
    (stored / "sqlite.json").write_text(said)
    shutil.copy(service.path / ".git/neuro-decisions/followed.json", stored)
    with postgres_running() as server:
        with contextlib.closing(Hub(folder / "postgres", server.new_database())) as hub:
            (stored / "postgres.json").write_text(_fill(hub, repos))
        dump = server.run("pg_dump", "--inserts", "--no-owner", hub.database)
    statements = re.sub(r"(?m)^(--.*|\\.*|SET (?!client|standard).*|)\n", "", dump)
    (stored / "postgres.sql").write_text(statements, "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
