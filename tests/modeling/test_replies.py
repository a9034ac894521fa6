import numpy as np
import pytest
import torch
from transformers import pipeline

from stanceosaurus_hf import StanceModel, StanceScorer
from stanceosaurus_hf.modeling.configuration_stance import StanceConfig
from stanceosaurus_hf.modeling.normalising import name_emoji
from stanceosaurus_hf.modeling.replies import through_parents
from stanceosaurus_hf.modeling.stance_results import stance_result
from stanceosaurus_hf.modeling.text import text_pairs
from stanceosaurus_hf.modeling.windows import Decision

CLAIM = "The bridge is closed."
CONFIG = StanceConfig(composes_replies=True, predict_leaning=True)
REACTIONS = {"exactly": "supporting", "Yep,": "supporting", "not true": "refuting", "不对，": "refuting"}
ON_THE_CLAIM = {
    CLAIM: ("supporting", "other"),
    "Shut since six.": ("supporting", "other"),
    "Typical of them.": ("discussing", "supporting"),
    "It is open.": ("refuting", "other"),
    "Any source?": ("querying", "other"),
    "I like cake.": ("irrelevant", "other"),
}


def decide(rows):
    """A model that ignores the parent, and takes a bare reply at its word under any claim."""
    decisions = []
    for row in rows:
        known = ON_THE_CLAIM if row["claim"] == CLAIM else {}
        label, leaning = known.get(row["text"], (REACTIONS.get(row["text"], "irrelevant"), "other"))
        stances = np.array([0.96 if name == label else 0.01 for name in CONFIG.label_names])
        leanings = np.array([0.98 if name == leaning else 0.01 for name in ("supporting", "refuting", "other")])
        decisions.append(Decision({"stances": stances, "leanings": leanings}, None, False))
    return decisions


def result_of(text, parent, *ancestors, config=CONFIG):
    rows = [{"claim": CLAIM, "text": text, "parent_text": parent, "ancestor_texts": list(ancestors)}]
    [decision] = through_parents(rows, decide(rows), decide, config)
    assert [decision.outputs[name].sum() for name in ("stances", "leanings")] == pytest.approx([1, 1])
    return stance_result(decision.outputs["stances"], config.label_names, decision.outputs["leanings"])


@pytest.mark.parametrize(
    ("thread", "label", "side"),
    [
        (["not true", "Shut since six."], "refuting", "refuting"),
        (["not true", "It is open."], "supporting", "supporting"),
        (["@ana exactly", "It is open."], "refuting", "refuting"),
        (["exactly", "Typical of them."], "supporting", "supporting"),
        (["exactly", "Any source?"], "discussing", "other"),
        (["not true", "I like cake."], "irrelevant", "other"),
        (["Yep, it's a hoax", "It is open."], "refuting", "refuting"),
        (["不对，错了", "It is open."], "supporting", "supporting"),
        (["not true", CLAIM], "refuting", "refuting"),
        (["It is open.", "It is open."], "refuting", "refuting"),
        (["exactly", "not true", "It is open."], "supporting", "supporting"),
        (["not true", "exactly", "not true", "not true", CLAIM], "refuting", "refuting"),
        (["exactly"] * 60 + ["It is open."], "refuting", "refuting"),
    ],
)
def test_a_bare_reply_takes_its_side_through_its_parents(thread, label, side):
    result = result_of(*thread)
    assert (result["label"], result["side"]) == (label, side)


def test_a_side_against_the_replys_own_reading_is_less_sure():
    assert result_of("not true", "It is open.")["side_score"] < result_of("not true", "Shut since six.")["side_score"]


def test_a_model_without_the_setting_reads_a_reply_in_one_piece():
    assert result_of("not true", "It is open.", config=StanceConfig(predict_leaning=True))["side"] == "refuting"


def test_the_pipeline_composes_as_the_scorer_does(tiny_encoder, tmp_path):
    model = StanceModel.from_encoder(tiny_encoder(), predict_leaning=True, composes_replies=True).eval()
    with torch.no_grad():
        model.classifier.bias[model.config.label2id["refuting"]] = 8
    model.save_pretrained(tmp_path)
    rows = [
        {"claim": CLAIM, "text": "no", "parent_text": "it is open"},
        {"claim": CLAIM, "text": "no", "parent_text": "no", "ancestor_texts": ["it is open"]},
        {"claim": CLAIM, "text": "no"},
    ]
    scored = StanceScorer(tmp_path, precision="float32").predict(rows)
    assert [result["stance"] for result in scored] == ["supporting", "refuting", "refuting"]
    for size in (1, 2):
        piped = pipeline("stance-detection", model=str(tmp_path))(rows, batch_size=size)
        assert [each["score"] for each in piped] == pytest.approx([each["confidence"] for each in scored], abs=1e-3)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("👎🏽👎🏽", "thumbs down sign"),
        ("@ana 🤡 💩!", "clown face, pile of poo"),
        ("sure 🤡", "sure 🤡"),
        ("是的👍", "是的👍"),
        ("¿…?", "¿…?"),
    ],
)
def test_a_post_of_emoji_alone_is_read_as_their_names(text, read):
    assert name_emoji(text) == read
    row = {"claim": CLAIM, "text": text}
    assert text_pairs([row], StanceConfig(names_emoji=True), "|") == [(CLAIM, read)]
    assert text_pairs([row], StanceConfig(), "|") == [(CLAIM, text.replace("@ana", "@USER"))]


def test_the_last_temperature_changes_how_sure_every_interface_is_and_no_decision(tiny_encoder, tmp_path):
    torch.manual_seed(0)
    settings = {"composes_replies": True, "predict_leaning": True, "max_tokens": 32}
    model = StanceModel.from_encoder(tiny_encoder(), **settings).eval()
    with torch.no_grad():
        model.classifier.bias[model.config.label2id["refuting"]] += 3.5  # Sure enough for both rules, until divided.
    plain = {"claim": CLAIM, "text": "It is open."}
    rows = [plain, plain | {"text": "not true", "parent_text": "It is open."}, plain | {"text": "It is open. " * 30}]
    found = {}
    for temperature in (1.0, 3.0):
        model.config.last_temperature = temperature
        model.save_pretrained(folder := tmp_path / str(temperature))
        scored = StanceScorer(str(folder), "float32").predict(rows)
        found[temperature] = np.array([[row[f"p_{label}"] for label in CONFIG.label_names] for row in scored])
        piped = pipeline("stance-detection", model=model, tokenizer=model.tokenizer, device="cpu")(rows)
        assert np.array([[*row["scores"].values()] for row in piped]) == pytest.approx(found[temperature], abs=1e-3)
        logits = model(**model.tokenizer(CLAIM, plain["text"], return_tensors="pt")).logits
        assert logits.softmax(-1)[0].tolist() == pytest.approx(found[temperature][0], abs=1e-3)
    assert [CONFIG.label_names[index] for index in found[3.0].argmax(1)] == ["refuting", "supporting", "refuting"]
    roots = found[1.0] ** (1 / 3)
    assert found[3.0] == pytest.approx(roots / roots.sum(1, keepdims=True), abs=2e-3)
