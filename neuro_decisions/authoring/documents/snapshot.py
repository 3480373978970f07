"""Snapshots of the documents that a decision derives from: a file, a web page or a Notion page."""

import os
import re
from html.parser import HTMLParser
from urllib.parse import urlsplit

from neuro_decisions.adr.limits import Unreadable
from neuro_decisions.adr.read.parse import decode
from neuro_decisions.adr.write.new_file import Snapshot
from neuro_decisions.authoring.documents import notion
from neuro_decisions.errors import DecisionsError
from neuro_decisions.git.worktree import Worktree
from neuro_decisions.http import LARGEST, download

_UNSEEN = ("script", "style", "template", "svg", "nav")
_BREAKS = re.compile(r"p|div|br|li|tr|h[1-6]|pre|title|section|article|blockquote")


def snapshot(repository: Worktree, source: str) -> Snapshot:
    """Reads what a person named on the command line. Never call it with committed text."""
    try:
        if not re.match(r"https?://", source, re.IGNORECASE):
            # A path outside the repository means nothing to a teammate, and may be private.
            name = repository.relative(source) or os.path.basename(source)
            taken = Snapshot(name, _file(repository.here, source))
        else:
            taken = Snapshot(source, _notion(source) if _is_notion(source) else _page(source))
    except Unreadable as error:
        raise DecisionsError(f"cannot snapshot {source}: {error}") from None
    if not taken.text.strip():
        raise DecisionsError(f"{source} holds no text; name another document")
    return taken


def _is_notion(url: str) -> bool:
    try:
        if urlsplit(url).password:
            raise DecisionsError(
                "the address holds a password, which the record would keep; "
                "save the document and pass the file"
            )
        return notion.is_notion(url)
    except ValueError as error:
        raise DecisionsError(f"{url} is not an address ({error}); check it") from None


def _file(folder: str, path: str) -> str:
    try:
        with open(os.path.join(folder, path), "rb") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise DecisionsError(
            f"cannot read {path}: {error.strerror}; --doc takes a text file or an http(s) address"
        ) from None
    if len(raw) > LARGEST:
        raise Unreadable(f"it is over {LARGEST:,} bytes; pass the part that matters")
    return decode(raw)


def _notion(url: str) -> str:
    token = os.environ.get("NOTION_TOKEN", "").strip()
    if not token or not (token.isascii() and token.isprintable()):
        raise DecisionsError(
            "a Notion page needs NOTION_TOKEN; set it to the secret of an integration "
            "that the page is shared with, or export the page and pass the file"
        )
    return notion.read_page(url, token, os.environ.get("NOTION_API_URL") or notion.API)


def _page(url: str) -> str:
    reply = download(url, 10 * LARGEST)
    if reply.status != 200:
        raise Unreadable(f"the server answered {reply.status}; save it and pass the file")
    try:
        text = reply.body.decode(reply.charset or "utf-8-sig")
    except (UnicodeDecodeError, LookupError):
        text = None
    if text is None or "\0" in text:
        raise Unreadable("it is not text; save it as text and pass the file")
    if "html" in reply.kind:
        visible = _VisibleText()
        visible.feed(text)
        visible.close()
        text = re.sub(r"\s*\n\s*\n", "\n\n", "".join(visible.pieces)).strip()
    if len(text) > LARGEST:
        raise Unreadable(f"it is over {LARGEST:,} characters; pass the part that matters")
    return text


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden += tag in _UNSEEN
        if _BREAKS.fullmatch(tag):
            self.pieces.append("\n\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        self._hidden -= tag in _UNSEEN and self._hidden > 0

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data)
