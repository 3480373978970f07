"""Which forge a repository is on. Only git config and a CI job's environment have a say."""

import ipaddress
import os
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from neuro_decisions.forges.failures import NoForge
from neuro_decisions.git import remotes
from neuro_decisions.git.worktree import Worktree

KEY = "decisions.forge"
_KINDS = {"github": "github", "gitlab": "gitlab", "gitea": "gitea", "forgejo": "gitea"}
_PUBLIC = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "gitea.com": "gitea",
    "codeberg.org": "gitea",
}
_ALIASES = {
    "ssh.github.com": "github.com",
    "www.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
}
# What a CI job sets, and where it names its server. Gitea's also sets GitHub's, so it is first.
_JOBS = (
    ("GITEA_ACTIONS", "gitea", "GITHUB_SERVER_URL"),
    ("FORGEJO_ACTIONS", "gitea", "GITHUB_SERVER_URL"),
    ("GITHUB_ACTIONS", "github", "GITHUB_SERVER_URL"),
    ("GITLAB_CI", "gitlab", "CI_SERVER_URL"),
)
_FORM = "KIND [SERVER [OWNER/NAME]], where KIND is github, gitlab, gitea or forgejo"
_SCP = re.compile(r"(?:[^/]*@)?(\[[^/\]]+\]|[^/:@]{2,}):(?!:)(.*)")
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
_NAME = re.compile(r"(?!\.+$)[\w.+-]+")


class ForgeAddress(NamedTuple):
    kind: str  # github, gitlab or gitea
    server: str  # the address of its front page, with no credentials and no last slash
    project: str  # owner/name; on GitLab, with any subgroups


class _Url(NamedTuple):
    """With no credentials, so that no message can hold them."""

    scheme: str
    host: str
    port: int | None
    path: str

    @property
    def on_web(self) -> bool:
        return self.scheme in ("http", "https")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = f":{self.port}" if self.port else ""
        return f"{self.scheme}://{host}{port}/{self.path}".rstrip("/")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _parsed(url: str) -> _Url | None:
    """None for a folder, and for what is no address."""
    if "://" not in url and (short := _SCP.fullmatch(url)):
        url = f"ssh://{short[1]}/{short[2]}"
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    # An @ further on means a password with a slash in it, of which a part would pass for the host.
    if not _HOST.fullmatch(host) or "@" in parts.path + parts.query + parts.fragment:
        return None
    path = unquote(parts.path).strip("/").removesuffix(".git")
    return _Url(parts.scheme, _ALIASES.get(host, host), port, path)


def origin_path(repository: Worktree) -> str | None:
    """`acme/billing`, on whatever server. None where origin is a folder, or there is none."""
    fetched, written = (_parsed(url or "") for url in remotes.origin_urls(repository))
    origin = written if written and "/" in written.path else fetched
    return origin.path if origin else None


def _public_kind(host: str) -> str | None:
    return "github" if host.endswith(".ghe.com") else _PUBLIC.get(host)


def _address(kind: str, server: _Url, project: str) -> ForgeAddress:
    names = project.split("/")
    fits = len(names) >= 2 if kind == "gitlab" else len(names) == 2
    if not fits or not all(map(_NAME.fullmatch, names)):
        raise NoForge(
            f"cannot tell which repository on {server} this is; name it:\n"
            f"  git config {KEY} '{kind} {server} OWNER/NAME'"
        )
    return ForgeAddress(kind, str(server), project)


def _on_server(kind: str, server: _Url, origin: _Url | None) -> ForgeAddress:
    path = origin.path if origin else ""
    if path and f"/{server.path}".endswith(f"/{path}"):
        server = server._replace(path=server.path.removesuffix(path))  # the repository's own page
    elif origin and origin.on_web:  # over ssh, the path leaves out the server's own
        path = path.removeprefix(f"{server.path}/")
    return _address(kind, server, path)


def _at_origin(kind: str, origin: _Url) -> ForgeAddress:
    if not origin.on_web or _public_kind(origin.host):
        return _address(kind, _Url("https", origin.host, None, ""), origin.path)
    # Two names make a repository, so any before them are the server's. GitLab has subgroups.
    prefix = "" if kind == "gitlab" else "/".join(origin.path.split("/")[:-2])
    server = origin._replace(path=prefix)
    if origin.scheme == "http" and not is_loopback(origin.host):
        raise NoForge(
            f"origin is on {server}, where a token would travel in clear. To allow that, or to "
            f"name an https address:\n  git config {KEY} '{kind} {server}'"
        )
    return _on_server(kind, server, origin)


def _configured(setting: str, origin: _Url | None) -> ForgeAddress:
    word, *rest = setting.split()
    if (named := _parsed(word)) and (public := _public_kind(named.host)):
        word, rest = public, [word, *rest]
    kind, server = _KINDS.get(word.lower()), _parsed(rest[0]) if rest else None
    if not kind or len(rest) > 2 or (rest and not (server and server.on_web)):
        raise NoForge(f"{KEY} must be {_FORM}, and SERVER starts with https://")
    if server:
        return _address(kind, server, rest[1]) if rest[1:] else _on_server(kind, server, origin)
    if not origin:
        raise _no_origin()
    if _public_kind(origin.host) not in (None, kind):
        raise NoForge(f"{KEY} says {kind}, but origin is on {origin.host}; unset it")
    return _at_origin(kind, origin)


def _no_origin() -> NoForge:
    return NoForge(
        "there is no remote `origin` on a server, so no forge is known. Add one, or run:\n"
        f"  git config {KEY} 'KIND SERVER OWNER/NAME'  # KIND: github, gitlab, gitea or forgejo"
    )


def _names_host(setting: str, origin: _Url | None) -> bool:
    servers = map(_parsed, setting.split()[1:2])
    return any(server and origin and server.host == origin.host for server in servers)


def find_address(repository: Worktree) -> ForgeAddress:
    """Asks no server. Raises NoForge rather than guess, since the token follows the answer."""
    address = _of_origin(repository)
    # GitLab runs a fork's pipeline in the fork, and the request is in the project that it is for.
    source, target = (os.environ.get(f"CI_MERGE_REQUEST_{s}PROJECT_PATH") for s in ("SOURCE_", ""))
    if target and (address.kind, address.project) == ("gitlab", source):
        return address._replace(project=target)
    return address


def _of_origin(repository: Worktree) -> ForgeAddress:
    fetched, written = (_parsed(url or "") for url in remotes.origin_urls(repository))
    # `insteadOf` may expand a shorthand, or lead from a public forge to a mirror of it.
    origin = written if written and _public_kind(written.host) else fetched or written
    for scope, setting in reversed(remotes.scoped_values(repository, KEY)):
        # One for all of a user's clones would send the token to the host of any that they made.
        if setting.strip() and (scope not in ("global", "system") or _names_host(setting, origin)):
            return _configured(setting, origin)
    if not origin:
        raise _no_origin()
    if kind := _public_kind(origin.host):
        return _at_origin(kind, origin)
    for flag, kind, variable in _JOBS:
        server = _parsed(os.environ.get(variable, ""))
        if os.environ.get(flag) and server and server.on_web and server.host == origin.host:
            return _on_server(kind, server, origin)
    raise NoForge(
        f"origin is on {origin.host}, and nothing says which forge that is. In this clone, run:\n"
        f"  git config {KEY} KIND  # github, gitlab, gitea or forgejo"
    )
