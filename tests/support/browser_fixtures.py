"""A real browser."""

import shutil

import pytest

QUIET_START = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET_START)


@pytest.fixture
def page(browser):
    """Fails a test in which a script breaks, or a page asks for anything from elsewhere."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        near = ("http://127.0.0.1:", "file:")
        page.on("request", lambda r: r.url.startswith(near) or faults.append(r.url))
        yield page
    assert faults == []
