"""The files that are wholly ours, until a user changes one: the skill, and OpenCode's plugin.

Each ends in a line with the checksum of the rest, by which any release knows an untouched copy.
"""

import codecs
import hashlib
import json
import re
from pathlib import Path

from neuro_decisions.agents.hosts import HOSTS, PROGRAM, TIMEOUT, Host
from neuro_decisions.agents.setup import features
from neuro_decisions.agents.setup.features import Features

SKILL = "decision-trailers"

_SEAL = "Installed by neuro-decisions, which leaves this file alone once you change it. {}"
_ARGUMENTS = re.compile(r"const ARGUMENTS = (\[.*?\])", re.DOTALL)
_INSTALLED_AT = re.compile(r'const INSTALLED_AT =\s*(".*")')


def _checksum(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]


def _sealed(template: str, comment: str, **values: object) -> bytes:
    text = (Path(__file__).with_name("templates") / template).read_text(encoding="utf-8")
    body = re.sub(r'"@([A-Z]+)@"', lambda name: json.dumps(values[name[1].lower()]), text).encode()
    return body + b"\n" + comment.format(_SEAL.format(_checksum(body))).encode() + b"\n"


def plain(content: bytes) -> bytes:
    """Without what a checkout or an editor adds unasked."""
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").rstrip() + b"\n"


def is_untouched(content: bytes) -> bool:
    body, _, seal = plain(content)[:-1].rpartition(b"\n")
    return f" {_checksum(body)}".encode() in seal


def skill() -> bytes:
    return _sealed("skill.md", "<!-- {} -->")


def skill_file(host: Host, root: str | None) -> Path:
    """All but Claude Code read `.agents`. Those that read both folders list a name once."""
    if host.name == "claude":
        folder = Path(root, ".claude") if root else Path(host.user_folder)
    else:
        # The variable that moves Gemini's folder stands for its whole home.
        home = Path(host.user_folder).parent if host.name == "gemini" else Path.home()
        folder = Path(root or home, ".agents")
    return folder / "skills" / SKILL / "SKILL.md"


def plugin(program: str | None, user: bool, chosen: Features) -> bytes:
    host = HOSTS["opencode"]
    return _sealed(
        "opencode.js",
        "// {}",
        program=PROGRAM,
        path=program,
        arguments=features.arguments(host, user, chosen),
        events=features.events(host, chosen),
        seconds=TIMEOUT,
    )


def features_of_plugin(content: bytes) -> Features:
    return features.named_in(_ARGUMENTS.findall(content.decode("utf-8", "replace")))


def program_of_plugin(content: bytes) -> str | None:
    """The full path that it holds, if it holds one."""
    found = _INSTALLED_AT.search(content.decode("utf-8", "replace"))
    try:
        return str(json.loads(found[1])) if found else None
    except ValueError:
        return None
