"""The web address of a file in a repository, as GitHub, GitLab, Bitbucket and Gitea spell it."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_FILE = re.compile(
    r"https?://raw\.githubusercontent\.com/([^/]+/[^/]+)/(.+)"
    r"|(https?://[^/]+/.+?)/-/(?:blob|raw|tree|blame)/(.+)"
    r"|(https?://[^/]+/[^/]+/.+?)/(?:blob|raw|tree|blame|src)/(?:(?:branch|tag|commit)/)?(.+)",
    re.IGNORECASE,
)
_REPOSITORY = re.compile(
    r"(?:[a-z+]+://)?(?:[^/@]*@)?(?:www\.|ssh\.)?([^/:]+)(?::\d+(?=/))?[:/]/?(.+?)(?:\.git)?/*"
)
_WHOLE_REVISION = re.compile(r"main|master|trunk|develop|HEAD|[0-9a-f]{7,64}")


class ForgeFile(NamedTuple):
    repository: str
    paths: tuple[str, ...]  # the likeliest first: a branch's name may hold slashes too


def repository_at(url: str) -> str:
    """`host/owner/name`, whether it is reached by SSH or by HTTPS."""
    found = _REPOSITORY.fullmatch(url.lower())
    return f"{found[1]}/{found[2]}" if found else url


def forge_file(url: str) -> ForgeFile | None:
    found = _FILE.fullmatch(re.split("[?#]", url[:2000])[0])
    if not found:
        return None
    home, rest = filter(None, found.groups())
    revision, *names = re.sub("^refs/(?:heads|tags)/", "", unquote(rest)).split("/")
    starts = range(1 if _WHOLE_REVISION.fullmatch(revision) else len(names))
    repository = repository_at(f"github.com/{home}" if found[1] else home)
    return ForgeFile(repository, tuple("/".join(names[start:]) for start in starts))
