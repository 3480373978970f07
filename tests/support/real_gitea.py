"""A real Gitea on loopback."""

import contextlib
import itertools
import json
import os
import re
import subprocess

import httpx

from support import servers
from support.hosted import Hosted

PASSWORD = "not-a-secret-1"
CONFIG = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 50
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


def until(condition, what):
    return servers.until(condition, f"Gitea never {what}", pause=0.1)


class GiteaServer:
    def __init__(self, url):
        self.url = url
        self.names = (f"billing-{n}" for n in itertools.count(1))
        self.http = httpx.Client(base_url=f"{url}/api/v1/", trust_env=False, timeout=120)

    def is_up(self):
        with contextlib.suppress(httpx.TransportError):
            return self.http.get("version").is_success

    def send(self, method, path, content):
        """In ASCII, or Gitea would garble some characters."""
        headers = {"Content-Type": "application/json"}
        return self.http.request(method, path, content=json.dumps(content), headers=headers)

    def call(self, method, path, **content):
        reply = self.send(method, path, content)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def new_token(self, user, *scopes):
        content = {"name": " ".join(scopes), "scopes": scopes}
        return self.http.post(f"users/{user}/tokens", json=content, auth=(user, PASSWORD)).json()[
            "sha1"
        ]

    def add_users(self):
        self.dev_token = self.new_token("dev", "all")
        self.http.headers["Authorization"] = f"token {self.dev_token}"
        bot = {"username": "bot", "email": "bot@example.com", "password": PASSWORD}
        self.call("POST", "admin/users", **bot, must_change_password=False)
        self.token = self.new_token("bot", "write:repository", "write:issue", "read:user")
        self.read_only_token = self.new_token("bot", "read:repository", "read:issue", "read:user")


@contextlib.contextmanager
def serving_gitea(program, folder):
    port = servers.free_port()
    (folder / "app.ini").write_text(CONFIG.format(folder=folder, port=port))
    gitea = [program, "--config", folder / "app.ini", "--work-path", folder]
    options = {"env": {"PATH": os.environ["PATH"], "HOME": str(folder)}, "cwd": folder}
    admin = (
        f"admin user create --admin --username dev --password {PASSWORD} --email dev@example.com"
    )
    with (folder / "output").open("w") as log:
        options |= {"stdout": log, "stderr": log, "stdin": subprocess.DEVNULL}
        process = subprocess.Popen([*gitea, "web"], **options)
        server = GiteaServer(f"http://127.0.0.1:{port}")
        try:
            until(lambda: process.poll() is not None or server.is_up(), "started")
            assert process.poll() is None, (folder / "output").read_text()
            subprocess.run([*gitea, *admin.split()], check=True, **options)
            server.add_users()
            yield server
        finally:
            server.http.close()
            process.kill()
            process.wait()


class OnGitea(Hosted):
    kind = setting = "gitea"
    variable, keep = "GITEA_TOKEN", "title"

    def __init__(self, server):
        self.server, name = server, next(server.names)
        self.token, self.read_only_token = server.token, server.read_only_token
        self.project = f"dev/{name}"
        self.url = f"{server.url}/{self.project}.git".replace("//", f"//dev:{server.dev_token}@")
        server.call("POST", "user/repos", name=name, private=True, default_branch="main")
        self.api("PUT", "collaborators/bot", permission="write")

    def api(self, method, path="", **content):
        """As `dev`, on a path below the repository's."""
        return self.server.call(method, f"repos/{self.project}/{path}".rstrip("/"), **content)

    def _open(self, branch, title, description, base):
        content = {"head": branch, "base": base, "title": title, "body": description}
        path = f"repos/{self.project}/pulls"
        # It takes a first push in later, and until then calls the repository empty.
        until(lambda: not self.api("GET")["empty"], "saw the push")
        return self.server.call("POST", path, **content)["number"]

    def push(self, number, branch):
        super().push(number, branch)
        head, ref = self.repo.git("rev-parse", branch), f"refs/pull/{number}/head"
        until(lambda: self.repo.git("ls-remote", "origin", ref).startswith(head), "saw the push")

    def _merge(self, number, how, message):
        title, _, body = (message or "").partition("\n")
        if not message and (how, self.keep) == ("squash", "description"):
            body = self.description(number)  # as its merge form does
        content = {"Do": how, "MergeTitleField": title, "MergeMessageField": body.strip()}
        content["delete_branch_after_merge"] = True

        def merged():
            reply = self.server.send("POST", f"repos/{self.project}/pulls/{number}/merge", content)
            assert reply.is_success or "try again later" in reply.text, reply.text
            return reply.is_success

        until(merged, "merged")

    def offered_for_a_squash(self, number):
        """The line of the request's page that fills in the form's message."""
        with httpx.Client(base_url=self.server.url, trust_env=False, timeout=120) as browser:
            browser.get("user/login")
            form = {"user_name": "dev", "password": PASSWORD, "_csrf": browser.cookies.get("_csrf")}
            browser.post("user/login", data=form)
            page, line = f"{self.project}/pulls/{number}", ".*defaultSquashMergeMessage,"
            return until(lambda: re.search(line, browser.get(page).text), "offered a merge")[0]

    def description(self, number):
        return self.api("GET", f"pulls/{number}")["body"]

    def describe(self, number, text):
        self.api("PATCH", f"pulls/{number}", body=text)

    def comments(self, number):
        return [comment["body"] for comment in self.api("GET", f"issues/{number}/comments")]

    def comment(self, number, text):
        self.api("POST", f"issues/{number}/comments", body=text)

    def close(self, number):
        self.api("PATCH", f"pulls/{number}", state="closed")

    def issue(self, title, description="", *, milestone=None, closed=False):
        goal = self.api("POST", "milestones", title=milestone)["id"] if milestone else 0
        content = {"title": title, "body": description, "milestone": goal, "closed": closed}
        return self.api("POST", "issues", **content)["number"]

    def squashes(self, keep):
        assert keep != "commits", "Gitea has no such setting for a repository"
        self.api("PATCH", has_pull_requests=True, allow_squash_merge=keep is not None)
        self.keep = keep
