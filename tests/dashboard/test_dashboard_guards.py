"""Guards on the dashboard, in a browser."""

from support.browsing import expect, rows
from support.guarded import BREAK, ID, MEND, PLACE, decide
from support.site_fixtures import serving


def test_a_page_follows_a_guard_as_it_is_broken_and_mended(repo, page):
    decide(repo)
    with serving(repo) as site:
        page.goto(f"{site.url}decisions/{ID}")
        states = page.locator("#guards .mark")
        expect(states).to_have_text(["holds", "holds"])
        repo.write(BREAK)
        expect(page.locator("#edits")).to_contain_text(f"guard broken at {PLACE}")
        repo.commit("resolve it once")
        expect(states).to_have_text(["broken", "holds"])
        line = "req.org = resolveOrgId(req) /* <b> */;"
        expect(page.locator(".breaches li")).to_have_text(f"{PLACE} {line}")
        expect(page.locator(".commits")).to_contain_text("resolve it once")
        expect(page.locator("#unmended")).to_contain_text("No verdict mends")
        expect(page.locator("#restore")).to_have_count(0)
        repo.write(MEND)
        expect(page.locator("#unmended")).to_contain_text("uncommitted edits mend it")
        page.goto(site.url)
        expect(rows(page)).to_contain_text(["guard broken"])
        repo.commit("mend")
        expect(rows(page).locator(".mark")).to_have_text("active")
