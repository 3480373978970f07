"""Giving, sharing and undoing verdicts in a browser."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.browsing import expect, press
from support.site_fixtures import ADR, serving

PROPOSAL = ADR.replace("accepted", "Draft\noverrides: [ADR-1]").replace("Postgres", "SQLite")


@pytest.fixture
def site(repo, ids):
    with serving(repo) as site:
        site.graded()
        yield site


def status(repo, decision):
    return repo.json("show", decision)["status"]


def commits(repo):
    return int(repo.git("rev-list", "--count", "HEAD"))


def invalidate(page, reason="we floor now"):
    page.locator("#reason").fill(reason)
    page.locator("#invalidate").click()


def test_undo_in_the_notice_returns_to_the_decision_as_it_was(repo, ids, site, page):
    page.goto(f"{site.url}review")
    invalidate(page)
    expect(page.locator(".notice")).to_contain_text(f"Invalidated {ids['fees']}. Not shared")
    press(page, "u", "Enter")
    expect(page.locator(".notice")).to_contain_text(f"Undid the last verdict on {ids['fees']}")
    expect(page.locator(".evidence")).to_contain_text("direct")
    expect(page).to_have_url(f"{site.url}review/{ids['fees']}")
    assert status(repo, ids["fees"]) == "STALE"


def test_undo_never_takes_back_a_later_verdict_than_its_own(repo, ids, site, page):
    page.goto(f"{site.url}decisions/{ids['fees']}")
    page.locator("#restore").click()
    expect(page.locator(".status")).to_have_text("ACTIVE")
    repo.cli("invalidate", ids["fees"], "--reason", "on reflection")
    page.locator("#undo").click()
    expect(page.locator(".notice output")).to_contain_text("nothing was undone")
    page.locator("#undo-last").click()
    expect(page.locator(".notice")).to_contain_text("Undid")
    assert status(repo, ids["fees"]) == "ACTIVE"


def test_as_a_commit_stays_ticked_and_the_notice_names_the_commit(repo, ids, site, page, tmp_path):
    page.goto(f"{site.url}review")
    page.locator("#commit").check()
    invalidate(page)
    expect(page.locator(".notice")).to_contain_text("Shared as commit")
    expect(page.locator(".notice code")).to_have_text(repo.git("rev-parse", "HEAD")[:7])
    expect(page.locator("#commit")).to_be_checked()
    page.locator("#restore").click()
    expect(page.locator(".notice")).to_contain_text(f"Restored {ids['retry']}. Shared")
    page.locator("#undo").click()
    expect(page.locator(".notice")).to_contain_text(re.compile("Undid.*Shared", re.DOTALL))
    clone = repo.clone(tmp_path / "clone")
    assert [status(clone, ids[name]) for name in ("fees", "retry")] == ["INVALIDATED", "STALE"]


def test_a_local_verdict_is_shared_from_its_notice_its_page_or_the_list(repo, ids, site, page):
    for name in ("cache", "adr", "retry"):
        repo.cli("invalidate", ids[name], "--reason", "no")
    page.goto(f"{site.url}review/{ids['fees']}")
    invalidate(page)
    page.locator("#share").click()
    expect(page.locator(".notice")).to_contain_text("Shared as commit")
    assert f"Invalidates: {ids['fees']} we floor now" in repo.git("log", "-1")

    page.goto(f"{site.url}decisions/{ids['cache']}")
    page.locator("#share-last").click()
    expect(page.locator(".notice")).to_contain_text("Shared as commit")
    expect(page.locator("#share-last")).to_have_count(0)

    page.goto(f"{site.url}review/unshared")
    page.locator("#every").check()
    page.get_by_role("button", name="Share ticked").click()
    expect(page.locator("h1")).to_have_text("0 unshared verdicts")
    assert repo.git("log", "-1").count("Invalidates:") == 2


@pytest.mark.parametrize("committed", [False, True])
def test_a_proposal_is_approved_and_the_approval_undone(repo, ids, site, page, committed):
    repo.commit("propose", {"docs/adr/0002-sqlite.md": PROPOSAL})
    page.goto(f"{site.url}decisions/ADR-1")
    card = page.locator("[data-region=card]")
    expect(card).to_contain_text("would be overridden by the proposal")
    expect(card).to_contain_text("Chosen becauseOne database, because of transactions.")
    press(page, "g", "r")
    page.get_by_role("link", name="Proposed 1").click()
    page.get_by_text("ledger in SQLite").click()
    page.locator("#commit").set_checked(committed)
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".status")).to_have_text("ACTIVE")
    expect(page.locator(".notice")).to_contain_text("Shared as" if committed else "uncommitted")
    assert repo.json("show", "ADR-1")["card"]["status"][1].startswith("overridden by")
    page.locator("#undo").click()
    expect(page.locator(".status")).to_have_text("PROPOSED")
    assert repo.git("show", "HEAD:docs/adr/0002-sqlite.md") == PROPOSAL.strip()
    assert repo.git("status", "--porcelain") == ""


def test_with_nothing_stale_the_review_page_leads_to_the_proposals(repo, page):
    repo.commit("propose", {f"docs/adr/000{n}-a.md": PROPOSAL for n in (2, 3, 4)})
    with serving(repo) as site:
        page.goto(f"{site.url}review")
        page.get_by_role("link", name="3 proposals").click()
        page.get_by_role("button", name="Approve", exact=True).first.click()
        expect(page.locator("h1")).to_have_text("2 proposals")
        page.locator("#every").check()
        page.get_by_role("button", name="Approve ticked").click()
        expect(page.locator(".notice")).to_contain_text("Approved 2 decisions.")
    assert [decision["status"] for decision in repo.decisions()] == ["ACTIVE"] * 3


def test_restore_says_before_and_after_that_it_overrules_a_successor(ids, site, page):
    page.goto(f"{site.url}decisions/{ids['old']}")
    restore = page.get_by_role("button", name="Restore anyway")
    expect(restore).to_have_accessible_description(re.compile(f"by {ids['fees']}.*both decisions"))
    restore.click()
    expect(page.locator(".notice")).to_contain_text(f"was superseded by {ids['fees']}")
    page.locator("#undo").click()
    expect(page.locator(".status")).to_have_text("SUPERSEDED")


def test_a_typed_reason_outlasts_other_pages_and_branches_and_goes_with_restore(
    repo, ids, site, page
):
    page.goto(f"{site.url}review")
    reason = page.locator("#reason")
    reason.fill("floor is a rounding too")
    page.get_by_text("Show the whole diff").click()
    expect(page.locator("#whole")).to_be_visible()
    expect(reason).to_have_value("floor is a rounding too")
    repo.git("switch", "-q", "--detach", "HEAD~4")
    expect(page.locator("h1")).to_have_text("No such decision")
    repo.git("switch", "-q", "main")
    expect(reason).to_have_value("floor is a rounding too")
    page.locator("#restore").click()
    expect(page.locator("h1")).to_contain_text("calls twice")
    expect(reason).to_have_value("")
    page.locator(".notice .id").click()
    expect(page.locator(".history")).to_contain_text("floor is a rounding too")
    expect(reason).to_have_value("")


def test_invalidating_asks_for_a_reason(ids, site, page):
    page.goto(f"{site.url}decisions/{ids['fees']}")
    invalidate(page, " ")
    expect(page.get_by_role("alert")).to_have_text("Say why it no longer holds.")
    expect(page.locator("#reason")).to_be_focused()


def test_no_button_is_live_during_a_slow_commit(repo, ids, site, page, tmp_path):
    gate, before = tmp_path / "gate", commits(repo)
    wait = f"for n in $(seq 600); do [ -e '{gate}' ] && exit 0; sleep 0.1; done"
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{wait}\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    page.goto(f"{site.url}decisions/{ids['fees']}")
    page.locator("#commit").check()
    page.locator("#restore").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("Committing")
    expect(page.locator("#verdict button:enabled")).to_have_count(0)
    gate.touch()
    expect(page.locator(".status")).to_have_text("ACTIVE")
    assert commits(repo) == before + 1


def test_the_second_half_of_a_double_click_spares_the_next_decision(repo, ids, site, page):
    page.goto(f"{site.url}review")
    page.locator("#restore").click()
    expect(page.locator("h1")).to_contain_text("calls twice")
    page.locator("#restore").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    invalidate(page)
    expect(page.locator(".notice")).to_contain_text(f"Invalidated {ids['retry']}")
    history = repo.json("show", ids["retry"])["history"]
    assert [moment["event"] for moment in history] == ["decided", "invalidated"]


@pytest.mark.parametrize("action", ["restore", "invalidate"])
def test_a_form_that_is_sent_twice_at_once_makes_one_commit(repo, ids, site, action):
    form, before = site.form(ids["fees"]) | {"commit": "on", "reason": "no"}, commits(repo)
    with ThreadPoolExecutor() as pool:
        answers = pool.map(site.request, [f"/decisions/{ids['fees']}/{action}"] * 2, [form] * 2)
    assert sorted(answer.status for answer in answers) == [303, 409]
    assert commits(repo) == before + 1


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="there is no ssh-keygen on PATH")
def test_a_commit_is_signed_or_else_the_page_says_why_not(repo, ids, site, page, tmp_path):
    key = tmp_path / "key"
    for name, value in (
        ("commit.gpgSign", "true"),
        ("gpg.format", "ssh"),
        ("user.signingKey", key),
    ):
        repo.git("config", name, value)
    page.goto(f"{site.url}decisions/{ids['fees']}")
    page.locator("#commit").check()
    invalidate(page)
    expect(page.get_by_role("alert")).to_contain_text("no commit was made")
    assert status(repo, ids["fees"]) == "STALE"
    repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    page.locator("#invalidate").click()
    expect(page.locator(".status")).to_have_text("INVALIDATED")
    assert "BEGIN SSH SIGNATURE" in repo.git("cat-file", "commit", "HEAD")


def test_a_verdict_leads_only_to_our_own_pages_and_needs_a_decision(ids, site):
    form = site.form(ids["fees"]) | {"back": "//site.example/"}
    done = site.request(f"/decisions/{ids['fees']}/restore", form)
    assert done.headers["Location"].startswith(f"/decisions/{ids['fees']}?")
    for action in ("restore", "share", "undo"):
        refused = site.request(f"/verdicts/{action}", form)
        assert (refused.status, "Tick at least one" in refused.text) == (400, True)
