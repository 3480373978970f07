"""The embedding model's one download, and the check of its files."""

import hashlib
import logging
import tempfile
from pathlib import Path

from neuro_decisions.errors import DecisionsError, MissingExtra
from neuro_decisions.model.text import shorten
from neuro_decisions.search.semantic.model_home import (
    NAME,
    SHA256,
    TOKENIZER,
    WEIGHTS,
    folder,
    has_extra,
    missing,
)

MEGABYTES = 24
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


class DamagedModel(DecisionsError):
    """A file of the model is not the one that was downloaded."""


def require_extra() -> None:
    if not has_extra():
        raise MissingExtra("semantic")


def _is_sound(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == SHA256[name]


def read(place: Path, name: str) -> bytes:
    if not _is_sound(name, content := (place / name).read_bytes()):
        raise DamagedModel(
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
        target = Path(folder(), name)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder()) as aside:
            fetched = _fetch(name, aside)
            if not _is_sound(name, fetched.read_bytes()):
                raise DecisionsError(f"{name} of {NAME} arrived with a wrong checksum; try again")
            fetched.replace(target)
