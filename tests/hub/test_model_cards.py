import json
import shutil

import pytest
import yaml
from huggingface_hub import ModelCard

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.corpora.catalogue import load_corpus
from stanceosaurus_hf.hub import bundled_cards
from stanceosaurus_hf.hub.export import export_model
from stanceosaurus_hf.hub.model_card import Notes, render_card
from stanceosaurus_hf.hub.training_facts import facts_from_run
from stanceosaurus_hf.pretrained.loading import bundled_card, bundled_models, load_config
from stanceosaurus_hf.training.recipe import Recipe
from stanceosaurus_hf.training.run import run_recipe


def test_a_stance_card_fills_itself_from_the_run(runs):
    card = ModelCard.load(runs / "stance/README.md")
    scores = json.loads((runs / "stance/run.json").read_text())["scores"]["test"]["ans"]
    indexed = {(result.dataset_type, result.metric_name): result.metric_value for result in card.data.eval_results}
    assert indexed == pytest.approx(
        {("ans", "Macro F1"): scores["macro_f1"], ("ans", "Micro F1"): scores["micro_f1"]}, abs=1e-4
    )
    assert (card.data.datasets, card.data.language, card.data.base_model) == (["ans"], ["en"], None)
    corpus = load_corpus("ans")
    for expected in (f"| 40 | {corpus.terms} |", corpus.citation, "zheng-etal-2022", "| `posts` | 40 | Not recorded"):
        assert expected in card.text
    for expected in ("`querying`", "| `learning_rate` | `0.01` |", "| `lora.r` | `2` |", "not a verdict"):
        assert expected in card.text


def test_a_veracity_card_leads_with_the_score_without_fact_checkers(runs):
    record = json.loads((runs / "veracity/run.json").read_text())
    record["scores"]["test"]["claims"]["macro_f1"] = 0.987
    record["scores"]["test"]["claims-no-fact-checks"]["macro_f1"] = 0.123
    card = ModelCard(render_card(load_config(runs / "veracity"), facts_from_run(record)))
    lead = card.text.split("<!-- summary -->\n")[1].splitlines()
    assert lead[0].startswith("**Without fact-checkers' pages**") and "macro F1 is **12.3**" in lead[0]
    assert "98.7" in lead[2]
    assert card.data.eval_results[0].dataset_config == "claims-no-fact-checks"
    assert "| `alpha` | `false`, `mixed`, `true` |" in card.text


def test_only_a_model_that_the_stock_pipeline_runs_has_its_tag(runs):
    stance, veracity = (ModelCard.load(runs / task / "README.md") for task in ("stance", "veracity"))
    assert (stance.data.pipeline_tag, stance.data.license) == ("text-classification", "unknown")
    assert veracity.data.pipeline_tag == "other" and "text-classification" not in str(veracity)


@pytest.mark.parametrize("name", bundled_models())
def test_a_bundled_card_has_a_licence_and_a_language(name):
    header = ModelCard.load(bundled_card(name)).data
    assert header.license not in (None, "unknown") and "en" in header.language


def test_a_cards_languages_come_from_the_notes_or_else_the_corpora(runs):
    config, facts = load_config(runs / "stance"), facts_from_run(json.loads((runs / "stance/run.json").read_text()))
    config.languages = None
    assert ModelCard(render_card(config, facts)).data.language == ["ar"]
    assert ModelCard(render_card(config, facts, Notes(languages=["hi", "ar"]))).data.language == ["hi", "ar"]


def test_a_public_encoder_is_the_base_model(tiny_stance_model):
    config = load_config(tiny_stance_model)
    config.backbone_name = "FacebookAI/roberta-base"
    assert ModelCard(render_card(config)).data.base_model == "FacebookAI/roberta-base"


def test_labels_stay_text(tiny_encoder):
    config = StanceModel.from_encoder(tiny_encoder(), labels=["<b>`pro`", "{{ 6 * 7 }}"]).config
    assert "- `<b> pro `\n- `{{ 6 * 7 }}`" in render_card(config)


def test_further_training_keeps_the_earlier_terms_and_not_the_scores(runs, data_dir, tmp_path):
    settings = {"model": {"start_from": str(runs / "stance")}, "training": {"max_steps": 1, "save_strategy": "no"}}
    run_recipe(Recipe.from_dict(settings | {"output_dir": tmp_path, "train": [data_dir / "posts.jsonl"]}))
    card, corpus = ModelCard.load(tmp_path / "README.md"), load_corpus("ans")
    assert corpus.terms in card.text and corpus.citation in card.text
    assert card.data.datasets == ["ans"] and not card.data.eval_results


def test_a_lost_card_is_written_again_from_the_run(runs, tmp_path):
    shutil.copytree(runs / "stance", tmp_path / "run", ignore=shutil.ignore_patterns("README.md"))
    export_model(tmp_path / "run", tmp_path / "repo")
    assert (tmp_path / "repo/README.md").read_text() == load_model(runs / "stance")[0].card


def test_notes_complete_a_bundled_card(runs, tmp_path, monkeypatch):
    def render(notes):
        (tmp_path / "notes/stance.yaml").write_text(yaml.safe_dump(notes))
        return bundled_cards.render_bundled_card("stance")

    (tmp_path / "notes").mkdir()
    monkeypatch.setattr("stanceosaurus_hf.pretrained.loading.BUNDLED", runs)
    monkeypatch.setattr(bundled_cards, "shipped", lambda _: tmp_path)
    notes = {"lead": "A tiny model.", "limits": ["It is tiny."], "license": "mit"}
    with pytest.raises(ValueError, match="terms of posts are unknown"):
        render(notes)
    source = {"title": "Model-written posts", "terms": "MIT.", "made_from": ["emergent"]}
    card = ModelCard(render(notes | {"sources": {"posts": source}}))
    assert (card.data.license, card.data.datasets) == ("mit", ["ans", "emergent"])
    for expected in ("A tiny model.", "- It is tiny.", "| Model-written posts | 40 | MIT. [Emergent"):
        assert expected in card.text


@pytest.mark.parametrize("name", bundled_models())
def test_the_bundled_cards_are_current(name):
    assert bundled_card(name).read_text(encoding="utf-8") == bundled_cards.render_bundled_card(name)


@pytest.mark.pretrained
@pytest.mark.parametrize("name", ["veracity", "stance"])
def test_a_bundled_model_carries_its_card(name):
    assert load_model(name)[0].card == bundled_card(name).read_text(encoding="utf-8")
