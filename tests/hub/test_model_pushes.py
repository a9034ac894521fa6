"""`save_pretrained`, `push_to_hub` and `Trainer.push_to_hub` give one repo."""

import pytest
from hub_processes import probabilities
from huggingface_hub import ModelCard
from peft import LoraConfig
from transformers import AutoModel

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, load_model


def train_and_push_every_way(start, rows, folder, name, lora):
    model = AutoModel.from_pretrained(start)
    args = ClassBalancedTrainingArguments(
        folder / "run", num_train_epochs=2, learning_rate=0.01, use_cpu=True, push_to_hub=True, hub_model_id=name
    )
    trainer = ClassBalancedTrainer(model, args, None, rows, rows, peft_config=LoraConfig(r=2) if lora else None)
    (folder / "run/predictions").mkdir()
    (folder / "run/predictions/test.jsonl").write_text("somebody's post")
    trainer.train()
    model.save_pretrained(folder / "saved")
    model.push_to_hub(f"{name}-model")
    model.save_pretrained(folder / "pushed", push_to_hub=True, repo_id=f"{name}-flag")
    trainer.push_to_hub()
    batch = model.collator(model.tokenizer)(model.encode_rows(rows[:3], model.tokenizer))
    return model.eval()(**batch).logits.softmax(-1).flatten().tolist(), trainer.state.best_metric


@pytest.mark.parametrize("lora", [False, True])
def test_every_way_gives_the_same_repo(lora, tiny_stance_model, stance_rows, with_package, hub, leaks, tmp_path):
    name = f"tester/tuned-{lora}"
    expected, best = with_package(train_and_push_every_way, tiny_stance_model, stance_rows, tmp_path, name, lora)
    saved = {path.name: path.read_bytes() for path in (tmp_path / "saved").iterdir()}
    assert {"README.md", "model.safetensors", "tokenizer.json", "pipeline_stance.py"} < saved.keys()
    assert not leaks(saved)
    for repo_id in (name, f"{name}-model", f"{name}-flag"):
        repo = hub.repos["model", repo_id]
        card = saved["README.md"].replace(b"FOLDER_OR_HUB_ID", repo_id.encode())
        assert repo.files == saved | {"README.md": card, ".gitattributes": b""}
        assert all(names == repo.files.keys() for names in repo.history)
    assert len(hub.repos["model", name].history) > 1
    assert ModelCard(saved["README.md"].decode()).data.eval_results[0].metric_value == pytest.approx(best, abs=1e-4)
    assert with_package(probabilities, name, stance_rows[:3])[1][15:] == pytest.approx(expected, abs=1e-5)


def push_with_fields(start, folder):
    model, _ = load_model(start)
    model.push_to_hub("tester/tagged", tags=["news"], private=True)
    args = ClassBalancedTrainingArguments(folder, use_cpu=True, hub_model_id="tester/fields")
    ClassBalancedTrainer(model, args).push_to_hub(blocking=False, tags="news", license="mit").result()


def test_card_arguments_are_kept(runs, with_package, hub, tmp_path):
    with_package(push_with_fields, runs / "stance", tmp_path)
    tagged, fields = (
        ModelCard(hub.repos["model", f"tester/{name}"].files["README.md"].decode()).data
        for name in ("tagged", "fields")
    )
    assert {"news", "stance-detection"} <= set(tagged.tags) & set(fields.tags)
    assert fields.license == "mit" and fields.eval_results
    assert hub.repos["model", "tester/tagged"].private
