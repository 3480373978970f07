"""The manual says what the program does."""

import re
import sys

from neuro_decisions.cli import GROUPS, SUMMARIES, program
from neuro_decisions.model.settings import Settings
from neuro_decisions.trailers.vocabulary import KEYS
from support.repos import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def without_hashes_and_dates(text):
    return re.sub(r"\b[0-9a-f]{7}\b|\d{4}-\d\d-\d\d", "…", text)


def test_the_readmes_examples_print_what_it_shows(repo):
    shown = "".join(re.findall(r"(?s)```console\n(.*?)```", read("README.md")))
    steps = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", shown)
    assert len(steps) > 5
    for command, expected in steps:
        printed = repo.run("sh", "-c", f"exec 2>&1; {command}").stdout
        assert without_hashes_and_dates(printed) == without_hashes_and_dates(expected), command


def test_the_command_reference_is_current(repo):
    generated = repo.run(sys.executable, ROOT / "scripts/command_reference.py").stdout
    assert generated == read("docs/commands.md")


def test_every_command_has_an_example():
    sections = dict(re.findall(r"(?s)### (\S+)\n(.*?)\n```\n", read("docs/commands.md")))
    for name in (name for names in GROUPS.values() for name in names):
        assert "Example" in sections[name], name


def test_the_list_of_commands_gives_the_first_line_of_each_ones_help():
    helps = {name: program.get_command(None, name).help for name in SUMMARIES}
    assert {name: text.partition("\n")[0] for name, text in helps.items()} == SUMMARIES


def test_every_setting_and_trailer_is_documented():
    settings = read("docs/settings.md").lower()
    assert [f for f in Settings._fields if f"`{f.replace('_', '')}`" not in settings] == []
    assert [key for key in KEYS if f"`{key}`" not in read("docs/trailers.md")] == []


def test_every_link_leads_somewhere_and_the_readme_reaches_every_page():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", read(path).lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, target, anchor)
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read("README.md")] == []
