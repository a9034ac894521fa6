import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from stanceosaurus_hf.inference.verify.finder import Finder
from stanceosaurus_hf.modeling.modeling_finding import FindingModel
from stanceosaurus_hf.pretrained.adapters import save_adapter
from stanceosaurus_hf.pretrained.loading import load_model

ROWS = [
    {"claim": "tea cures colds", "evidence": ["no that is fake", "yes it is true", "is there a source ?"]},
    {"claim": "cats can vote", "evidence": [{"title": "lunch", "snippet": "people keep talking about it"}]},
    {"claim": "cats can vote"},
]
STORED_ODDS = [0.27986, 0.24517, 0.2033, 0.27167]


def odds(results):
    return [chance for result in results for chance in result["finding_probabilities"].values()]


@pytest.fixture
def nli_encoder(tiny_encoder, tmp_path):
    labels = {0: "contradiction", 1: "neutral", 2: "entailment"}
    model = AutoModelForSequenceClassification.from_pretrained(tiny_encoder(), id2label=labels)
    model.save_pretrained(tmp_path / "nli")
    AutoTokenizer.from_pretrained(tiny_encoder()).save_pretrained(tmp_path / "nli")
    return model.eval(), tmp_path / "nli"


def test_a_stored_model_gives_the_same_finding(tiny_finding_model):
    assert odds(Finder(tiny_finding_model, "float32").find(ROWS[:1])) == pytest.approx(STORED_ODDS, abs=1e-4)


@pytest.mark.parametrize("batch_size", [1, 2])
def test_the_pipeline_agrees_with_the_engine(tiny_finding_model, batch_size):
    check = pipeline("claim-finding", model=str(tiny_finding_model), batch_size=batch_size)
    assert odds(check(ROWS)) == pytest.approx(odds(Finder(tiny_finding_model, "float32").find(ROWS)), abs=1e-4)


def test_the_pipeline_takes_a_pair_and_top_k(tiny_finding_model):
    ranked = pipeline("claim-finding", model=str(tiny_finding_model))(tuple(ROWS[0].values()), top_k=2)
    assert [entry["label"] for entry in ranked] == ["supported", "insufficient"]
    assert [entry["score"] for entry in ranked] == pytest.approx(sorted(STORED_ODDS)[:1:-1], abs=1e-4)


def test_a_new_model_gives_its_nli_models_answers(nli_encoder):
    nli, folder = nli_encoder
    model = FindingModel.from_encoder(folder).eval()
    features = model.encode_rows([{"claim": "tea cures colds", "text": "no that is fake"}], model.tokenizer)
    logits = model(**model.collator(model.tokenizer)(features)).logits[0]
    expected = nli(**model.tokenizer("no that is fake", "tea cures colds", return_tensors="pt")).logits[0]
    assert logits.tolist() == pytest.approx(expected[[1, 2, 0, 1, 1]].tolist(), abs=1e-5)


def test_a_tuned_encoder_is_stored_in_the_same_form(nli_encoder, tmp_path):
    from peft import LoraConfig

    from stanceosaurus_hf.pretrained.adapters import add_adapter

    base = FindingModel.from_encoder(nli_encoder[1])
    rows = [{"claim": "tea cures colds", "text": "no that is fake", "label": "refuting"}]
    batch = base.collator(base.tokenizer)(base.encode_rows(rows, base.tokenizer))
    before = base.eval()(**batch).logits
    model = add_adapter(base, LoraConfig(r=2)).eval()
    model(**batch).loss.backward()
    torch.optim.Adam([weights for weights in model.parameters() if weights.requires_grad], 0.01).step()
    save_adapter(model, tmp_path / "tuned")
    after = load_model(tmp_path / "tuned")[0](**batch).logits
    assert torch.allclose(after, model(**batch).logits, atol=0.01) and not torch.allclose(after, before, atol=0.01)


def test_other_kinds_of_model_are_refused(tiny_rating_model, tiny_encoder):
    with pytest.raises(ValueError, match="not a finding model"):
        Finder(tiny_rating_model)
    with pytest.raises(ValueError, match="not an NLI model"):
        FindingModel.from_encoder(tiny_encoder())
