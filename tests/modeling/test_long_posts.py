"""The whole of a long post is read, and what is not read is warned about."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from stanceosaurus_hf import StanceConfig, StanceModel, StanceScorer
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.modeling.text import text_pair, tokenize_rows
from stanceosaurus_hf.modeling.windows import BOTH_SIDES, CLAIM_CUT, CONTEXT_CUT, POST_CUT, Reading, read_rows

CLAIM = "tea cures colds"
FILLER = "lovely soup for lunch. " * 30


@pytest.fixture(scope="module")
def model(tiny_encoder):
    torch.manual_seed(0)
    model = StanceModel.from_encoder(tiny_encoder(), max_tokens=40, pooling="mean", predict_leaning=True).eval()
    torch.nn.init.normal_(model.classifier.weight, std=0.2)
    return model


def read(model, row, **limits):
    return read_rows([{"claim": CLAIM} | row], model.tokenizer, model.config, **limits)[0]


def texts_of(model, window):
    """The claim and the post that a window holds."""
    return model.tokenizer.decode(window["input_ids"][1:-1]).split("[SEP]", 1)


@given(
    st.lists(st.sampled_from(["no that is fake. ", "soup ", "नहीं। ", "假的。", "x" * 30, "? "]), max_size=40).map(
        "".join
    )
)
def test_every_character_of_a_post_is_in_a_window(model, text):
    reading = read(model, {"text": text})
    posts = [texts_of(model, window)[1] for window in reading.windows[1:] or reading.windows]
    assert "".join(posts).replace(" ", "") == text.replace(" ", "")
    assert reading.warnings == [] and all(len(window["input_ids"]) <= 40 for window in reading.windows)


@pytest.mark.parametrize("limit", [39, 40])
@pytest.mark.parametrize("parent", ["", "z" * 3])
def test_warnings_and_passages_come_exactly_when_something_is_cut(model, limit, parent):
    for claim, post in [("q" * one, "j" * other) for one in range(14, 24) for other in range(1, 25)]:
        reading = read(model, {"claim": claim, "text": post, "parent_text": parent}, max_tokens=limit)
        claim_read, second_read = texts_of(model, reading.windows[0])
        assert (CLAIM_CUT in reading.warnings) == (claim_read != claim)
        assert (CONTEXT_CUT in reading.warnings) == (not second_read.endswith(parent))
        assert (len(reading.windows) > 1) == (not second_read.startswith(post))


def test_a_post_that_fits_is_read_as_in_training_whatever_its_context(model):
    row = {"claim": CLAIM, "text": "no that is fake", "parent_text": FILLER}
    reading = read(model, row)
    assert reading.windows == [tokenize_rows([row], model.tokenizer, model.config)[0] | {"domain_ids": -1}]
    decision = reading.decide([{"stances": np.ones(5) / 5}], list(STANCES))
    assert (decision.warning, decision.doubtful) == (CONTEXT_CUT, False)


def test_words_after_very_many_links_are_read(model):
    reading = read(model, {"text": f"https://example.org/{'a' * 2000} no that is fake"})
    assert texts_of(model, reading.windows[-1])[1] == "HTTPURL no that is fake"


def test_beyond_the_most_windows_both_ends_are_read(model):
    reading = read(model, {"text": f"yes it is true. {FILLER * 4} no that is fake"}, max_windows=4)
    posts = [texts_of(model, window)[1] for window in reading.windows]
    assert len(posts) == 4 and posts[1].startswith("yes") and posts[3].endswith("fake")
    assert reading.warnings == [POST_CUT]


@pytest.mark.parametrize(
    "peaks, windows, warning",
    [
        ([("supporting", 0.99), ("irrelevant", 0.9), ("refuting", 0.85)], [2], BOTH_SIDES),
        ([("supporting", 0.65), ("refuting", 0.7)], [0], BOTH_SIDES),
        ([("querying", 0.9), ("supporting", 0.65), ("supporting", 0.7)], [2], None),
        ([("irrelevant", 0.99), ("querying", 0.85)], [1], None),
        ([("irrelevant", 0.99), ("discussing", 0.7), ("irrelevant", 0.99)], [1], None),
        ([("refuting", 0.5), ("discussing", 0.9)], [0, 1], None),
    ],
)
def test_which_windows_decide(peaks, windows, warning):
    table = [np.array([peak if label == name else (1 - peak) / 4 for label in STANCES]) for name, peak in peaks]
    decision = Reading([{}] * len(peaks), []).decide([{"stances": chances} for chances in table], list(STANCES))
    assert decision.outputs["stances"] == pytest.approx(np.array(table)[windows].mean(0))
    assert (decision.warning, decision.doubtful) == (warning, warning is not None)


def test_labels_of_ones_own_get_the_mean():
    outputs = [{"stances": np.array(chances)} for chances in ([0.9, 0.1], [0.7, 0.3])]
    assert Reading([{}, {}], []).decide(outputs, ["pro", "con"]).outputs["stances"] == pytest.approx([0.8, 0.2])


def test_the_scorer_and_the_pipeline_read_long_posts_alike(model, tmp_path):
    model.save_pretrained(tmp_path)
    rows = [
        {"claim": CLAIM, "text": FILLER + "no that is fake"},
        {"claim": CLAIM, "text": FILLER + "is there a source ?"},
        {"claim": CLAIM, "text": "yes", "quoted_text": FILLER},
        {"claim": FILLER, "text": FILLER},
        {"claim": CLAIM, "text": None, "quoted_text": "cats can vote"},
    ]
    scored = StanceScorer(tmp_path, "float32").predict(rows, states=True)
    assert [result["warning"] for result in scored] == [None, None, CONTEXT_CUT, CLAIM_CUT, None]
    assert scored[0]["p_refuting"] != scored[1]["p_refuting"] and scored[0]["states"].shape == (2, 32)
    detect = pipeline("stance-detection", model=str(tmp_path))
    for batch_size in (1, 3):
        for ours, piped in zip(scored, detect(rows, batch_size=batch_size), strict=True):
            assert piped["scores"] == pytest.approx({label: ours[f"p_{label}"] for label in STANCES}, abs=1e-4)
            assert all(piped[name] == ours[name] for name in ("warning", "needs_review", "leaning"))
    cut = detect(rows[:2], truncation=True)
    assert cut[0] == cut[1] and (cut[0]["warning"], cut[0]["needs_review"]) == (POST_CUT, True)
    assert detect({"claim": CLAIM, "text": FILLER[:69]}, truncation=True, max_length=16)["warning"] == POST_CUT


def test_a_quoted_post_is_context_unless_it_is_the_parent_too():
    row = {"claim": "c", "text": "t", "parent_text": "p", "quoted_text": "q www.a.org"}
    assert text_pair(row, StanceConfig(), "|")[1] == "t | Quoting: q HTTPURL | In reply to: p"
    assert text_pair(row | {"quoted_text": "p"}, StanceConfig(), "|")[1] == "t | In reply to: p"
    assert text_pair(row, StanceConfig(use_context=False), "|")[1] == "t"
