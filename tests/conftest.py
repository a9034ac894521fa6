import os
import random
import re
import runpy
import shutil
import threading
import zlib
from functools import cache, partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ENCODER_KINDS = ["bert", "roberta", "xlm-roberta", "deberta-v2", "modernbert"]
CUES = {
    "irrelevant": "lovely soup for lunch",
    "supporting": "yes it is true",
    "refuting": "no that is fake",
    "discussing": "people keep talking about it",
    "querying": "is there a source ?",
}
CLAIMS = ["the bridge is closed", "tea cures colds", "the moon has shops", "cats can vote"]


def build_tokenizer(with_segments):
    """Byte-level, so that any script survives; the test vocabulary is merged into whole words."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
    from transformers import PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    specials = {"cls_token": "[CLS]", "pad_token": "[PAD]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
    trainer = trainers.BpeTrainer(
        vocab_size=420,
        special_tokens=list(specials.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([*CUES.values(), *CLAIMS, " In reply to: Link: @USER HTTPURL"], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 0), ("[SEP]", 2)]
    )
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if with_segments else [])]
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, model_input_names=names, **specials)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    @cache
    def build(kind="bert"):
        import torch
        from transformers import AutoConfig, AutoModel

        tokenizer = build_tokenizer(with_segments=kind == "bert")
        particular = {
            "deberta-v2": {
                "relative_attention": True,
                "position_biased_input": False,
                "share_att_key": True,
                "pos_att_type": ["p2c", "c2p"],
                "norm_rel_ebd": "layer_norm",
                "position_buckets": 16,
                "pooler_hidden_size": 32,
            },
            "modernbert": {"bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2},
        }
        config = AutoConfig.for_model(
            kind,
            vocab_size=len(tokenizer),
            hidden_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=96,
            initializer_range=0.1,
            pad_token_id=tokenizer.pad_token_id,
            **particular.get(kind, {}),
        )
        folder = tmp_path_factory.mktemp(kind)
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return build


@pytest.fixture(params=ENCODER_KINDS)
def any_encoder(request, tiny_encoder):
    return tiny_encoder(request.param)


@pytest.fixture(scope="session")
def tiny_stance_model(tiny_encoder, tmp_path_factory):
    import torch

    from stanceosaurus_hf import StanceModel

    folder = tmp_path_factory.mktemp("stance-model")
    torch.manual_seed(0)
    StanceModel.from_encoder(tiny_encoder(), predict_leaning=True).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_nli_model(tiny_encoder, tmp_path_factory):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder, labels = tmp_path_factory.mktemp("nli"), dict(enumerate(["CONTRADICTION", "NEUTRAL", "ENTAILMENT"]))
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_pretrained(tiny_encoder(), id2label=labels)
    torch.nn.init.normal_(model.classifier.weight)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_encoder()).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def stance_rows():
    chance = random.Random(0)
    return [
        {
            "id": str(number),
            "claim": CLAIMS[number % 4],
            "text": f"{cue} {number}",
            "parent_text": chance.choice(["", CLAIMS[number % 4]]),
            "link_titles": chance.choice([[], ["the moon"]]),
            "domain": "tweets" if number < 25 else "news",
            "label": label,
        }
        for number, (label, cue) in enumerate(list(CUES.items()) * 8)
    ]


@pytest.fixture(scope="session")
def corpora():
    if not (folder := os.environ.get("STANCEOSAURUS_CORPORA")):
        pytest.skip("STANCEOSAURUS_CORPORA does not name a folder of corpus archives")
    return Path(folder)


# Listed out of alphabetical order, which config.json will not keep.
SCALES = {"zeta": ["false", "true"], "alpha": ["false", "mixed", "true"]}
SNIPPETS = {"false": "no that is fake", "mixed": "people keep talking about it", "true": "yes it is true"}


@pytest.fixture(scope="session")
def veracity_rows():
    """Made-up rows whose label is told by the second snippet alone."""
    return [
        {
            "id": f"{site}-{label}-{number}",
            "claim": [*CLAIMS, "soup"][number % 5],
            "site": site,
            "evidence": [
                {"title": "lunch", "snippet": "lovely soup for lunch", "url": "https://example.com/soup"},
                {"title": "", "snippet": SNIPPETS[label], "url": "https://example.org/fact-check/1"},
            ],
            "speaker": "a mayor" if number % 2 else None,
            "categories": ["local"],
            "tags": ["food", "roads"][: number % 3],
            "entities": ["The_Moon"] if number % 5 == 2 else [],
            "label": label,
        }
        for site, labels in SCALES.items()
        for label in labels
        for number in range(10)
    ]


@pytest.fixture(scope="session")
def build_veracity(tiny_encoder, veracity_rows):
    import torch

    from stanceosaurus_hf.training.veracity.lexical_fit import fit_lexical
    from stanceosaurus_hf.training.veracity.setup import new_model, scales_of

    def build(encoder="bert", **settings):
        torch.manual_seed(0)
        settings = {
            "encoder": encoder if encoder in ("bilstm", "average") else str(tiny_encoder(encoder)),
            "metadata": ["speaker", "categories", "tags", "entities"],
            "word_size": 16,
            "lstm_size": 8,
            "lexical_weights": 4096,
            **settings,
        }
        model, tokenizer = new_model(settings, scales_of(veracity_rows), veracity_rows)
        # New heads are nearly zero, and would make any two outputs look equal.
        for weights in model.head.parameters():
            torch.nn.init.normal_(weights, std=0.3)
        if model.lexical:
            fit_lexical(model, veracity_rows, 1.0)
        return model.eval(), tokenizer

    return build


@pytest.fixture(scope="session")
def tiny_veracity_model(build_veracity, tmp_path_factory):
    folder = tmp_path_factory.mktemp("veracity-model")
    model, _ = build_veracity(matching_size=16, default_site="zeta", site_names={"alpha": "Alpha Checks"})
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_finding_model():
    """Random weights, saved in the first format."""
    return Path(__file__).parent / "stored" / "format-1" / "finding"


@pytest.fixture(scope="session")
def tiny_rating_model():
    return Path(__file__).parent / "stored" / "format-1" / "veracity"


# What the stand-in encoder takes for the same word.
SYNONYMS = {"мост": "bridge", "закрыт": "closed", "гавани": "harbour", "physicians": "doctors", "walkout": "strike"}
SYNONYMS |= {"puente": "bridge", "cerrado": "closed", "puerto": "harbour"}


@pytest.fixture
def embedded(monkeypatch, tmp_path_factory):
    """Texts are near when they share words or synonyms. Gives each (encoder, text) that was embedded."""
    seen = []

    def encode(self, texts, as_queries, bar=None):
        seen.extend((self._name, text) for text in texts)
        vectors = np.full((len(texts), 384), 1e-6, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            words = [SYNONYMS.get(word, word) for word in re.findall(r"\w{4,}", text.lower())]
            vector[[zlib.crc32(word.encode()) % 384 for word in words]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setattr("stanceosaurus_hf.inference.retrieval.embedder.SentenceEncoder._encode", encode)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path_factory.mktemp("assets")))
    return seen


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: Playwright keeps an event loop running, which would get in other tests' way."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "screenshots.py"))["open_chromium"]() as browser:
        yield browser


@pytest.fixture
def weighed(monkeypatch, embedded):
    """A case's finder: "reopened" refutes, and "shut" supports. Gives the claims that were weighed."""
    from stanceosaurus_hf.modeling.configuration_finding import STANCES
    from stanceosaurus_hf.modeling.finding_results import find
    from stanceosaurus_hf.pretrained.loading import load_config

    claims, config = [], load_config("finding")

    def read(pairs):
        for _, text in pairs:
            said = "refuting" if "reopened" in text else "supporting" if "shut" in text else "irrelevant"
            yield [0.8 if stance == said else 0.05 for stance in STANCES]

    def weigh(signals):
        supports, refutes = signals[0] > 0.5, signals[3] > 0.5
        return [0.7 if (supports, refutes) == sides else 0.1 for sides in ((1, 0), (0, 1), (1, 1), (0, 0))]

    def find_rows(rows):
        claims.extend(row["claim"] for row in rows)
        return find(rows, config, read, weigh)

    finder = SimpleNamespace(find=find_rows, config=config)
    monkeypatch.setattr("stanceosaurus_hf.case.weighing.load_finder", lambda device: finder)
    return claims


@pytest.fixture
def website(tmp_path):
    """The address of a server on loopback for the files of `tmp_path`."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
