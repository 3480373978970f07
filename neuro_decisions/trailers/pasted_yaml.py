"""Telling pasted YAML from trailers, which have the same shape."""

import re
from collections.abc import Sequence

from neuro_decisions.trailers.reasons import may_give_reason
from neuro_decisions.trailers.vocabulary import DECISION, REASON_KEYS, known_key

_PAIR = r"(\s*(?:- )?)([A-Za-z_][\w./-]{0,60}):(?:\s+(.*)|$)"
_SCALAR = r"""(?:[^\s`]*|"[^"]*"|'[^']*'|\[.*\]|\{.*\})(?:\s+#.*)?"""
_ONLY_YAML = r"true|false|null|~|-?[\d.]+|[|>][-+]?|\{.*\}|[&*]\w+|.*\s#\s.*"


def _value(lines: Sequence[str], number: int) -> str:
    """With what it wraps on to, unless that is a mapping."""
    value = re.split("[:：]", lines[number], maxsplit=1)[1].strip()
    following = "".join(lines[number + 1 : number + 2])
    if value or re.match(_PAIR, following):
        return value
    return following.strip().removeprefix("- ")


def _leads_in(paragraph: Sequence[str]) -> bool:
    """Whether what follows it is likely to be something pasted, or more of that."""
    last = paragraph[-1]
    pair = re.match(_PAIR, last)
    is_setting = pair and (pair[1] or pair[2].islower()) and re.fullmatch(_SCALAR, pair[3] or "")
    return last.endswith(":") or bool(is_setting and not known_key(last))


def yaml_lines(
    lines: Sequence[str], ours: Sequence[int], footer: re.Pattern[str], above: Sequence[str]
) -> set[int]:
    """Those of the lines `ours`, which seem to open trailers, that are keys of a mapping."""
    small = {n for n in ours if lines[n][0].islower()}
    telling = [n for n in ours if known_key(lines[n]) in (DECISION, *REASON_KEYS)] or ours
    if not small and not re.fullmatch(_SCALAR, _value(lines, telling[0])):
        return set()
    scalars = {n for n in ours if re.fullmatch(_SCALAR, _value(lines, n))}
    unknown = (line for line in lines if not footer.match(line) and not known_key(line.lstrip()))
    others = [pair for line in unknown if (pair := re.match(_PAIR, line))]
    settings = [p for p in others if re.fullmatch(_SCALAR, p[3] or "")]
    nested = any(pair[1] for pair in settings)
    before = (line.endswith(":") or line == "---" for line in lines[: ours[0]])
    led_in = any(before) or bool(above and _leads_in(above))
    first = next((n for n in telling if n in small), telling[0])
    value, is_scalar = _value(lines, first), first in scalars
    if first not in small:
        return scalars if is_scalar and settings and (led_in or nested) else set()
    if re.fullmatch(_ONLY_YAML, value) and not may_give_reason(value.partition(" #")[0]):
        return small
    siblings = sum(pair[2][0].islower() for pair in others)
    if is_scalar:
        is_yaml = led_in or siblings or len({*telling} & small & scalars) > 1
    else:
        is_yaml = settings and (nested or led_in or (siblings > 1 and not may_give_reason(value)))
    return small if is_yaml else set()
