import json
import os
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support.adr_samples import by_path, nygard, with_fields

HOSTILE = 'a"] --> x["<script>b</script> \\ [c](d) \x1b[31m'


@pytest.fixture
def chain(repo):
    repo.commit("alone\n\nDecision: unlinked", {"a": ""})
    files = {
        "adr/0001-a.md": nygard("Old", "Superseded by ADR-2"),
        "adr/0002-b.md": with_fields("New", supersedes=1, affects="ledger"),
    }
    repo.commit(f"add\n\nDecision: {HOSTILE}\nConstrains: ADR-2", files)
    return repo


def test_a_link_that_both_ends_state_is_one_edge(chain):
    graph = chain.json("graph")
    names = {node["id"]: node["title"] for node in graph["nodes"]}
    assert list(names.values()) == ["Old", "New", HOSTILE]
    assert sorted(
        (names[e["from"]], e["type"], names.get(e["to"], e["to"])) for e in graph["edges"]
    ) == [
        ("New", "affects", "ledger"),
        ("New", "supersedes", "Old"),
        (HOSTILE, "constrains", "New"),
    ]
    assert len(chain.json("graph", "--all")["nodes"]) == 4
    assert len(chain.json("graph", "ADR-1", "--depth", 1)["nodes"]) == 2


def test_a_title_stays_text_in_mermaid(chain):
    old, new = (decision["id"] for _, decision in sorted(by_path(chain).items()))
    text = chain.cli("graph").stdout
    assert text.startswith("flowchart LR\n") and f"    d{new} -->|supersedes| d{old}\n" in text
    assert (text.count("-->"), text.count('"')) == (3, 8)
    assert "<script" not in text and "\x1b" not in text


def test_mermaid_draws_the_same_graph(chain):
    beside = (Path(folder, "../mermaid/dist/mermaid.min.js") for folder in os.get_exec_path())
    script, chromium = next(filter(Path.exists, beside), None), shutil.which("chromium")
    if not (script and chromium):
        pytest.skip("needs chromium, and mermaid beside a node_modules/.bin on PATH")
    marked = "1. `a` *b* $$c$$ fa:fa-car %%{init: {}}%% #35; end"
    chain.commit(f"more\n\nDecision: {marked}\nRelates-to: ADR-2")
    draw = """async text => {
        document.body.innerHTML = (await mermaid.render("graph", text)).svg;
        return [...document.querySelectorAll(".node")].map(node => node.textContent);
    }"""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.add_script_tag(path=script)
        labels = ["".join(x.split()) for x in page.evaluate(draw, chain.cli("graph").stdout)]
    assert len(labels) == 5
    for title in (HOSTILE.replace("\x1b", "\\x1b"), marked):
        assert any(label.startswith("".join(title.split())) for label in labels), labels


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_the_same_graph(chain):
    drawn = chain.run("dot", "-Tjson0", input=chain.cli("graph", "--format", "dot").stdout)
    graph = json.loads(drawn.stdout)
    assert (len(graph["objects"]), len(graph["edges"]), drawn.stderr) == (4, 3, "")


def test_export_gives_a_line_for_each_decision_of_any_status(chain):
    lines = map(json.loads, chain.cli("export").stdout.splitlines())
    for line, decision in zip(lines, chain.decisions(), strict=True):
        assert line == line | decision
    assert [d["rationale"] for d in chain.json("export", "--status", "SUPERSEDED")] == ["Old"]


def test_words_stay_text_in_exported_markdown(chain):
    body = "## Context\n\n<img src=x>\n===\n\n1. ![a](b) `<b>` ``<i>`\n\n    # code\n"
    chain.write({"adr/0003-c.md": with_fields("Marked", body)})
    html = MarkdownIt().render(chain.cli("export", "--format", "markdown").stdout)
    assert (html.count("<h1>"), html.count("<h2>")) == (1, 5)
    assert "&lt;script&gt;" in html and "<code>&lt;b&gt;</code>" in html
    assert not any(mark in html for mark in ("<script", "<img", "<a ", "<i>", "\x1b"))
