"""Fetches a Llama-shaped model with SmolLM's tokenizer from Hugging Face, and writes it as llama.cpp reads it.

Usage: to_gguf.py MODEL FOLDER
"""

import json
import re
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

folder = Path(
    snapshot_download(
        sys.argv[1], local_dir=sys.argv[2], allow_patterns=["config.json", "token*.json", "model.safetensors"]
    )
)
config, tokenizer, chat = (
    json.loads((folder / f"{n}.json").read_text()) for n in ("config", "tokenizer", "tokenizer_config")
)
writer, heads = gguf.GGUFWriter(folder / "model.gguf", "llama"), config["num_attention_heads"]
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
writer.add_token_types(
    [gguf.TokenType.CONTROL if n in special else gguf.TokenType.NORMAL for n in range(len(vocabulary))]
)
writer.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

data = np.memmap(folder / "model.safetensors", mode="r")
start = 8 + int(data[:8].view("<u8")[0])
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, entry in json.loads(data[8:start].tobytes()).items():
    if name == "__metadata__":
        continue
    assert entry["dtype"] == "BF16"
    first, end = entry["data_offsets"]
    tensor = (data[start + first : start + end].view("<u2").astype("<u4") << 16).view("<f4").reshape(entry["shape"])
    if rotated := re.search(r"([qk])_proj", name):  # llama.cpp rotates neighbours, not halves
        count = heads if rotated[1] == "q" else config["num_key_value_heads"]
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    writer.add_tensor(
        names.get_name(name, try_suffixes=[".weight"]), tensor if tensor.ndim == 1 else tensor.astype("<f2")
    )
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
