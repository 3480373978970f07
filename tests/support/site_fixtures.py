"""A repository with a little of everything, and a dashboard that serves one."""

import contextlib
import http.client
import json
import re
from urllib.parse import urlencode, urlsplit

from support.repos import FEES, STORY
from support.running import running

FLOORED = FEES.replace("Math.round", "Math.floor")
RETRY = "export function retry(call) {\n  return call() ?? call();\n}\n"
ADR = """\
---
status: accepted
date: 2025-11-03
deciders: [Mei Tanaka]
areas: [db/**]
---
# Keep the ledger in Postgres

## Context

Postings must **balance**.

## Decision

One database, because of transactions.
"""
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def furnish(repo):
    """The ids of five decisions, by name. Fees has drifted directly, and retry incidentally."""
    repo.commit("start", {"db/schema.sql": "", "docs/adr/0001-ledger.md": ADR})
    repo.commit("total\n\nDecision: round once, at the end", {"src/old.ts": "old\n"})
    old = repo.json("query", "once")[0]["id"]
    repo.commit(f"{STORY}Supersedes: {old}\nRelates-to: ADR-1\n", {"src/fees.ts": FEES})
    repo.commit(
        "retry\n\nDecision: `retry` calls twice, because the gateway drops calls",
        {"net/http/retry.ts": RETRY},
        env={"GIT_AUTHOR_NAME": "Jonas Lind"},
    )
    repo.commit("cache\n\nConstraint: memory is scarce\nConfidence: high", {"net/cache.ts": "c\n"})
    repo.commit("floor", {"src/fees.ts": FLOORED, "net/http/retry.ts": f"{RETRY}const a = 1;\n"})
    names = {
        "round": "old",
        "roundFee": "fees",
        "`retry`": "retry",
        "cache": "cache",
        "Keep": "adr",
    }
    return {names[d["rationale"].split()[0]]: d["id"] for d in repo.decisions()}


def with_markup(repo):
    """Puts markup in every place that a page takes text from."""
    path = f"a\"'><i>/{MARKUP.replace('/', '')}.ts"
    repo.git("switch", "-q", "-c", "<i>branch</i>")
    trailers = ("Decision", "Subjects", "Rejected", "Constraint", "Affects", "Directive")
    message = "".join(f"{key}: `{MARKUP}` \u202e {MARKUP}\n" for key in trailers)
    repo.commit(f"s\n\n{message}", {path: "one\n"}, env={"GIT_AUTHOR_NAME": 'A" onclick="x'})
    body = f"{MARKUP}\n\n[go](javascript:alert(1)) ![seen](/tracker.png)\n\n| a |\n|:-:|\n| b |\n"
    adr = f"# 1. Use `{MARKUP}`\n\n## Status\n\nAccepted\n\n## Decision\n\n{body}"
    repo.commit(MARKUP, {path: f"{MARKUP}\n", "docs/adr/0001-markup.md": adr})
    return [decision["id"] for decision in repo.decisions()]


class Site:
    def __init__(self, command):
        self.command = command
        self.url = json.loads(command.line())["url"]
        self.address = urlsplit(self.url).netloc

    def connection(self):
        return contextlib.closing(http.client.HTTPConnection(self.address, timeout=60))

    def request(self, route, form=None, **headers):
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        with self.connection() as connection:
            body = None if form is None else urlencode(form)
            connection.request("GET" if form is None else "POST", route, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def page(self, route):
        response = self.request(route)
        assert response.status == 200, response.text
        return response.text

    def once(self, route, holds):
        """The page, as soon as an update has made `holds` true of it."""
        with self.connection() as connection:
            connection.request("GET", "/events")
            for line in connection.getresponse():
                if line.startswith(b"data:") and holds(page := self.page(route)):
                    return page
        raise AssertionError("the updates ended")

    def graded(self):
        return self.once("/", lambda page: 'id="grading"' not in page)

    def form(self, decision):
        """The hidden fields of a decision's verdict form."""
        page = self.page(f"/decisions/{decision}")
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def listed(page):
    return re.findall(r'<a id="d-([0-9a-f]{12})"', page)


@contextlib.contextmanager
def serving(repo, port=0):
    with running(repo, "dashboard", "--port", port, "--json") as command:
        yield Site(command)
