"""Wiki links, forge addresses, and paths that start at the current folder."""

import pytest

from neuro_decisions.adr.forge_urls import forge_file, repository_at
from neuro_decisions.adr.read.parse import parse
from support.adr_samples import by_path, nygard, with_fields

HOME = "https://forge.example/team/shop"
LINKS = (
    *("[[NAME]]", "[[NAME|the draft, rejected]]", "[[NAME#Decision]]", "[[NAME.md]]"),
    *("[[docs/adr/NAME]]", "[[adr/NAME]]", "[[../adr/NAME]]"),
    f"{HOME}/blob/main/docs/adr/NAME.md",
    f"[the old one]({HOME}/-/blob/release/2/docs/adr/NAME.md?plain=1#status)",
    f"<{HOME}/src/branch/main/docs/adr/NAME.md>",
)
WRITERS = {
    "section": lambda link: nygard("New", f"Accepted\n\nSupersedes {link}"),
    "line": lambda link: f"# New\n\n- Supersedes: {link}\n",
    "yaml": lambda link: with_fields("New", supersedes=f'["{link}"]'),
    "toml": lambda link: f'+++\nsupersedes = ["{link}"]\n+++\n# New\n',
}


@pytest.fixture
def hosted(repo):
    repo.git("remote", "add", "origin", "git@forge.example:Team/shop.git")
    return repo


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_wiki_link_or_a_forge_address_retires_its_target(hosted, write):
    for n, link in enumerate(LINKS, 10):
        new = write(link.replace("NAME", f"00{n}-old"))
        hosted.write({f"docs/adr/00{n}-old.md": nygard("Old"), f"docs/adr/01{n}-new.md": new})
    statuses = {path: decision["status"] for path, decision in by_path(hosted).items()}
    assert len(statuses) == 2 * len(LINKS)
    assert statuses == {path: "SUPERSEDED" if "old" in path else "ACTIVE" for path in statuses}


@pytest.mark.parametrize("written", ["[[0001-a]]", "\n  - [[0001-a]]"])
def test_a_wiki_link_needs_no_quotes_in_yaml(written):
    adr = parse("adr/0002-b.md", with_fields("B", implements=written).encode())
    assert adr.links == (("implements", "0001-a"),)


def test_the_name_of_a_linked_page_is_no_status_and_no_date():
    adr = parse("adr/0002-b.md", nygard("B", "See [[2020-01-01-rejected-mail]]").encode())
    assert (adr.status, adr.date) == ("ACTIVE", None)


def test_the_same_path_elsewhere_is_another_file(hosted):
    others = (f"{HOME}-2/blob/main", f"{HOME}/blob/main/web", "https://b.example/team/shop/raw/x")
    links = ", ".join(f"{other}/docs/adr/0001-a.md" for other in others)
    new = WRITERS["line"](links)
    hosted.write({"docs/adr/0001-a.md": nygard("A"), "docs/adr/0002-b.md": new})
    assert set(hosted.statuses().values()) == {"ACTIVE"}


def test_a_related_record_of_another_repository_is_no_conflict(hosted):
    hosted.write({"adr/0001-a.md": f"# A\n\nRelated: {HOME}-2/blob/main/adr/0003-c.md\n"})
    assert hosted.json("conflicts") == []


def test_delete_removes_both_kinds_of_link(hosted):
    new = nygard("B", f"Accepted\n\nAmends [A]({HOME}/blob/main/adr/0001-a.md)")
    wiki = nygard("C", "Superseded by [[0001-a|A]]")
    hosted.write({"adr/0001-a.md": nygard("A"), "adr/0002-b.md": new, "adr/0003-c.md": wiki})
    hosted.cli("delete", "ADR-1")
    assert (hosted.path / "adr/0002-b.md").read_text() == nygard("B")
    assert (hosted.path / "adr/0003-c.md").read_text() == nygard("C", "Superseded")


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://kim@github.com/a/b.git/", "https://raw.githubusercontent.com/a/b/refs/heads/x"),
        ("ssh://git@lab.example:2222/a/b/src.git", "https://lab.example/a/b/src/-/raw/main"),
        ("git@bucket.example:a/src", "https://www.bucket.example/a/src/src/0a1b2c3"),
    ],
)
def test_a_remote_and_a_web_address_name_the_same_repository(remote, url):
    found = forge_file(f"{url}/adr/1%20a.md")
    assert (found.repository, found.paths[0]) == (repository_at(remote), "adr/1 a.md")


def test_a_dotted_area_or_path_starts_at_the_current_folder(repo):
    repo.commit("start", {"src/pay/card.py": "", "src/mail/send.py": ""})
    areas = ("./*.py", "../mail/**", ".", "../..", "./*/", "lib/**", ".github")
    options = [word for area in areas for word in ("--area", area)]
    assert repo.json("add", "A", *options, cwd="src/pay")["areas"] == [
        *("src/pay/*.py", "src/mail/**", "src/pay", "**", "src/pay/*/", "lib/**", ".github")
    ]
    assert repo.json("edit", "ADR-1", "--area", "./pay", cwd="src")["areas"] == ["src/pay"]
    for path, count in (("../pay", 1), ("../pay/*.py", 1), ("./send.py", 0), ("./src/pay", 0)):
        assert len(repo.json("query", "--path", path, cwd="src/mail")) == count, path
    refused = repo.cli("edit", "ADR-1", "--area", "../../x", cwd="src", check=False)
    assert "leaves the repository" in refused.stderr
