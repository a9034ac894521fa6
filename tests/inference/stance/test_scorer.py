import pytest
import torch
from transformers import pipeline

from stanceosaurus_hf import StanceModel
from stanceosaurus_hf.inference.engine import hardware
from stanceosaurus_hf.inference.engine.products import int8_works
from stanceosaurus_hf.inference.language import foreign_language
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.pretrained.loading import MULTILINGUAL_FALLBACK

DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


def probabilities(results):
    return torch.tensor([[value for name, value in result.items() if name.startswith("p_")] for result in results])


def save_model(encoder, folder, **settings):
    torch.manual_seed(0)
    model = StanceModel.from_encoder(encoder, **settings)
    torch.nn.init.normal_(model.classifier.weight, std=0.3)
    model.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(
    "precision, tolerance", [("float32", 1e-4), ("float16", 5e-3), ("bfloat16", 3e-2), ("int8", 5e-2)]
)
@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_every_precision_gives_the_pipelines_probabilities(
    any_encoder, pooling, device, precision, tolerance, stance_rows, tmp_path
):
    if precision == "int8" and (device != "cpu" or "modernbert" in any_encoder.name or not int8_works(torch.float32)):
        pytest.skip("int8 does not run on this device, or for this encoder")
    save_model(any_encoder, tmp_path, pooling=pooling, head="easyadapt", domains=["tweets"])
    rows = [*stance_rows[20:30], {"claim": "cats can vote", "text": "no soup, yes tea " * 40}]
    detect = pipeline("stance-detection", model=str(tmp_path), device="cpu")
    expected = torch.tensor([list(result["scores"].values()) for result in detect(rows)])
    results = StanceScorer(tmp_path, precision, device).predict(rows)
    torch.testing.assert_close(probabilities(results), expected, atol=tolerance, rtol=0)


@pytest.mark.skipif(not int8_works(torch.float32), reason="no 8-bit products here")
@pytest.mark.parametrize("is_float32", [False, True])
def test_a_rounded_row_does_not_depend_on_its_batch(is_float32, any_encoder, stance_rows, tmp_path, monkeypatch):
    if "modernbert" in any_encoder.name:
        pytest.skip("int8 does not run for this encoder")
    if is_float32:
        monkeypatch.setattr(hardware, "fastest_float", lambda device: torch.float32)
    scorer = StanceScorer(save_model(any_encoder, tmp_path), "int8", "cpu")
    rows = [*stance_rows[:30], {"claim": "cats can vote", "text": "no soup, yes tea " * 40}]
    for row, among_others in zip(rows, scorer.predict(rows, states=True), strict=True):
        assert scorer.predict(row, states=True)["states"] == pytest.approx(among_others["states"], abs=1e-5)


def test_repeats_are_scored_once_and_each_gets_its_own_result(tiny_stance_model, monkeypatch):
    scorer, scored = StanceScorer(tiny_stance_model), []
    score_batch = scorer._score_batch
    monkeypatch.setattr(
        scorer, "_score_batch", lambda batch, states: scored.extend(batch) or score_batch(batch, states)
    )
    results = scorer.predict([{"claim": "c", "text": text} for text in ["@a no", "yes it is", "@b no", "@a no"]])
    assert len(scored) == 2
    assert results[0] == results[2] == results[3] != results[1] and results[0] is not results[2]
    assert list(results[0]) == scorer.columns
    assert scorer.predict([]) == []


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_states_are_the_last_first_token_and_an_inner_mean(any_encoder, pooling, stance_rows, tmp_path):
    model = StanceModel.from_pretrained(save_model(any_encoder, tmp_path, pooling=pooling))
    scorer, rows = StanceScorer(tmp_path, "float32"), stance_rows[:5]
    results = scorer.predict(rows, states=True)
    for result, features in zip(results, model.encode_rows(rows, model.tokenizer), strict=True):
        inputs = {name: torch.tensor([features[name]]) for name in model.tokenizer.model_input_names}
        outputs = model.backbone(**inputs, output_hidden_states=True)
        expected = torch.stack([outputs.last_hidden_state[0, 0], outputs.hidden_states[1][0].mean(0)])
        torch.testing.assert_close(torch.tensor(result.pop("states")), expected, atol=1e-4, rtol=0)
    assert results == scorer.predict(rows)


def test_a_scheme_folds_the_probabilities(tiny_stance_model, stance_rows):
    five, four = (
        StanceScorer(tiny_stance_model, scheme=scheme).predict(stance_rows[:1])[0] for scheme in (None, "4-way")
    )
    assert four["p_discussing"] == pytest.approx(five["p_discussing"] + five["p_irrelevant"], abs=2e-4)
    assert "p_irrelevant" not in four


def test_what_the_model_cannot_read_is_routed_or_warned_about(tiny_encoder, tiny_stance_model, tmp_path, monkeypatch):
    english = save_model(tiny_encoder(), tmp_path / "english", languages=["en"], review_threshold=0.0)
    rows = [{"claim": "The bridge is closed", "text": text} for text in ("यह ख़बर झूठी है", "That is not true at all")]
    warned = StanceScorer(english).predict(rows)
    assert [(bool(result["warning"]), result["needs_review"]) for result in warned] == [(True, True), (False, False)]
    monkeypatch.setitem(MULTILINGUAL_FALLBACK, str(english), str(tiny_stance_model))
    routed = StanceScorer(str(english)).predict(rows, states=True)
    assert [result["states"].shape for result in routed] == [(2, 32)] * 2
    assert [(result["model"], result["warning"]) for result in routed] == [
        (tiny_stance_model.name, None),
        ("english", None),
    ]


@pytest.mark.parametrize(
    "text, foreign",
    [
        ("lol no", False),
        ("@ana https://t.co/x 😂❤️", False),
        ("BREAKING: minister resigns #JeSuisPrêt", False),
        ("كذب", True),
        ("假的", True),
        ("Eso es mentira, ya lo desmintieron", True),
        ("bhai ye khabar bilkul jhooth hai, aisa kuch nahi hua", True),
    ],
)
def test_english_is_told_from_the_rest(text, foreign):
    assert (foreign_language(text, ("en",)) is not None) == foreign


@pytest.mark.parametrize(
    "text, parent, routed",
    [
        ("mentira", "", True),
        ("@ana faux !", "", True),
        ("jhooth", "", True),
        ("Haan bhai sach hai, bridge band hai", "", True),
        ("👎", "El puente está cerrado desde esta mañana", True),
        ("👎", "The bridge is closed", False),
        ("nope", "", False),
        ("cap lol", "", False),
        ("That is simply not true at all", "El puente está cerrado desde esta mañana", False),
    ],
)
def test_a_few_words_or_their_parent_tell_the_language(text, parent, routed, tiny_encoder, tmp_path):
    scorer = StanceScorer(save_model(tiny_encoder(), tmp_path / "english", languages=["en"]))
    result = scorer.predict({"claim": "The bridge is closed", "text": text, "parent_text": parent})
    assert ("does not read this language" in (result["warning"] or "")) == routed


def test_labels_of_the_users_own_have_no_side(tiny_encoder, stance_rows, tmp_path):
    scorer = StanceScorer(save_model(tiny_encoder(), tmp_path / "own", labels=["supporting", "other", "joking"]))
    assert {(row["side"], row["side_confidence"]) for row in scorer.predict(stance_rows)} == {(None, None)}


@pytest.mark.parametrize("settings", [{"precision": "int4"}, {"device": "abacus"}, {"scheme": "9-way"}])
def test_bad_settings_are_named(settings, tiny_stance_model):
    with pytest.raises(ValueError, match=next(iter(settings.values()))):
        StanceScorer(tiny_stance_model, **settings)
