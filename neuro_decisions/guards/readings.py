"""The ways in which ast-grep can read a pattern. It can end the process: see `syntax_search`.

ast-grep parses a pattern as a whole file. There `size: 5` is a label in TypeScript, `log.Print(x)`
a conversion in Go and `gets(x)` a declaration in C, and none would match what its author meant. So
a pattern is also read in each place where it could stand.
"""

from collections.abc import Iterator
from functools import cache

from ast_grep_py import Pattern, SgNode, SgRoot

from neuro_decisions.guards.text_search import METAVARIABLE

_HERE = "§"
_C = ("void f() { §; }", "void f() { § }", "§;", "§\n", "int x[] = { § };", "int §;")
_JVM = (
    *("class A { void f() { §; } }", "class A { void f() { § } }", "class A { § }", "§;"),
    "class A { int §; }",
)
_SCRIPT = ("({ § })", "let §", "class A { § }", "§\nclass A {}")
_JSX = (*_SCRIPT, "<a § />")
_PLACES = {
    "c": _C,
    "cpp": _C,
    "csharp": (*_JVM, "class A { §; }", "§ class A {}", "class A { int a = f(§); }", "using §;"),
    "css": ("a { §; }", "a { b: §; }", "§ {}", "a { b: c §; }"),
    "dart": ("void f() { §; }", "void f() { § }", "void f() { f(§); }", "§;"),
    "elixir": ("[§]",),
    "go": ("func f() { § }", "var x = T{§}", "import §", "type T struct { § }", "const §", "var §"),
    "haskell": ("x = §",),
    "hcl": ("x = §", "x = { § }"),
    "html": ("§</script>", "§</style>", "<a §></a>"),
    "java": (*_JVM, "class A { §; }", "§ class A {}", "import §;"),
    "javascript": _JSX,
    "json": ("{§}",),
    "kotlin": ("f(§)", "§ class A", "import §"),
    "lua": ("x = §", "x = { § }"),
    "nix": ("{ §; }", "{ § }"),
    "php": ("<?php §;", "<?php §", "<?php [§];", "<?php class A { § }"),
    "python": ("f(§)", "{§}", "§\ndef f(): pass", "try: pass\n§", "import §"),
    "ruby": ("f(§)",),
    "rust": ("fn f() { § }", "fn f() { §; }", "§;", "const A: A = A { § };", "struct A { § }"),
    "solidity": ("contract A { function f() { §; } }", "contract A { § }", "§;"),
    "swift": ("f(§)",),
    "tsx": (*_JSX, "interface A { § }"),
    "typescript": (*_SCRIPT, "interface A { § }"),
    "yaml": ("{ § }",),
}
# Where a formatter may exchange one kind of quotation mark for the other.
_EITHER_QUOTE = ("css", "dart", "javascript", "lua", "php", "python", "ruby", "tsx", "typescript")
_OTHER_QUOTE = str.maketrans("\"'", "'\"")
_WORDS_ALONE = ("text", "raw_text", "string_scalar", "plain_scalar")


def _spanning(root: SgNode, start: int, end: int) -> SgNode | None:
    """The innermost named node with just that text."""
    found, node = None, root
    while True:
        place = node.range()
        if (place.start.index, place.end.index) == (start, end) and node.is_named():
            found = node
        inside = (c for c in node.children() if c.range().start.index <= start)
        if not (child := next((c for c in inside if c.range().end.index >= end), None)):
            return found
        node = child


def _read_in(language: str, place: str, pattern: str) -> Iterator[Pattern]:
    before, after = place.split(_HERE)
    # A name in place of each metavariable shows what the pattern is; a list may also be empty.
    sample = METAVARIABLE.sub("x", pattern)
    for text in dict.fromkeys([sample, METAVARIABLE.sub("x", pattern.replace("$$$", ""))]):
        root = SgRoot(before + text + after, language).root()
        start, end = len(before), len(before) + len(text.rstrip())
        node = _spanning(root, start, end) or _spanning(root, start, end + after.startswith(";"))
        if node is None or root.find(kind="ERROR") or node.kind() in _WORDS_ALONE:
            continue
        if node.find(regex="^$"):  # a token that the parser had to make up
            continue
        reading = Pattern(context=before + pattern + after, selector=node.kind(), strictness=None)
        try:
            matches = root.find_all(pattern=reading)
        except RuntimeError:  # with its metavariables it is something else
            continue
        if any(match.range().start.index == len(before) for match in matches):
            yield reading
            return


@cache
def readings(language: str, pattern: str) -> list[Pattern]:
    """Empty where it is not code of this language."""
    spellings = [pattern]
    if language in (*_EITHER_QUOTE, "yaml"):
        spellings.append(pattern.translate(_OTHER_QUOTE))
    found = {
        (reading["selector"], spelling): reading
        for spelling in dict.fromkeys(spellings)
        for place in reversed((_HERE, *_PLACES.get(language, ())))
        for reading in _read_in(language, place, spelling)
    }
    return list(found.values())
