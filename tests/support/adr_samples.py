"""One decision, written in each of the styles that people use."""

CONTEXT = "Postings must balance."
DECISION = "We keep the ledger in PostgreSQL, because it has transactions."
CONSEQUENCES = "Someone has to run it."
TITLE = "Keep the ledger in PostgreSQL"

BODY = f"""\
## Context

{CONTEXT}

## Decision

{DECISION}

## Alternatives considered

- DynamoDB: no joins
- Flat files

## Consequences

{CONSEQUENCES}
"""
MADR_BODY = f"""\
## Context and Problem Statement

{CONTEXT}

## Considered Options

* DynamoDB: no joins
* PostgreSQL
* Flat files

## Decision Outcome

{DECISION}

### Consequences

{CONSEQUENCES}
"""
STYLES = {
    "nygard": f"# 7. {TITLE}\n\nDate: 2026-03-01\n\n## Status\n\n{{status}}\n\n{BODY}",
    "madr": "---\n# for the site\nnav_order: 7\nstatus: {status}  # see the wiki\n"
    f"date: 2026-03-01\n---\n# {TITLE}\n\n{MADR_BODY}",
    "log4brains": f"# {TITLE}\n\n- Status: {{status}}\n- Date: 2026-03-01\n\n{MADR_BODY}",
    "bold": f"# ADR-007: {TITLE}\n\n**Status**: {{status}}\n**Date:** 1 March 2026\n\n{BODY}",
    "no-colon": f"# {TITLE}\n\n**Status** {{status}}\n\n**Date** 2026-03-01\n\n{BODY}",
    "terms": f"# {TITLE}\n\nStatus\n: {{status}}\n\nDate\n: 2026-03-01\n\n{BODY}",
    "toml": f'+++\nstatus = "{{status}}"\ndate = 2026-03-01\n+++\n# {TITLE}\n\n{BODY}',
    "columns": f"# {TITLE}\n\n| Status | Date |\n|---|---|\n| {{status}} | 2026-03-01 |\n\n{BODY}",
    "rows": f"# {TITLE}\n\n| | |\n|---|---|\n| **Status** | {{status}} |\n"
    f"| **Date** | March 1st, 2026 |\n\n{BODY}",
}
ENCODINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}


def styled(style, status="Accepted"):
    return STYLES[style].format(status=status)


def nygard(title, status="Accepted"):
    return f"# {title}\n\n## Status\n\n{status}\n"


def with_fields(title, body="", **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in ({"status": "accepted"} | fields).items())
    return f"---\n{lines}---\n\n# {title}\n\n{body}"


def by_path(repo):
    return {decision["path"]: decision for decision in repo.decisions() if decision["path"]}


def rationales(decisions):
    return sorted(decision["rationale"] for decision in decisions)
