"""An encoder with only `pytorch_model.bin` is refused, and the way round it in docs/training.md works."""

from pathlib import Path

import pytest
import torch
from transformers import BertweetTokenizer, RobertaConfig, RobertaModel

from stanceosaurus_hf import StanceModel, StanceScorer

DOCS = Path(__file__).parents[2] / "docs" / "training.md"


def write_like_bertweet(folder):
    folder.mkdir(parents=True)
    (folder / "vocab.txt").write_text("".join(f"{letter}{end} 1\n" for letter in "aeinost" for end in ("", "@@")))
    (folder / "bpe.codes").write_text("q z 1\n")
    BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes")).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    model = RobertaModel(RobertaConfig(vocab_size=32, max_position_embeddings=130, type_vocab_size=1, **sizes))
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return model


def test_the_documented_conversion_makes_bertweet_load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    original = write_like_bertweet(Path("vinai/bertweet-base"))
    write_like_bertweet(Path("vinai/bertweet-large"))
    with pytest.raises(OSError, match="safetensors"):
        StanceModel.from_encoder("vinai/bertweet-base")

    section = DOCS.read_text(encoding="utf-8").partition("### BERTweet's weights")[2]
    exec(section.split("```python\n")[1].split("```")[0], {})
    model = StanceModel.from_encoder("vinai/bertweet-base")
    assert torch.equal(model.get_input_embeddings().weight, original.get_input_embeddings().weight)
    model.save_pretrained("stance-model")
    results = StanceScorer("stance-model", "float32").predict(["no tea", "it is so " * 200], claim="tea is to toast")
    assert [result["stance"] in model.config.label_names for result in results] == [True, True]
