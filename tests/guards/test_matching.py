"""Where a guard's pattern stands in one file."""

import pytest

from neuro_decisions.guards.matching import lines_in, parses

ORG = "resolveOrgId($$$)"
# A file's name, a pattern, text that has it, and text that does not.
CASES = [
    ("a.ts", ORG, "x = resolveOrgId(\n  req, // who\n);", "// resolveOrgId(r)\n'resolveOrgId(r)'"),
    ("a.tsx", ORG, "<p>{resolveOrgId()}</p>", "resolveOrgIdLater(r)"),
    ("a.ts", "poolSize: 5", "make({ a: 1, poolSize:5 })", "make({ poolSize: 50 })"),
    ("a.ts", 'import $X from "lodash"', "import _ from 'lodash';", "import _ from 'ramda';"),
    ("a.ts", "OrgCache", "let a: OrgCache;", "let a = 'OrgCache'; // OrgCache"),
    ("a.ts", "MAX_TRIES = 1", "export const MAX_TRIES = 1;", "const MAX_TRIES = 10;"),
    ("a.go", "MaxTries = 1", "package a\nconst MaxTries = 1", "package a\nconst MaxTries = 2"),
    ("a.java", "MAX = 1", "class A { static final int MAX = 1; }", "class A { int MAX = 2; }"),
    ("a.js", "innerHTML", "node.innerHTML = x", "node.innerHTMLish = x"),
    ("a.js", "$A == $A", "if (x == x) {}", "if (x == y) {}"),
    ("a.jsx", "key={index}", "<li key={ index } />", "<li key={id} />"),
    ("a.py", "shell=True", "run(x,\n    shell = True)", "run(x, shell=False)  # shell=True"),
    ("a.py", "round($$$)", "é = round(x, 2)", '"""round(x)"""\nground(x)'),
    ("a.py", "'retries': 3", 'x = {"retries": 3}', 'x = {"retries": 30}'),
    ("a.py", "@cache", "@cache\ndef f(): pass", "@cached\ndef f(): pass"),
    ("a.py", "from a.b import $$$", "from a.b import (x,\n y)", "from a.c import x"),
    ("a.py", "app.store", "from app.store.rows import x", "from app.stores import x"),
    ("a.java", "java.util.Date", "import java.util.Date;", "import java.util.List;"),
    ("a.cs", "System.Web", "using System.Web;", "using System.Net;"),
    ("a.py", "import sqlite3", "import sqlite3", "# import sqlite3\nimport sqlite_utils"),
    ("a.py", "except: pass", "try: x\nexcept:\n    pass", "# except: pass\nx = 1"),
    ("a.go", "fmt.Println($$$)", "package a\nfunc f() { fmt.Println(1) }", "// fmt.Println(1)"),
    ("a.go", "Timeout: 5", "package a\nvar c = C{Timeout: 5}", "package a\nvar c = C{Timeout: 6}"),
    ("a.c", "gets($A)", "void f() { x = gets(a); }", "void f() { fgets(a); /* gets(a) */ }"),
    ("a.cpp", "strcpy($$$)", "void f() { strcpy(a, b); }", "void f() { strncpy(a, b); }"),
    ("a.java", "Thread.sleep($$$)", "class A { void f() { Thread.sleep(1); } }", "class A {}"),
    ("a.cs", "Thread.Sleep($$$)", "class A { void F() { Thread.Sleep(1); } }", "// Thread.Sleep()"),
    ("a.rs", "$A.unwrap()", "fn f() { x.y()\n  .unwrap(); }", "fn f() { x.unwrap_or(1); }"),
    ("a.rb", "sleep($$$)", "def f\n  sleep(1)\nend", "# sleep(1)"),
    ("a.php", "mysql_query($$$)", "<?php $r = mysql_query($q);", "<?php // mysql_query($q);"),
    ("a.kt", "runBlocking { $$$ }", "fun f() { runBlocking { g() } }", "// runBlocking { }"),
    ("a.swift", "fatalError($$$)", 'func f() { fatalError("x") }', '// fatalError("x")'),
    ("a.sh", "set -e", "#!/bin/sh\nset  -e\n", "# set -e\nset -x"),
    ("a.sh", "--no-verify", 'sh -c "git commit --no-verify"', "# --no-verify\ngit commit"),
    ("a.css", "color: red", "a {\n  color:red;\n}", "a { /* color: red; */ color: blue; }"),
    ("a.tf", 'mode = "on"', 'x "a" {\n  mode   = "on"\n}', 'x "a" {\n  mode = "off"\n}'),
    ("a.json", '"strict": true', '{"a": {"strict":\n true}}', '{"a": {"strict": false}}'),
    ("app.yaml", "pool_size: 5", "db:\n  pool_size:   5 # five", "# pool_size: 5\npool_size: 50"),
    ("app.yaml", "pool_size: 5", "db: {pool_size: 5}", "max_pool_size: 5"),
    ("ci.yml", "npm ci", "- run: |\n    cd a\n    npm  ci --quiet", "# npm ci\n- run: npm cite"),
    ("a.html", "<script $$$>", '<p><script src="a"></script></p>', "<!-- <script> -->"),
    # Text.
    ("a.toml", "pool_size = 5", "pool_size=5", "pool_size = 5.5\nmax-pool_size = 5"),
    ("Dockerfile", "--no-cache", "RUN apk add \\\n  --no-cache git", "RUN pip --no-cache-dir"),
    ("a.sql", "ON DELETE CASCADE", "x ON\r\n  DELETE\tCASCADE;", "ONDELETE CASCADE"),
    ("a.md", "a.*(b", "see a.*(b", "axx(b"),
    ("a.txt", "手数料", "この手数料は", "この手数は"),
]


def lines(name, pattern, text):
    source = text if isinstance(text, bytes) else text.encode()
    return [line for line, _ in lines_in(name, source, pattern)]


@pytest.mark.parametrize(("name", "pattern", "having", "lacking"), CASES)
def test_a_pattern_matches_what_its_author_meant(name, pattern, having, lacking):
    assert len(lines(name, pattern, having)) == 1
    assert lines(name, pattern, lacking) == []


@pytest.mark.parametrize("name", ["a.py", "a.cfg"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_line_is_found_however_the_file_was_saved(name, encoding, ending):
    text = "# café\n\nx = 1\nsize = 5\n".replace("\n", ending)
    assert lines_in(name, text.encode(encoding), "size = 5") == [(4, "size = 5")]


def test_a_binary_file_has_no_match_and_a_long_one_is_text():
    assert lines("a.py", "eval", b"\x89PNG\r\n\0\0 eval ") == []
    assert lines("a.py", "eval", "# eval\n" + "x = 1\n" * 200_000) == [1]


def test_matches_and_their_lines_are_bounded():
    found = lines_in("a.txt", b"word " * 100_000, "word")
    assert len(found) == 200 and max(len(text) for _, text in found) <= 160


@pytest.mark.parametrize(
    ("language", "pattern", "expected"),
    [
        ("typescript", ORG, True),
        ("go", "fmt.Println($$$)", True),
        ("yaml", "npm ci", True),
        ("typescript", "resolveOrgId((", False),
        ("python", "round($$$", False),
        ("python", "never call this", False),
        ("json", "f($$$)", False),
    ],
)
def test_what_is_not_code_does_not_parse(language, pattern, expected):
    assert parses(language, pattern) is expected
