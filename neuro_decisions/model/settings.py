"""The settings, from a team's `.decisions.toml` and from `decisions.*` in git config."""

from collections.abc import Iterable

from neuro_decisions.model.tuples import NamedTuple

FILE_NAME = ".decisions.toml"
# These say where a token goes, so they are not among those that a commit can change.
ADDRESSES = ("forge", "hub")


class Settings(NamedTuple):
    """Each field is the setting of the same name in camel case: `decisions.staleWhen`."""

    stale_when: str = "files"
    direct_threshold: float = 0.2
    generated: tuple[str, ...] = ()
    adr_dirs: tuple[str, ...] = ()
    max_decisions: int = 5
    max_characters: int = 4000
    lint_blocks: bool = False
    conversation_characters: int = 12_000
    recall: str = "meaning"
    follow: tuple[str, ...] = ()


_FIELDS = {field.replace("_", ""): field for field in Settings._fields} | {"adrdir": "adr_dirs"}
_CHOICES = {"stale_when": ("files", "partial", "direct"), "recall": ("names", "words", "meaning")}
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0", ""), False
)


def _parse(field: str, text: str) -> object:
    """Raises ValueError, saying what the setting takes."""
    word = text.strip().lower()
    if choices := _CHOICES.get(field):
        if word not in choices:
            raise ValueError(f"{', '.join(choices[:-1])} or {choices[-1]}")
        return word
    if field == "lint_blocks":
        if word not in _TRUTH:
            raise ValueError("true or false")
        return _TRUTH[word]
    if field == "direct_threshold":
        digits = word.removesuffix("%").strip()
        number = float(digits) if digits.replace(".", "", 1).isdecimal() else 0
        fraction = number / 100 if word.endswith("%") or number > 1 else number
        if not 0 < fraction <= 1:
            raise ValueError("a share such as 20% or 0.2")
        return fraction
    if not word.isdecimal() or len(word) > 9:
        raise ValueError("a whole number")
    return int(word)


def read_settings(*layers: Iterable[tuple[str, str]]) -> tuple[Settings, list[str]]:
    """The settings and any complaints. A later layer wins; within one, a list's values add up."""
    values = Settings()._asdict()
    complaints = []
    for layer in layers:
        lists: dict[str, tuple[str, ...]] = {}
        for name, text in layer:
            field = _FIELDS.get(name.lower().replace("_", "").replace("-", ""))
            if name in ADDRESSES:
                complaints.append(f"{name} in {FILE_NAME} is ignored: only git config may set it")
            elif field is None:
                complaints.append(f"decisions.{name} is not a setting that this version knows")
            elif field == "follow":
                names = text.lower().replace(",", " ").split()
                lists[field] = tuple(dict.fromkeys((*lists.get(field, ()), *names)))
            elif isinstance(values[field], tuple):
                lists[field] = (*lists.get(field, ()), *([text] if text else []))
            else:
                try:
                    values[field] = _parse(field, text)
                except ValueError as error:
                    complaints.append(f"decisions.{name} = {text} is ignored: it takes {error}")
        values.update(lists)
    return Settings(**values), complaints
