"""Writes english.bin: a vector for each common English word, distilled from all-MiniLM-L6-v2.

    pip install numpy onnxruntime huggingface_hub "tokenizers<1"
    python distil.py

The look-alike rule was tuned on this table, so measure the rule again after changing it.
"""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
CASED_MODEL = "google-bert/bert-base-cased"  # only its list of words is used
DIMENSIONS = 96
BATCH = 256
HERE = Path(__file__).parent

Vectors = NDArray[np.float32]


def vocabulary(tokenizer: Tokenizer) -> list[str]:
    """The model's whole words and those of extra-words.txt, commonest first, without proper names or plurals."""
    ranks = tokenizer.get_vocab()
    cased = set(Path(hf_hub_download(CASED_MODEL, "vocab.txt")).read_text(encoding="utf-8").split())
    words = [
        word for word in sorted(ranks, key=ranks.__getitem__) if word.isascii() and word.isalpha() and len(word) > 1
    ]
    words = [word for word in words if word in cased or word.capitalize() not in cased]
    known = dict.fromkeys(words + (HERE / "extra-words.txt").read_text(encoding="ascii").split())
    return [word for word in known if not (word.endswith("s") and word[:-1] in known and word != "news")]


def embed(tokenizer: Tokenizer, words: list[str]) -> Vectors:
    """Gives the model each word as a sentence of its own."""
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx", revision=REVISION))
    tokenizer.enable_padding()
    batches = []
    for start in range(0, len(words), BATCH):
        encoded = tokenizer.encode_batch(words[start : start + BATCH])
        ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0]
        batches.append((states * mask[..., None]).sum(axis=1))
    return unit(np.concatenate(batches))


def unit(vectors: Vectors) -> Vectors:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def packed(vectors: Vectors) -> bytes:
    """Keeps the principal components, as whole numbers from -7 to 7, plus 8, two to a byte."""
    centred = vectors - vectors.mean(axis=0)
    components = np.linalg.svd(centred, full_matrices=False).Vh[:DIMENSIONS]
    reduced = centred @ components.T
    levels = (np.round(reduced / np.abs(reduced).max(axis=1, keepdims=True) * 7) + 8).astype(np.uint8)
    return (levels[:, 0::2] << 4 | levels[:, 1::2]).tobytes()


if __name__ == "__main__":
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
    words = vocabulary(tokenizer)
    (HERE / "english.bin").write_bytes(" ".join(words).encode() + b"\n" + packed(embed(tokenizer, words)))
