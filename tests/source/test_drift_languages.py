"""A subject's definition is found in each language, and formatters do not disturb it."""

# ruff: noqa: E501

import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.drift.file_drift import Life, measure
from neuro_decisions.drift.hunks import hunks
from neuro_decisions.source.version import Version

# Each source has a subject that returns 111, and another definition that returns 222.
SOURCES = {
    "a.py": (
        "Fees.round",
        "class Fees:\n    @cache\n    def round(self):\n        return 111\n\n    def other(self):\n        return 222\n",
    ),
    "constant.py": ("LIMIT", "LIMIT = 111\nOTHER = 222\n"),
    "a.js": ("roundFee()", "const roundFee = () => 111;\nfunction other() { return 222; }\n"),
    "a.ts": (
        "Fees#round",
        "class Fees {\n  round(): number { return 111; }\n  other() { return 222; }\n}\n",
    ),
    "a.tsx": ("Fee", "export const Fee = () => <b>{111}</b>;\nconst Other = () => <i>{222}</i>;\n"),
    "a.go": (
        "(*Fees).Round",
        "package a\nfunc (f *Fees) Round() int { return 111 }\nfunc Other() int { return 222 }\n",
    ),
    "a.rs": (
        "Fees::round",
        "impl Fees {\n    fn round<'a>(&'a self) -> u8 { 111 }\n    fn other() -> u8 { 222 }\n}\n",
    ),
    "A.java": (
        "Fees.round",
        "class Fees {\n  int round() { return 111; }\n  int other() { return 222; }\n}\n",
    ),
    "a.c": (
        "round_fee",
        "static int *round_fee(void) { return 111; }\nint other(void) { return 222; }\n",
    ),
    "a.cpp": (
        "billing::Fees::round",
        "namespace billing {\nint Fees::round() const { return 111; }\nint other() { return 222; }\n}\n",
    ),
    "a.cs": (
        "Fees.Round",
        "namespace B;\nclass Fees {\n  int Round() => 111;\n  int Other() { return 222; }\n}\n",
    ),
    "a.rb": (
        "Fees#round?",
        "class Fees\n  def round?\n    111\n  end\n  def other\n    222\n  end\nend\n",
    ),
    "a.php": (
        "roundFee",
        "<?php\nfunction roundFee() { return 111; }\nfunction other() { return 222; }\n",
    ),
    "a.kt": ("roundFee", "fun roundFee(): Int { return 111 }\nfun other(): Int { return 222 }\n"),
    "a.swift": (
        "roundFee",
        "func roundFee() -> Int { return 111 }\nfunc other() -> Int { return 222 }\n",
    ),
    "a.scala": ("roundFee", "def roundFee(): Int = 111\ndef other(): Int = 222\n"),
    "a.lua": ("M.round", "function M.round() return 111 end\nfunction other() return 222 end\n"),
    "a.sh": ("round_fee", "round_fee() { echo 111; }\nother() { echo 222; }\n"),
}

PYTHON = """\
import re
from os.path import (join, split)
class Ledger( ):
  '''Keeps entries.   '''
  PATTERN=re.compile(br'\\d+')
  def round_fee(self,amount,precision = 2,*,currency = u'EUR',mode = 'half-even',strict = False,audit = None):
    if(amount<0XFF and not strict): return (amount)
    sign, = self.signs
    total = amount*1.50E3 + \\
        self.fee(currency , 'it\\'s')
    message = 'a rather long message about the fee of this line, ' + 'which will not fit' + currency + mode
    return {'total':total,'message':message,'precision':precision,'audit':audit,'sign':sign,}
"""
SCRIPT = """\
import {a,b} from './x'
type Mode = typeof MODES[number]
type Unit = 'a-rather-long-name' | 'another-rather-long-name' | 'a-third-long-name' | 'fourth'
export const round_fee = amount => {
    const options = {'precision':2,mode:'half-even',currency:'EUR',strict:false,audit:new Audit}
    if(a&&b||amount>.5) return (amount)
    return lines.filter(line => line.amount > 0).map(line => `${line.name+'!'}`).join('it\\'s, ')
}
"""


def drifts(repo):
    return {d["rationale"]: (d["stale"] or {}).get("drift") for d in repo.decisions()}


def test_a_subject_is_told_from_its_neighbour_in_every_language(repo):
    def write(message, old, new):
        repo.commit(message, {path: text.replace(old, new) for path, (_, text) in SOURCES.items()})

    write("start", "", "")
    for path, (subject, text) in SOURCES.items():
        # It adds no line of code, so only the definition can make its drift direct.
        repo.commit(f"why\n\nDecision: {path}\nSubjects: `{subject}`\n", {path: f"{text}\n"})
    write("the neighbour", "222", "223")
    assert drifts(repo) == dict.fromkeys(SOURCES, "incidental")
    write("the subject", "111", "112")
    assert drifts(repo) == dict.fromkeys(SOURCES, "direct")


@pytest.mark.parametrize(
    ("path", "source", "formatter"),
    [
        ("a.py", PYTHON, [sys.executable, "-m", "black", "-q"]),
        ("a.py", PYTHON, [sys.executable, "-m", "ruff", "format", "--no-cache"]),
        ("a.ts", SCRIPT, ["prettier", "--write"]),
    ],
    ids=["black", "ruff", "prettier"],
)
def test_a_formatter_is_incidental_and_hides_no_change(repo, path, source, formatter):
    if not shutil.which(formatter[0]):
        pytest.skip(f"{formatter[0]} is not installed")
    repo.commit("fees\n\nDecision: fees\nSubjects: round_fee, Ledger, Mode, Unit\n", {path: source})
    repo.run(*formatter, path)
    repo.commit("format")
    assert repo.only()["stale"]["evidence"] == "only formatting or comments changed"
    formatted = (repo.path / path).read_text()
    repo.commit("add", {path: f"{formatted}extra(1)\n"})
    assert drifts(repo) == {"fees": "incidental"}
    repo.commit("change", {path: formatted.replace("half-even", "half-up")})
    assert drifts(repo) == {"fees": "direct"}


def measured(path, old, new, subjects=()):
    decided = Version(path, old.encode())
    life = Life(Version(path, None), decided, decided, decided, Version(path, new.encode()))
    return measure(life, subjects)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.sh", 'echo "$HOME"', "echo '$HOME'"),
        ("a.sh", "rm -rf build/out", "rm -rf build /out"),
        ("a.sh", "cat <<EOF\n# one\nEOF", "cat <<EOF\n# two\nEOF"),
        ("a.rb", 'puts "#{name}"', "puts '#{name}'"),
        ("a.rb", "text = <<~MD\n  # One\nMD", "text = <<~MD\n  # Two\nMD"),
        ("a.php", '<?php echo "$a";', "<?php echo '$a';"),
        ("a.c", "put('a');", 'put("a");'),
        ("a.c", "x = (*p)++;", "x = *p++;"),
        ("a.c", "x = (*p)->a;", "x = *p->a;"),
        ("a.c", "#define SQUARE(x) ((x) * (x))", "#define SQUARE(x) (x * x)"),
        ("a.py", 'names = ["a", "b"]', 'names = ["a" "b"]'),
        ("a.py", "x = (a ** b) ** c", "x = a ** b ** c"),
        ("a.py", "x = (a < b) < c", "x = a < b < c"),
        ("a.css", ".a .b { top: 0 }", ".a.b { top: 0 }"),
        ("a.tsx", "a = <p>src/*</p>;\nb = 1;", "a = <p>src/*</p>;\nb = 2;"),
        ("a.md", "The limit is\n5. No more.", "The limit is\n6. No more."),
    ],
)
def test_punctuation_that_has_a_meaning_is_a_change(path, old, new):
    assert measured(path, old, new).gone


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.sh", "echo  'plain' > out", 'echo "plain" >out'),
        ("a.rb", "puts 'plain'", 'puts "plain"'),
        ("a.css", "a  b>c{top:0}", "a b > c {\n  top: 0;\n}"),
        ("a.md", "Steps:\n1. one\n1. two", "Steps:\n\n1. one\n2. two"),
        ("a.md", "Next:\n4. one\n5. two", "Next: 4. one 5. two"),
        ("a.md", "  <My_Tag>\n    1) one\n    2) two", "<My_Tag> 1) one 2) two"),
        ("a.md", "- next\n  4. one\n  5. two", "- next 4. one 5. two"),
        ("a.py", "rows = [\n  (1, 2),\n]", "rows = [\n  (1, 2),\n  (3, 4),\n]"),
        ("a.py", "names = [\n  'a',\n]", "names = [\n  'a',\n  'b',\n]"),
        # A blank line is where a file is cut into passages.
        ("a.js", "a = (() => {\n  b();\n\n  c();\n});", "a = () => {\n  b();\n  c();\n};"),
        ("a.js", "/* a;\n\nb; */\nc();", "/* d;\n\ne; */\nc();"),
        ("a.py", 'def a():\n  """\n\ndef b(): 1\n"""', 'def a():\n  """\n\ndef c(): 2\n"""'),
    ],
)
def test_its_lines_outlive_their_layout_and_their_neighbours(path, old, new):
    assert not measured(path, old, new).gone


def test_a_comma_on_a_line_of_its_own_is_only_layout():
    wrapped = 'x = [\n  (\n    "a"\n  ),\n  "b",\n  (\n    c\n  ),\n  -d,\n]'
    assert measured("a.py", 'x = ["a", "b", c, -d]', wrapped).kind == "reformatted"


@pytest.mark.parametrize(
    ("path", "source", "subject"),
    [
        ("a.ts", "enum Mode { Up = 111 }", "Mode.Up"),
        ("a.tsx", "function Button() { return <a>111</a> }", "<Button />"),
        ("a.rs", "macro_rules! retry { () => { 111 } }", "retry!"),
        ("a.rb", "def save!\n  111\nend", "save!"),
    ],
)
def test_a_subject_is_found_as_people_write_it(path, source, subject):
    assert measured(path, source, source.replace("111", "112"), [subject]).redefined


def test_a_file_that_does_not_parse_is_still_graded(billing):
    billing.commit("break", {"src/fees.ts": b"export function roundFee(((( `${ \xff\n" * 50})
    assert billing.only()["stale"]["drift"] == "direct"


PIECES = [
    *"()[]{}'\"`,;:#\\\n\n\r\t =.1",
    "${",
    "/*",
    "*/",
    "//",
    "def f",
    "if ",
    "f",
    "§",
    "é",
    "\udcff",
]
TEXTS = st.none() | st.lists(st.sampled_from(PIECES), max_size=40).map(
    lambda pieces: "".join(pieces).encode(errors="surrogateescape")
)


@given(st.sampled_from([*SOURCES, "a.md", "a.yml", "a.css", "a"]), st.tuples(*[TEXTS] * 5))
def test_any_texts_are_measured_and_a_copy_loses_nothing(path, texts):
    life = Life(*(Version(path, text) for text in texts))
    found = measure(life, ["f"])
    assert found.gone <= found.added and found.back <= found.deleted
    assert all(hunk.line > 0 for hunk in hunks(life.base.source, life.current.source, found))
    copied = measure(life._replace(current=Version(path, texts[3])), ["f"])
    assert not (copied.gone or copied.back or copied.redefined)
