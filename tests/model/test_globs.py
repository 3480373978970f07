import pytest

from neuro_decisions.model.globs import matches


@pytest.mark.parametrize(
    ("pattern", "covered", "not_covered"),
    [
        ("src/**", "src/a/b/c.py", "lib/src/a.py"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/*", "src/a.py", "src/a/b.py"),
        ("src/**/*.py", "src/a.py", "src/a.ts"),
        ("src/**.py", "src/a/b.py", "lib/b.py"),
        ("**/*.sql", "schema.sql", "schema.sqlite"),
        ("*.sql", "schema.sql", "db/schema.sql"),
        ("src/pay", "src/pay/card/visa.py", "src/payroll/a.py"),
        ("./src/pay/", "src/pay/a.py", "src/a.py"),
        ("/src/a.py", "src/a.py", "src/a.pyc"),
        ("packages/*/src", "packages/web/src/a.ts", "packages/web/test/a.ts"),
        ("packages/*/", "packages/web/src/a.ts", "lib/a.ts"),
        ("{web,api}/**/*.{ts,tsx}", "api/a/b.tsx", "cli/a.ts"),
        ("app/[id]", "app/[id]/page.tsx", "app/id/page.tsx"),
        ("v[12]/a?.py", "v2/ab.py", "v3/ab.py"),
        ("Makefile", "Makefile", "makefile"),
    ],
)
def test_a_glob_covers_what_it_names(pattern, covered, not_covered):
    assert matches(pattern, covered)
    assert not matches(pattern, not_covered)


def test_a_dot_covers_everything_and_an_empty_pattern_nothing():
    assert matches(".", "a/b.py")
    assert not matches("", "a/b.py")


@pytest.mark.parametrize("pattern", ["**/a/" * 60 + "b", "*a" * 60 + "b", "{a,b}" * 60 + "c"])
def test_a_pattern_built_to_backtrack_still_answers(pattern):
    assert not matches(pattern, "/".join(["a"] * 200))
    assert not matches(pattern, "a" * 200)
