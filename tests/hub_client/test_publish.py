"""`hub publish` and `hub remove`."""

import json
import os

import pytest

from support.hubs import GRPC, GRPC_NAME, GRPC_PATH, QUEUE, commit_of, named
from support.repos import FEES, RATIONALE, Repo


def on_hub(repo, *arguments):
    return repo.json("query", "--hub", "--status", "ALL", "--limit", 200, *arguments)


def counts(receipt):
    return receipt["outcome"], receipt["added"], receipt["changed"], receipt["removed"]


def test_the_hub_holds_what_a_fresh_clone_would_and_nothing_of_this_one(hub, platform, tmp_path):
    platform.commit("Old\n\nDecision: poll each minute", {"poll.py": "x = 1\n"})
    old = platform.json("query", "poll")[0]["id"]
    platform.commit(f"Push\n\nDecision: push, as polls lag\nSupersedes: {old}\nImplements: ADR-3")
    (platform.path / "docs/adr/0005-link.md").symlink_to("0003-grpc.md")
    platform.commit("Rename", {"jobs/queue.py": "class Jobs: ...\n", "elsewhere/0001-x.md": "x\n"})
    fresh = platform.clone(tmp_path / "fresh").decisions()
    assert {one["status"] for one in fresh} == {"ACTIVE", "STALE", "SUPERSEDED"}

    platform.cli("invalidate", "ADR-3", "--reason", "only here")
    platform.cli("restore", platform.json("query", "RabbitMQ")[0]["id"])
    platform.cli("log", "decision", "A private thought")
    platform.git("config", "decisions.staleWhen", "direct")
    platform.git("config", "decisions.adrDirs", "elsewhere")
    edited = GRPC.replace("gRPC", "SOAP")
    platform.write({GRPC_PATH: edited, "docs/adr/0004-draft.md": edited})
    platform.write({".decisions.toml": 'generated = ["jobs/**"]\n'})
    before = platform.decisions()

    assert counts(platform.json("hub", "publish")) == ("published", 4, 0, 0)
    held = on_hub(platform)
    assert {one.pop("repository") for one in held} == {"acme/platform"}
    assert {one["id"]: one for one in held} == {one["id"]: one for one in fresh}
    assert platform.decisions() == before


def test_only_the_difference_is_sent(hub, platform):
    platform.cli("hub", "publish")
    revision = hub.api("GET", "/publications/acme/platform")["revision"]
    assert counts(platform.json("hub", "publish")) == ("unchanged", 0, 0, 0)
    assert hub.api("GET", "/publications/acme/platform")["revision"] == revision
    platform.commit("More\n\nDecision: logs are JSON", {GRPC_PATH: None})
    assert counts(platform.json("hub", "publish")) == ("published", 1, 0, 1)
    platform.commit("Edit", {"jobs/queue.py": "class Jobs: ...\n"})
    assert "2 decisions (0 added, 1 changed, 0 removed)" in platform.cli("hub", "publish").stdout
    assert {d["rationale"]: d["status"] for d in on_hub(platform)} == platform.statuses()


def test_an_older_job_cannot_overwrite_a_newer_whether_or_not_it_has_heard_of_it(
    hub, platform, tmp_path
):
    unaware = platform.clone(tmp_path / "unaware")
    newest = platform.commit("More\n\nDecision: logs are JSON")
    platform.cli("hub", "publish")
    platform.git("checkout", "-q", "HEAD~")
    for job in (unaware, platform):
        receipt = job.json("hub", "publish", "--as", "Acme/Platform")
        assert (receipt["outcome"], receipt["head"]) == ("outdated", newest)
    # Nor can a client that does not look first.
    late = hub.difference("acme/platform", []) | {"head": unaware.git("rev-parse", "HEAD")}
    refused = hub.request("PUT", "/api/v1/publications/acme/platform", json=late)
    assert (refused.status_code, "newer" in refused.text) == (409, True)
    assert "logs are JSON" in hub.held("acme/platform")


def test_a_difference_from_another_revision_changes_nothing(hub, platform):
    first = hub.difference("acme/platform", [])
    platform.cli("hub", "publish")
    held = hub.held("acme/platform")
    emptying = hub.difference("acme/platform", []) | {"base": commit_of("other")}
    for body in (first, emptying):
        reply = hub.request("PUT", "/api/v1/publications/acme/platform", json=body)
        assert (reply.status_code, reply.json()["kind"]) == (409, "overtaken")
    assert hub.held("acme/platform") == held


def test_a_rewritten_branch_is_published_only_by_force(hub, platform):
    platform.cli("hub", "publish")
    platform.git("commit", "-q", "--amend", "-m", "Queue\n\nDecision: jobs go through SQS")
    refused = platform.cli("hub", "publish", check=False)
    assert (refused.returncode, "--force" in refused.stderr) == (1, True)
    assert QUEUE in hub.held("acme/platform")
    assert counts(platform.json("hub", "publish", "--force")) == ("published", 1, 0, 1)
    assert QUEUE not in hub.held("acme/platform")


def test_a_shallow_clone_a_topic_branch_and_a_nameless_clone_are_refused(
    plain_hub, platform, tmp_path
):
    topic = platform.clone(tmp_path / "topic")
    topic.git("switch", "-qc", "topic")
    as_platform = ("--as", "acme/platform")
    for repo, arguments, cause in (
        (platform.clone(tmp_path / "shallow", "--depth=1"), as_platform, "fetch-depth: 0"),
        (topic, as_platform, "HEAD is on topic"),
        (topic, (), "pass --as OWNER/NAME"),
        (platform, ("--as", "../tokens"), "not a repository's name"),
        (Repo.create(tmp_path / "empty"), as_platform, "no commit"),
    ):
        refused = repo.cli("hub", "publish", *arguments, check=False)
        assert (refused.returncode, cause in refused.stderr) == (1, True), refused.stderr
    assert plain_hub.api("GET", "/repositories") == {"repositories": []}


def test_no_code_or_credential_reaches_the_hub(plain_hub, service):
    service.git("remote", "set-url", "origin", "https://ci:hunter2@git.example/acme/billing.git")
    service.commit("Guard\n\nDecision: no eval, as it runs input\nForbid: `eval($$$)` in src/**")
    service.commit("Slip", {"src/fees.ts": f'{FEES}eval("private" + line);\n'})
    assert "private" in service.cli("query", "eval", "--json").stdout
    service.cli("hub", "publish")
    (broken,) = on_hub(service, "eval")[0]["stale"]["broken"]
    assert (broken["file"], broken["line"]) == ("src/fees.ts", 8)
    stored = b"".join(path.read_bytes() for path in plain_hub.data.glob("hub.db*"))
    assert b"runs input" in stored
    for secret in ("private", "hunter2", "Math.round", os.environ["NEURO_DECISIONS_HUB_TOKEN"]):
        assert secret.encode() not in stored


def test_odd_text_and_paths_are_published_and_stay_text(hub, tmp_path):
    repo = named(tmp_path, "acme/odd")
    files = {os.fsdecode(b"caf\xe9.py"): "x\n", "docs/adr/0001-a.md": GRPC.replace("No ", "No\0")}
    repo.commit("Odd\n\nDecision: 手数料は行ごと \x1b[2J '; DROP TABLE decisions; -- 100%", files)
    repo.cli("hub", "publish")
    assert len(on_hub(repo)) == len(repo.decisions())
    printed = repo.cli("query", "--hub", "手数料").stdout
    assert "DROP TABLE" in printed and "\x1b" not in printed


def test_remove_drops_a_repository_and_its_links_and_nothing_at_their_other_ends(
    hub, platform, service
):
    service.commit("Tax\n\nDecision: tax is called by gRPC\nImplements: acme/platform#ADR-3")
    for repo in (service, platform):  # a link may come before what it names
        repo.cli("hub", "publish")
    assert len(service.json("impact", "--hub", GRPC_NAME)["decisions"]) == 1

    assert service.json("hub", "remove") == {"repository": "acme/billing", "removed": 2}
    assert service.json("impact", "--hub", GRPC_NAME)["decisions"] == []
    assert len(hub.held("acme/platform")) == 2
    assert "no repository acme/billing" in service.cli("hub", "remove", check=False).stderr

    service.cli("hub", "publish")
    service.cli("hub", "remove", "acme/platform")
    assert hub.held("acme/billing") == [RATIONALE, "tax is called by gRPC"]
    assert len(on_hub(service, "tax", "--depth", 2)) == 1


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"NEURO_DECISIONS_HUB": ""}, "no hub is named"),
        ({"NEURO_DECISIONS_HUB": "hub.invalid"}, "must be of the form"),
        ({"NEURO_DECISIONS_HUB": "http://hub.invalid"}, "in the clear to hub.invalid"),
        ({"NEURO_DECISIONS_HUB": "https://me:hunter2@hub.invalid"}, "no credentials"),
        ({"NEURO_DECISIONS_HUB_TOKEN": ""}, "is not set"),
        ({"NEURO_DECISIONS_HUB_TOKEN": "hunter2\nX: y"}, "more than a token"),
    ],
)
def test_a_bad_address_or_token_is_named_before_anything_is_sent(service, env, cause):
    good = {"NEURO_DECISIONS_HUB": "http://127.0.0.1:1", "NEURO_DECISIONS_HUB_TOKEN": "hunter2"}
    refused = service.cli("query", "--hub", env=good | env, check=False)
    assert (refused.returncode, cause in refused.stderr) == (1, True)
    assert "hunter2" not in refused.stderr


def test_the_address_comes_from_git_config_and_never_from_a_committed_file(
    plain_hub, service, monkeypatch, tmp_path
):
    monkeypatch.delenv("NEURO_DECISIONS_HUB")
    service.commit("Point", {".decisions.toml": f"hub = {json.dumps(plain_hub.url)}\n"})
    assert "no hub is named" in service.cli("hub", "publish", check=False).stderr
    assert "hub in .decisions.toml is ignored" in service.cli("scan").stderr
    service.git("config", "--global", "decisions.hub", plain_hub.url)
    # A proxy would see the token in the clear.
    service.cli("hub", "publish", env={"http_proxy": "http://127.0.0.1:1", "no_proxy": ""})
    (tmp_path / "nowhere").mkdir()
    assert len(Repo(tmp_path / "nowhere").json("why", "--hub", "roundFee")) == 1


def test_plain_http_beyond_loopback_is_used_when_told_to(plain_hub, service):
    env = {"NEURO_DECISIONS_HUB": "http://hub.invalid", "NEURO_DECISIONS_HUB_INSECURE": "1"}
    env |= {"http_proxy": plain_hub.url, "no_proxy": ""}  # it answers whatever host is named
    assert service.json("hub", "publish", env=env)["outcome"] == "published"


def test_a_hub_that_is_down_is_named_and_local_commands_do_not_notice(plain_hub, service):
    plain_hub.stop()
    refused = service.cli("why", "--hub", "roundFee", check=False)
    assert refused.returncode == 1 and f"cannot reach the hub at {plain_hub.url}" in refused.stderr
    assert service.cli("why", "roundFee").stderr == ""
