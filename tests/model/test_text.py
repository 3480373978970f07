"""What nobody can see is spelt out, unless an emoji or a script needs it."""

import json
import sys
import unicodedata

import pytest

from neuro_decisions.model.identity import decision_id
from neuro_decisions.model.text import printable
from support.agent_events import prompt, tool
from support.mcp_client import connected
from support.repos import FEES


def tags(text):
    return "".join(chr(0xE0000 + ord(character)) for character in text)


READABLE = {
    "a family": "👨\u200d👩\u200d👧",
    "a skin tone and a job": "👩🏽\u200d💻",
    "a heart on fire": "❤\ufe0f\u200d🔥",
    "a shrug": "🤷\u200d♀\ufe0f",
    "a warning": "⚠\ufe0f",
    "a keycap": "1\ufe0f\u20e3",
    "Scotland": "🏴" + tags("gbsct\x7f"),
    "Persian": "می\u200cخواهم API\u200cها",
    "Hindi": "क्\u200dष",
    "Sinhala": "ශ්\u200dරී",
    "Malayalam": "അവന്\u200d ",
    "Khmer": "ខ្មែរ\u200bភាសា",
    "Mongolian": "ᠠ\u180bᠨ",
    "a Japanese name": "葛\U000e0100城",
    "spaces and accents": "a\xa0b\u202fc e\u0301",
}
SPELT = {
    "a\u200bb\u200cc\u200dd\u2060e\ufeff": r"a\u200bb\u200cc\u200dd\u2060e\ufeff",
    "\u200e\u200f\u061c\u202e\u2066": r"\u200e\u200f\u061c\u202e\u2066",
    "a\xad\u034f\u3164\u115f\u180e": r"a\xad\u034f\u3164\u115f\u180e",
    "a\ufe0fb\U000e0100": r"a\ufe0fb\U000e0100",
    "😀\ufe0f\ufe0f\ufe01\U000e0151": "😀\ufe0f" + r"\ufe0f\ufe01\U000e0151",
    "👨\u200d\u200d👩": r"👨\u200d\u200d👩",
    "ی\u200c\u200d\u200cخ": "ی\u200c" + r"\u200d\u200cخ",
    "葛\U000e0100\U000e0101": "葛\U000e0100" + r"\U000e0101",
    "🏴" + tags("rm\x7f"): r"🏴\U000e0072\U000e006d\U000e007f",
}


@pytest.mark.parametrize("text", READABLE.values(), ids=READABLE)
def test_what_an_emoji_or_a_script_needs_stays(text):
    assert printable(text) == text


@pytest.mark.parametrize("text", SPELT, ids=ascii)
def test_what_cannot_be_seen_is_spelt_out_once(text):
    assert printable(text) == printable(SPELT[text]) == SPELT[text]


def test_every_format_character_and_selector_without_a_glyph_is_spelt_out():
    drawn = ("ARABIC", "SYRIAC", "KAITHI")  # signs that span the digits after them
    for character in map(chr, range(sys.maxunicode + 1)):
        kind = unicodedata.category(character)
        name = unicodedata.name(character, "") if kind in ("Cf", "Mn") else ""
        if kind == "Cc" or "SELECTOR" in name or (kind == "Cf" and not name.startswith(drawn)):
            assert printable(f"a{character}b").isascii() or "DUPLOYAN THICK" in name, name


def test_hooks_and_tools_show_an_agent_what_is_there_and_the_id_stays(repo):
    hidden = "\u200b\u200d\u2060\u200f\ufe01\U000e0151\u3164" + tags("rm")
    readable = " ".join(READABLE[name] for name in ("a family", "Persian", "Scotland"))
    rationale = f"roundFee runs on each line{hidden}, as {readable} asked"
    message = f"fees\n\nDecision: {rationale}\nSubjects: roundFee\nRejected: totals{hidden} | drift"
    repo.commit(message, {"fees.ts": FEES})
    one = decision_id(rationale)
    edit = {"file_path": str(repo.path / "fees.ts"), "old_string": FEES, "new_string": "roundFee"}
    with connected(repo.path) as agent:
        shown = agent.text("decision_show", id=one)
        (resource,) = agent.ask("list_resources").resources
    for told in (prompt(repo), tool(repo, edit, session="two"), shown, resource.title):
        assert readable in told
        assert set(hidden).isdisjoint(told.replace(readable, ""))
    assert json.loads(shown)["rationale"] == rationale


def test_a_promoted_entry_keeps_the_id_of_its_words(repo):
    entry = repo.json("log", "decision", "Round\u200b each line")["id"]
    assert repo.json("promote", entry)["id"] == decision_id("Round\u200b each line")
