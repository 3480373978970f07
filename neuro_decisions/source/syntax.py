"""How each kind of file writes its comments and strings, and what a formatter may change there.

Every pattern starts with a literal character, which lets `re` skip ahead quickly, and none
backtracks, so that time stays linear on broken input.
"""

from typing import NamedTuple

from neuro_decisions.source.languages import extension, language_of


class Syntax(NamedTuple):
    name: str
    comments: tuple[str, ...] = ()
    strings: tuple[str, ...] = ()
    separators: str = ""  # punctuation that formatters add, drop or exchange
    expressions: bool = False  # has grouping parentheses and number literals
    seam: str = ""  # where it may be cut, as neither side bears on how the other reads
    verbatim: str = ""  # what makes a text in single quotes mean something else than in double


def _quoted(quote: str) -> str:
    return rf"{quote}(?:[^{quote}\\\n]++|\\.)*+{quote}"


def _triple(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]++|\\.|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


_DOUBLE = _quoted('"')
_SINGLE = _quoted("'")
_NOT_AN_APOSTROPHE = r"'(?<!\w')(?:[^'\\\n]++|\\.)*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_TRIPLE = _triple('"')
_BLOCK = r"/\*.*?(?:\*/|\Z)"
# In JSX text, `src/*` opens no comment.
_SCRIPT_BLOCK = r"/\*(?:(?<![\w*.]/\*).*?(?:\*/|\Z)|[^\n]{0,200}?\*/)"
_HEREDOC = r"""<<(?<![\w<]<<)[-~]?['"]?(?P<tag>[A-Z][A-Z_]++).*?(?:\n[ \t]*+(?P=tag)\b|\Z)"""
_SLASHES = r"//(?<!http://)(?<!https://)(?!go:)[^\n]*"
_HASH = r"#(?<!\S#)(?![!{])[^\n]*"
_MARKUP = r"<!--.*?(?:-->|\Z)"
_REGEX = (
    r"/(?:(?<=[(,=:\[!&|?{;\n]/)|(?<=[(,=:\[!&|?{;\s]\s/)|(?<==> /)|(?<=return /))(?![ >])"
    r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/"
)


def _interpolation(depth: int) -> str:
    """The rest of a `${`, to its closing brace. `re` cannot recurse, so nesting has a limit."""
    nested = rf"|\{{{_interpolation(depth - 1)}|{_template(depth - 1)}" if depth else ""
    return rf"(?:[^{{}}`]++{nested})*+\}}?"


def _template(depth: int) -> str:
    return rf"`(?:[^`\\$]++|\\.|\$\{{{_interpolation(depth)}|\$)*+`?"


INTERPOLATION = rf"\\.|\$\{{({_interpolation(2)})"


def _braces(name: str, *strings: str, separators: str = ",") -> Syntax:
    seam = r"\n(?<=[;}]\n)(?=\n)"
    verbatim = "^" if _CHARACTER in strings else ""
    return Syntax(name, (_SLASHES, _BLOCK), strings, separators, True, seam, verbatim)


PLAIN = Syntax("plain")
PROSE = Syntax("prose", (_MARKUP,), seam=r"\n(?=\n)")
PYTHON = Syntax(
    "python",
    (r"#[^\n]*",),
    (_TRIPLE, _triple("'"), _DOUBLE, _SINGLE),
    ",;",
    expressions=True,
    seam=r"\n(?=\n(?:def |async def |class ))",
)
SCRIPT = _braces("script", _DOUBLE, _NOT_AN_APOSTROPHE, _template(2), _REGEX, separators=",;")
SCRIPT = SCRIPT._replace(comments=(_SLASHES, _SCRIPT_BLOCK))
YAML = Syntax("yaml", (_HASH,), (_DOUBLE, _NOT_AN_APOSTROPHE), ",")
STYLES = Syntax("styles", (_BLOCK, r"//(?<!\S//)[^\n]*"), (_DOUBLE, _SINGLE), ",;")
C = _braces("c", r'R"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)', _DOUBLE, _CHARACTER)
_JVM = _braces("jvm", _TRIPLE, _DOUBLE, _CHARACTER)
_SHELL = Syntax("shell", (_HASH,), (_DOUBLE, _NOT_AN_APOSTROPHE), verbatim=r"[$`\\]")
BASH = _SHELL._replace(name="bash", strings=(*_SHELL.strings, _HEREDOC))
_SETTINGS = Syntax("settings", (_HASH,), (_TRIPLE, _DOUBLE, _NOT_AN_APOSTROPHE), ",")

_BY_LANGUAGE = {
    "bash": BASH,
    "c": C,
    "cpp": C,
    "csharp": _braces("csharp", r'@\$?"(?:[^"]++|"")*+"?', _TRIPLE, _DOUBLE, _CHARACTER),
    "go": _braces("go", r"`[^`]*+`?", _DOUBLE, _CHARACTER, separators=",;"),
    "java": _JVM,
    "javascript": SCRIPT,
    "kotlin": _JVM,
    "lua": Syntax("lua", (r"--\[\[.*?(?:\]\]|\Z)", r"--[^\n]*"), (_DOUBLE, _SINGLE), ",;", True),
    "php": Syntax(
        "php",
        (_SLASHES, _BLOCK, r"#(?!\[)[^\n]*"),
        (_DOUBLE, _SINGLE),
        ",",
        expressions=True,
        verbatim=r"\$|\\\w",
    ),
    "python": PYTHON,
    "ruby": Syntax(
        "ruby",
        (_HASH, r"=(?<![^\n]=)begin\b.*?(?:\n=end|\Z)"),
        (_DOUBLE, _NOT_AN_APOSTROPHE, _HEREDOC),
        ",;",
        verbatim=r"#[{$@]|\\\w",
    ),
    "rust": _braces(
        "rust", r'r(?P<tag>#{0,9})".*?(?:"(?P=tag)|\Z)', r'"(?:[^"\\]++|\\.)*+"?', _CHARACTER
    ),
    "scala": _JVM,
    "swift": _JVM,
    "tsx": SCRIPT,
    "typescript": SCRIPT,
}
_OTHERS = (
    ("md mdx markdown", PROSE),
    ("yml yaml", YAML),
    ("css scss less", STYLES),
    ("bzl star", PYTHON),
    ("json jsonc json5", Syntax("json", (_SLASHES, _BLOCK), (_DOUBLE, _SINGLE), ",")),
    ("dart groovy gradle proto zig sol m mm", _braces("braces", _TRIPLE, _DOUBLE, _SINGLE)),
    ("toml tf tfvars hcl nix r pl pm ex exs jl graphql gql cmake gemfile rakefile", _SETTINGS),
    ("zsh fish ps1 mk makefile dockerfile env conf properties gitignore gitattributes", _SHELL),
    ("ini cfg editorconfig", Syntax("ini", (_HASH, r";(?<![^\n];)[^\n]*"))),
    ("sql", Syntax("sql", (r"--[^\n]*", _BLOCK), (_SINGLE,))),
    ("html htm xml svg csproj plist", Syntax("markup", (_MARKUP,), (_DOUBLE, _NOT_AN_APOSTROPHE))),
    ("vue svelte astro", SCRIPT._replace(comments=(_SLASHES, _BLOCK, _MARKUP))),
)
_BY_NAME = {name: syntax for names, syntax in _OTHERS for name in names.split()}
_BY_INTERPRETER = (("python", PYTHON), ("node", SCRIPT), ("", BASH))


def syntax_of(path: str, text: str) -> Syntax:
    if language := language_of(path):
        return _BY_LANGUAGE[language]
    if known := _BY_NAME.get(extension(path) or path.rpartition("/")[2].lower()):
        return known
    if text.startswith("#!"):
        shebang = text[:200].partition("\n")[0]
        return next(syntax for name, syntax in _BY_INTERPRETER if name in shebang)
    return PLAIN
