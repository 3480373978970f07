"""The names of files that bear on decision files. Hooks load this, so it imports nothing."""

MARKDOWN = (".md", ".markdown", ".mdx")
RESTRUCTURED = (".rst",)
ASCIIDOC = (".adoc", ".asciidoc")
SUFFIXES = (*MARKDOWN, *RESTRUCTURED, *ASCIIDOC)
# A folder with one of these is a package, and may have decisions of its own.
MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "cargo.toml", "go.mod", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "composer.json", "gemfile", "mix.exs"),
)


def other_format(path: str) -> str | None:
    """What a decision file is written in, unless that is Markdown."""
    if path.lower().endswith(RESTRUCTURED):
        return "reStructuredText"
    return "AsciiDoc" if path.lower().endswith(ASCIIDOC) else None
