"""The hub's pages, in a browser."""

import os

import pytest

from support.browsing import expect, press, rows
from support.hubs import GRPC_NAME, QUEUE, decided, named
from support.repos import Repo
from support.site_fixtures import MARKUP, with_markup


def sign_in(page, address, token=None):
    page.goto(address)
    page.fill("#token", token or os.environ["NEURO_DECISIONS_HUB_TOKEN"])
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.fixture
def site(hub, platform, service):
    service.commit("REST\n\nDecision: tax is called by REST\nSupersedes: acme/platform#ADR-3")
    platform.commit("Rename", {"jobs/queue.py": "class Jobs: ...\n"})
    for repo in (platform, service):
        repo.cli("hub", "publish")
    return hub


def test_a_reader_signs_in_searches_filters_and_follows_a_link_between_repositories(site, page):
    sign_in(page, f"{site.url}/?status=ALL", "ndh_wrong")
    expect(page.locator("#problem")).to_contain_text("no such token")
    sign_in(page, page.url.replace("/sign-in", "/?status=ALL"))
    assert page.url == f"{site.url}/?status=ALL"
    expect(rows(page)).to_have_count(4)
    expect(page.locator(".timeline")).to_be_visible()

    page.select_option("#repository", "acme/platform")
    expect(rows(page).locator(".repository")).to_have_text(["acme/platform"] * 2)
    expect(page.locator("#status-STALE .count")).to_have_text("1")
    page.fill("#q", "rabbitmq")
    expect(rows(page)).to_contain_text([QUEUE])
    expect(page.locator("#note")).to_contain_text("Answered by keyword")
    page.click("#clear")
    page.fill("#path", "src")
    expect(rows(page)).to_contain_text(["roundFee"])

    page.goto(f"{site.url}/?q=tax")
    press(page, "j", "Enter")
    expect(page.locator("#origin")).to_have_text("acme/billing")
    expect(page.locator(".card").first).to_contain_text("only acme/platform can retire")
    page.locator(".graph a.box:not(.centre)").click()
    expect(page.locator("h1")).to_have_text("ADR-3 Services call each other over gRPC")
    assert page.url == f"{site.url}/decisions/{GRPC_NAME.replace('#', '/')}"
    assert page.locator("form[method=post]").count() == 1
    page.click("#sign-out")
    page.goto(site.url)
    expect(page.locator("#token")).to_be_visible()


def test_a_long_list_has_pages_and_a_stale_decision_its_grade(site, page):
    site.offer("acme/many", *(decided(f"rule {n}", date="2026-01-02") for n in range(60)))
    sign_in(page, f"{site.url}/?repository=acme/many")
    page.click("#next")
    expect(page.locator("#range")).to_have_text("51–60 of 60")
    page.goto(site.url)
    page.click("#drift-direct")
    expect(rows(page)).to_have_count(1)
    rows(page).locator("a").click()
    expect(page.locator(".evidence")).to_contain_text("JobQueue was removed")
    expect(page.locator(".others")).to_contain_text("jobs/queue.py")


def test_published_text_stays_text(plain_hub, page, tmp_path):
    repo = named(tmp_path, "acme/odd")
    ids = with_markup(repo)
    repo.cli("hub", "publish")
    sign_in(page, plain_hub.url)
    for route in ("/", f"/?q={MARKUP}", f"/?repository={MARKUP}", *ids):
        page.goto(plain_hub.url + (route if route[0] == "/" else f"/decisions/acme/odd/{route}"))
        assert page.locator("body :is(script, i, img[onerror], [href^=javascript])").count() == 0
        assert page.title() != "1"
    expect(page.locator("main")).to_contain_text("<script>")


def test_a_sign_in_opens_only_pages_and_ends_with_its_token(plain_hub, page, tmp_path):
    sign_in(page, f"{plain_hub.url}/sign-in?next=//127.0.0.1:1/")
    assert page.url == f"{plain_hub.url}/"
    expect(page.locator("#nothing")).to_contain_text("hub publish")
    (cookie,) = page.context.cookies()
    assert cookie["httpOnly"] and cookie["value"] != os.environ["NEURO_DECISIONS_HUB_TOKEN"]
    assert page.evaluate("fetch('/api/v1/repositories').then((reply) => reply.status)") == 401
    form = {"token": os.environ["NEURO_DECISIONS_HUB_TOKEN"]}
    for header in ({"Origin": "http://elsewhere.invalid"}, {"Sec-Fetch-Site": "cross-site"}):
        assert (
            plain_hub.request("POST", "/sign-in", None, data=form, headers=header).status_code
            == 403
        )
    Repo(tmp_path).cli("hub", "token", "all", "--revoke", *plain_hub.kept_in)
    page.reload()
    expect(page.locator("#token")).to_be_visible()
