import json
import shutil

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

from stanceosaurus_hf import StanceConfig, StanceModel, load_model
from stanceosaurus_hf.labels import SCHEMES
from stanceosaurus_hf.modeling import encoders, portable
from stanceosaurus_hf.modeling.configuration_stance import LABEL_SCHEMES


def batch_of(model, rows):
    return model.collator(model.tokenizer)(model.encode_rows(rows, model.tokenizer))


@pytest.mark.parametrize("head", ["linear", "easyadapt"])
def test_every_encoder_reloads_with_the_same_logits(any_encoder, head, stance_rows, tmp_path):
    model = StanceModel.from_encoder(any_encoder, head=head, domains=["tweets", "news"]).eval()
    batch = batch_of(model, stance_rows[20:30])
    model.save_pretrained(tmp_path)
    for auto_class in (AutoModel, AutoModelForSequenceClassification):
        reloaded = auto_class.from_pretrained(tmp_path)
        assert type(reloaded) is StanceModel
        torch.testing.assert_close(reloaded(**batch).logits, model(**batch).logits)


def test_the_backbone_starts_from_the_encoder(any_encoder):
    inputs = AutoTokenizer.from_pretrained(any_encoder)("tea cures colds", return_tensors="pt")
    expected = AutoModel.from_pretrained(any_encoder)(**inputs)[0]
    torch.testing.assert_close(StanceModel.from_encoder(any_encoder).eval().backbone(**inputs)[0], expected)


def test_a_long_post_stays_within_the_encoders_own_limit(any_encoder):
    model = StanceModel.from_encoder(any_encoder, max_tokens=512)
    batch = batch_of(model, [{"claim": "tea " * 300, "text": "soup " * 300}])
    assert batch["input_ids"].shape[1] == (94 if "roberta" in model.backbone.config.model_type else 96)
    assert model(**batch).logits.isfinite().all()


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_padding_changes_nothing(any_encoder, pooling, stance_rows):
    model = StanceModel.from_encoder(any_encoder, pooling=pooling).eval()
    long = {"claim": "cats can vote", "text": "yes " * 30, "label": "supporting"}
    alone, padded = (model(**batch_of(model, rows)).logits[0] for rows in (stance_rows[:1], [stance_rows[0], long]))
    torch.testing.assert_close(alone, padded, atol=1e-5, rtol=1e-4)


def test_a_domain_leaves_the_other_blocks_without_gradient(tiny_encoder, stance_rows):
    model = StanceModel.from_encoder(tiny_encoder(), head="easyadapt", domains=["news", "tweets", "forums"])

    def blocks_with_gradient(domain):
        model.zero_grad()
        model(**batch_of(model, [row | {"domain": domain} for row in stance_rows[:4]])).loss.backward()
        return [bool(block.any()) for block in model.classifier.weight.grad.chunk(4, dim=1)]

    assert blocks_with_gradient("tweets") == [False, True, False, True]
    assert blocks_with_gradient("never seen") == [False, False, False, True]


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
def test_the_head_starts_from_an_nli_head(kind, tiny_encoder, tmp_path):
    names = {0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}
    nli = AutoModelForSequenceClassification.from_pretrained(tiny_encoder(kind), id2label=names).eval()
    nli.save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder(kind))
    tokenizer.save_pretrained(tmp_path)
    inputs = tokenizer("tea cures colds", "no that is fake", return_tensors="pt")
    model = StanceModel.from_encoder(tmp_path, head="easyadapt", domains=["news"]).eval()
    torch.testing.assert_close(model(**inputs).logits, nli(**inputs).logits[:, [1, 2, 0, 1, 1]])


def test_both_pipelines_agree(tiny_stance_model):
    ours = pipeline("stance-detection", model=str(tiny_stance_model))
    stock = pipeline("text-classification", model=str(tiny_stance_model))
    result = ours({"claim": "tea cures colds", "text": "no that is fake"})
    expected = stock({"text": "tea cures colds", "text_pair": "no that is fake"}, top_k=None)
    assert result["scores"] == pytest.approx({entry["label"]: entry["score"] for entry in expected})
    assert result["label"] == expected[0]["label"]


def test_the_pipeline_gives_the_same_in_batches(tiny_encoder, stance_rows):
    model = StanceModel.from_encoder(tiny_encoder(), head="easyadapt", domains=["tweets"], predict_leaning=True).eval()
    detect = pipeline("stance-detection", model=model, tokenizer=model.tokenizer)
    rows = stance_rows[22:27]
    for single, batched in zip(detect(rows), detect(rows, batch_size=4), strict=True):
        assert batched["scores"] == pytest.approx(single["scores"], abs=1e-5)
    assert detect([]) == []


@pytest.mark.parametrize(
    "labels, expected",
    [("3-way", ["supporting", "refuting", "other"]), (["pro", "con"], ["pro", "con"]), (None, list(SCHEMES["5-way"]))],
)
def test_labels_survive_saving(labels, expected, tiny_encoder, tmp_path):
    StanceModel.from_encoder(tiny_encoder(), labels=labels).save_pretrained(tmp_path)
    assert AutoConfig.from_pretrained(tmp_path).label_names == expected


def test_the_travelling_schemes_are_the_packages_own():
    assert {name: SCHEMES[name] for name in LABEL_SCHEMES} == LABEL_SCHEMES


@pytest.mark.parametrize(
    "settings, cause",
    [({"labels": "6-way"}, "6-way"), ({"head": "deep"}, "deep"), ({"head": "easyadapt"}, "domains")],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        StanceConfig(**settings)


def test_a_model_of_a_later_format_asks_for_an_upgrade(tiny_stance_model, tmp_path):
    config = json.loads((tiny_stance_model / "config.json").read_text()) | {"format_version": 99}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(OSError, match="upgrade"):
        load_model(tmp_path)


def test_a_bare_encoder_is_not_taken_for_a_stance_model(tiny_encoder):
    with pytest.raises(ValueError, match="not a stance or veracity model"):
        load_model(tiny_encoder())


def test_the_encoder_and_its_tokenizer_are_fetched_at_the_pinned_revision(tiny_encoder, monkeypatch):
    load, revisions = encoders.load_pretrained, []

    def recording(auto_class, name, **settings):
        revisions.append(settings["revision"])
        return load(auto_class, name, **settings)

    for module in (encoders, portable):
        monkeypatch.setattr(module, "load_pretrained", recording)
    model = StanceModel.from_encoder(tiny_encoder(), backbone_revision="a" * 40)
    assert revisions == ["a" * 40] * 2 and model.config.to_dict()["backbone_revision"] == "a" * 40


def test_an_encoder_from_the_hub_is_pinned_to_the_commit_it_came_from(tiny_encoder, tmp_path, monkeypatch):
    repo, commit = tmp_path / "models--made-up--encoder", "b" * 40
    shutil.copytree(tiny_encoder(), repo / "snapshots" / commit)
    (repo / "refs").mkdir()
    (repo / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert StanceModel.from_encoder("made-up/encoder").config.backbone_revision == commit
    assert StanceModel.from_encoder(tiny_encoder()).config.backbone_revision is None


def test_an_encoder_may_have_only_a_sentencepiece_vocabulary(tiny_encoder, stance_rows, tmp_path):
    import sentencepiece

    encoder = AutoModel.from_pretrained(tiny_encoder("deberta-v2"))
    encoder.resize_token_embeddings(100)
    encoder.save_pretrained(tmp_path)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(row["text"] for row in stance_rows),
        model_prefix=str(tmp_path / "spm"),
        vocab_size=80,
        hard_vocab_limit=False,
    )
    tokenizer, text = StanceModel.from_encoder(str(tmp_path)).tokenizer, stance_rows[0]["text"]
    assert tokenizer.decode(tokenizer(text)["input_ids"], skip_special_tokens=True) == text
