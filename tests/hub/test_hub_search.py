"""Search, on each database and with each adapter."""

import contextlib
import shutil

import pytest

from support.hubs import QUEUE, Hub, decided, in_use, rationales
from support.servers import free_port, until

FEES = "roundFee runs on each line, so that invoices add up"
SESSIONS = "sessions are kept in Redis, because web servers come and go"
CAFE = "the café's menus are cached; 手数料 is added per order"
ALL = ["ACTIVE", "STALE", "INVALIDATED", "SUPERSEDED", "DEPRECATED", "PROPOSED"]


def stock(hub):
    jobs = {"author": "Kim Müller", "date": "2020-05-01T12:00:00+02:00", "files": ["jobs/q.py"]}
    fees = {"author": "Mei", "date": "2026-03-01", "files": ["src/fees.ts"], "source": "lore"}
    web = {"source": "adr", "path": "docs/adr/1-a.md", "areas": ["web/**/*.py"]}
    hub.offer("acme/platform", decided(QUEUE, **jobs), decided(SESSIONS, **web))
    hub.offer("acme/billing", decided(FEES, **fees), decided(CAFE, status="SUPERSEDED"))
    return hub


def test_hybrid_finds_by_meaning_and_by_a_rare_word_and_obeys_each_filter(hybrid_hub):
    hub = stock(hybrid_hub).settled()
    answer = hub.search("message broker for background tasks")
    assert (rationales(answer)[0], answer["mode"], answer["note"]) == (QUEUE, "hybrid", None)
    assert answer["decisions"][0]["repository"] == "acme/platform"
    assert hub.search("message broker", mode="keyword")["decisions"] == []
    assert rationales(hub.search("round fee"))[0] == rationales(hub.search("invoi*"))[0] == FEES
    assert rationales(hub.search("手数料", statuses=ALL))[0] == CAFE
    (found,) = hub.api("POST", "/why", {"text": "are login sessions stored in a cache?"})[
        "decisions"
    ]
    assert (found["rationale"], found["loose"]) == (SESSIONS, True)
    assert hub.api("POST", "/why", {"text": "who waters the plants?"})["decisions"] == []

    for filters, expected in (
        ({}, {QUEUE, SESSIONS, FEES}),
        ({"repositories": ["ACME/plat*"]}, {QUEUE, SESSIONS}),
        ({"repositories": ["other/*"]}, set()),
        ({"statuses": ["SUPERSEDED"]}, {CAFE}),
        ({"source": "lore"}, {FEES}),
        ({"author": "MÜLLER"}, {QUEUE}),
        ({"author": "%"}, set()),
        ({"since": "2026-03-01T00:00:00-08:00"}, {FEES}),
        ({"until": "2021-01-01T00:00:00Z"}, {QUEUE}),
        ({"path": "./src/"}, {FEES}),
        ({"path": "web/auth/login.py"}, {SESSIONS}),
        ({"path": "web/logo.png"}, set()),
        ({"path": "**/q.py"}, {QUEUE}),
    ):
        for text in ("", "RabbitMQ Redis roundFee menus"):
            assert set(rationales(hub.search(text, **filters))) == expected, (text, filters)


def test_a_match_in_force_is_found_behind_a_crowd_of_retired_ones(hybrid_hub):
    crowd = (decided(f"RabbitMQ RabbitMQ {n}", status="SUPERSEDED") for n in range(100))
    hybrid_hub.offer("acme/platform", decided(QUEUE), *crowd)
    for mode in ("semantic", "hybrid"):
        assert rationales(hybrid_hub.settled().search("RabbitMQ", mode=mode)) == [QUEUE]


def test_by_keyword_both_databases_read_a_query_alike(hub):
    stock(hub)
    for text, expected in (
        ("invoice", [FEES]),
        ("roundfee", [FEES]),
        ("round_fee", [FEES]),
        ("why is the session kept?", [SESSIONS]),
        ('"web servers"', [SESSIONS]),
        ('"servers web"', []),
        ("rabbit*", [QUEUE]),
        ("CAFE", [CAFE]),
        ("手数料", [CAFE]),
        ("redis rabbitmq", []),
        ("' OR 1=1 -- \\ ( & !:* NEAR(", []),
        ("!!!", []),
    ):
        assert rationales(hub.search(text, mode="keyword", statuses=ALL)) == expected, text
    loose = hub.search("redis rabbitmq xylophone", mode="keyword")["decisions"]
    assert [one["loose"] for one in loose] == [True, True]
    first, second = hub.search(limit=2), hub.search(limit=2, offset=2)
    assert (rationales(first), first["more"]) == ([FEES, QUEUE], 1)
    assert (rationales(second), second["more"]) == ([SESSIONS], 0)


def test_with_no_model_it_answers_by_keyword_and_says_so(hub, service):
    service.cli("hub", "publish")
    done = service.cli("query", "--hub", "invoices")
    assert done.stdout.startswith("acme/billing#")
    assert done.stderr == "warning: answered by keyword: the hub has no model\n"
    assert service.cli("query", "--hub", "invoices", "--mode", "keyword").stderr == ""
    assert hub.health() == {"status": "ok", "search": "keyword"}


def test_a_model_that_comes_later_is_taken_up(plain_hub, downloaded_model, sealed):
    stock(plain_hub)
    home = sealed / ".cache/neuro-decisions/all-MiniLM-L6-v2"
    shutil.copytree(downloaded_model, home, dirs_exist_ok=True)
    assert rationales(plain_hub.settled().search("message broker for background tasks"))[0] == QUEUE


def test_a_hub_starts_and_publishes_while_its_qdrant_server_is_down(
    with_model, tmp_path, monkeypatch
):
    nobody = ("--qdrant", f"http://127.0.0.1:{free_port()}")
    with in_use(Hub(tmp_path / "hub"), monkeypatch, *nobody) as hub:
        answer = stock(hub).search("RabbitMQ")
        assert (rationales(answer), answer["mode"]) == ([QUEUE], "keyword")
        assert answer["note"] == "answered by keyword: Qdrant is not answering"


@pytest.fixture
def remote(database, with_model, tmp_path, monkeypatch):
    with in_use(Hub(tmp_path / "hub", database, remote=True), monkeypatch) as hub:
        yield stock(hub).settled()


def test_what_changed_during_an_outage_is_projected_after_it(remote):
    down = remote.folder / "qdrant.down"
    down.touch()
    remote.offer("acme/platform", decided("images are resized on upload"))
    assert "Qdrant is not answering" in remote.search("RabbitMQ")["note"]
    assert remote.metric("hub_projection_up") == 0 < remote.metric("hub_projection_lag")
    down.unlink()
    assert rationales(remote.settled().search("thumbnail pictures")) == [
        "images are resized on upload"
    ]


def the_turn(database):
    """As a replica would hold it that has hung."""
    held = contextlib.ExitStack()
    if held.enter_context(database.projectors_turn()):
        return held
    held.close()
    return None


def test_a_late_projection_shows_nothing_removed_or_retired_and_misses_nothing_new(remote):
    with remote.opened() as database, until(lambda: the_turn(database)):
        remote.offer("acme/platform", decided(QUEUE, status="INVALIDATED"), decided("Redis is out"))
        remote.api("DELETE", "/repositories/acme/billing")
        answer = remote.search("RabbitMQ Redis roundFee")
        assert (rationales(answer), answer["mode"]) == (["Redis is out"], "hybrid")
        assert "catching up" in answer["note"]
        assert remote.health()["search"] == "catching_up"
    assert rationales(remote.settled().search("RabbitMQ", statuses=ALL))[0] == QUEUE


def test_rebuild_resurrects_nothing(hybrid_hub):
    hub = stock(hybrid_hub).settled()
    hub.api("DELETE", "/repositories/acme/billing")
    hub.offer("acme/platform", decided(QUEUE))
    assert hub.stop() == 0
    assert hub.rebuild() == {"total": 1, "done": True}
    hub.start()
    assert hub.health()["search"] == "hybrid"
    assert rationales(hub.search("RabbitMQ Redis roundFee menus", statuses=ALL)) == [QUEUE]


def test_a_running_hub_does_the_rebuilding_and_a_lost_or_damaged_index_is_made_again(
    database, with_model, tmp_path, monkeypatch
):
    with in_use(Hub(tmp_path / "hub", database), monkeypatch) as hub:
        stock(hub).settled()
        shard = hub.data / "qdrant/0"
        segments = set(shard.glob("segments/*"))
        assert hub.rebuild() == {"total": 4, "done": False}
        assert rationales(hub.settled().search("message broker"))[0] == QUEUE
        assert segments and segments.isdisjoint(shard.glob("segments/*"))
        for harmed in ("", "*.json", "status.dat"):  # the last makes Edge panic
            hub.stop()
            for file in shard.rglob(harmed) if harmed else ():
                file.write_text("{")
            if not harmed:
                shutil.rmtree(shard)
            assert rationales(hub.start().settled().search("message broker"))[0] == QUEUE
