"""From text to a unit vector, with all-MiniLM-L6-v2 on onnxruntime."""

import functools
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from neuro_decisions.errors import DecisionsError
from neuro_decisions.search.semantic import model_files, model_home

Vector = NDArray[np.float32]

_MOST_TOKENS = 256  # as many as the model was trained to read


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # texts are short, so several are encoded side by side
        self._session = onnxruntime.InferenceSession(
            model_files.read(folder, model_home.WEIGHTS),
            options,
            providers=["CPUExecutionProvider"],
        )
        self._tokenizer = Tokenizer.from_buffer(model_files.read(folder, model_home.TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def encode(self, text: str) -> Vector:
        """One text at a time: in a batch, quantisation makes each vector depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        unit: Vector = mean / np.linalg.norm(mean)
        return unit


_loaded = functools.lru_cache(maxsize=1)(Encoder)


def encoder() -> Encoder:
    if model_home.missing():
        raise DecisionsError(
            "the model for search by meaning has not been downloaded; "
            "run `neuro-decisions query --mode semantic TEXT` once"
        )
    return _loaded(Path(model_home.folder()))
