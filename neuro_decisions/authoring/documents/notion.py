"""Reading a Notion page as text, through Notion's API."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from neuro_decisions.adr.markdown import fenced
from neuro_decisions.errors import DecisionsError
from neuro_decisions.http import LARGEST, download

API = "https://api.notion.com"
VERSION = "2022-06-28"
MOST_REQUESTS = 500
DEEPEST = 20

_HOSTS = ("notion.so", "notion.site", "notion.com")
_PAGE_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$", re.IGNORECASE)
_ADVICE = {
    401: "check NOTION_TOKEN",
    403: "give the integration the right to read content",
    404: "share the page with the integration, under Connections in the page's menu",
}
_PREFIXES = {
    "heading_1": "# ",
    "heading_2": "## ",
    "heading_3": "### ",
    "bulleted_list_item": "- ",
    "numbered_list_item": "1. ",
    "toggle": "- ",
    "quote": "> ",
    "callout": "> ",
    "divider": "---",
}
_ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do", "toggle")
_OTHER_PAGES = ("child_page", "child_database")

Json = dict[str, Any]


def is_notion(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return any(host == name or host.endswith(f".{name}") for name in _HOSTS)


def page_id(url: str) -> str:
    parts = urlsplit(url)
    # A page that is open over a database is named by `p`, and the path names the database.
    for place in (*parse_qs(parts.query).get("p", ()), parts.path.rstrip("/")):
        if found := _PAGE_ID.search(place):
            return found[0].replace("-", "").lower()
    raise DecisionsError(f"{url} names no Notion page; use Share, then Copy link")


def read_page(url: str, token: str, api: str = API) -> str:
    """The page as Markdown. Its subpages are named, and not read."""
    reader, page = _NotionClient(token, api), page_id(url)
    try:
        properties = reader.get(f"pages/{page}")["properties"].values()
        title = "".join(_text(p["title"]) for p in properties if p["type"] == "title")
        return f"# {title or 'Untitled'}\n\n{''.join(reader.blocks(page, 0))}".rstrip()
    except (KeyError, TypeError, AttributeError):
        raise DecisionsError(
            "Notion's answer is not in the form that its API documents; "
            "export the page and pass the file to --doc"
        ) from None


class _NotionClient:
    def __init__(self, token: str, api: str) -> None:
        self._headers = {"Authorization": f"Bearer {token}", "Notion-Version": VERSION}
        self._api = api.rstrip("/")
        self._requests = 0
        self._size = 0

    def get(self, path: str) -> Json:
        self._requests += 1
        if self._requests > MOST_REQUESTS or self._size > LARGEST:
            raise DecisionsError(
                "the Notion page is too large to snapshot; pass a file with the part that matters"
            )
        reply = download(f"{self._api}/v1/{path}", 20 * LARGEST, self._headers, retry=True)
        try:
            answer: Json = json.loads(reply.body)
        except (ValueError, RecursionError):
            answer = {}  # a gateway's error is not JSON
        if reply.status != 200:
            said = str(answer.get("message", "no reason given"))[:300].rstrip(".")
            advice = _ADVICE.get(reply.status, "try again, or export the page and pass the file")
            raise DecisionsError(f"Notion answered {reply.status}: {said}; {advice}")
        return answer

    def blocks(self, parent: str, depth: int) -> Iterator[str]:
        for block in self._children(parent):
            kind = block["type"]
            text = _block_text(kind, block.get(kind) or {})
            self._size += len(text)
            if kind in (*_ITEMS, "table_row"):
                yield f"{text}\n"
            elif text:
                yield f"{text}\n\n"
            if block.get("has_children") and kind not in _OTHER_PAGES and depth < DEEPEST:
                inner = "".join(self.blocks(block["id"], depth + 1))
                yield re.sub(r"(?m)^(?=.)", "    ", inner) if kind in _ITEMS else f"{inner}\n"

    def _children(self, parent: str) -> Iterator[Json]:
        query = {"page_size": "100"}
        while True:
            page = self.get(f"blocks/{parent}/children?{urlencode(query)}")
            yield from page["results"]
            if not page["has_more"]:
                return
            query["start_cursor"] = page["next_cursor"]


def _text(pieces: list[Json]) -> str:
    return "".join(
        f"[{piece['plain_text']}]({piece['href']})" if piece.get("href") else piece["plain_text"]
        for piece in pieces
    )


def _block_text(kind: str, body: Json) -> str:
    text = _text(body.get("rich_text") or body.get("caption") or [])
    if kind == "code":
        return fenced(text, body.get("language", ""))
    if kind == "to_do":
        return f"- [{'x' if body.get('checked') else ' '}] {text}"
    if kind == "table_row":
        return f"| {' | '.join(map(_text, body['cells']))} |"
    if kind in _OTHER_PAGES:
        return f"(subpage: {body['title']})"
    # A file that Notion hosts has a signed address that soon expires, so only others are kept.
    address = body.get("url") or body.get("external", {}).get("url") or body.get("expression")
    return _PREFIXES.get(kind, "") + " ".join(filter(None, (text, address)))
