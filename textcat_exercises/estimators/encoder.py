"""A pretrained sentence encoder, run by ONNX Runtime. It needs the `embeddings` extra."""

import hashlib
import importlib
import json
import os
import sys
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from tqdm.auto import tqdm

from ..errors import TextcatError
from ..progress import tracked
from ..reference.arrays import Array
from .vector_store import VectorStore

TASK = "Encoding texts"
MINILM = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model.onnx")
# MiniLM was trained on texts of this length, and has no position beyond the larger one.
TRAINED_TOKENS, MOST_TOKENS = 128, 512


class EncoderError(TextcatError):
    """The sentence encoder is not installed, or its model cannot be had."""


class SentenceEncoder(TransformerMixin, BaseEstimator):
    """Turn texts into unit vectors: the mean of a transformer's output over a text's tokens.

    `model` is a name on the Hugging Face Hub, or a folder with `tokenizer.json` and
    `onnx/model.onnx`. Only the first `max_tokens` tokens of a text are read. Each vector is kept on
    disk, so that no text is encoded twice, and an interrupted run goes on where it stopped.
    """

    def __init__(
        self, model: str | os.PathLike[str] = MINILM, *, max_tokens: int = TRAINED_TOKENS
    ) -> None:
        self.model = model
        self.max_tokens = max_tokens

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """The model is trained already, so this learns nothing."""
        return self

    def transform(self, texts: Iterable[str]) -> Array:
        """An array (texts, dimensions) of float32."""
        texts = [] if isinstance(texts, str) else list(texts)
        if not texts or not all(isinstance(text, str) for text in texts):
            raise ValueError('Give a list of one or more texts, as in ["Oil prices fell."].')
        network = Network(self.model, self.max_tokens)
        with VectorStore(network.fingerprint) as store:
            vectors = {text: store.get(text) for text in texts}
            lacking = [text for text, vector in vectors.items() if vector is None]
            # The bar appears only for a long wait. An explorer shows its own from `tracked`.
            bar = {"total": len(lacking), "unit": "text", "delay": 2, "file": sys.stdout}
            for text in tqdm(tracked(TASK, lacking), TASK, **bar):
                vectors[text] = store.put(text, network.encode(text))
        return np.array([vectors[text] for text in texts])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.two_d_array, tags.input_tags.string = False, False, True
        return tags


class Network:
    """A model's two files. They are loaded only once a text has to be encoded."""

    def __init__(self, model: str | os.PathLike[str], max_tokens: int) -> None:
        if not isinstance(max_tokens, Integral) or not 3 <= max_tokens <= MOST_TOKENS:
            raise ValueError(f"max_tokens must be from 3 to {MOST_TOKENS}, not {max_tokens!r}.")
        self._max_tokens: int = int(max_tokens)
        self._tokenizer_file: Path = _locate(model, FILES[0])
        self._model_file: Path = _locate(model, FILES[1])
        digest = hashlib.sha256(str(self._max_tokens).encode())
        for path in (self._tokenizer_file, self._model_file):
            digest.update(path.read_bytes())
        self.fingerprint: str = digest.hexdigest()

    def encode(self, text: str) -> Array:
        # One text at a time needs no padding, and on a CPU it is as quick as a batch.
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], "i8")
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        wanted = {entry.name: inputs[entry.name] for entry in self._session.get_inputs()}
        mean = self._session.run(None, wanted)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizers = _extra("tokenizers")
        cut = {"max_length": self._max_tokens, "strategy": "LongestFirst", "direction": "Right"}
        try:
            recipe = json.loads(self._tokenizer_file.read_bytes())
            recipe |= {"padding": None, "truncation": cut | {"stride": 0}}
            tokenizer = tokenizers.Tokenizer.from_str(json.dumps(recipe))
        except Exception as error:
            raise EncoderError(f"{self._tokenizer_file} is not a tokenizer: {error}") from error
        # From tokenizers 1.0 on, only the compiled form encodes.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @cached_property
    def _session(self) -> Any:
        runtime = _extra("onnxruntime")
        options = runtime.SessionOptions()
        # A thread that spins while it waits takes the processor from other students' kernels.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            return runtime.InferenceSession(self._model_file, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise EncoderError(f"{self._model_file} is not an ONNX model: {error}") from error


def _locate(model: str | os.PathLike[str], name: str) -> Path:
    if os.environ.get("TEXTCAT_GRADING") or os.environ.get("NBGRADER_EXECUTION"):
        sys.audit("textcat.withheld", "model")
        raise EncoderError("No model is available at grading.")
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise EncoderError(f"{folder} has no {name}. A model needs {' and '.join(FILES)}.")
        return folder / name
    hub = _extra("huggingface_hub")
    try:
        return Path(hub.try_to_load_from_cache(str(model), name) or _download(str(model), name))
    except Exception as error:
        raise EncoderError(
            f"{model} is not a folder, and its {name} could not be fetched from the Hugging Face "
            f"Hub ({str(error).strip().splitlines()[0]}). Without a network, put "
            f"{' and '.join(FILES)} in a folder, and give that folder's path."
        ) from error


def _download(model: str, name: str) -> str:
    if os.environ.get("TEXTCAT_OFFLINE", "0") not in ("", "0"):
        raise OSError("downloads are switched off")
    return _extra("huggingface_hub").hf_hub_download(model, name)


def _extra(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise EncoderError(
            f"The sentence encoder needs {package}, which cannot be imported ({error}). Install "
            "the `embeddings` extra, or run: pip install onnxruntime tokenizers huggingface_hub"
        ) from error
