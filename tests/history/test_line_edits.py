import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuro_decisions.history.line_edits import Listing, Rewrite


def edit(path, old, new, line=0):
    return Rewrite(Listing(path, old.encode()), Listing(path, new.encode())).edit_of(line)


@pytest.mark.parametrize(
    ("path", "old", "new", "line"),
    [
        ("a.py", "x = f(u'a', b)", 'x = f("a", b)', 0),
        ("a.py", "x = f(a, b)\r\n", "x = f(\n    a,\n    b,\n)\n", 1),
        ("a.py", "x = f(\n    a,\n    b,\n)", "x = f(a, b)", 0),
        ("a.py", "x = f(a)", "x = f(a)  # noqa", 0),
        ("a.py", "def f(a, b=1):", "def f(a: list[str], b: int | None = 1) -> 'Pool':", 0),
        ("a.py", "size: Optional[int] = 5", "size: int | None = 5", 0),
        ("a.py", "pool = pools.get(a)", "pool = cast(Pool, pools.get(a))", 0),
        ("a.ts", "function f(a, b) {", "function f(a: string, b?: Map<A, B>): void {", 0),
        ("a.py", "n = size(a)\nsend(a, n)", "length = size(a)\nsend(a, length)", 1),
        ("a.go", "open(a, b)\nx()\ny()\nz()", "x()\ny()\nz()\n\topen(a, b)", 3),
    ],
)
def test_layout_types_names_and_place_change_nothing(path, old, new, line):
    found = edit(path, old, new, line)
    assert found.is_cosmetic and found.sources


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "if size < limit:", "if size <= limit:"),
        ("a.py", "return ready and open", "return ready"),
        ("a.py", "digest = md5(body)", "digest = sha256(body)"),
        ("a.py", "parts = text.split(',')", "parts = text.split(';')"),
        ("a.py", "head = 'qop=auth'", "head = 'qop=\"auth\"'"),
        ("a.py", "if pool.is_open:", "if pool.is_open():"),
        ("a.py", "copy(source, target)", "copy(target, source)"),
        ("a.ts", "send({ mode: Fast, a })", "send({ mode: Safe, a })"),
        ("app.yaml", "pool_size: 5", "pool_size: 10"),
    ],
)
def test_a_small_change_of_behaviour_counts_and_the_line_is_followed(path, old, new):
    found = edit(path, old, new)
    assert not found.is_cosmetic and found.sources == {0}


def test_a_new_line_does_not_come_from_the_one_that_it_replaced():
    found = edit("a.py", "log(request)\n", "pool.close(force)\n")
    assert (found.sources, found.gained) == (set(), {"pool", "close", "force"})


@given(*[st.text("ab (),:'\"#=\n\r\\[", max_size=60)] * 2, st.sampled_from(["a.py", "a.ts", "a"]))
def test_any_text_gives_lines_that_exist(old, new, path):
    rewrite = Rewrite(Listing(path, old.encode()), Listing(path, new.encode()))
    for line in range(len(rewrite.new.lines)):
        assert rewrite.edit_of(line).sources <= set(range(len(rewrite.old.lines)))
