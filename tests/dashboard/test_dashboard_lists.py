"""The list and the folders in a browser, and that an export selects as the server does."""

import contextlib
import re
import sqlite3
from urllib.parse import urlencode

import pytest

from support.browsing import expect, in_both_forms, press, published, row_ids, rows
from support.repos import ROOT
from support.site_fixtures import ADR, listed, serving

# What each finds. A name in brackets is found on the pages alone, by the letters that it holds.
FOUND = {
    ("path", "src/hooks/a.ts"): "hooks wide",
    ("path", "src/hooks/b.py"): "hooks sorted",
    ("path", "src/hooks"): "hooks sorted wide",
    ("path", "./src"): "fees hooks sorted wide",
    ("path", "net/../net/http/"): "retry",
    ("path", "."): "adr cache fees hooks moved retry sorted wide",
    ("path", "*"): "sorted",
    ("path", "**/*.py"): "moved sorted",
    ("path", "{db,net}/[a-c]*.??"): "cache",
    ("path", "lib/before.py"): "moved",
    ("path", "sr"): "",
    ("status", "stale"): "fees retry",
    ("status", "Superseded"): "old",
    ("source", "ADR"): "adr hooks wide",
    ("author", "JONAS"): "retry",
    ("q", "ADR-15"): "hooks",
    ("q", '"gateway drops"'): "retry",
    ("q", '"drops gateway"'): "",
    ("q", "dropped calling"): "retry",
    ("q", "gatew*"): "retry",
    ("q", "gatew"): "(retry)",
    ("q", "balancing"): "adr hooks wide",
    ("q", "round fee"): "fees",
    ("q", "sortKeys"): "sorted",
    ("q", "adding"): "fees",
    ("q", "why is the cafe"): "sorted",
    ("q", "順序"): "sorted",
    ("q", "auditors"): "sorted",
    ("q", "does memory matter to a gateway today"): "cache retry",
    ("q", "memory gateway"): "",
    ("q", "round once at the end"): "fees",
}


@pytest.fixture
def shop(repo, ids):
    def adr(title, area):
        return ADR.replace("db/**", area).replace("Keep the ledger in Postgres", title)

    repo.commit("a", {"docs/adr/0015-h.md": adr("hooks", "src/hooks")})
    repo.commit("b", {"docs/adr/0016-w.md": adr("wide", "src/**/*.ts")})
    message = "c\n\nThe auditors asked.\n\nDecision: sorted, as the café wants sort keys (並び順序)"
    repo.commit(message, {"Makefile": "all:\n", "src/hooks/b.py": "b = 1\n"})
    repo.commit("d\n\nDecision: moved", {"lib/before.py": "m = 1\n", "lib/stays.txt": "s\n"})
    repo.commit("e", {"lib/before.py": None, "lib/new/after.py": "m = 1\n"})
    names = {d["id"]: re.match(r"\W*(\w+)", d["rationale"])[1] for d in repo.decisions()}
    return names | {one: name for name, one in ids.items()}


def test_the_export_the_server_and_the_command_line_find_the_same(repo, shop, page):
    def named(found):
        return " ".join(sorted(map(shop.get, found)))

    exported, served, printed = {}, {}, {}
    with serving(repo) as site, published(repo, "exported") as address:
        for name, value in FOUND:
            query = f"?{urlencode({name: value})}"
            page.goto(address(query))
            exported[name, value] = named(row_ids(page))
            served[name, value] = named(listed(site.page(f"/{query}")))
            found = repo.json("query", *([] if name == "q" else [f"--{name}"]), value)
            printed[name, value] = named(decision["id"] for decision in found)
    assert printed == {asked: re.sub(r"\(.*\)", "", names) for asked, names in FOUND.items()}
    assert exported == served == {asked: names.strip("()") for asked, names in FOUND.items()}


@in_both_forms
def test_loose_matches_say_so_and_come_only_when_the_filters_leave_no_other(repo, ids, page, form):
    with published(repo, form) as address:
        page.goto(address("?q=gateway+drops+calls"))
        assert row_ids(page) == [ids["retry"]]
        expect(page.locator("#loose")).to_be_hidden()
        page.locator("#q").fill("gateway drops memory")
        expect(page.get_by_role("heading", name="2 decisions matched loosely")).to_be_visible()

        page.goto(address("?q=round+once+at+the+end"))  # only a superseded one has every word
        assert row_ids(page) == [ids["fees"]]
        expect(page.locator("#loose")).to_be_visible()
        page.locator("#status-ALL").click()
        expect(page.locator("#loose")).to_be_hidden()
        assert row_ids(page) == [ids["old"]]


def test_an_export_stems_each_word_as_the_index_does(billing, page):
    text = " ".join(path.read_text("utf-8") for path in ROOT.glob("docs/*.md"))
    words = sorted(set(re.findall("[a-z]+", text.lower())))
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE words USING fts5 (word, tokenize = porter)")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance)")
        db.executemany("INSERT INTO words VALUES (?)", zip(words))
        stems = [stem for (stem,) in db.execute("SELECT term FROM stems ORDER BY doc")]
    with published(billing, "exported") as address:
        page.goto(address(""))
        assert len(words) > 1000
        assert page.evaluate("words => words.map(stemOf)", words) == stems


@in_both_forms
def test_each_folder_counts_what_its_link_lists(repo, shop, page, form):
    with published(repo, form) as address:
        page.goto(address("folders"))
        folders = page.locator(".folder a").evaluate_all(
            "all => all.map(a => [a.text, a.href, +a.parentNode.nextElementSibling.textContent])"
        )
        assert {name: count for name, _, count in folders}["hooks/"] == 3
        for name, link, count in folders:
            page.goto(link)
            assert len(row_ids(page)) == count, name


@in_both_forms
def test_filtered_by_a_path_each_row_shows_that_path(repo, shop, page, form):
    with published(repo, form) as address:
        page.goto(address(""))
        page.locator("#path").fill("src/hooks")
        expect(rows(page)).to_have_count(3)
        shown = page.locator(".rows .path").all_text_contents()
        assert sorted(shown) == ["src/**/*.ts", "src/hooks", "src/hooks/b.py"]


@in_both_forms
def test_a_row_names_code_before_its_docs_its_tests_and_its_build(repo, page, form):
    files = ("README.md", "dist/pool.js", "src/__tests__/pool.test.ts", "src/pool.ts")
    repo.commit("a\n\nDecision: pool", dict.fromkeys(files, "size = 1\n"))
    with published(repo, form) as address:
        for query, named in {"": "src/pool.ts +3", "?path=src": "src/pool.ts +1"}.items():
            page.goto(address(query))
            expect(page.locator(".rows .path")).to_have_text(named)


@in_both_forms
def test_folders_are_sorted_by_what_is_stale(repo, shop, page, form):
    with published(repo, form) as address:
        page.goto(address("folders"))
        top = page.locator(".tree > * > .folder a, .tree > * > summary a")
        expect(top.nth(1)).to_have_text("docs/adr/")
        page.get_by_role("link", name="Stale").click()
        expect(top.first).to_have_text("net/")
        page.get_by_role("link", name="Direct").click()
        expect(top.first).to_have_text("src/")
        expect(page.locator(".labels [aria-current]")).to_have_text("Direct")


@in_both_forms
def test_back_returns_to_the_open_folders_and_to_the_row(repo, page, form):
    for n in range(30):
        repo.commit(
            f"a\n\nDecision: rule {n}", {f"pkg/p{n:02}/{x}/a.py": "" for x in ("in", "out")}
        )
    with published(repo, form) as address:
        page.goto(address("folders"))
        for folder in ("pkg/", "pkg/p25/"):
            page.locator(f'[id="o-{folder}"] > summary .bar').click()
        link = page.locator('[id="f-pkg/p25/out/"]')
        link.scroll_into_view_if_needed()
        place = link.bounding_box()
        link.click()
        expect(rows(page)).to_have_count(1)
        page.go_back()
        expect(link).to_be_focused()
        assert link.bounding_box() == pytest.approx(place, abs=1)

        page.goto(address(""))
        press(page, *"j" * 25, "Enter")
        expect(page.locator("h1")).to_have_text("rule 5")
        page.go_back()
        expect(page.locator(":focus")).to_contain_text("rule 5")
        expect(page.locator(":focus")).to_be_in_viewport()
        press(page, "j")
        expect(page.locator(":focus")).to_contain_text("rule 4")


def test_tab_reaches_the_filters_before_any_row(repo, ids, page):
    with published(repo, "served") as address:
        page.goto(address(""))
        page.locator("#keys").focus()
        press(page, *["Tab"] * 4)
        expect(page.locator("#status-")).to_be_focused()
        page.get_by_text("Skip to the content").focus()
        press(page, "Enter", "Tab")
        expect(page.locator("main :focus")).to_have_count(1)


@in_both_forms
def test_the_grades_are_explained_wherever_they_are_shown(repo, ids, page, form):
    with published(repo, form) as address:
        for route in ("", "folders", "review", f"decisions/{ids['fees']}"):
            page.goto(address(route))
            page.get_by_role("button", name="What the grades mean").click()
            expect(page.locator("#grades dt:visible")).to_contain_text(
                ["direct", "partial", "incid"]
            )
            press(page, "Escape")
            expect(page.locator("#grades")).to_be_hidden()


# The pieces of text in headings that lie over one another, and whatever scrolls sideways.
CRAMPED = """() => {
  const boxes = [...document.querySelectorAll(".top a, #link, .labels > *, h1, .timeline text")]
    .filter((one) => one.checkVisibility() && one.textContent.trim())
    .map((one) => {
      const range = new Range();
      range.selectNodeContents(one);
      return [one.textContent, range.getBoundingClientRect()];
    });
  const meet = (a, b) =>
    a.left < b.right + 2 && b.left < a.right + 2 && a.top < b.bottom && b.top < a.bottom;
  const colliding = boxes.filter(([, a]) => boxes.some(([, b]) => a !== b && meet(a, b)));
  const wide = [...document.querySelectorAll("html, nav, main, .top")]
    .filter((one) => one.scrollWidth > one.clientWidth);
  return [...colliding.map(([text]) => text), ...wide.map((one) => one.className || one.tagName)];
}"""


@in_both_forms
def test_on_a_phone_no_headings_collide_and_no_page_scrolls_sideways(repo, ids, page, form):
    table = "|" + " a_long_heading |" * 9 + "\n|" + "---|" * 9 + "\n"
    repo.commit("table", {"docs/adr/0001-ledger.md": f"{ADR}\n{table}"})
    repo.commit("a\n\nDecision: " + "long" * 40, {"deep_" * 20 + "/a.py": ""})
    page.set_viewport_size({"width": 320, "height": 700})
    with published(repo, form) as address:
        routes = ["", "folders", "review", *(f"decisions/{ids[n]}" for n in ("adr", "fees", "old"))]
        for route in routes + (["review/stale"] if form == "served" else []):
            page.goto(address(route))
            assert page.evaluate(CRAMPED) == [], route
