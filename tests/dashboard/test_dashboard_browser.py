import re

import pytest

from support.browsing import expect, press, rows
from support.site_fixtures import FLOORED, serving, with_markup


@pytest.fixture
def site(repo, ids, page):
    with serving(repo) as site:
        site.graded()
        page.goto(site.url)
        yield site


def test_a_decision_is_found_and_opened_by_keyboard(page, site, ids):
    press(page, "g", "f")
    page.wait_for_url("**/folders")
    press(page, "/")
    expect(page.locator("#q")).to_be_focused()
    page.keyboard.type("gatew")
    expect(rows(page)).to_have_count(1)
    assert "?q=gatew" in page.url
    press(page, "ArrowDown", "Enter")
    page.wait_for_url(f"**/decisions/{ids['retry']}")
    expect(page.locator(".commits")).to_contain_text("floor")
    page.go_back()
    expect(page.locator("#q")).to_have_value("gatew")
    expect(rows(page)).to_have_count(1)


def test_filters_timeline_folders_and_graph_all_lead_somewhere(page, site, ids):
    page.locator(".timeline a").last.focus()
    press(page, "ArrowLeft", "ArrowLeft", "Enter")
    expect(rows(page)).to_have_text([re.compile("Postgres")])
    press(page, "g", "f")
    page.get_by_role("link", name="http/").click()
    expect(rows(page)).to_have_text([re.compile("calls twice")])
    page.get_by_text("Clear filters").click()
    page.locator("#drift-direct").click()
    expect(rows(page)).to_have_count(1)
    press(page, "j", "Enter")
    page.locator(".graph a", has_text="round once").click()
    expect(page.locator(".status")).to_have_text("SUPERSEDED")


def test_the_queue_is_worked_through_by_keyboard(repo, page, site, ids):
    press(page, "g", "r")
    page.wait_for_url(f"**/review/{ids['fees']}")
    press(page, "j")
    page.wait_for_url(f"**/review/{ids['retry']}")
    press(page, "k")
    page.wait_for_url(f"**/review/{ids['fees']}")
    press(page, "i")
    page.keyboard.type("just rounding down\n")
    expect(page.locator(".notice")).to_contain_text(f"Invalidated {ids['fees']}.")
    press(page, "r", "Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert repo.json("show", ids["fees"])["reason"] == "just rounding down"
    assert repo.json("show", ids["retry"])["status"] == "ACTIVE"


def test_an_update_keeps_the_focus_and_what_was_typed(repo, page, site, ids):
    press(page, "j", "j")
    repo.commit("new\n\nDecision: a later thought")
    expect(rows(page).first).to_contain_text("a later thought")
    expect(page.locator(f"#d-{ids['retry']}")).to_be_focused()

    page.goto(f"{site.url}review")
    page.locator("#reason").press_sequentially("half a thought")
    press(page, "Home")
    repo.commit("ceil", {"src/fees.ts": FLOORED.replace("floor", "ceil")})
    expect(page.locator(".patch")).to_contain_text("Math.ceil")
    page.keyboard.type("only ")
    expect(page.locator("#reason")).to_have_value("only half a thought")


def test_a_refused_verdict_says_why_and_keeps_the_reason(repo, page, site, ids):
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\necho not today >&2\nexit 1\n"})
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    page.goto(f"{site.url}decisions/{ids['fees']}")
    page.locator("#commit").check()
    page.locator("#reason").fill("a long explanation")
    page.locator("#invalidate").click()
    expect(page.get_by_role("alert")).to_contain_text("not today")
    expect(page.locator("#reason")).to_have_value("a long explanation")


def test_an_open_page_outlives_a_restart(repo, page, site, ids):
    page.goto(f"{site.url}decisions/{ids['fees']}")
    expect(page.locator("#link")).to_have_text("live")
    token = page.locator("[name=token]")
    first = token.input_value()
    site.command.stop()
    expect(page.locator("#link")).to_have_text("offline")
    with serving(repo, site.address.rpartition(":")[2]):
        expect(token).not_to_have_value(first)
        page.locator("#restore").click()
        expect(page.locator(".status")).to_have_text("ACTIVE")


def test_the_theme_follows_the_system_until_it_is_chosen(page, site):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    press(page, "t")
    page.reload()
    assert not is_dark()
    press(page, "?")
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, "Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_markup_in_a_repository_is_shown_and_never_run(repo, page, tmp_path):
    decisions = with_markup(repo)
    repo.cli("dashboard", "--export", tmp_path / "out")
    with serving(repo) as site:
        served = [site.url, *(f"{site.url}decisions/{one}" for one in decisions)]
        for address in (*served, (tmp_path / "out/index.html").as_uri()):
            page.goto(address)
            expect(page.locator("main")).to_contain_text("<script>document.title=1</script>")
            assert page.title() != "1"
            assert page.locator("main img, main script").count() == 0


def test_an_export_is_searched_and_filtered_from_a_file(repo, ids, page, tmp_path):
    repo.cli("dashboard", "--export", tmp_path / "out")
    page.goto((tmp_path / "out/index.html").as_uri())
    expect(rows(page)).to_have_count(4)
    page.locator("#status-ALL").click()
    expect(rows(page)).to_have_count(5)
    page.locator("#path").fill("src")
    expect(rows(page)).to_have_count(2)
    expect(page.locator("#drift-direct .count")).to_have_text("1")
    page.locator("#q").fill("Invoices")
    press(page, "Enter", "Enter")
    expect(page.locator(".patch")).to_contain_text("Math.floor")
    press(page, "g", "f")
    page.get_by_role("link", name="net/").click()
    expect(rows(page)).to_have_count(2)
