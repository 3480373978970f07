"""Parsing only the passages that matter gives what parsing the whole file would."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro_decisions.source.definitions import changed_definitions, defining, definitions
from neuro_decisions.source.parsing import excerpts

PADDING = "word " * 40
# What opens a file's part, what it holds, and what closes it.
SHAPES = {
    "a.ts": (
        "export class C{n} {{\n",
        "  m{n}() {{\n    first({v});\n\n    if (x) {{\n      const s = `;\n\n}}\n\n"
        "function fake{n}() {{}}\n\n" + PADDING + "`;\n    }}\n\n    last();\n  }}\n\n",
        "}}\n\n",
    ),
    "a.rs": (
        "impl C{n} {{\n",
        '    #[inline]\n    fn m{n}() {{\n        first({v});\n\n        last("}};\n\n'
        + PADDING
        + '");\n    }}\n\n',
        "}}\n\n",
    ),
    "a.cpp": (
        "namespace C{n} {{\n",
        "int m{n}() {{\nfirst({v});\n\n/* }};\n\n" + PADDING + "*/\nlast();\n}}\n\n",
        "}}\n\n",
    ),
    "a.py": (
        "class C{n}:\n    pass\n\n\n",
        'def m{n}():\n    first({v})\n    """\n\ndef fake():\n' + PADDING + '"""\n    last()\n\n\n',
        "",
    ),
    "a.json": (
        '{{"C{n}": {{\n',
        '  "m{n}": {{\n    "first": {v},\n    "last": "' + PADDING + '"\n  }},\n',
        '  "end": 0\n}}}}\n',
    ),
}
MEMBERS = [(n, 0) for n in range(12)]


def written(path, parts):
    opening, member, closing = SHAPES[path]
    return "".join(
        opening.format(n=name)
        + "".join(member.format(n=n, v=v) for n, v in members)
        + closing.format()
        for name, members in parts
    ).encode()


@st.composite
def edited(draw):
    names, members = [0, 1], [list(MEMBERS), list(MEMBERS)]
    for _ in range(draw(st.integers(1, 3))):
        part, at = draw(st.integers(0, 1)), draw(st.integers(0, 8))
        edit = draw(st.sampled_from(["change", "add", "remove", "move", "rename"]))
        if edit == "change":
            members[part][at] = members[part][at][0], 1
        elif edit == "add":
            members[part].insert(at, (99, 0))
        elif edit == "rename":
            names[part] = 7
        elif (member := members[part].pop(at)) and edit == "move":
            members[draw(st.integers(0, 1))].append(member)
    return list(zip(names, members, strict=True))


@pytest.mark.parametrize("path", SHAPES)
@settings(max_examples=25)
@given(edited())
def test_the_changed_definitions_are_those_of_the_whole(path, parts):
    old, new = written(path, [(0, MEMBERS), (1, MEMBERS)]), written(path, parts)
    with patch.object(excerpts, "differing", return_value=[]):
        whole = changed_definitions(path, old, new)
    assert sorted(changed_definitions(path, old, new)) == sorted(whole)


@pytest.mark.parametrize("path", SHAPES)
def test_a_subject_has_the_extent_that_it_has_in_the_whole(path):
    source = written(path, [(0, MEMBERS), (1, MEMBERS)])
    whole = definitions(path, source)
    for subject in ("C1", "m0", "m7", "m11"):
        expected = [each for each in whole if each.name.rpartition(".")[2] == subject]
        assert defining(path, source, subject) == expected != []
    assert defining(path, source, "fake3") == []


@pytest.mark.parametrize("path", SHAPES)
def test_little_is_left_to_parse(path):
    old = written(path, [(0, MEMBERS), (1, MEMBERS)]).decode()
    new = written(path, [(0, MEMBERS), (1, [*MEMBERS, (99, 0)])]).decode()
    _, kept = excerpts.differing(path, old, new)
    assert len(kept.text) < len(new) / 4


def test_a_statement_that_moves_past_many_others_changes_its_function():
    middle = "".join(f"  step{n}('{PADDING}');\n\n" for n in range(20))
    old, new = (
        f"function f() {{\n  a();\n\n{body}  z();\n}}\n".encode()
        for body in (f"  lock();\n\n{middle}", f"{middle}  lock();\n\n")
    )
    assert changed_definitions("a.js", old, new) == ["f"]
