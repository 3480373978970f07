import contextlib
import re
import signal
import socket
import sys
from html.parser import HTMLParser

import pytest

from neuro_decisions import Repository
from neuro_decisions.dashboard.drawing import MOST_IN_A_COLUMN
from neuro_decisions.dashboard.live import Live
from neuro_decisions.dashboard.page_routes import MOST_STREAMS
from neuro_decisions.dashboard.pages import PAGE
from neuro_decisions.dashboard.server import application
from neuro_decisions.git.worktree import locate
from neuro_decisions.index.opening import open_workspace
from neuro_decisions.watch.view import view_of
from support.repos import FEES
from support.site_fixtures import FLOORED, MARKUP, listed, serving, with_markup


@pytest.fixture
def site(repo, ids):
    with serving(repo) as site:
        site.graded()
        yield site


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


def test_the_list_is_searched_and_filtered_by_its_address(site, ids):
    expected = {
        "": "cache retry fees adr",
        "status=all": "cache retry fees old adr",
        "status=SUPERSEDED": "old",
        "status=STALE&drift=direct": "fees",
        "drift=incidental": "retry",
        "source=adr": "adr",
        "source=lore": "cache",
        "author=jonas": "retry",
        "path=net": "cache retry",
        "path=**/retry.*": "retry",
        "path=db/schema.sql": "adr",
        "until=2025-12-31": "adr",
        "since=2026-01-01&path=src/": "fees",
        "q=invoice": "fees",
        "q=gatew": "retry",
        "q=balance": "adr",
        "q=why+does+the+gateway+matter+today": "retry",
        f"q={ids['fees'][:6]}": "fees",
        "q=%22%00(*+NEAR": "",
        "page=99": "cache retry fees adr",
    }
    names = {decision: name for name, decision in ids.items()}
    found = {query: " ".join(map(names.get, listed(site.page(f"/?{query}")))) for query in expected}
    assert found == expected


def test_each_choice_counts_what_choosing_it_would_list(repo, site):
    repo.commit("dns\n\nDecision: resolve twice", {"net/dns": ""}, env={"GIT_AUTHOR_NAME": "jonas"})
    page = site.once("/?path=net", lambda page: "resolve twice" in page)
    choices = re.findall(r'href="([^"]*)" data-name=.*?class="count">(\d+)<', page, re.DOTALL)
    assert len(choices) > 10
    for address, count in choices:
        assert len(listed(site.page(address.replace("&amp;", "&")))) == int(count), address


def test_the_bars_of_the_timeline_lead_to_every_decision_once(site):
    page = site.page("/")
    bars = re.findall(r'<a id="t-[^"]*" href="([^"]*)"', page)
    behind = [one for bar in bars for one in listed(site.page(bar.replace("&amp;", "&")))]
    assert len(bars) > 1
    assert sorted(behind) == sorted(listed(page))


def test_wild_and_missing_dates_leave_the_timeline_readable(billing):
    adr = "---\nstatus: accepted\n{}---\n# Choice {}\n\n## Decision\n\nThis one.\n"
    dates = ("date: 0001-01-01\n", "date: 9999-12-31\n", "")
    billing.write({f"docs/adr/000{n}-a.md": adr.format(date, n) for n, date in enumerate(dates)})
    with serving(billing) as site:
        page = site.page("/")
    assert len(listed(page)) == 4
    assert re.findall(r'id="t-(\d{4})', page) == ["0001", "2026", "9999"]


def test_folders_say_how_many_decisions_they_hold_and_how_stale(site):
    page = words(site.page("/folders"))
    for line in ("net/ 2 50% 0", "http/ 1 100% 0", "src/ 1 100% 1", "db/ 1 0% 0", "docs/adr/ 1 0%"):
        assert line in page


def test_a_decision_has_its_card_diff_history_and_graph(repo, site, ids):
    page = site.page(f"/decisions/{ids['fees'][:4]}")
    text = words(page)
    assert "Chosen because invoices must add up" in text
    assert "2 ● - return Math.round(amount * 100) / 100;" in text
    assert "decided in commit" in text
    assert "<code>roundFee</code>" in page
    graph = page[page.index('class="graph"') :]
    assert {"supersedes", "relates to"} == set(re.findall(r'class="label"[^>]*>([^<]*)', graph))
    assert f'href="/decisions/{ids["old"]}"' in graph
    assert repo.git("rev-parse", "HEAD")[:7] in site.page(f"/decisions/{ids['fees']}/commits")
    assert "<strong>balance</strong>" in site.page("/decisions/ADR-1")


def test_a_long_list_is_paged_and_a_crowded_graph_says_what_it_left_out(billing):
    hub = billing.only()["id"]
    many = [
        f"* part {n}\n\nDecision: rule number {n}\nRelates-to: {hub}\n" for n in range(PAGE + 9)
    ]
    for message in many:
        billing.git("commit", "-q", "--allow-empty", "-m", message)
    with serving(billing) as site:
        first, second = (listed(site.page(f"/?page={n}")) for n in (1, 2))
        page = site.page(f"/decisions/{hub}")
    assert (len(first), len({*first, *second})) == (PAGE, len(many) + 1)
    assert f"{len(many) - MOST_IN_A_COLUMN} more are linked" in page


def test_a_long_diff_is_cut_until_the_whole_is_asked_for(billing):
    billing.commit("more", {"src/fees.ts": FEES + "".join(f"let a{n};\n" for n in range(600))})
    route = f"/decisions/{billing.only()['id']}"
    with serving(billing) as site:
        assert "Show the whole diff" in (page := site.page(route))
        assert "a599" not in page
        assert "a599" in site.page(f"{route}?full=1")


def test_the_queue_is_worst_first_and_a_verdict_leads_to_the_next(repo, site, ids):
    assert listed(site.page("/review")) == [ids["fees"], ids["retry"]]
    form = site.form(ids["fees"]) | {"next": ids["retry"], "reason": "we floor now"}
    done = site.request(f"/decisions/{ids['fees']}/invalidate", form)
    assert done.headers["Location"].startswith(f"/review/{ids['retry']}")
    assert listed(site.page("/review")) == [ids["retry"]]
    assert repo.json("show", ids["fees"])["reason"] == "we floor now"

    form = site.form(ids["retry"]) | {"commit": "on"}
    assert site.request(f"/decisions/{ids['retry']}/restore", form).status == 303
    assert f"Reaffirms: {ids['retry']}" in repo.git("log", "-1")
    assert "Nothing to review" in site.page("/review")


def test_restoring_all_incidental_leaves_the_rest(repo, site, ids):
    done = site.request("/review/restore-incidental", site.form(ids["fees"]))
    assert "Restored 1 decision." in words(site.page(done.headers["Location"]))
    assert [d["id"] for d in repo.json("query", "--status", "STALE")] == [ids["fees"]]


def test_code_that_changed_since_the_page_was_read_is_not_restored(repo, site, ids):
    form = site.form(ids["retry"])
    repo.commit("drop the retry", {"net/http/retry.ts": "export const retry = null;\n"})
    site.request("/review/restore-incidental", form)
    assert site.request(f"/decisions/{ids['retry']}/restore", form).status == 409
    assert repo.json("show", ids["retry"])["status"] == "STALE"


def test_what_is_wrong_with_a_request_is_named(site, ids):
    empty = site.form(ids["fees"]) | {"reason": " "}
    for route, form, status, said in (
        ("/decisions/ffffffff", None, 404, "no decision"),
        ("/review/%ff%00x", None, 404, "too short"),
        ("/nowhere", None, 404, "Not Found"),
        ("/static/../server.py", None, 404, "Not Found"),
        ("/?status=OLD", None, 400, "it takes ACTIVE"),
        ("/folders?sort=size", None, 400, "sort takes decisions"),
        ("/?since=soon", None, 400, "takes a date"),
        (f"/decisions/{ids['fees']}/restore", None, 405, "Not Allowed"),
        (f"/decisions/{ids['fees']}/invalidate", empty, 400, "the reason is empty"),
    ):
        response = site.request(route, form)
        assert (response.status, said in response.text) == (status, True), route


def test_a_write_needs_the_token(repo, site, ids):
    before = repo.statuses()
    decision = f"/decisions/{ids['fees']}"
    for route in (f"{decision}/restore", "/verdicts/share", "/review/restore-incidental"):
        for token in ({}, {"token": ""}, {"token": "wrong"}, {"token": "é"}):
            assert site.request(route, {"reason": "none", **token}).status == 403
    assert repo.statuses() == before


def test_a_foreign_host_or_origin_is_refused_and_told_nothing(repo, site, ids):
    before, form = repo.statuses(), site.form(ids["fees"])
    foreign = [{"Host": host} for host in ("site.example", "localhost.example:80", "")]
    foreign += [{"Origin": o} for o in ("http://site.example", "null", "http://127.0.0.1:1")]
    for headers in foreign:
        for route in ("/", "/events", "/static/live.js", "/nowhere"):
            response = site.request(route, **headers)
            assert (response.status, "<" in response.text) == (403, False), headers
        assert site.request(f"/decisions/{ids['fees']}/restore", form, **headers).status == 403
    assert repo.statuses() == before
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert site.request(f"/decisions/{ids['fees']}/restore", form, **tunnel).status == 303


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def test_a_repositorys_text_stays_text(repo):
    decisions = with_markup(repo)
    routes = ["/", "/folders", "/review", f"/?q={MARKUP.replace(' ', '+')}", "/decisions/<i>x"]
    routes += [f"/decisions/{one}{rest}" for one in decisions for rest in ("", "/commits")]
    with serving(repo) as site:
        pages = [site.request(route).text for route in routes]
        assert "default-src 'none'" in site.request("/").headers["Content-Security-Policy"]
    assert "&lt;script&gt;" in pages[0]
    for page in pages:
        assert "\u202e" not in page
        for tag, attributes in Tags(page).found:
            assert tag != "i"
            assert not any(name.startswith(("on", "style")) for name in attributes)
            assert tag not in ("script", "img") or attributes["src"].startswith("/static/")
            assert attributes.get("href", "/").startswith(("/", "#"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_a_file_name_that_is_not_text_breaks_no_page(repo):
    repo.commit("a\n\nDecision: keep the old name", {"caf\udce9/men\udcfa.txt": "one\n"})
    repo.commit("b", {"caf\udce9/men\udcfa.txt": b"tw\xf6\n"})
    with serving(repo) as site:
        for route in ("/", "/folders", "/review"):
            assert "caf\\udce9/" in site.page(route)


def test_it_follows_commits_verdicts_and_uncommitted_edits(repo, site, ids):
    repo.commit("new\n\nDecision: a later thought")
    assert site.once("/", lambda page: "a later thought" in page)
    repo.cli("restore", ids["fees"])
    assert site.once("/?status=STALE", lambda page: listed(page) == [ids["retry"]])
    repo.write({"net/cache.ts": "rewritten\n"})
    assert site.once("/folders", lambda page: "Uncommitted edits drift 1 decision" in page)


def test_under_stale_when_it_settles_on_what_the_command_line_says(repo, ids):
    repo.git("config", "decisions.staleWhen", "direct")
    with serving(repo) as site:
        site.graded()
        assert listed(site.page("/?status=STALE")) == [ids["fees"]]


def test_pages_are_served_while_drift_is_still_being_graded(billing, monkeypatch):
    monkeypatch.setattr("neuro_decisions.dashboard.live._GLANCE", 0)
    billing.commit("floor", {"src/fees.ts": FLOORED})
    for number in range(PAGE):
        billing.git("commit", "--allow-empty", "-qm", f"a\n\nDecision: `roundFee` rule {number}")
    billing.commit("ceil", {"src/fees.ts": FEES.replace("Math.round", "Math.ceil")})
    with open_workspace(locate(str(billing.path))) as ws:
        live = Live(ws)
    page = application(live).test_client().get("/").text
    assert (len(listed(page)), f"{PAGE + 1} to go" in page) == (PAGE, True)
    with live:
        while live.board.waiting:
            live.wait_past(live.version, 1)
    assert {decision.stale.drift for decision in live.board.queue} == {"direct"}


def test_more_open_tabs_than_threads_do_not_stop_the_pages(site):
    with contextlib.ExitStack() as tabs:
        for _ in range(MOST_STREAMS * 3):
            tab = tabs.enter_context(site.connection())
            tab.request("GET", "/events")
            assert tabs.enter_context(tab.getresponse()).readline().startswith(b"retry")
        assert listed(site.page("/"))


def test_a_repository_with_no_commit_has_every_page(repo):
    with serving(repo) as site:
        assert "No decisions yet" in site.page("/")
        assert "No decision in force" in site.page("/folders")
        assert "Nothing to review" in site.page("/review")


def test_a_damaged_store_is_named_on_the_page(repo, site, ids):
    repo.write({".git/neuro-decisions/status.db": "not a database"})
    response = site.request(f"/decisions/{ids['fees']}")
    assert (response.status, "status.db is damaged" in response.text) == (503, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_listens_on_loopback_and_ends_cleanly_with_a_tab_open(billing, number):
    with serving(billing) as site, site.connection() as tab:
        assert site.url.startswith("http://127.0.0.1:")
        tab.request("GET", "/events")
        with tab.getresponse():
            assert (site.command.stop(number), site.command.stderr) == (0, "")
    assert billing.git("status", "--porcelain") == ""


def test_a_port_that_is_taken_is_an_error_with_a_way_out(billing):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = billing.cli("dashboard", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, "--port 0" in done.stderr) == (1, True)


def test_without_the_extra_it_prints_the_install_command(billing):
    program = (
        "import sys; sys.modules['flask'] = None; from neuro_decisions.cli import main; main()"
    )
    done = billing.run(sys.executable, "-c", program, "dashboard", check=False)
    assert (done.returncode, "[dashboard]" in done.stderr) == (1, True)


def test_an_update_that_began_before_a_verdict_never_takes_it_back(billing):
    with open_workspace(locate(str(billing.path))) as ws:
        live, late = Live(ws), view_of(ws)
        (decision,) = late.decisions
        live.amend([Repository(billing.path).invalidate(decision, "no")])
        live._take(late)
        assert live.board.decisions[decision].status == "INVALIDATED"
        billing.cli("restore", decision)
        live._take(view_of(ws))
        assert live.board.decisions[decision].status == "ACTIVE"
