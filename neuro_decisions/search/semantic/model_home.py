"""Whether the embedding model is on this machine. A prompt hook asks, so this loads little."""

import os

from neuro_decisions.model.settings import Settings

NAME = "Xenova/all-MiniLM-L6-v2"
FOLDER_VARIABLE = "NEURO_DECISIONS_MODEL_DIR"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}


def folder() -> str:
    """Not the hub client's cache, as importing the client to ask would slow every query."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return os.path.expanduser(chosen)
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    cache = cache or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.join(cache, "neuro-decisions", NAME.partition("/")[2])


def missing() -> list[str]:
    return [name for name in SHA256 if not os.path.isfile(os.path.join(folder(), name))]


def has_extra() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def serves_recall(settings: Settings) -> bool:
    return settings.recall == "meaning" and not missing() and has_extra()
