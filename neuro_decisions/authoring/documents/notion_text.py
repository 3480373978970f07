"""Notion's blocks and properties as Markdown. What has no text is named in brackets."""

import re
from collections.abc import Sequence
from typing import Any

from neuro_decisions.adr.markdown import fenced

Json = dict[str, Any]

ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do", "toggle")
OTHER_PAGES = {"child_page": "subpage", "child_database": "database"}
_PREFIXES = {
    **{f"heading_{level}": f"{'#' * level} " for level in range(1, 7)},
    "bulleted_list_item": "- ",
    "toggle": "- ",
    "quote": "> ",
    "callout": "> ",
}
_ONLY_HOLDERS = ("column_list", "column", "tab", "table", "synced_block")


def _link(identifier: str) -> str:
    return f"https://www.notion.so/{identifier.replace('-', '')}"


def _piece(piece: Json) -> str:
    text: str = piece["plain_text"]
    # Other styles only decorate. This one withdraws what it marks.
    if piece.get("annotations", {}).get("strikethrough"):
        text = f"~~{text}~~"
    return f"[{text}]({piece['href']})" if piece.get("href") else text


def _rich(pieces: list[Json]) -> str:
    return "".join(map(_piece, pieces))


def _address(body: Json) -> str | None:
    """A file that Notion hosts has a signed address that soon expires, so only others are kept."""
    address: str | None = body.get("url") or body.get("external", {}).get("url")
    return address


def _joined(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def _plain(value: Any) -> str:
    """Any value of a property. One that has a `type` mostly holds the rest under that name."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case [{"plain_text": _}, *_]:
            return _rich(value)
        case list():
            return ", ".join(filter(None, map(_plain, value)))
        case {"object": "user" | "group" as kind}:
            return str(value.get("name") or f"({kind} {value['id']})")
        case {"name": str(name)}:
            return _joined(name, _address(value), value.get("address"))
        case {"type": "unsupported" | "incomplete" | "button" as kind}:
            return f"({kind})"
        case {"type": str(kind)}:
            return _joined(_plain(value.get(kind)), value.get("has_more") and "(and more)")
        case {"start": str(start)}:
            return _joined(start, value.get("end") and f"to {value['end']}", value.get("time_zone"))
        case {"prefix": prefix, "number": number}:
            return "-".join(filter(None, (prefix, _plain(number))))
        case {"id": str(page)}:
            return _link(page)
        case dict():
            return ", ".join(f"{key} {text}" for key in value if (text := _plain(value[key])))
    return str(value)


def heading(properties: dict[str, Json]) -> str:
    """A page's title, and each of its other properties that has a value."""
    title = "".join(_plain(one) for one in properties.values() if one["type"] == "title")
    others = {name: _plain(one) for name, one in properties.items() if one["type"] != "title"}
    listed = "".join(f"- {name}: {text}\n" for name, text in others.items() if text)
    return f"# {title or 'Untitled'}\n\n{listed}".rstrip()


def table(body: Json, rows: Sequence[Json]) -> str:
    """Markdown demands a header, so a table that has none gets an empty one."""

    def cell(pieces: list[Json]) -> str:
        return re.sub(r"\r\n?|\n", "<br>", re.sub(r"(\\*)\|", r"\1\1\\|", _rich(pieces)))

    lines = [[*map(cell, row["table_row"]["cells"])] for row in rows]
    width = max(map(len, lines), default=0)
    header = lines.pop(0) if lines and body.get("has_column_header") else [""] * width
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, ["---"] * width, *lines))


def block_text(kind: str, body: Json) -> str:
    """Without its children."""
    text, caption = _rich(body.get("rich_text") or []), _rich(body.get("caption") or [])
    match kind:
        case "code":
            return f"{fenced(text, body.get('language', ''))}\n{caption}".rstrip()
        case "to_do":
            return f"- [{'x' if body.get('checked') else ' '}] {text}"
        case "numbered_list_item":
            return f"{body.get('list_start_index', 1)}. {text}"
        case "divider":
            return "---"
        case "equation":
            return f"$${body['expression']}$$"
        case "link_to_page":
            target = body["type"]
            return f"(link to a {target.removesuffix('_id')}: {_link(body[target])})"
        case "unsupported":
            return f"({body.get('block_type', 'a block')}, which Notion's API does not give)"
    if kind in OTHER_PAGES:
        return f"({OTHER_PAGES[kind]}: {body['title']})"
    if "rich_text" in body or kind in _ONLY_HOLDERS:
        return _PREFIXES.get(kind, "") + text
    about = _joined(_plain(body.get("title")), body.get("name"), caption, _address(body))
    return f"({kind.replace('_', ' ')}{about and f': {about}'})"
