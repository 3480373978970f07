"""What a piece of text names: a decision, a pull request, a ticket or a test."""

import re

from neuro_decisions.model.identity import SCHEME, bare_reference, without_qualified
from neuro_decisions.model.statements import INVALIDATES, REAFFIRMS, TAKES_BACK
from neuro_decisions.model.subjects import unique

# These can only point at a decision. The rest may name a component, a ticket or a document.
CLOSED_LINKS = ("supersedes", "overrides", "constrains", "relates_to")
MUST_NAME_A_DECISION = (*CLOSED_LINKS, "superseded_by", INVALIDATES, REAFFIRMS, TAKES_BACK)

_PULL_REQUEST = (
    r"\((?:[\w.-]+/[\w.-]+)?([#!]\d+)\)|^Merge pull request (#\d+)|^Merged PR (\d+)"
    r"|\(pull request (#\d+)\)"
)
_PULL_REQUEST_TRAILER = (
    r"(?im)^(?:See merge request [\w./-]*(!\d+)|(?:PR|PR-URL|Pull-Request): *\S*?(\d+)[ \r]*$)"
)
_TICKET = (
    r"https?://[^\s<>()]{1,200}/(?:issues?|browse|tickets?)/[\w-]+"
    r"|(?<![\w&/.-])(?:[\w.-]{1,100}/[\w.-]{1,100})?#\d{1,7}(?!\w)"
    r"|(?<![\w./-])[A-Z][A-Z0-9]{1,9}-\d{1,7}(?![\w-]|\.\d)"
)
_DECISION = (
    r"(?i)decision://([\w-]{1,60})"
    r"|(?<![\w-])(ADR[-_ ]?\d{1,7}|[0-9a-f]{12}|r-[0-9a-z]{4,60})(?!\w)"
)
_STANDARDS = "ADR AES CRC CVE CWE ECMA GPL GPT HTTP IEEE ISO MD PEP RFC RSA SHA TLS UCS UTC UTF"
_TEST = (
    r"(?:^|/)(?:tests?|__tests__|e2e|t)/|(?:^|/)(?:tests?|conftest)[_.-][^/]*$"
    r"|(?:^|/)spec/.*\.(?:rb|[jt]sx?)$|[._-](?:tests?|spec)\.\w+$|[a-z0-9](?:Tests?|Spec|IT)\.\w+$"
)


def looks_like_decision(target: str, *, strictly: bool = False) -> bool:
    """Unless `strictly`, a full id counts, though a commit's hash may be cut to that length."""
    bare = bare_reference(target)
    named = target.lower().startswith(SCHEME) or (bare[:4] == "adr-" and bare[4:].isdigit())
    return named or (not strictly and len(bare) == 12 and not bare.strip("0123456789abcdef"))


def decisions(text: str) -> tuple[str, ...]:
    """What prose may mean for a decision: a whole id, `decision://ID`, `ADR-7` or a Record-Id."""
    found = re.findall(_DECISION, without_qualified(text))
    return unique(bare_reference(a or b) for a, b in found)


def pull_requests(message: str) -> tuple[str, ...]:
    """Those that a forge wrote into a squash or a merge: `#812`, or GitLab's `!812`."""
    subject = message.partition("\n")[0]
    matches = (*re.finditer(_PULL_REQUEST, subject), *re.finditer(_PULL_REQUEST_TRAILER, message))
    found = (match[match.lastindex or 0] for match in matches)
    return unique(f"#{name}" if name.isdigit() else name for name in found)


def tickets(message: str) -> tuple[str, ...]:
    others = {*pull_requests(message), *_STANDARDS.split()}
    found = re.findall(_TICKET, message)
    return unique(name for name in found if name.partition("-")[0] not in others)


def is_test(path: str) -> bool:
    return bool(re.search(_TEST, path))
