"""A forge on loopback, over a real bare repository. Its subclasses speak each one's API."""

import contextlib
import itertools
import json
import re
import threading
from abc import abstractmethod
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from support.hosted import Hosted
from support.repos import Repo


def now():
    return datetime.now(UTC)


@dataclass
class Item:
    """An issue or a pull request. A test may change one, or add a copy."""

    number: int
    title: str
    description: str
    state: str = "open"
    milestone: str | None = None
    branch: str | None = None
    base_branch: str = "main"
    head: str = ""
    base: str = ""
    from_fork: bool = False
    updated_at: datetime = field(default_factory=now)
    merged_at: datetime | None = None
    merge_commit: str | None = None
    merged_by: str | None = None  # squash, merge or rebase
    comments: list = field(default_factory=list)


class Request(NamedTuple):
    method: str
    path: str  # still encoded
    query: dict
    headers: dict  # by names in lower case
    content: dict

    @property
    def token(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")


class Answer(NamedTuple):
    status: int | None  # None drops the connection
    body: object = None  # JSON, or bytes
    headers: dict | None = None


class Refused(Exception):
    def __init__(self, status, **body):
        self.answer = Answer(status, body)


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        path, _, query = self.path.partition("?")
        content = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, path, dict(parse_qsl(query)), headers, content)
        status, body, extra = self.server.forge.answer(request)
        if status:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            own = {"Content-Type": "application/json", "Content-Length": len(data)}
            for name, value in (own | (extra or {})).items():
                self.send_header(name, value)
            with contextlib.suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def log_message(self, *_):
        pass


class LocalForge(Hosted):
    """`requests` holds all that it was sent, and `fail` plans a fault."""

    token, read_only_token = "token-that-writes", "token-that-reads"
    project: str
    prefix = ""  # the path that the server is under
    ref: str
    default_page: int
    routes: tuple  # of a method, a pattern for the path, and the name of what answers it

    def __init__(self, folder):
        self.pulls, self.issues, self.requests, self._faults = {}, {}, [], []
        self.keep, self.public, self.login, self.largest_page = "title", False, "bot", 100
        self._ids = itertools.count(1001)
        self.bare = Repo.create(folder / "served.git", "--bare")
        self._bench = Repo(folder / "bench")

    @contextlib.contextmanager
    def serving(self):
        with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
            server.forge = self
            self.site = f"http://127.0.0.1:{server.server_port}"
            self.server = self.site + self.prefix
            self.page = f"{self.server}/{self.project}"
            self.url, self.setting = f"{self.page}.git", f"{self.kind} {self.server}"
            self.bare.git(
                "config", "--global", f"url.{self.bare.path.as_uri()}.insteadOf", self.url
            )
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            try:
                yield self
            finally:
                server.shutdown()

    def fail(self, pattern, status, body=None, headers=None, *, times=1, done=False):
        """Answers "METHOD path" that matches in this way; with `done`, after carrying it out."""
        self._faults += [(pattern, Answer(status, body or {}, headers), done)] * times

    @property
    def writes(self):
        return [r for r in self.requests if r.method != "GET" and "graphql" not in r.path]

    def answer(self, request):
        self.requests.append(request)
        for fault in self._faults:
            pattern, answer, done = fault
            if re.search(pattern, f"{request.method} {request.path}"):
                self._faults.remove(fault)
                if done:
                    self._route(request)
                return answer
        return self._route(request)

    def _route(self, request):
        try:
            self._admit(request)
            for method, pattern, name in self.routes:
                if method == request.method and (found := re.fullmatch(pattern, request.path)):
                    answer = getattr(self, name)(request, *found.groups())
                    return answer if isinstance(answer, Answer) else Answer(200, answer)
            raise self._not_found()
        except Refused as refusal:
            return refusal.answer

    @abstractmethod
    def _admit(self, request): ...

    @abstractmethod
    def _not_found(self): ...

    def _find(self, items, number):
        if int(number) not in items:
            raise self._not_found()
        return items[int(number)]

    def _paged(self, request, items, path=None):
        size = min(int(request.query.get("per_page", self.default_page)), self.largest_page)
        page, links = int(request.query.get("page", 1)), {}
        if page > 1:
            links["prev"] = page - 1
        if page * size < len(items):
            links["next"] = page + 1
        link = ", ".join(
            f"<{self.site}{path or request.path}?{urlencode(request.query | {'page': n})}>; "
            f'rel="{name}"'
            for name, n in links.items()
        )
        return Answer(200, items[(page - 1) * size : page * size], {"Link": link} if link else {})

    def _log(self, base, head):
        """Each commit's hash, parents, author, address, date and message, the oldest first."""
        form = "--format=%H%n%P%n%an%n%ae%n%aI%n%B"
        listed = self.bare.run("git", "log", "-z", "--reverse", form, f"{base}..{head}").stdout
        return [entry.split("\n", 5) for entry in listed.split("\0")[:-1]]

    def _changes(self, pull):
        """Each file's old and new name."""
        listed = self.bare.git("diff", "-z", "-M", "--name-status", f"{pull.base}...{pull.head}")
        fields = iter(listed.split("\0")[:-1])
        return [(old := next(fields), next(fields) if s[0] == "R" else old) for s in fields]

    def _note(self, pull, author, text, **more):
        pull.comments.append({"id": next(self._ids), "author": author, "body": text, **more})
        pull.updated_at = now()
        return pull.comments[-1]

    def _number(self, among):
        return len(self.pulls) + len(self.issues) + 1

    def _open(self, branch, title, description, base):
        number = self._number(self.pulls)
        self.pulls[number] = Item(number, title, description, branch=branch, base_branch=base)
        self._follow(self.pulls[number])
        return number

    def _follow(self, pull):
        pull.head, pull.updated_at = self.bare.git("rev-parse", pull.branch), now()
        pull.base = self.bare.git("merge-base", pull.base_branch, pull.head)
        self.bare.git("update-ref", self.ref.format(pull.number), pull.head)

    def push(self, number, branch):
        super().push(number, branch)
        self._follow(self.pulls[number])

    def _merge(self, number, how, message):
        pull, date = self.pulls[number], now().isoformat(timespec="seconds")
        if not self._bench.path.exists():
            self.bare.git("worktree", "add", "-q", "--detach", self._bench.path)

        def git(*arguments, **options):
            dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
            return self._bench.git(*arguments, env=dates, **options)

        git("switch", "-q", "--detach", pull.head if how == "rebase" else pull.base_branch)
        if how == "rebase":
            git("rebase", "-q", "--force-rebase", pull.base_branch)
        else:
            git(
                "merge",
                "-q",
                "--no-commit",
                "--squash" if how == "squash" else "--no-ff",
                pull.head,
            )
            message = message or self._default_message(pull, how)
            git("commit", "-q", "--allow-empty", "--cleanup=whitespace", "-F-", input=message)
        pull.merge_commit, pull.merged_by, pull.state = git("rev-parse", "HEAD"), how, "merged"
        pull.merged_at = pull.updated_at = now()
        git("update-ref", f"refs/heads/{pull.base_branch}", "HEAD")
        git("update-ref", "-d", f"refs/heads/{pull.branch}")

    def _default_message(self, pull, how):
        if how == "merge":
            return f"Merge branch '{pull.branch}' into '{pull.base_branch}'\n\n{pull.title}"
        commits = (c[5] for c in self._log(pull.base, pull.head) if " " not in c[1])
        kept = {"description": pull.description, "commits": "\n".join(f"* {c}" for c in commits)}
        return f"{self._squash_title(pull)}\n\n{kept.get(self.keep, '')}"

    def _squash_title(self, pull):
        return pull.title

    def description(self, number):
        return self.pulls[number].description

    def describe(self, number, text):
        self.pulls[number].description, self.pulls[number].updated_at = text, now()

    def comments(self, number):
        return [note["body"] for note in self.pulls[number].comments if not note.get("system")]

    def comment(self, number, text):
        self._note(self.pulls[number], "dev", text)

    def close(self, number):
        self.pulls[number].state, self.pulls[number].updated_at = "closed", now()

    def issue(self, title, description="", *, milestone=None, closed=False):
        number, state = self._number(self.issues), "closed" if closed else "open"
        self.issues[number] = Item(number, title, description, state, milestone)
        return number

    def squashes(self, keep):
        self.keep = keep
