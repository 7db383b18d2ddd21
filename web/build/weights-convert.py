"""Downloads a dense Granite 4.0 model's safetensors, and writes them as one GGUF file.

usage: weights-convert.py REPOSITORY QUANTISATION OUT

llama.cpp's own converter needs PyTorch and Transformers, which are several times the size of the model.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Tensor = NDArray[np.float32]
Quantisation = gguf.GGMLQuantizationType
ARCHITECTURE = gguf.MODEL_ARCH.GRANITE


def read_tensors(folder: Path) -> Iterator[tuple[str, Tensor]]:
    """NumPy has no bfloat16, so the safetensors package cannot hand it these."""
    stored = gguf.utility.SafetensorsLocal(folder / "model.safetensors")
    with stored as tensors:
        for name, tensor in tensors.items():
            if tensor.dtype != "BF16":
                sys.exit(f"{name} is {tensor.dtype}, and only BF16 can be converted")
            yield name, gguf.dequantize(tensor.mmap_bytes(), Quantisation.BF16).reshape(tensor.shape)


def paired_for_rope(weights: Tensor, heads: int) -> Tensor:
    """Transformers rotates the two halves of a head, and llama.cpp its neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def as_llama_layers(name: str, tensor: Tensor, config: dict[str, Any]) -> dict[str, Tensor]:
    if "shared_mlp.input_linear" in name:
        halves = zip(("gate_proj", "up_proj"), np.split(tensor, 2), strict=True)
        return {name.replace("shared_mlp.input_linear", f"mlp.{part}"): half for part, half in halves}
    if "q_proj" in name:
        tensor = paired_for_rope(tensor, config["num_attention_heads"])
    if "k_proj" in name:
        tensor = paired_for_rope(tensor, config["num_key_value_heads"])
    return {name.replace("shared_mlp.output_linear", "mlp.down_proj"): tensor}


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    texts, kinds = zip(*(tokens[number] for number in range(len(tokens))), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)  # and the chat template


def convert(repository: str, quantisation: Quantisation, out: Path) -> None:
    folder = Path(snapshot_download(repository))
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    writer.add_name(repository.partition("/")[2])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for stored_name, stored in read_tensors(folder):
        for name, tensor in as_llama_layers(stored_name, stored, config).items():
            kind = quantisation if tensor.ndim > 1 else Quantisation.F32
            writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(sys.argv[1], Quantisation[sys.argv[2]], Path(sys.argv[3]))
