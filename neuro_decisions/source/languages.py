"""Which language a file is written in, for the languages whose definitions we can find."""

# An allow-list: ast-grep panics on a language that it does not know.
_EXTENSIONS = {
    "bash": "sh bash",
    "c": "c",
    "cpp": "h cc cpp cxx c++ hh hpp hxx ipp cu",
    "csharp": "cs",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "kotlin": "kt kts",
    "lua": "lua",
    "php": "php",
    "python": "py pyi pyw",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
}
_LANGUAGES = {suffix: name for name, listed in _EXTENSIONS.items() for suffix in listed.split()}
_SETTINGS = {
    "hcl": "tf tfvars hcl",
    "ini": "ini cfg properties",
    "json": "json jsonc",
    "toml": "toml",
    "yaml": "yaml yml",
}
_FORMS = {suffix: name for name, listed in _SETTINGS.items() for suffix in listed.split()}
# ast-grep knows these too. It also knows Markdown, but a pattern for prose is plain words.
_WITHOUT_DEFINITIONS = {
    "css": "css",
    "dart": "dart",
    "elixir": "ex exs",
    "haskell": "hs",
    "html": "html htm",
    "nix": "nix",
    "solidity": "sol",
    **{name: _SETTINGS[name] for name in ("hcl", "json", "yaml")},
}
_OTHERS = {s: name for name, listed in _WITHOUT_DEFINITIONS.items() for s in listed.split()}
PARSED_SUFFIXES = (*_LANGUAGES, *_FORMS)


def extension(path: str) -> str:
    """In lower case, without the dot. Empty for a name that has none."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def language_of(path: str) -> str | None:
    """The name that ast-grep gives the file's language."""
    return _LANGUAGES.get(extension(path))


def guarded_language(path: str) -> str | None:
    """The language in which a guard's pattern is matched. With none, it is matched as text."""
    return language_of(path) or _OTHERS.get(extension(path))


def settings_form(path: str) -> str | None:
    """The format of a file whose definitions are keys."""
    return _FORMS.get(extension(path))


def has_definitions(path: str) -> bool:
    return bool(language_of(path) or settings_form(path))
