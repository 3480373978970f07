"""Using the dashboard's pages in a browser, served or exported."""

import contextlib

import pytest

from support.site_fixtures import serving

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def press(page, *keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)


def rows(page):
    return page.locator(".rows li")


def row_ids(page):
    page.wait_for_load_state()
    return page.locator(".rows li .id").all_text_contents()


@contextlib.contextmanager
def published(repo, form):
    """Gives the address of a page such as `folders` or `?q=fee`, "served" or "exported"."""
    if form == "served":
        with serving(repo) as site:
            site.graded()
            yield lambda route: site.url + route
        return
    folder = repo.path.with_name("site")
    repo.cli("dashboard", "--export", folder)

    def address(route):
        name, mark, query = route.partition("?")
        return f"{folder.as_uri()}/{name or 'index'}.html{mark}{query}"

    yield address


in_both_forms = pytest.mark.parametrize("form", ["served", "exported"])
