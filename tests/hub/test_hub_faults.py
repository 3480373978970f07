"""Many publishers at once, kills, restarts, and what earlier versions stored."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from neuro_decisions.hub.database.tables import METADATA
from support.hubs import Hub, decided, in_use, named, rationales
from support.make_hub_fixture import TOKEN, answers, load_dump
from support.real_postgres import postgres_running
from support.repos import FIXTURES, Repo
from support.servers import until


def rules(count, mark="a"):
    return [decided(f"rule zq{mark}{n}x is kept for reason {n}") for n in range(count)]


def found_by_qdrant(hub, decisions):
    """Those that its sparse vectors find, with no help from the database's keywords."""
    words, found = [one["rationale"].split()[1] for one in decisions], set()
    for start in range(0, len(words), 50):
        answer = hub.search(" ".join(words[start : start + 50]), limit=200)
        assert (answer["mode"], answer["note"]) == ("hybrid", None)
        found.update(rationales(answer))
    return found


def test_two_replicas_take_sixteen_publishers_at_once(database, with_model, tmp_path, monkeypatch):
    """Eight repositories have a job each, and eight jobs of a ninth are at different commits."""
    busy, jobs = named(tmp_path, "acme/busy"), []
    for n in range(8):
        own = named(tmp_path, f"acme/service{n}")
        own.commit(f"Own\n\nDecision: rule zqown{n}x holds\nRelates-to: acme/busy#ADR-1")
        busy.commit(f"Step\n\nDecision: rule zqbusy{n}x holds")
        jobs += [(own, f"acme/service{n}"), (busy.clone(tmp_path / f"job{n}"), "acme/busy")]
    first, second = (Hub(tmp_path / "hub", database) for _ in range(2))
    with contextlib.closing(first), contextlib.closing(second), ThreadPoolExecutor(16) as pool:
        replicas = list(pool.map(Hub.start, (first, second)))  # each would make the tables
        monkeypatch.setenv("NEURO_DECISIONS_HUB_TOKEN", first.token("all", publish=("*",)))

        def publish(at):
            env = {"NEURO_DECISIONS_HUB": replicas[at // 2 % 2].url}
            return jobs[at][0].json("hub", "publish", "--as", jobs[at][1], env=env)["outcome"]

        assert set(pool.map(publish, range(16))) <= {"published", "outdated"}
        everything = [one for repo, _ in (*jobs[::2], jobs[-1]) for one in repo.decisions()]
        for replica in replicas:
            held = replica.api("GET", "/repositories/acme/busy")
            assert (held["head"], held["total"]) == (busy.git("rev-parse", "HEAD"), 8)
            found = found_by_qdrant(replica.settled(), everything)
            assert found == {one["rationale"] for one in everything} and len(found) == 16


def test_of_differences_from_one_revision_one_lands_and_no_reader_sees_half(hub):
    versions = [rules(100, mark) for mark in "abcdefghijklmnop"]
    wholes = [sorted(one["rationale"] for one in version) for version in versions]
    hub.offer("acme/a", *versions[0])
    bodies = [hub.difference("acme/a", version) for version in versions[1:]]
    with ThreadPoolExecutor(16) as pool:
        route = "/api/v1/publications/acme/a"
        sent = [pool.submit(hub.request, "PUT", route, json=body) for body in bodies]
        while not all(one.done() for one in sent):
            assert hub.held("acme/a") in wholes
    statuses = [one.result().status_code for one in sent]
    assert sorted(statuses) == [200] + [409] * 14
    assert hub.held("acme/a") == wholes[1 + statuses.index(200)]


def has_written_uncommitted(hub):
    if not hub.database:
        return (hub.data / "hub.db-wal").stat().st_size > 2_000_000
    with psycopg.connect(hub.database) as db:
        return db.execute("SELECT pg_relation_size('bodies') > 100000").fetchone()[0]


def test_a_kill_during_a_publish_leaves_what_was_there(hub):
    hub.offer("acme/a", *rules(3))
    before, body = (
        hub.api("GET", "/repositories/acme/a"),
        hub.difference("acme/a", rules(20_000, "b")),
    )
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(hub.request, "PUT", "/api/v1/publications/acme/a", json=body)
        until(lambda: has_written_uncommitted(hub))
        hub.kill()
        assert isinstance(sent.exception(), httpx.TransportError)
    assert hub.start().api("GET", "/repositories/acme/a") == before
    assert hub.search("zqb1x")["decisions"] == [] and hub.metric("hub_projection_lag") == 3
    assert hub.offer("acme/a", *rules(5, "b"))["total"] == 5


def test_kills_during_projection_lose_nothing(hybrid_hub):
    hub, decisions = hybrid_hub, rules(600)
    hub.offer("acme/a", *decisions)
    for left in (550, 300):
        until(lambda left=left: hub.metric("hub_projection_lag") < left)
        hub.kill()
        assert hub.start().metric("hub_projection_lag") < left  # it goes on from where it was
    hub.offer("acme/a", *decisions[100:])
    kept = {one["rationale"] for one in decisions[100:]}
    assert found_by_qdrant(hub.settled(), decisions) == kept


def test_a_kill_of_edges_process_costs_no_indexing_and_it_never_outlives_the_hub(
    with_model, tmp_path, monkeypatch
):
    def children():
        found = subprocess.run(["pgrep", "-f", f"shard {hub.data}"], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    with in_use(Hub(tmp_path / "hub"), monkeypatch) as hub:
        hub.offer("acme/a", *rules(3))
        segments, (child,) = set(hub.settled().data.glob("qdrant/0/segments/*")), children()
        os.kill(child, signal.SIGKILL)
        assert "zqa1x" in rationales(hub.search("zqa1x"))[0]
        assert len(found_by_qdrant(hub.settled(), rules(3))) == 3
        assert set(hub.data.glob("qdrant/0/segments/*")) == segments
        hub.kill()
        until(lambda: not children())


def test_it_outlasts_a_crash_of_its_database_and_so_does_a_job(
    postgres, with_model, service, tmp_path, monkeypatch
):
    with (
        postgres_running() as server,
        in_use(Hub(tmp_path / "hub", server.new_database()), monkeypatch) as hub,
    ):
        hub.offer("acme/a", *rules(3))
        server.stop("immediate")
        assert hub.health() == {"status": "unavailable", "search": "none"}
        refused = hub.request("POST", "/api/v1/search", json={})
        assert (refused.status_code, str(server.port) in refused.text) == (503, False)
        (restart := threading.Timer(1, server.start)).start()
        assert service.json("hub", "publish")["outcome"] == "published"
        restart.join()
        assert len(hub.held("acme/a")) == 3
        assert (
            hub.settled().search("bills must sum")["decisions"][0]["repository"] == "acme/billing"
        )


def test_a_database_put_back_from_a_backup_takes_the_index_back_with_it(
    with_model, tmp_path, monkeypatch
):
    with in_use(Hub(tmp_path / "hub"), monkeypatch) as hub:
        hub.offer("acme/a", *rules(3))
        with hub.opened() as database, database.reading() as db:
            db.exec_driver_sql("COMMIT")
            db.exec_driver_sql("VACUUM INTO ?", (str(tmp_path / "backup.db"),))
        hub.offer("acme/a", *rules(3, "b"))
        hub.settled().stop()
        shutil.copy(tmp_path / "backup.db", hub.data / "hub.db")
        found = found_by_qdrant(hub.start().settled(), [*rules(3), *rules(3, "b")])
        assert found == {one["rationale"] for one in rules(3)}


def within(stored, now):
    """Whether all that was said is still said. A later version may add fields."""
    if isinstance(stored, dict):
        return all(key in now and within(value, now[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(now) and all(map(within, stored, now))
    return stored == now


@pytest.mark.parametrize("stored", sorted((FIXTURES / "hub").glob("*")), ids=lambda path: path.name)
def test_what_each_format_stored_opens_whole(stored, database, with_model, tmp_path, monkeypatch):
    monkeypatch.setenv("NEURO_DECISIONS_HUB_TOKEN", TOKEN)
    with contextlib.closing(Hub(tmp_path / "hub", database)) as hub:
        load_dump(hub, stored)
        expected = json.loads(
            (stored / ("postgres.json" if database else "sqlite.json")).read_text()
        )
        assert within(expected, answers(hub.start()))
        assert "RabbitMQ" in rationales(hub.settled().search("message broker"))[0]
        assert hub.offer("acme/platform", *rules(1))["removed"] == 2


def test_the_migrations_make_the_tables_and_a_newer_database_is_refused(database, tmp_path):
    hub = Hub(tmp_path / "hub", database)
    with contextlib.closing(hub), hub.opened() as opened, opened.writing() as db:
        ours = {"include_name": lambda name, *_: not (name or "").startswith("words")}
        assert compare_metadata(MigrationContext.configure(db, opts=ours), METADATA) == []
        db.execute(sa.text("UPDATE alembic_version SET version_num = '99'"))
    refused = Repo(tmp_path).cli("hub", "token", "--list", *hub.kept_in, check=False)
    assert refused.returncode == 1 and "format 99" in refused.stderr


def test_without_the_extra_a_client_works_and_a_server_says_what_to_install(plain_hub, service):
    hidden = ("sqlalchemy", "alembic", "pydantic", "flask", "qdrant_edge", "qdrant_client", "numpy")
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({hidden}));"
        "from neuro_decisions.cli import main; main()"
    )
    assert "Published" in service.run("python", "-c", script, "hub", "publish").stdout
    refused = service.run("python", "-c", script, "hub", "serve", check=False)
    assert "pip install '.[hub]'" in refused.stderr


def test_the_compose_file_is_valid():
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("needs docker-compose")
    file = FIXTURES.parents[1] / "docs/hub/compose.yaml"
    command = [compose, "-f", file, "config", "--format", "json"]
    said = subprocess.check_output(command, env={"POSTGRES_PASSWORD": "x"})
    assert set(json.loads(said)["services"]) == {"hub", "postgres", "qdrant"}
