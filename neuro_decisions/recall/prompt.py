"""The decisions in force about what a question or a prompt names."""

from neuro_decisions.index.workspace import Workspace
from neuro_decisions.model.keys import excerpt
from neuro_decisions.model.paths import file_name, named_files, path_words
from neuro_decisions.recall.selection import Recalled, Skip, select
from neuro_decisions.recall.signals.by_name import id_signals, name_signals

_MOST_PATHS = 200


def _paths_in(ws: Workspace, text: str) -> list[str]:
    words = sorted(path_words(text))
    root = (ws.repo.root or "").replace("\\", "/")
    known = ws.tree.with_name({file_name(word) for word in words})
    found, unknown = [], []
    for word in words:
        files = named_files(word, text, root, known.get(file_name(word), ()))
        found += files
        if not files and "/" in word:  # a file yet to be made may lie in a decision's area
            unknown.append(word.removeprefix(f"{root}/").removeprefix("./").rstrip("/"))
    return list(dict.fromkeys(found + unknown))[:_MOST_PATHS]


def recall(
    ws: Workspace,
    question: str,
    *,
    limit: int,
    skip: Skip | None = None,
    deadline: float | None = None,
    as_code: bool = False,
) -> Recalled:
    """With `as_code`, the question is a name, even if it is also an ordinary word."""
    text = excerpt(question)
    signals = name_signals(ws, text, as_code=as_code) + id_signals(ws, text)
    if paths := _paths_in(ws, text):
        from neuro_decisions.recall.signals.by_path import path_signals

        by_path, overridden = path_signals(ws, paths)
        signals = [signal for signal in signals if signal.decision not in overridden] + by_path
    return select(ws, signals, limit, skip, deadline)
