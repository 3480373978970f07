"""Where the embedding model is kept, and its one download."""

import hashlib
import logging
import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

from neuro_decisions.errors import DecisionsError, MissingExtra
from neuro_decisions.model.text import shorten

NAME = "Xenova/all-MiniLM-L6-v2"
MEGABYTES = 24
FOLDER_VARIABLE = "NEURO_DECISIONS_MODEL_DIR"
TOKENIZER = "tokenizer.json"
WEIGHTS = "onnx/model_quantized.onnx"

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
VERSION = _SHA256[WEIGHTS][:8]


def require_extra() -> None:
    if not all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers"))):
        raise MissingExtra("semantic")


def folder() -> Path:
    """Not the hub client's cache, as importing the client to ask would slow every query."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser()
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(cache or Path.home() / ".cache", "neuro-decisions", NAME.partition("/")[2])


def missing() -> list[str]:
    return [name for name in _SHA256 if not (folder() / name).is_file()]


def _is_sound(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == _SHA256[name]


def read(place: Path, name: str) -> bytes:
    if not _is_sound(name, content := (place / name).read_bytes()):
        raise DecisionsError(
            f"the model in {place} is damaged, or of another revision; "
            f"delete its {name} to have it downloaded again"
        )
    return content


def _fetch(name: str, into: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it would log every retry
    try:
        return Path(hf_hub_download(NAME, name, revision=_REVISION, local_dir=into, token=False))
    except (OSError, ValueError, httpx.HTTPError, httpx.InvalidURL) as error:
        cause = shorten(str(error.__cause__ or error).strip().partition("\n")[0], 200)
        raise DecisionsError(
            f"{NAME} could not be downloaded: {cause}\n"
            f"Try again online, or copy its {TOKENIZER} and {WEIGHTS} into {folder()}"
        ) from error


def download() -> None:
    """A file arrives whole and verified, or not at all. The client draws the progress bar."""
    for name in missing():
        target = folder() / name
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder()) as aside:
            fetched = _fetch(name, aside)
            if not _is_sound(name, fetched.read_bytes()):
                raise DecisionsError(f"{name} of {NAME} arrived with a wrong checksum; try again")
            fetched.replace(target)
