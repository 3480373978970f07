"""What the forge adds to an impact: the open work that bears on it, and its tickets' states."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from neuro_decisions.forges.failures import RateLimited
from neuro_decisions.forges.finding import open_forge
from neuro_decisions.forges.forge import Forge
from neuro_decisions.forges.records import PullRequest, Ticket
from neuro_decisions.graph.impact import Impact, OnForge, Reach
from neuro_decisions.graph.naming import decisions_in
from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.globs import matches
from neuro_decisions.model.text import counted, shorten
from neuro_decisions.source.generated import is_generated_path

MOST_OPEN = 500  # a request for each page
MOST_PULLS = 30  # a request or more for each
MOST_TICKETS = 20  # a request for each
_LONGEST_TITLE = 200
_LONGEST_TEXT = 100_000


class _Bearing:
    """Whether a text or a path has to do with one decision."""

    def __init__(self, ws: Workspace, found: Impact) -> None:
        self._ws, self._decision = ws, found.decision
        files = filter(None, (*found.findings["files"], found.decision.path))
        self._files = {path for path in files if not is_generated_path(path, ws.settings.generated)}
        tree = ws.tree.everything()
        self._present = self._files | {path for path in tree if self.covers(path)}
        counts = Counter(path.rpartition("/")[2] for path in tree)
        names = {path.rpartition("/")[2]: path for path in self._present}
        self._by_name = {n: path for n, path in names.items() if "." in n and counts[n] == 1}

    def covers(self, path: str) -> bool:
        return path in self._files or any(matches(glob, path) for glob in self._decision.areas)

    def _file_in(self, text: str) -> str | None:
        for token in re.findall(r"[\w@+./-]+", text):
            word = token.rstrip(".").removeprefix("./")
            path = re.sub(r"^//.*?/(?:blob|src/branch|src/commit)/[^/]+/", "", word)
            if path in self._present and ("/" in path or "." in path or f"`{path}`" in text):
                return path
            if word in self._by_name:
                return self._by_name[word]
        return next((path for path in sorted(self._files) if " " in path and path in text), None)

    def of(self, work: Ticket | PullRequest) -> str | None:
        text = f"{work.title}\n\n{work.description[:_LONGEST_TEXT]}"
        if self._decision.id in decisions_in(self._ws, text):
            return "names the decision"
        return (path := self._file_in(text)) and f"names {path}"


def _reach(sign: str, work: Ticket | PullRequest, citation: str) -> Reach:
    title = shorten(work.title, _LONGEST_TITLE)
    more = {"number": work.number, "title": title, "url": work.url}
    return Reach(f"{sign}{work.number}", citation, f"{title}  {work.url}", tuple(more.items()))


def _number_here(forge: Forge, name: str) -> int | None:
    """That of `#9`, `owner/name#9` or an address, if it is a ticket of this repository."""
    server, project = map(re.escape, (forge.address.server, forge.address.project))
    here = rf"(?i)(?:(?:{project})?#|{server}/{project}(?:/-)?/issues/)([0-9]{{1,9}})"
    return int(match[1]) if (match := re.fullmatch(here, name)) else None


def _with_state(reach: Reach, ticket: Ticket | None) -> Reach:
    if ticket is None:
        return reach._replace(note="not on the forge", more=(("state", "missing"),))
    title = shorten(ticket.title, _LONGEST_TITLE)
    milestone = ticket.milestone and shorten(ticket.milestone, _LONGEST_TITLE)
    more = {"state": ticket.state, "milestone": milestone, "title": title, "url": ticket.url}
    state = f"{ticket.state}, milestone {milestone}" if milestone else ticket.state
    return reach._replace(note=f"{state}  {title}  {ticket.url}", more=tuple(more.items()))


class _Enquiry:
    """Each step keeps what it has learnt so far, and yields what it left unread."""

    def __init__(self, forge: Forge, bearing: _Bearing, found: Impact) -> None:
        self._forge, self._bearing = forge, bearing
        self.tickets = dict(found.findings["tickets"])
        self.issues: dict[int, Reach] = {}
        self.pulls: dict[int, Reach] = {}
        self.seen: dict[int, Ticket] = {}  # by what `#number` means

    def read_texts(self) -> Iterator[str]:
        for at, ticket in enumerate(self._forge.open_tickets()):
            if at == MOST_OPEN:
                yield f"only the first {MOST_OPEN} open issues and pull requests were read"
                return
            sign = self._forge.sign if ticket.is_pull else "#"
            if sign == "#":
                self.seen[ticket.number] = ticket
            if citation := self._bearing.of(ticket):
                listed = self.pulls if ticket.is_pull else self.issues
                listed[ticket.number] = _reach(sign, ticket, citation)

    def read_tickets(self) -> Iterator[str]:
        numbers = {name: n for name in self.tickets if (n := _number_here(self._forge, name))}
        unseen = [n for n in dict.fromkeys(numbers.values()) if n not in self.seen]
        known: dict[int, Ticket | None] = dict(self.seen)
        for name, number in numbers.items():
            if number not in known and number in unseen[:MOST_TICKETS]:
                known[number] = self._forge.ticket(number)
            if number in known:
                self.tickets[name] = _with_state(self.tickets[name], known[number])
        if left := len(unseen[MOST_TICKETS:]):
            yield f"{counted(left, 'more ticket')} went unasked, after {MOST_TICKETS}"

    def read_changes(self) -> Iterator[str]:
        sign = self._forge.sign
        unlisted = (pull for pull in self._forge.open_pulls() if pull.number not in self.pulls)
        for pull in islice(unlisted, MOST_PULLS):
            if citation := self._bearing.of(pull):  # it lay beyond MOST_OPEN
                self.pulls[pull.number] = _reach(sign, pull, citation)
                continue
            paths, complete = self._forge.files(pull.number)
            if path := next(filter(self._bearing.covers, paths), None):
                self.pulls[pull.number] = _reach(sign, pull, f"changes {path}")
            elif not complete:
                yield f"{self._forge.name} lists only some of the files of {sign}{pull.number}"
        if next(unlisted, None):
            yield f"only the {MOST_PULLS} pull requests last updated had their files read"


def with_open_work(ws: Workspace, found: Impact) -> Impact:
    """A rate limit that is met on the way keeps what was learnt. Any other failure is raised."""
    unread: list[str] = []
    with open_forge(ws.repo) as forge:
        enquiry = _Enquiry(forge, _Bearing(ws, found), found)
        try:
            for step in (enquiry.read_texts, enquiry.read_tickets, enquiry.read_changes):
                unread.extend(step())
        except RateLimited as error:
            if not (enquiry.seen or enquiry.pulls):
                raise
            unread.append(str(error))
    issues, pulls = (
        sorted(listed.values(), key=lambda reach: reach.citation != "names the decision")
        for listed in (enquiry.issues, enquiry.pulls)
    )
    findings = found.findings | {"tickets": enquiry.tickets}
    return found._replace(findings=findings, forge=OnForge(issues, pulls, unread))
