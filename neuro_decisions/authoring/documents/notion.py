"""Reading a Notion page as text, through Notion's API."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qs, urlencode, urlsplit

from neuro_decisions.authoring.documents import notion_text
from neuro_decisions.authoring.documents.notion_text import ITEMS, OTHER_PAGES, Json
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


class _Withheld(DecisionsError):
    """Notion will not give this, however often it is asked."""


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
        heading = notion_text.heading(reader.get(f"pages/{page}")["properties"])
        return f"{heading}\n\n{''.join(reader.blocks(page, 0))}".rstrip()
    except (KeyError, TypeError, AttributeError, RecursionError):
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
            failure = _Withheld if reply.status in (400, 403, 404) else DecisionsError
            raise failure(f"Notion answered {reply.status}: {said}; {advice}")
        return answer

    def blocks(self, parent: str, depth: int) -> Iterator[str]:
        for block in self._children(parent):
            kind = block.get("type", "unsupported")  # Notion may give no more than an id
            text = notion_text.block_text(kind, block.get(kind) or {})
            self._size += len(text)
            if text:
                yield f"{text}\n" if kind in ITEMS else f"{text}\n\n"
            if block.get("has_children") and kind not in OTHER_PAGES:
                inner = self._inside(block, depth + 1)
                yield re.sub(r"(?m)^(?=.)", "    ", inner) if kind in ITEMS else f"{inner}\n"

    def _inside(self, block: Json, depth: int) -> str:
        if depth > DEEPEST:
            return f"(not read: blocks nested over {DEEPEST} deep)\n"
        try:
            if block["type"] != "table":
                return "".join(self.blocks(block["id"], depth))
            text = notion_text.table(block["table"], [*self._children(block["id"])])
        except _Withheld as error:  # an unsupported block, or one synced from an unshared page
            return f"(not read: the blocks inside. {error})\n"
        self._size += len(text)
        return f"\n{text}\n"

    def _children(self, parent: str) -> Iterator[Json]:
        query = {"page_size": "100"}
        while True:
            page = self.get(f"blocks/{parent}/children?{urlencode(query)}")
            yield from page["results"]
            if not page["has_more"]:
                return
            query["start_cursor"] = page["next_cursor"]
