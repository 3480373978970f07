"""`decisions.follow` and `hub pull`: another repository's decisions, offline."""

import shutil

import pytest

from support.agent_events import log_of, prompt, tool
from support.hubs import GRPC, GRPC_NAME, GRPC_PATH, QUEUE
from support.repos import FEES, FIXTURES, RATIONALE

ORIGIN = f"(from acme/platform, see {GRPC_PATH}) [id {GRPC_NAME}]"


@pytest.fixture
def follower(plain_hub, platform, service):
    platform.cli("hub", "publish")
    service.commit("Follow", {".decisions.toml": 'follow = ["Acme/Platform"]\n'})
    service.cli("hub", "pull")
    return service


@pytest.fixture
def offline(follower, plain_hub):
    plain_hub.kill()
    return follower


def why(repo, asked):
    return [(one.get("repository"), one["rationale"][:8]) for one in repo.json("why", asked)]


def outcomes(repo, **options):
    return [one["outcome"] for one in repo.json("hub", "pull", **options)]


def test_why_recalls_them_by_subject_by_words_and_by_what_a_file_uses(offline):
    grpc = ("acme/platform", "Services")
    assert why(offline, "HttpClient") == why(offline, "acme/platform#ADR-3") == [grpc]
    assert why(offline, "roundFee and HttpClient") == [(None, RATIONALE[:8]), grpc]
    (guess,) = offline.json("why", "why not a cron table?")
    assert (guess["rationale"], guess["loose"]) == (QUEUE, True)
    offline.commit("Tax", {"src/tax.ts": "const a = 1;\nnew HttpClient();\n"})
    assert why(offline, "src/tax.ts") == why(offline, "src/tax.ts:2") == [grpc]
    assert why(offline, "src/tax.ts:1") == why(offline, "rpc/client.py") == []
    assert ORIGIN in offline.cli("why", "HttpClient").stdout
    assert [one["rationale"] for one in offline.decisions()] == [RATIONALE]


def test_the_hooks_give_each_once_marked_with_its_origin(offline):
    told = prompt(offline, "call tax with HttpClient")
    assert ORIGIN in told and "repositories that it follows" in told
    assert prompt(offline, "and HttpClient again") == prompt(offline, "fix the tests") == ""
    assert "[may bear on this]" in prompt(offline, "replace RabbitMQ with a cron table for jobs")
    edit = {"file_path": "src/new.ts", "content": "new HttpClient();\n"}
    assert ORIGIN in tool(offline, edit, session="edit")
    assert tool(offline, edit | {"content": "// services, deadlines\n"}, session="plain") == ""
    offline.write({"src/new.ts": edit["content"]})
    assert ORIGIN in tool(offline, {"file_path": "src/new.ts"}, session="read")
    assert log_of(offline) == ""


def test_a_namesake_here_does_not_stand_for_theirs(offline):
    offline.commit("Own", {GRPC_PATH: GRPC.replace("HttpClient", "SoapClient")})
    assert f"[id {GRPC_NAME.partition('#')[2]}]" in prompt(offline, "use SoapClient")
    assert ORIGIN in prompt(offline, "use HttpClient")
    told = prompt(offline, "what does acme/platform#ADR-3 say?", session="two")
    assert ORIGIN in told and "SoapClient" not in told


def test_a_link_resolves_and_an_override_is_said_beside_theirs(offline):
    offline.commit(
        "REST\n\nDecision: tax is REST, because it must be\nOverrides: acme/platform#ADR-3"
    )
    (own,) = offline.json("query", "tax")
    assert own["links"] == [{"type": "overrides", "to": GRPC_NAME}]
    assert (
        offline.json("conflicts") == offline.json("lint") == offline.json("scan")["warnings"] == []
    )
    graph = offline.json("graph")
    assert [(edge["to"], edge["resolved"]) for edge in graph["edges"]] == [(GRPC_NAME, True)]
    assert GRPC_NAME in [node["id"] for node in graph["nodes"]]
    assert offline.json("why", "HttpClient")[0]["conflict"] == f"{own['id']} overrides it here"
    assert "overridden by" in offline.cli("show", "acme/platform#ADR-3").stdout
    added = offline.json("add", "Use stubs", "--implements", "acme/platform#ADR-3")
    assert added["links"] == [{"type": "implements", "to": GRPC_NAME}]


def test_they_are_read_only_and_a_try_at_retiring_one_is_a_conflict(offline):
    for words in (
        ("invalidate", GRPC_NAME, "--reason", "no"),
        ("add", "X", "--supersedes", GRPC_NAME),
    ):
        refused = offline.cli(*words, check=False)
        assert refused.returncode == 1 and "acme/platform" in refused.stderr
    offline.commit("REST\n\nDecision: tax is called by REST\nSupersedes: acme/platform#ADR-3")
    assert "only acme/platform can give it a status" in offline.cli("lint").stdout
    offline.commit("No\n\nInvalidates: acme/platform#ADR-3 too slow")
    assert [one["kind"] for one in offline.json("conflicts")] == ["foreign_retirement"] * 2
    assert f"{GRPC_NAME}  ACTIVE" in offline.cli("conflicts").stdout
    (theirs,) = offline.json("why", "HttpClient")
    assert theirs["status"] == "ACTIVE" and "only acme/platform can retire" in theirs["conflict"]


def test_a_pull_brings_their_statuses_and_drops_what_is_gone_or_not_followed(
    follower, platform, plain_hub
):
    assert outcomes(follower) == ["unchanged"]
    retired = GRPC.replace("accepted", "deprecated")
    platform.commit("Change", {GRPC_PATH: retired, "jobs/queue.py": "class Jobs: ...\n"})
    platform.cli("hub", "publish")
    assert outcomes(follower) == ["updated"]
    assert why(follower, "HttpClient") == []
    assert follower.json("why", "JobQueue")[0]["stale"]["drift"] == "direct"
    assert "[STALE" in prompt(follower, "drop JobQueue")

    follower.git("config", "decisions.follow", "")
    assert why(follower, "JobQueue") == []
    assert outcomes(follower) == ["dropped"]
    follower.git("config", "decisions.follow", "acme/platform, acme/billing")  # its own name too
    assert "not pulled yet" in follower.cli("scan").stderr
    assert outcomes(follower) == ["updated"]

    limited = {"NEURO_DECISIONS_HUB_TOKEN": plain_hub.token("limited", read=("acme/shop",))}
    assert outcomes(follower, env=limited, check=False) == ["missing"]
    assert why(follower, "JobQueue") == []


def test_a_pull_that_fails_keeps_the_copy(follower, plain_hub):
    for env in (
        {"NEURO_DECISIONS_HUB_TOKEN": "x"},
        {"NEURO_DECISIONS_HUB": f"{plain_hub.url}/api"},
    ):
        assert follower.cli("hub", "pull", env=env, check=False).returncode == 1
        assert len(why(follower, "HttpClient")) == 1


def test_a_damaged_index_is_made_again_and_a_damaged_copy_costs_only_itself(follower):
    store = follower.path / ".git/neuro-decisions"
    (store / "followed.db").write_bytes(b"junk" * 2000)
    assert len(why(follower, "HttpClient")) == 1
    (store / "followed.json").write_text("{")
    done = follower.cli("why", "roundFee HttpClient")
    assert "roundFee runs" in done.stdout and "hub pull` replaces it" in done.stderr
    assert "roundFee runs" in prompt(follower)
    assert outcomes(follower) == ["updated"] and len(why(follower, "HttpClient")) == 1


def test_a_copy_of_the_first_format_still_answers(service):
    service.cli("scan")
    shutil.copy(FIXTURES / "hub/1/followed.json", service.path / ".git/neuro-decisions")
    service.git("config", "decisions.follow", "acme/platform")
    assert ORIGIN in service.cli("why", "HttpClient").stdout


@pytest.mark.parametrize(
    ("trailer", "file"),
    [
        ("Supersedes: acme/platform#ADR-3", ""),
        ("Supersedes: acme/platform#ADR 3", ""),
        ("Supersedes: acme/shop#ADR-1, acme/platform#ADR-3", ""),
        ("", "---\nsupersedes: acme/platform#ADR-3\n---\n# Use REST\n"),
        ("", "---\nsupersedes: [acme/shop#ADR-1, acme/platform#ADR-3]\n---\n# Use REST\n"),
        ("", "# 4. Use REST\n\n## Status\n\nAccepted\n\nSupersedes acme/platform#ADR-3\n"),
        ("", "# 4. Use REST\n\n* Status: accepted\n* Supersedes: `acme/platform#ADR-3`\n"),
        ("", "# 4. REST\n\n* Supersedes: [acme/platform#ADR-3](https://git.example/0003.md)\n"),
        ("", "# 4. REST\n\n## Status\n\nAkzeptiert\n\nErsetzt acme/platform#ADR-3\n"),
    ],
)
def test_a_link_to_theirs_never_retires_our_own_of_that_number(repo, trailer, file):
    repo.commit("Own", {GRPC_PATH: GRPC, "fees.ts": FEES})
    message = f"REST\n\nDecision: Use REST\n{trailer}" if trailer else "REST"
    repo.commit(message, {"docs/adr/0004-rest.md": file} if file else {})
    assert set(repo.statuses().values()) == {"ACTIVE"}
    last = repo.json("query", "REST")[0]["links"][-1]
    assert (last["type"], last["to"].replace(" ", "-")) == ("supersedes", "acme/platform#ADR-3")
    assert "add it to decisions.follow" in repo.cli("scan").stderr
