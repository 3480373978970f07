"""Narrowing the review queue in a browser, and settling many decisions at once."""

import threading

import pytest
from werkzeug.serving import make_server

from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.server import application
from neuro_decisions.facade import Facade
from neuro_decisions.git.worktree import locate
from neuro_decisions.status.suggestions import suggest
from support.browsing import expect, press, row_ids, rows
from support.site_fixtures import FLOORED, MARKUP, RETRY, listed, serving

OTHERS = {"GIT_AUTHOR_NAME": "Mei Tanaka", "GIT_AUTHOR_EMAIL": "mei@example.com"}


@pytest.fixture
def ids(repo, ids):
    """With `pool`, which someone else both decided and rewrote."""
    message = "pool\n\nDecision: `poolSize` is ten"
    repo.commit(message, {"net/pool.py": "def poolSize():\n    return 10\n"}, env=OTHERS)
    repo.commit("more", {"net/pool.py": "def poolSize():\n    return 99\n"}, env=OTHERS)
    return ids | {"pool": repo.json("query", "poolSize")[0]["id"]}


@pytest.fixture
def site(repo, ids):
    with serving(repo) as site:
        site.graded()
        yield site


def ask(repo, *request, **options):
    return Facade(lambda: locate(str(repo.path))).ask(*request, **options)


def stale(repo):
    return {decision["id"] for decision in repo.json("query", "--status", "STALE")}


def test_the_queue_takes_the_filters_of_the_command(repo, ids, site):
    expected = {
        "path=./net": "pool retry",
        "author=jonas": "retry",
        "mine=1": "fees retry",
        "mine=1&path=net": "retry",
        "since=2026-01": "pool fees retry",
        "since=2099": "",
        "drift=DIRECT": "pool fees",
    }
    for query, names in expected.items():
        options = [f"--{pair}".removesuffix("=1") for pair in query.split("&")]
        printed = [decision["id"] for decision in repo.json("review", *options)]
        assert listed(site.page(f"/review?{query}")) == printed == [ids[n] for n in names.split()]


def test_filters_hold_from_one_verdict_to_the_next_and_the_direct_ones_end(ids, site, page):
    page.goto(f"{site.url}review")
    page.locator("#since").fill("soon")
    press(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("not a date")
    page.locator("#since").fill("")
    page.locator("#path").fill("net")
    press(page, "Enter")
    expect(page.locator(".queue h2")).to_contain_text("1 of 2 stale")
    expect(page.locator("#rest")).to_have_count(0)
    page.locator("#restore").click()
    expect(page.locator("#rest")).to_contain_text("you may stop")
    expect(page).to_have_url(f"{site.url}review/{ids['retry']}?path=net")
    page.locator("#restore").click()
    expect(page.locator("h1")).to_have_text("No stale decision matches")


def test_several_are_invalidated_in_one_commit_and_undone_in_one(repo, ids, site, page):
    before = stale(repo)
    page.goto(f"{site.url}review/stale")
    press(page, "j", "x", "j", "x")
    expect(page.locator("#ticked")).to_have_text("2 of 3 ticked")
    page.locator("#commit").check()
    page.locator("#reason").fill("rewritten")
    press(page, "Enter")
    expect(page.locator("#restore")).to_be_enabled()
    page.locator("#invalidate").click()
    expect(page.locator(".notice")).to_contain_text("Invalidated 2 decisions. Shared")
    assert row_ids(page) == [ids["retry"]]
    assert repo.git("log", "-1").count("Invalidates:") == 2
    page.locator("#undo").click()
    expect(rows(page)).to_have_count(3)
    assert stale(repo) == before


def test_restore_all_incidental_lists_them_and_restores_only_what_was_seen(repo, ids, site, page):
    page.goto(f"{site.url}review")
    page.locator("#restore-incidental").click()
    expect(page.locator("#ticked")).to_have_text("1 of 1 ticked")
    assert row_ids(page) == [ids["retry"]]
    expect(page.locator("#unfinished")).to_have_count(0)
    repo.commit("grow", {"net/cache.ts": "c\n\nconst d = 1;\n"})
    expect(page.locator("#ticked")).to_have_text("1 of 2 ticked")
    page.locator("#restore").click()
    expect(page.locator(".notice")).to_contain_text(f"Restored {ids['retry']}")
    assert stale(repo) == {ids["fees"], ids["pool"], ids["cache"]}


def test_a_ticked_decision_whose_code_changes_is_unticked(repo, site, page):
    page.goto(f"{site.url}review/stale?all=1")
    expect(page.locator("#ticked")).to_have_text("3 of 3 ticked")
    repo.commit("thrice", {"net/http/retry.ts": RETRY.replace("??", "?? call() ??")})
    expect(page.locator("#ticked")).to_have_text("2 of 3 ticked")


def test_the_list_of_incidental_ones_says_that_grading_is_unfinished(repo, ids, page, monkeypatch):
    monkeypatch.setattr("neuro_decisions.dashboard.live._GLANCE", 0)
    repo.commit("ceil", {"src/fees.ts": FLOORED.replace("floor", "ceil")})
    live = ask(repo, Live)  # which grades nothing until it is entered
    server = make_server("127.0.0.1", 0, application(live), threaded=True)
    threading.Thread(target=server.serve_forever).start()
    try:
        page.route("**/events", lambda route: route.abort())
        page.goto(f"http://127.0.0.1:{server.port}/review/stale?drift=incidental&all=1")
        expect(page.locator("#unfinished")).to_contain_text("Grading is unfinished")
    finally:
        server.shutdown()


def test_a_suggestion_is_shown_with_the_evidence_and_accepted_there(repo, ids, site, page):
    page.goto(f"{site.url}review/{ids['fees']}")
    ask(repo, suggest, ids["fees"], "invalidate", f"it floors {MARKUP}", author="An agent")
    expect(page.locator(".suggestion")).to_have_text(
        f"Invalidate, suggests An agent: it floors {MARKUP}"
    )
    assert ids["fees"] in stale(repo)
    press(page, "a", "Enter")
    expect(page.locator(".notice")).to_contain_text(f"Accepted the suggestion for {ids['fees']}")
    assert repo.json("show", ids["fees"])["reason"] == f"it floors {MARKUP}"
    page.locator("#undo").click()
    page.locator("#dismiss").click()
    expect(page.locator(".notice")).to_contain_text("Dismissed")
    expect(page.locator(".suggestion")).to_have_count(0)


def test_suggestions_are_accepted_singly_or_together(repo, ids, site, page):
    for name, kind in (("fees", "restore"), ("retry", "restore"), ("pool", "invalidate")):
        ask(repo, suggest, ids[name], kind, f"I read {name}")
    page.goto(f"{site.url}review")
    page.get_by_role("link", name="Suggested 3").click()
    expect(rows(page).last).to_contain_text("incidental")
    rows(page).filter(has_text="I read fees").get_by_role("button", name="Accept").click()
    expect(rows(page)).to_have_count(2)
    page.locator("#every").check()
    page.locator("#commit").check()
    page.get_by_role("button", name="Accept ticked").click()
    expect(page.locator(".notice")).to_contain_text("2 decisions. Shared")
    assert stale(repo) == set()
    assert f"Invalidates: {ids['pool']} I read pool" in repo.git("log", "-1")
