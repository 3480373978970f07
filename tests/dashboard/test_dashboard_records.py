"""A decision's own page, in a browser."""

import itertools
import re

import pytest

from support.browsing import expect, in_both_forms, published, rows
from support.repos import FEES, STORY
from support.site_fixtures import FLOORED

NETWORK = """\
# 3. Lay out the network

## Status

Partly superseded

## Decision

One network, because of cost. Its ranges are [superseded](0033-ranges.md#decision); see also
[the names][names], [[0015-zones]], ADR-0033,
[this](https://git.example/t/shop/blob/main/adr/0015-zones.md)
and [theirs](https://git.example/other/shop/blob/main/adr/0015-zones.md).
Not `ADR-4`, [nor](0099-no.md).

## More Information

Ask the platform team.

[names]: ./0004-names.md
"""


def record(title, status="Accepted", *links):
    front = "".join(f"{line}\n" for line in (f"status: {status}", *links))
    return f"---\n{front}---\n# {title}\n\n## Decision\n\nSo be it.\n"


def by_number(repo):
    return {int(re.search(r"\d+", d["path"])[0]): d["id"] for d in repo.decisions()}


@pytest.fixture
def network(repo):
    repo.git("remote", "add", "origin", "git@git.example:t/shop.git")
    files = {
        "adr/0003-network.md": NETWORK,
        "adr/0004-names.md": record("Names", "Superseded by [Zones](0015-zones.md)"),
        "adr/0015-zones.md": record("Zones"),
        "adr/0033-ranges.md": record("Ranges"),
    }
    repo.commit("records", files)
    return by_number(repo)


@in_both_forms
def test_links_in_a_record_lead_to_the_records_that_they_name(repo, network, page, form):
    with published(repo, form) as address:
        page.goto(address(f"decisions/{network[3]}"))
        links = page.locator(".text a[href]").evaluate_all("all => all.map(a => [a.text, a.href])")
        pages = {number: address(f"decisions/{one}") for number, one in network.items()}
        assert dict(links) == {
            "superseded": pages[33],
            "the names": pages[4],
            "0015-zones": pages[15],
            "ADR-0033": pages[33],
            "this": pages[15],
            "theirs": "https://git.example/other/shop/blob/main/adr/0015-zones.md",
        }
        page.get_by_role("link", name="the names").click()
        page.locator(".card p", has_text="superseded by").get_by_role("link").click()
        expect(page.locator("h1")).to_have_text("ADR-15 Zones")


def test_a_number_that_two_folders_share_means_the_one_beside_it(repo, page):
    files = {f"{top}/adr/0001-a.md": record(f"Of {top}") for top in ("web", "api")}
    repo.commit("a", files | {"api/adr/0002-b.md": record("Later").replace("So be", "ADR-1 is")})
    with published(repo, "served") as address:
        page.goto(address("decisions/ADR-2"))
        page.locator(".text a").click()
        expect(page.locator("h1")).to_have_text("ADR-1 Of api")


@in_both_forms
def test_a_record_shows_its_number_its_status_as_typed_and_every_section(repo, network, page, form):
    with published(repo, form) as address:
        page.goto(address(""))
        row = rows(page).filter(has_text="ADR-3 Lay out the network")
        expect(row).to_contain_text("Partly superseded")
        expect(page.locator(".typed")).to_have_count(1)
        row.click()
        expect(page.locator("h1")).to_have_text("ADR-3 Lay out the network")
        expect(page.locator("[data-region=card]")).to_contain_text("Partly superseded")
        more = page.locator("section", has_text="More information")
        expect(more).to_contain_text("Ask the platform team.")


def test_no_label_of_a_graph_is_printed_over_another_or_over_a_box(repo, page):
    links = {
        1: ["overrides: [ADR-2]", "constrains: [ADR-2, ADR-3]", "derives_from: [ADR-2, ADR-4]"],
        2: ["relates_to: [ADR-1, ADR-3, ADR-4, ADR-7]", "motivates: [ADR-3, ADR-7]"],
        3: ["relates_to: [ADR-2, ADR-4, ADR-7, ADR-8]"],
        4: ["implements: [ADR-7, ADR-8, ADR-5]"],
        5: ["motivates: [ADR-1, ADR-2, ADR-3]", "relates_to: [ADR-6]"],
        6: ["constrains: [ADR-1, ADR-3]"],
        7: [],
        8: [],
    }
    repo.write({f"adr/000{n}-a.md": record(f"No. {n}", "accepted", *links[n]) for n in links})
    with published(repo, "served") as address:
        for number in links:
            page.goto(address(f"decisions/ADR-{number}"))
            frame, *drawn = page.locator(".graph > svg, .graph .label, .graph rect").evaluate_all(
                "all => all.map(one => one.getBoundingClientRect().toJSON())"
            )
            assert len(drawn) > 10
            for a, b in itertools.combinations(drawn, 2):
                beside = a["right"] <= b["left"] or b["right"] <= a["left"]
                assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"], number
            for side in ("right", "bottom"):
                assert max(one[side] for one in drawn) <= frame[side]


@in_both_forms
def test_the_prose_of_its_commit_is_shown_and_found(repo, page, form):
    story = STORY.replace("\n\n", "\n\nAuditors found <b>pennies</b>\nmissing.\n\nTwice.\n\n")
    repo.commit(story, {"src/fees.ts": FEES})
    repo.commit("other\n\nDecision: something else")
    with published(repo, form) as address:
        page.goto(address("?q=auditor+penny"))
        rows(page).click()
        said = ["Auditors found <b>pennies</b> missing.", "Twice."]
        expect(page.locator("#context p")).to_have_text(said)


def test_the_evidence_and_the_verdict_share_one_screen(repo, page):
    def filler(word):
        return "".join(f"export const {word}{n} = {n};\n" for n in range(300))

    repo.commit("start", {"src/fees.ts": filler("old")})
    repo.commit(STORY, {"src/fees.ts": filler("old") + FEES})
    repo.commit("Round down", {"src/fees.ts": filler("old") + FLOORED})
    repo.commit("Rename the constants", {"src/fees.ts": filler("fresh") + FLOORED})
    page.set_viewport_size({"width": 1280, "height": 800})
    with published(repo, "served") as address:
        page.goto(address("review"))
        expect(page.locator(".patch .own").first).to_contain_text("●-  return Math.round(")
        expect(page.locator(".commits li").first).to_contain_text("Round down")
        for part in (".patch .own >> nth=0", ".commits", "#restore"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.get_by_text("Show the whole diff").click()
        expect(page.locator("#whole")).to_contain_text("fresh150")
