"""Commits that keep house and decide little about the files they change, told by their subjects."""

import re

_TRUNK = r"'?(?:(?:origin|upstream)/)?(main|master|trunk|dev|develop|development)(?![\w/.-])'?"
_MERGE = r"(?i)(?:\w+(?:\([^()]*\))?: )?merged? (?:in )?(?:the )?(?:latest |current )?"
_FROM_THE_TRUNK = rf"{_MERGE}(?:(?:remote-tracking )?branch )?{_TRUNK}"
_PULL = r"Merge branch '([^']+)' of \S+(?: into \1)?$"
_INTO_A_BRANCH = r"(?i) into (?!'?(?:main|master|trunk)\b)"
_CATCHING_UP = (
    r"(?i)\b(?:merg|sync|reconcil|updat|refresh|catch)\w* .*\b(?:with|from) (?:\w+ )?"
    rf"{_TRUNK}|\bon top of (?:\w+ )?{_TRUNK}|\b(?:back-?merge|merge back)\b"
)
_VERSION = r"v?\d+\.\d+(?:\.\d+)?"
_RELEASE = (
    rf"(?i)chore\(release\)|release(?:\([^()]*\))?:|(?:\w+(?:\([^()]*\))?: )?(?:{_VERSION}\S*$"
    rf"|(?:release|version|bump|prepare|tag|cut|publish)\b.{{0,60}}\b{_VERSION}"
    rf"|bump (?:the )?versions?\b|version bump|.{{0,60}}\b{_VERSION}\S* (?:release|notes)\b"
    rf"|.{{0,60}}\b(?:release|version)\b.{{0,40}} (?:to|for|with) {_VERSION})"
)


def is_release(title: str) -> bool:
    """A release or a version bump."""
    return bool(re.match(_RELEASE, title[:200]))


def takes_in_the_trunk(title: str, merged: str) -> bool:
    """Whether a merge brings a branch up to date, as opposed to landing one.

    Git keeps no branch names, and where HEAD is must not change what a commit watches. So this
    goes by the merge's subject, and by `merged`, that of the commit which it took in.
    """
    title = title[:200]
    if named := re.match(_FROM_THE_TRUNK, title):
        # Onto main, `dev` may well be someone's feature.
        return not named[1].lower().startswith("dev") or bool(re.search(_INTO_A_BRANCH, title))
    if re.match(_MERGE, title):
        return bool(re.match(_PULL, title))
    return bool(re.search(_CATCHING_UP, title)) or merged.startswith("Merge pull request #")
