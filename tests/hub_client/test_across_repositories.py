"""`--hub` on the commands, and `hub` on the MCP tools."""

import pytest

from support.hubs import GRPC, GRPC_NAME, GRPC_PATH, QUEUE, named
from support.mcp_client import connected

TAX = "tax is called by gRPC"


@pytest.fixture
def team(hub, platform, service, tmp_path):
    """Billing carries out the platform's ADR-3, and the shop builds on billing's way of it."""
    service.commit(f"Tax\n\nDecision: {TAX}\nImplements: acme/platform#ADR-3", {"tax.ts": "t\n"})
    service.commit("Deadlines\n\nImplements: acme/platform#adr-003")
    tax = service.json("query", "tax")[0]["id"]
    shop = named(tmp_path, "acme/shop")
    own = {GRPC_PATH: "# 3. Carts live in Redis\n\n## Status\n\nAccepted\n"}
    shop.commit(f"Cart\n\nDecision: carts ask billing\nDerives-from: acme/billing#{tax}", own)
    for repo in (platform, service, shop):
        repo.cli("hub", "publish")
    return shop


def names(decisions):
    return [f"{one['repository']}#{one['id']}" for one in decisions]


def test_why_finds_by_subject_path_name_and_words_and_is_otherwise_silent(team):
    for asked in ("can I use HttpClient here?", "rpc/server.py:3", "acme/platform#ADR-3"):
        assert names(team.json("why", "--hub", asked)) == [GRPC_NAME], asked
    (found,) = team.json("why", "--hub", "why not a cron table for work?")
    assert (found["rationale"], found["loose"]) == (QUEUE, True)
    assert names(team.json("why", "--hub", "has anyone decided on deadlines?")) == [GRPC_NAME]
    assert team.json("why", "--hub", "what colour is the table cloth?") == []
    assert team.json("why", "--hub", "HttpClient", "--repository", "acme/b*") == []
    printed = team.cli("why", "--hub", "HttpClient").stdout
    assert f"(from acme/platform, see {GRPC_PATH}) [id {GRPC_NAME}]" in printed


def test_a_bare_name_means_this_repositorys_and_else_must_be_the_only_one(team, service):
    assert team.json("show", "--hub", "ADR-3")["repository"] == "acme/shop"
    refused = service.cli("show", "--hub", "ADR-3", check=False)
    assert "ambiguous" in refused.stderr and GRPC_NAME in refused.stderr
    assert "no decision 'acme/shop#ADR-9'" in (
        service.cli("impact", "--hub", "acme/shop#ADR-9", check=False).stderr
    )


def test_impact_follows_links_through_repositories_to_a_bounded_depth(team):
    found = team.json("impact", "--hub", "move off gRPC between services")
    assert names([found["decision"]]) == [GRPC_NAME]
    leaning = [(one["repository"], one["link"], one["depth"]) for one in found["decisions"]]
    assert leaning == [("acme/billing", "implements", 1), ("acme/shop", "derives_from", 2)]
    assert [one["repository"] for one in found["commits"]] == ["acme/billing"] * 2
    near = team.json("impact", "--hub", GRPC_NAME, "--depth", 1)
    assert (len(near["decisions"]), near["truncated"]) == (1, True)
    assert f"ACTIVE  {TAX}" in team.cli("impact", "--hub", GRPC_NAME).stdout
    assert "depth" in team.cli("impact", "--hub", GRPC_NAME, "--depth", 99, check=False).stderr


def test_a_search_can_bring_what_its_matches_link_to(team):
    found = team.json("query", "--hub", "deadlines", "--depth", 2)
    assert [(one["repository"], one.get("via", {}).get("depth")) for one in found] == [
        *(("acme/platform", None), ("acme/billing", 1), ("acme/shop", 2))
    ]
    assert len(team.json("query", "--hub", "deadlines", "--depth", 1)) == 2
    assert team.cli("query", "x", "--depth", 1, check=False).returncode == 2


def test_one_repository_cannot_retire_anothers_decision(hub, platform, service):
    service.commit("REST\n\nDecision: tax is called by REST\nSupersedes: acme/platform#ADR-3")
    service.commit("No\n\nInvalidates: acme/platform#ADR-3 too slow")
    service.commit("Slip\n\nDecision: see the ninth\nRelates-to: acme/platform#ADR-9")
    platform.cli("hub", "publish")
    assert "only acme/platform can retire" in service.cli("hub", "publish").stderr
    (held,) = platform.json("why", "--hub", "HttpClient")
    assert held["status"] == "ACTIVE" and "only acme/platform can retire it" in held["conflict"]
    kinds = [one["kind"] for one in platform.json("conflicts", "--hub")]
    assert kinds == ["foreign_retirement", "foreign_retirement", "dangling_link"]
    assert len(platform.json("impact", "--hub", "ADR-3")["conflicts"]) == 2
    assert platform.cli("conflicts", "--hub", "--fail", check=False).returncode == 1

    platform.commit("Agree", {GRPC_PATH: GRPC.replace("accepted", "deprecated")})
    platform.cli("hub", "publish")
    assert [one["kind"] for one in platform.json("conflicts", "--hub")] == ["dangling_link"]


def test_a_link_to_a_decision_file_outlives_its_rename(plain_hub, platform, service):
    service.commit(f"Tax\n\nDecision: {TAX}\nImplements: {GRPC_NAME}")
    platform.commit("Rename", {GRPC_PATH: None, "docs/adr/0003-rpc.md": GRPC})
    for repo in (platform, service):
        repo.cli("hub", "publish")
    assert len(platform.json("impact", "--hub", "ADR-3")["decisions"]) == 1


def test_the_mcp_tools_answer_across_repositories(team):
    with connected(team.path) as agent:
        assert agent.call("why", question="HttpClient")["decisions"] == []
        (found,) = agent.call("why", question="HttpClient", hub=True)["decisions"]
        assert (found["repository"], found["reference"]) == ("acme/platform", GRPC_NAME)
        searched = agent.call("decision_search", query="gRPC", hub=True, repository="acme/billing")
        assert [one["rationale"] for one in searched["decisions"]] == [TAX]
        assert searched["warnings"] == ["answered by keyword: the hub has no model"]
        assert len(agent.call("impact", id=GRPC_NAME, hub=True)["decisions"]) == 2
        assert agent.call("decision_show", id=GRPC_NAME, hub=True)["path"] == GRPC_PATH
        assert "only on this repository's own" in agent.refused("restore", id=GRPC_NAME)
