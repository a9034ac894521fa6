import pytest
import torch
from transformers import AutoModel

from stanceosaurus_hf import VeracityConfig
from stanceosaurus_hf.modeling.veracity_lexical import LexicalScorer, lexical_features
from stanceosaurus_hf.modeling.veracity_results import verify_batch
from stanceosaurus_hf.training.veracity.lexical_fit import fit_lexical
from stanceosaurus_hf.training.veracity.setup import continued_model, new_model, scales_of

SETTINGS = {"encoder": "average", "word_size": 8, "lexical_share": 0.9, "lexical_weights": 2**18}


def rated(site, label, number):
    evidence = [f"The story about topic{number} was rated {label}"]
    return {
        "id": str(number),
        "site": site,
        "label": label,
        "claim": f"story about topic{number}",
        "evidence": evidence,
    }


def fitted(rows, sites=None, **settings):
    torch.manual_seed(0)
    model, tokenizer = new_model(SETTINGS | settings, scales_of(rows) | (sites or {}), rows)
    fit_lexical(model, rows, 1.0)
    return model.eval(), tokenizer


@pytest.mark.parametrize(
    ("claim", "passage", "named"),
    [
        ("tea cures colds", {"snippet": "tea: Mostly False!"}, ["verdict: mostly false"]),
        ("tea cures colds", {"url": "https://example.org/rulings/half-true/"}, ["half-true"]),
        ("tea cures colds", {"title": "a falsehood about tea"}, []),
        ("a false flag", {"title": "a false flag"}, []),
        ("tea \ud83d", {"title": "??? (c++)"}, ["(c++)"]),
    ],
)
def test_a_label_is_mentioned_by_its_whole_name_and_not_by_the_claims_words(claim, passage, named):
    labels = ["false", "verdict: mostly false", "half-true", "???", "(c++)"]
    config = VeracityConfig(sites={"a": labels}, sentence_encoder="average")
    mentions = lexical_features({"claim": claim, "evidence": [passage]}, "a", config)["mentions"]
    assert [label for label, strengths in zip(labels, mentions, strict=True) if strengths.any()] == named


def test_a_site_without_examples_follows_the_label_that_its_evidence_names():
    rows = [rated("big", ["false", "true"][number % 2], number) for number in range(40)]
    model, tokenizer = fitted(rows, {"new": ["baloney", "ham", "sound"]})
    asked = [rated("new", label, 99) for label in ("sound", "baloney", "ham")]
    assert [result["label"] for result in verify_batch(model, tokenizer, asked)] == ["sound", "baloney", "ham"]


def test_the_word_before_a_labels_name_can_overturn_it():
    def row(number):
        label = ["true", "false"][number % 2]
        # Every row has the same words, so only their order tells.
        evidence = f"story about topic{number}: " + (
            "barely news, yet true" if label == "true" else "news, yet barely true"
        )
        return rated("a", label, number) | {"evidence": [evidence]}

    asked = [row(98), row(99)]
    for mention_contexts, distinct in ((False, 1), (True, 2)):
        model, tokenizer = fitted([row(number) for number in range(40)], mention_contexts=mention_contexts)
        assert len({result["label"] for result in verify_batch(model, tokenizer, asked)}) == distinct
    assert [result["label"] for result in verify_batch(model, tokenizer, asked)] == ["true", "false"]


def test_a_passage_that_quotes_the_claim_names_its_label_more_strongly():
    config = VeracityConfig(sites={"a": ["false", "true"]}, sentence_encoder="average", mention_contexts=True)
    row = {"claim": "hot tea cures colds", "evidence": ["hot tea cures colds: false", "colds cures tea hot: true"]}
    quoted, shuffled = lexical_features(row, "a", config)["mentions"].sum(1)
    assert quoted == pytest.approx(2 * shuffled)


def test_evidence_that_shares_the_claims_words_weighs_most(veracity_rows):
    row = {"claim": "tea cures colds", "evidence": ["soup", "tea cures colds, they say", "tea"]}
    (result,) = verify_batch(*fitted(veracity_rows), [row])
    assert [passage["snippet"] for passage in result["evidence"]] == ["tea cures colds, they say", "tea", "soup"]
    assert sum(passage["weight"] for passage in result["evidence"]) == pytest.approx(1, abs=1e-3)


def test_weights_survive_saving_and_new_sites_and_labels(veracity_rows, tmp_path):
    model, tokenizer = fitted(veracity_rows)
    model.save_pretrained(tmp_path)
    rows = [row for row in veracity_rows if row["site"] == "zeta"]
    grown, _ = continued_model({"start_from": tmp_path}, {"zeta": ["bogus"], "new": ["a", "b"]}, rows)

    def logits(model):
        return model.eval()(**model.collator(tokenizer)(model.encode_rows(rows, tokenizer))).logits

    torch.testing.assert_close(logits(AutoModel.from_pretrained(tmp_path)), logits(model))
    torch.testing.assert_close(logits(grown)[:, -2:], logits(model)[:, -2:])
    assert logits(model).softmax(-1)[:, :3].count_nonzero() == 0


def test_a_second_fit_keeps_what_its_rows_do_not_touch(veracity_rows):
    model, tokenizer = fitted(veracity_rows)
    fit_lexical(model, [rated("zeta", ["false", "true"][number % 2], number) for number in range(6)], 1.0)
    results = verify_batch(model, tokenizer, veracity_rows)
    assert [result["label"] for result in results] == [row["label"] for row in veracity_rows]


def test_a_bare_claim_gets_its_sites_commonest_label():
    rows = [rated("a", "true" if number % 5 == 0 else "false", number) for number in range(50)]
    (result,) = verify_batch(*fitted(rows), [{"claim": "story about soup"}])
    assert result["probabilities"]["false"] == pytest.approx(0.8, abs=0.06)


def test_weights_add_up_by_key_and_the_smallest_make_room():
    scorer = LexicalScorer(VeracityConfig(sites={"a": ["x"]}, lexical_weights=3))
    asked = torch.tensor([1, 4, 7, 8, 9, 50], dtype=torch.int32)
    scorer.add(asked[[2, 1]], torch.tensor([1.0, 0.5]))
    assert scorer.look_up(asked).tolist() == [0, 0.5, 1, 0, 0, 0]
    scorer.add(asked[[4, 2, 0]], torch.tensor([-2.0, 3.0, 0.75]))
    assert scorer.look_up(asked).tolist() == [0.75, 0, 4, 0, -2, 0]
