"""Tokens, limits, and requests that are not what they should be."""

import re
import socket

import pytest
from pydantic import TypeAdapter

from neuro_decisions.hub.web import replies
from support.hubs import Hub, commit_of, decided, in_use, rationales
from support.repos import Repo
from support.running import running

SECRET = decided("salaries are kept in the vault", subjects=["PayVault"], aliases=["adr-1"])
OPEN = decided("reports never name salaries", links=[{"type": "supersedes", "to": "acme/hr#ADR-1"}])
LEANING = decided("bonuses follow", links=[{"type": "implements", "to": f"acme/shop#{OPEN['id']}"}])


@pytest.fixture
def terminal(tmp_path):
    return Repo(tmp_path)


def test_a_token_is_printed_alone_listed_without_its_secret_and_revoked(hub, terminal):
    done = terminal.cli("hub", "token", "ci", "--publish", "Acme/*", *hub.kept_in)
    assert re.fullmatch(r"ndh_[\w-]{43}\n", done.stdout) and done.stderr == ""
    token = done.stdout.strip()
    hub.api("GET", "/publications/acme/billing", token=token)
    assert "already named" in terminal.cli("hub", "token", "ci", *hub.kept_in, check=False).stderr
    terminal.cli("hub", "token", "mei", "--only", "acme/shop", *hub.kept_in)
    listed = terminal.json("hub", "token", "--list", *hub.kept_in)
    assert [(one["name"], one["read"], one["publish"]) for one in listed] == [
        *(("all", ["*"], ["*"]), ("ci", [], ["acme/*"]), ("mei", ["acme/shop"], []))
    ]
    assert set(listed[0]) == {"name", "read", "publish", "created"}
    terminal.cli("hub", "token", "ci", "--revoke", *hub.kept_in)
    assert hub.request("GET", "/api/v1/publications/acme/billing", token).status_code == 401


def test_with_no_options_one_command_starts_it_on_loopback(no_model, terminal, sealed):
    token = terminal.cli("hub", "token", "mei", "--read").stdout.strip()
    with running(terminal, "hub", "serve", "--port", 0) as serving:
        url = re.fullmatch(r"Serving (http://127\.0\.0\.1:\d+) until Ctrl-C\.", serving.line())[1]
        env = {"NEURO_DECISIONS_HUB": url, "NEURO_DECISIONS_HUB_TOKEN": token}
        assert terminal.json("query", "--hub", env=env) == []
        assert serving.stop() == 0
    assert (sealed / ".local/share/neuro-decisions/hub").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("token", "x", "--publish", "billing"), "names no repository"),
        (("token", "x", "--revoke"), "no token is named x"),
        (("token", "x", "--database", "mysql://me:hunter2@db/x"), "--database takes"),
        (("token", "x", "--database", "postgres://me:hunter2@127.0.0.1:1/x"), "refused"),
        (("serve", "--port", "0", "--qdrant", "qdrant:6333"), "--qdrant takes"),
    ],
)
def test_a_bad_option_is_named_without_its_password(no_model, terminal, arguments, cause):
    refused = terminal.cli("hub", *arguments, check=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert cause in refused.stderr and "hunter2" not in refused.stderr


def test_only_the_health_check_and_the_sign_in_page_answer_without_a_token(plain_hub):
    paths = plain_hub.api("GET", "/openapi.json")["paths"]
    routes = [
        (method, path.replace("{repository}", "a/b")) for path in paths for method in paths[path]
    ]
    assert len(routes) > 10
    routes += [("get", page) for page in ("/", "/static/keys.js", "/decisions/a/b/ADR-1", "/x")]
    for token in (None, "ndh_wrong"):
        answers = {route: plain_hub.request(*route, token) for route in routes}
        assert answers.pop(("get", "/api/v1/health")).status_code == 200
        for (_, path), reply in answers.items():
            to_sign_in = reply.headers.get("Location", "").startswith("/sign-in?")
            assert reply.status_code == 401 or (to_sign_in and "/api/" not in path), path
    assert plain_hub.request("GET", "/sign-in", None).status_code == 200


def test_a_token_does_only_what_it_was_given(plain_hub):
    plain_hub.offer("acme/hr", SECRET)
    reader = plain_hub.token("reader", read=("acme/*",))
    publisher = plain_hub.token("publisher", read=(), publish=("acme/shop",))
    emptying = plain_hub.difference("acme/hr", [])
    for token, method, route, body in (
        *((one, "PUT", "/publications/acme/hr", emptying) for one in (reader, publisher)),
        *((one, "DELETE", "/repositories/acme/hr", None) for one in (reader, publisher)),
        (publisher, "GET", "/publications/acme/hr", None),
        (publisher, "GET", "/repositories/acme/shop", None),
        (publisher, "POST", "/search", {}),
        (reader, "GET", "/metrics", None),
    ):
        assert plain_hub.request(method, f"/api/v1{route}", token, json=body).status_code == 403
    assert plain_hub.held("acme/hr") == [SECRET["rationale"]]


def test_what_a_reader_may_not_see_is_as_if_it_were_not_there(hybrid_hub):
    hub, token = hybrid_hub, hybrid_hub.token("shop", read=("acme/shop",), publish=("acme/shop",))
    name = f"acme/shop#{OPEN['id']}"

    def answers():
        hub.settled()
        asked = [("POST", "/search", {"text": "salaries vault", "depth": 3})]
        asked += [("POST", "/search", {"repositories": ["acme/hr"]})]
        asked += [("POST", "/why", {"text": text}) for text in ("PayVault", "acme/hr#ADR-1", name)]
        asked += [
            ("POST", route, {"reference": reference})
            for route in ("/show", "/impact")
            for reference in (name, "acme/hr#ADR-1", "ADR-1", SECRET["id"], "vault")
        ]
        asked += [
            ("GET", r, None) for r in ("/conflicts", "/repositories", "/repositories/acme/hr")
        ]
        said = [hub.request(verb, f"/api/v1{r}", token, json=body).text for verb, r, body in asked]
        pages = ("/", "/?q=salaries", "/?repository=acme/hr", "/decisions/acme/hr/ADR-1")
        pages += (f"/decisions/acme/shop/{OPEN['id']}",)
        return said + [hub.request("GET", page, token).text for page in pages]

    hub.offer("acme/shop", OPEN)
    before = answers()
    hub.offer("acme/hr", SECRET, LEANING)
    assert answers() == before
    assert len(rationales(hub.search("reports", depth=1))) == 3
    again = hub.difference("acme/shop", [OPEN])
    assert hub.api("PUT", "/publications/acme/shop", again, token)["conflicts"] == []


def test_a_publication_with_one_bad_decision_changes_nothing_and_names_it(hub):
    hub.offer("acme/hr", SECRET)
    for bad, cause in (
        (OPEN | {"id": "\x1b[2J"}, "decisions.1.id"),
        (OPEN | {"status": "FRESH"}, "decisions.1.status"),
        (OPEN | {"rationale": "a\0b"}, "decisions.1.rationale"),
        (OPEN | {"files": ["x"] * 1001}, "at most 1000"),
        (LEANING, "given twice"),
    ):
        body = hub.difference("acme/hr", []) | {"decisions": [LEANING, bad]}
        reply = hub.request("PUT", "/api/v1/publications/acme/hr", json=body)
        assert (reply.status_code, cause in reply.json()["error"]) == (422, True), reply.text
    assert hub.held("acme/hr") == [SECRET["rationale"]]


def test_the_longest_and_oddest_values_that_are_allowed_are_stored(hub):
    noise = "".join(commit_of(n) + "字" for n in range(2000))
    links = [{"type": "affects", "to": noise}]
    wide = {"subjects": [noise], "files": [noise], "areas": [noise], "links": links}
    hub.offer("acme/odd", decided(noise, author=noise, date="0001-01-01T00:00+23:00", **wide))
    assert hub.held("acme/odd") == [noise]
    assert hub.search(noise[:2000], author=noise[:9], path=noise[:2000])["decisions"] == []
    assert hub.request("GET", "/").status_code == 200


def test_a_request_that_is_not_valid_is_refused_with_its_cause(plain_hub):
    as_json = {"Content-Type": "application/json"}
    for content, status, cause in (
        (b"{", 400, "JSON object"),
        (b"[" * 50_000, 400, "JSON object"),
        (b'{"repository": "a/b"}', 422, "repository"),
        (b'{"text": "\\ud800"}', 422, "text"),
        (b'{"limit": 201}', 422, "200"),
        (b'{"since": "2026-03-01T00:00"}', 422, "timezone"),
        (b" " * 70_000, 413, "64 KiB"),
    ):
        reply = plain_hub.request("POST", "/api/v1/search", content=content, headers=as_json)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    for page in ("/?q=%00", "/?status=fresh", "/?since=x", "/decisions/a/b/%00"):
        assert plain_hub.request("GET", page).status_code == 400


def test_a_publication_that_is_too_large_is_refused_before_its_body_is_sent(plain_hub):
    with socket.create_connection(("127.0.0.1", plain_hub.port), timeout=60) as connection:
        start = f"PUT /api/v1/publications/a/b HTTP/1.1\r\nContent-Length: {33 << 20}\r\n\r\n"
        connection.sendall(start.encode())
        assert b" 413 " in connection.recv(100)


def test_a_token_past_its_rate_is_refused_and_no_other_is(
    no_model, terminal, tmp_path, monkeypatch
):
    with in_use(Hub(tmp_path / "hub"), monkeypatch, "--rate", 3) as hub:
        other = hub.token("other")
        said = [hub.request("GET", "/api/v1/repositories") for _ in range(4)]
        assert [reply.status_code for reply in said] == [200, 200, 200, 429]
        assert 0 < int(said[-1].headers["Retry-After"]) <= 60
        assert "3 requests a minute" in terminal.cli("query", "--hub", check=False).stderr
        assert hub.search(token=other)["decisions"] == []


def test_answers_are_as_the_description_says_and_the_metrics_count_them(plain_hub):
    hub = plain_hub
    hub.offer("acme/hr", SECRET, LEANING)
    for reply, answer in (
        (replies.PublishReply, hub.offer("acme/shop", OPEN)),
        (replies.ManifestReply, hub.api("GET", "/publications/acme/hr")),
        (replies.SearchReply, hub.search("reports", depth=1)),
        (replies.SearchReply, hub.api("POST", "/why", {"text": "PayVault"})),
        (replies.ShowReply, hub.api("POST", "/show", {"reference": "ADR-1"})),
        (replies.ImpactReply, hub.api("POST", "/impact", {"reference": OPEN["id"]})),
        (replies.ConflictsReply, hub.api("GET", "/conflicts")),
        (replies.RepositoriesReply, hub.api("GET", "/repositories")),
        (replies.PullReply, hub.api("GET", "/repositories/acme/hr")),
        (replies.HealthReply, hub.health()),
    ):
        TypeAdapter(reply).validate_python(answer)
        assert reply.__name__ in hub.api("GET", "/openapi.json")["components"]["schemas"]
    assert (hub.metric("hub_decisions"), hub.metric("hub_repositories")) == (3, 2)
    assert hub.metric('hub_request_seconds_count{route="publishing.publish",status="200"}') == 2
