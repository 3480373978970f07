"""Our one line in the files that husky and lefthook run from, or in a hook that a team shares."""

import json
import re
from pathlib import Path

import yaml

from neuro_decisions.errors import DecisionsError
from neuro_decisions.githooks import scripts
from neuro_decisions.githooks.setup.slots import content

_LEFTHOOK_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_LEFTHOOK_TYPES = (".yml", ".yaml", ".toml", ".json", ".jsonc")
_SHELL = re.compile(rb"#!.*\b(?:a|ba|da|k|z)?sh\b")
# Husky 5 to 8 have a hook source this, which runs the hook again from its top.
_RESTART = re.compile(rb"\s*(?:\.|source)\s.*/husky\.sh\b")


def _mark(hook: str) -> bytes:
    return f"  # neuro-decisions {hook}".encode()


def has_line(text: bytes, hook: str) -> bool:
    return without_line(text, hook) != text


def without_line(text: bytes, hook: str) -> bytes:
    lines = text.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.rstrip().endswith(_mark(hook)))


def _insert(text: bytes, number: int, line: str, hook: str) -> bytes:
    lines = text.splitlines(keepends=True)
    if number >= len(lines) and lines and not lines[-1].endswith(b"\n"):
        number = len(lines) - 1
    lines.insert(number, line.encode() + _mark(hook) + b"\n")
    return b"".join(lines)


def takes_a_line(path: Path) -> bool:
    """Whether it is a shell script, and no link to one that other hooks may be."""
    if path.is_symlink() or not path.is_file():
        return False
    script = content(path)
    # Git gives a text file that names no interpreter to `sh`.
    return bool(_SHELL.match(script)) if script.startswith(b"#!") else b"\0" not in script


def with_shell_line(script: bytes, hook: str) -> bytes:
    """Ours goes first: theirs may `exec`. Husky runs its files with `sh` whatever they say."""
    script = without_line(script, hook)
    restarts = (n for n, line in enumerate(script.splitlines(), 1) if _RESTART.match(line))
    number = next(restarts, int(script.startswith(b"#!")))
    return _insert(script, number, scripts.relay(hook), hook)


def _lefthook_files(root: Path, suffix: str) -> list[Path]:
    names = (f"{stem}{suffix}{kind}" for kind in _LEFTHOOK_TYPES for stem in _LEFTHOOK_STEMS)
    return [root / name for name in names if (root / name).is_file()]


def lefthook_configs(root: Path) -> list[Path]:
    return _lefthook_files(root, "") + _lefthook_files(root, "-local")


def lefthook_local(root: Path) -> Path:
    """The file of personal settings that lefthook reads, or would."""
    for existing in _lefthook_files(root, "-local"):
        return existing
    for shared in _lefthook_files(root, ""):
        return shared.with_name(f"{shared.stem}-local.yml")
    return root / "lefthook-local.yml"


def lefthook_wants(root: Path, hook: str) -> bool:
    """Whether lefthook will take this hook's file the next time that it installs."""
    key = re.compile(rb"^[\s\[\"'{]*" + hook.encode() + rb"\b", re.M)
    return any(key.search(without_line(content(path), hook)) for path in lefthook_configs(root))


def with_lefthook_line(path: Path, hook: str) -> bytes:
    """The file with our command in it, as one line of YAML, so that all else stays as typed."""
    text = without_line(content(path), hook)
    run = scripts.relay(hook).replace('"$@"', '"{1}"')
    keys = [hook, "commands", "neuro-decisions", "run"]
    refusal = DecisionsError(
        f"cannot add to {path} as it is written; make it block-style YAML, "
        f"or give its {hook} this command yourself: {run}"
    )
    if path.suffix not in (".yml", ".yaml"):
        raise refusal
    try:
        mapping = yaml.compose(text, yaml.SafeLoader)
        while isinstance(mapping, yaml.MappingNode):
            inner = [value for key, value in mapping.value if key.value == keys[0]]
            if not inner:
                break
            mapping, keys = inner[0], keys[1:]
        number = column = 0
        if mapping is not None:
            if not isinstance(mapping, yaml.MappingNode) or mapping.flow_style:
                raise refusal
            first = mapping.value[0][0].start_mark
            number, column = first.line, first.column
        entry = ": {".join(keys) + f": {json.dumps(run)}" + "}" * (len(keys) - 1)
        changed = _insert(text, number, " " * column + entry, hook)
        yaml.compose(changed, yaml.SafeLoader)
    except yaml.YAMLError:
        raise refusal from None
    return changed
