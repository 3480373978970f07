"""`--doc`, against a server on this machine that answers as Notion's API documents."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from markdown_it import MarkdownIt

from neuro_decisions.authoring.documents import notion

PAGE = "0123456789abcdef0123456789abcdef"
LINK = f"https://www.notion.so/team/Ledger-plan-{PAGE}?pvs=4"
TOKEN = "ntn_for_this_test"


def rich(text):
    return [{"type": "text", "plain_text": text, "href": None}]


def block(kind, text, name=None):
    body = {"title": text} if kind == "child_page" else {"rich_text": rich(text)}
    return {"object": "block", "id": name, "type": kind, "has_children": bool(name), kind: body}


CHILDREN = {
    PAGE: [
        block("heading_1", "Goals"),
        *(block("paragraph", f"Point {number}.") for number in range(230)),
        block("toggle", "Risks", "risks"),
        block("child_page", "Minutes", "minutes"),
    ],
    "risks": [block("bulleted_list_item", "Lock-in")],
}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, status, body, kind="application/json", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def refuse(self, status, code):
        error = {"object": "error", "status": status, "code": code, "message": f"It is {code}."}
        self.send(status, error, Retry_After="0")

    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append((url.path, self.headers["Authorization"]))
        if url.path in self.server.moved:
            return self.send(307, b"", Location=self.server.moved[url.path])
        if url.path in self.server.pages:
            return self.send(200, *self.server.pages[url.path])
        if not url.path.startswith("/v1/"):
            return self.send(404, b"")
        if self.server.failures:
            return self.refuse(*self.server.failures.pop())
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.refuse(401, "unauthorized")
        if not self.headers["Notion-Version"]:
            return self.refuse(400, "missing_version")
        _, _, kind, name, *_ = url.path.split("/")
        if name == "unsupported":
            return self.refuse(400, "validation_error")
        if name not in CHILDREN:
            return self.refuse(404, "object_not_found")
        if kind == "pages":
            title = {"type": "title", "title": rich("Ledger plan")}
            properties = {"Name": title, **self.server.properties}
            return self.send(200, {"object": "page", "properties": properties})
        query = parse_qs(url.query)
        start = int(query.get("start_cursor", [0])[0])
        end = start + min(int(query.get("page_size", [100])[0]), 100)
        more = end < len(CHILDREN[name])
        paging = {"has_more": more, "next_cursor": str(end) if more else None}
        return self.send(200, {"object": "list", "results": CHILDREN[name][start:end], **paging})


@contextlib.contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.failures, server.pages, server.moved = [], [], {}, {}
        server.properties = {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("NOTION_API_URL", server.url)
        monkeypatch.setenv("NOTION_TOKEN", TOKEN)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def sources(decision):
    return [link["to"] for link in decision["links"] if link["type"] == "derives_from"]


def text_of(repo, decision):
    return (repo.path / decision["path"]).read_text("utf-8")


def test_a_file_is_snapshotted_as_text_and_outlives_its_source(repo, tmp_path):
    plan = "## Status\n\nRejected\n\n```\nSupersedes ADR-9 with zeppelins\n```\n"
    repo.write({"notes/plan.md": plan.encode("utf-16")})
    made = repo.json("add", "A", "--doc", "plan.md", cwd="notes")
    assert (made["status"], len(made["links"]), sources(made)) == ("ACTIVE", 1, ["notes/plan.md"])
    assert plan in text_of(repo, made)
    repo.write({"notes/plan.md": None})
    assert [decision["id"] for decision in repo.json("query", "zeppelins")] == [made["id"]]
    (tmp_path / "mail.txt").write_text("Agreed.")
    edited = repo.json("edit", made["id"], "--doc", tmp_path / "mail.txt")
    assert sources(edited) == ["notes/plan.md", "mail.txt"]


def test_a_web_page_is_snapshotted_without_its_markup_or_our_token(repo, server):
    page = "<h1>Plan</h1><script>track()</script><p>Café &amp; ledger</p>"
    server.pages["/plan"] = (page.encode("latin-1"), "text/html; charset=iso-8859-1")
    made = repo.json("add", "A", "--doc", f"{server.url}/plan")
    assert "```text\nPlan\n\nCafé & ledger\n```" in text_of(repo, made)
    assert server.asked == [("/plan", None)]


def test_a_page_that_is_missing_too_large_or_not_text_is_refused(repo, server):
    server.pages = {"/big": (b"x" * 600_000, "text/plain"), "/zip": (b"\xff\xfe\x80", "app/zip")}
    server.pages["/nul"] = (b"a\0b", "text/plain")
    for path, cause in (
        ("/no", "404"),
        ("/big", "over"),
        ("/zip", "not text"),
        ("/nul", "not text"),
    ):
        done = repo.cli("add", "A", "--doc", server.url + path, check=False)
        assert done.returncode == 1 and cause in done.stderr
    assert repo.decisions() == []


def test_a_notion_page_is_read_through_paging_nesting_and_a_rate_limit(repo, server):
    server.failures = [
        (429, "rate_limited"),
        (503, "service_unavailable"),
        (529, "service_overload"),
    ]
    made = repo.json("add", "A", "--doc", LINK)
    text = text_of(repo, made)
    assert sources(made) == [LINK]
    assert "# Ledger plan\n\n# Goals\n\n" + "".join(f"Point {n}.\n\n" for n in range(230)) in text
    assert "- Risks\n    - Lock-in\n" in text and "(subpage: Minutes)" in text
    assert TOKEN not in text


def typed(kind, body, children=None):
    return {"id": children, "has_children": bool(children), "type": kind, kind: body}


@pytest.fixture
def read(server, monkeypatch):
    def page_of(*blocks, **children):
        for name, its in {PAGE: blocks, **children}.items():
            monkeypatch.setitem(CHILDREN, name, its)
        return notion.read_page(LINK, TOKEN, server.url).removeprefix("# Ledger plan").strip()

    return page_of


def test_a_block_whose_children_are_withheld_is_named_and_the_rest_is_kept(read):
    text = read(
        typed("unsupported", {"block_type": "form"}, "unsupported"),
        typed("synced_block", {"synced_from": {"block_id": "unshared"}}, "unshared"),
        {"object": "block", "id": "partial"},
        block("paragraph", "The rest."),
    )
    lines = [line[:50] for line in text.split("\n\n")]
    assert lines == [
        "(form, which Notion's API does not give)",
        "(not read: the blocks inside. Notion answered 400:",
        "(not read: the blocks inside. Notion answered 404:",
        "(a block, which Notion's API does not give)",
        "The rest.",
    ]


def test_blocks_that_nest_too_deep_are_named(read):
    again = block("toggle", "More", "again")
    assert read(again, again=[again]).endswith("(not read: blocks nested over 20 deep)")


HOSTED = {"type": "file", "file": {"url": "https://signed.example/x", "expiry_time": "soon"}}
EXTERNAL = {"type": "external", "external": {"url": "https://a.example/b"}}
STRUCK = {"plain_text": "MySQL", "href": None, "annotations": {"strikethrough": True}}
BLOCKS = [
    ("heading_4", {"rich_text": rich("Small")}, "#### Small"),
    ("paragraph", {"rich_text": [STRUCK, *rich(" SQLite")]}, "~~MySQL~~ SQLite"),
    ("numbered_list_item", {"rich_text": rich("Go"), "list_start_index": 4}, "4. Go"),
    ("template", {"rich_text": rich("New task")}, "New task"),
    (
        "code",
        {"rich_text": rich("x"), "caption": rich("Why"), "language": "c"},
        "```c\nx\n```\nWhy",
    ),
    ("equation", {"expression": "e=mc^2"}, "$$e=mc^2$$"),
    (
        "link_to_page",
        {"type": "database_id", "database_id": "ab-cd"},
        "(link to a database: https://www.notion.so/abcd)",
    ),
    ("child_database", {"title": "Tasks"}, "(database: Tasks)"),
    ("image", {**HOSTED, "caption": []}, "(image)"),
    ("file", {**HOSTED, "caption": rich("Signed"), "name": "a.pdf"}, "(file: a.pdf Signed)"),
    ("video", {**EXTERNAL, "caption": []}, "(video: https://a.example/b)"),
    ("bookmark", {"url": "https://a.example", "caption": []}, "(bookmark: https://a.example)"),
    ("meeting_notes", {"title": rich("Monday")}, "(meeting notes: Monday)"),
    ("table_of_contents", {"color": "gray"}, "(table of contents)"),
    ("yet_to_come", {}, "(yet to come)"),
]


@pytest.mark.parametrize(("kind", "body", "expected"), BLOCKS, ids=[kind for kind, *_ in BLOCKS])
def test_no_kind_of_block_vanishes(read, kind, body, expected):
    assert read(typed(kind, body)) == expected


def test_no_property_that_has_a_value_vanishes(server, read):
    dates = {"start": "2026-03-01", "end": "2026-03-05", "time_zone": None}
    people = [{"object": "user", "id": "1", "name": "Ann"}, {"object": "user", "id": "2"}]
    properties = {
        "status": ({"id": "s", "name": "Accepted", "color": "red"}, "Accepted"),
        "multi_select": ([{"id": "1", "name": "db"}, {"id": "2", "name": "ops"}], "db, ops"),
        "rich_text": (rich("One ") + rich("ledger"), "One ledger"),
        "people": (people, "Ann, (user 2)"),
        "date": (dates, "2026-03-01 to 2026-03-05"),
        "number": (0, "0"),
        "checkbox": (False, "no"),
        "url": ("https://a.example", "https://a.example"),
        "files": ([{**HOSTED, "name": "a"}, {**EXTERNAL, "name": "b"}], "a, b https://a.example/b"),
        "relation": ([{"id": "ab-cd"}], "https://www.notion.so/abcd"),
        "formula": ({"type": "unsupported", "unsupported": {}}, "(unsupported)"),
        "rollup": ({"type": "array", "array": [typed("number", 7)], "function": "sum"}, "7"),
        "unique_id": ({"prefix": "ADR", "number": 7}, "ADR-7"),
        "verification": ({"state": "expired", "date": None}, "state expired"),
        "place": ({"lat": 1.5, "lon": 2, "name": None}, "lat 1.5, lon 2"),
        "select": (None, None),
    }
    server.properties = {kind: typed(kind, value) for kind, (value, _) in properties.items()}
    assert read().splitlines() == [f"- {k}: {text}" for k, (_, text) in properties.items() if text]


@pytest.mark.parametrize("header", [True, False])
def test_a_table_is_one_to_a_markdown_parser(read, header):
    cells = [["Option", "Cost"], ["a|b", "low\nfor now"]]
    text = read(
        block("bulleted_list_item", "Before"),
        typed("table", {"table_width": 2, "has_column_header": header}, "rows"),
        block("paragraph", "After"),
        rows=[typed("table_row", {"cells": [*map(rich, row)]}) for row in cells],
    )
    tokens = MarkdownIt("js-default").parse(text)
    heads = [] if header else ["", ""]
    found = [token.content for token in tokens if token.type == "inline"]
    assert found == ["Before", *heads, "Option", "Cost", "a|b", "low<br>for now", "After"]


@pytest.mark.parametrize(
    ("token", "link", "failures", "cause"),
    [
        ("", LINK, [], "needs NOTION_TOKEN"),
        ("wrong", LINK, [], "check NOTION_TOKEN"),
        (TOKEN, LINK.replace("0123", "ffff"), [], "share the page"),
        (TOKEN, "https://www.notion.so/team", [], "names no Notion page"),
        (TOKEN, LINK, [(403, "restricted_resource")], "right to read"),
        (TOKEN, LINK, [(429, "rate_limited")] * 9, "Notion answered 429"),
    ],
)
def test_a_notion_error_names_its_cause_and_writes_nothing(
    repo, server, token, link, failures, cause
):
    server.failures = list(failures)
    done = repo.cli("add", "A", "--doc", link, check=False, env={"NOTION_TOKEN": token})
    assert done.returncode == 1 and cause in done.stderr
    assert not (repo.path / "docs").exists()


def test_a_redirect_to_another_site_is_followed_without_the_token(repo, server):
    path = f"/v1/pages/{PAGE}"
    with serving() as elsewhere:
        server.moved[path] = elsewhere.url + path
        repo.cli("add", "A", "--doc", LINK, check=False)
    assert server.asked == [(path, f"Bearer {TOKEN}")]
    assert elsewhere.asked == [(path, None)]


@pytest.mark.parametrize("notion", [False, True])
def test_a_document_comes_through_the_users_proxy(repo, server, notion):
    with serving() as proxy:
        proxy.pages["/plan"] = (b"Ledger plan", "text/plain")
        env = {"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
        made = repo.json("add", "A", "--doc", LINK if notion else f"{server.url}/plan", env=env)
    assert "Ledger plan" in text_of(repo, made)
    assert server.asked == []
