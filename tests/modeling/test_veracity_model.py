import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, VeracityConfig
from stanceosaurus_hf.modeling.veracity_text import is_fact_check

HEADS = ["single_task", "multi_task", "label_embedding"]
VARIANTS = [
    {"encoder": "average", "evidence": "none", "metadata": []},
    {"encoder": "bilstm", "evidence": "average", "head": "multi_task"},
    {"encoder": "bilstm", "evidence": "ranked"},
    {"encoder": "average", "lexical_share": 0.5},
    {"encoder": "average", "lexical_share": 0.5, "evidence": "none"},
    {"encoder": "bert", "matching_size": 16, "head": "single_task"},
    *(
        {"encoder": kind, "matching_size": 16}
        for kind in ("bert", "roberta", "xlm-roberta", "deberta-v2", "modernbert")
    ),
]
every_variant = pytest.mark.parametrize(
    "settings", VARIANTS, ids=lambda settings: "-".join(map(str, settings.values()))
)
ROW = {
    "claim": "cats can vote",
    "site": "alpha",
    "evidence": ["yes it is true", "no", "soup for lunch"],
    "tags": ["food"],
}


def run(model, tokenizer, rows):
    return model(**model.collator(tokenizer)(model.encode_rows(rows, tokenizer)))


def own_columns(model, site):
    return torch.tensor([owner == site for owner, _ in model.config.site_labels])


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("reload", [False, True])
def test_another_sites_label_is_never_predicted(build_veracity, veracity_rows, head, reload, tmp_path):
    model, tokenizer = build_veracity(head=head)
    rows = [row for row in veracity_rows if row["site"] == "zeta"]
    layer = model.head.heads[0].labels if head == "single_task" else model.head.labels
    layer.bias.data[:3] = 1e6  # alpha's labels
    before = run(model, tokenizer, rows).logits
    if reload:
        model.save_pretrained(tmp_path)
        model, tokenizer = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    logits = run(model, tokenizer, rows).logits
    torch.testing.assert_close(logits, before)
    assert logits.softmax(-1)[:, own_columns(model, "alpha")].count_nonzero() == 0
    assert {model.config.id2label[index] for index in logits.argmax(-1).tolist()} <= {"zeta: false", "zeta: true"}


@pytest.mark.parametrize("loss", ["cross_entropy", "weighted_cross_entropy", "class_balanced_focal"])
@pytest.mark.parametrize("reload", [False, True])
def test_another_sites_label_receives_no_loss(build_veracity, veracity_rows, loss, reload, tmp_path):
    model, tokenizer = build_veracity("average")
    if reload:
        model.save_pretrained(tmp_path)
        model = AutoModel.from_pretrained(tmp_path)
    args = ClassBalancedTrainingArguments(output_dir=str(tmp_path), loss=loss, use_cpu=True)
    rows = [row for row in veracity_rows if row["site"] == "zeta"]
    trainer = ClassBalancedTrainer(model, args, train_dataset=rows, processing_class=tokenizer)
    value = trainer.compute_loss(model, trainer.data_collator(trainer.train_dataset))
    value.backward()
    moved = model.head.labels.weight.grad.abs().sum(1) + model.head.labels.bias.grad.abs()
    assert value.isfinite()
    assert torch.equal(moved > 0, own_columns(model, "zeta"))


@every_variant
def test_padding_changes_nothing(build_veracity, settings):
    model, tokenizer = build_veracity(**settings)
    long = "the moon has shops " * 40
    wide = {
        "claim": long,
        "site": "zeta",
        "evidence": [long] * 6,
        "tags": ["food", "roads", "new"],
        "speaker": "a mayor",
    }
    alone, padded = run(model, tokenizer, [ROW]), run(model, tokenizer, [ROW, wide])
    torch.testing.assert_close(padded.logits[:1], alone.logits, atol=1e-3, rtol=1e-4)
    assert padded.evidence_weights[0, 3:].count_nonzero() == 0


@every_variant
def test_order_of_evidence_and_tags_changes_nothing(build_veracity, settings):
    model, tokenizer = build_veracity(**settings)
    row = ROW | {"tags": ["food", "roads"]}
    output = run(model, tokenizer, [row, row | {"evidence": row["evidence"][::-1], "tags": ["roads", "food"]}])
    torch.testing.assert_close(output.logits[0], output.logits[1], atol=1e-3, rtol=1e-4)
    torch.testing.assert_close(output.evidence_weights[0], output.evidence_weights[1].flip(0), atol=1e-4, rtol=1e-4)


@every_variant
def test_claim_without_evidence_works_alone_and_in_a_batch(build_veracity, settings):
    model, tokenizer = build_veracity(**settings)
    bare = {"claim": "tea cures colds", "site": "zeta", "label": "true"}
    alone, mixed = run(model, tokenizer, [bare]), run(model, tokenizer, [bare, ROW])
    torch.testing.assert_close(mixed.logits[:1], alone.logits, atol=1e-3, rtol=1e-4)
    assert mixed.evidence_weights[0].count_nonzero() == 0
    alone.loss.backward()
    assert all(weights.grad.isfinite().all() for weights in model.parameters() if weights.grad is not None)


@pytest.mark.parametrize(
    ("settings", "change", "matters"),
    [
        ({}, {"evidence": ["no that is fake"]}, True),
        ({"evidence": "average"}, {"evidence": ["no that is fake"]}, True),
        ({"evidence": "none"}, {"evidence": ["no that is fake"]}, False),
        ({}, {"claim": "soup"}, True),
        ({"use_claim": False}, {"claim": "soup"}, False),
        ({"metadata": ["speaker"]}, {"speaker": "A_Mayor"}, True),
        ({"metadata": ["speaker"]}, {"tags": ["roads"]}, False),
        ({"metadata": ["tags"]}, {"tags": ["roads"]}, True),
        ({"metadata": ["categories"]}, {"categories": ["local"]}, True),
        ({"metadata": ["entities"]}, {"entities": ["the moon"]}, True),
        ({}, {"reason": "it is false", "article_title": "false"}, False),
    ],
)
@pytest.mark.parametrize("lexical_share", [0, 0.5])
def test_an_input_matters_only_when_switched_on(build_veracity, settings, change, matters, lexical_share):
    logits = run(*build_veracity("average", lexical_share=lexical_share, **settings), [ROW, ROW | change]).logits
    assert torch.allclose(logits[0], logits[1], atol=1e-4) != matters


def test_unseen_metadata_values_share_one_id(build_veracity):
    rows = [ROW | {"speaker": speaker} for speaker in ("a stranger", "another stranger", "a mayor")]
    logits = run(*build_veracity("average"), rows).logits
    torch.testing.assert_close(logits[0], logits[1])
    assert not torch.allclose(logits[0], logits[2])


def test_evidence_and_metadata_are_dropped_only_in_training(build_veracity):
    model, tokenizer = build_veracity("average", dropout=0.0, evidence_dropout=1.0, metadata_dropout=1.0)
    rows = [ROW, ROW | {"evidence": [], "tags": []}]
    full, bare = run(model, tokenizer, rows).logits
    assert not torch.allclose(full, bare)
    torch.testing.assert_close(run(model.train(), tokenizer, rows).logits[0], bare)


def test_ranked_scores_are_the_weighted_sum_of_each_pairs_scores(build_veracity):
    model, tokenizer = build_veracity("average")
    together = run(model, tokenizer, [ROW])
    pairs = run(model, tokenizer, [ROW | {"evidence": [text]} for text in ROW["evidence"]]).logits
    torch.testing.assert_close(together.logits[:, :3], together.evidence_weights @ pairs[:, :3], atol=1e-4, rtol=1e-4)


def test_word_model_reloads_with_its_tokenizer(build_veracity, tmp_path):
    model, tokenizer = build_veracity("bilstm")
    model.save_pretrained(tmp_path)
    reloaded = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    rows = [ROW, {"claim": ""}]
    torch.testing.assert_close(run(*reloaded, rows).logits, run(model, tokenizer, rows).logits)


@pytest.mark.parametrize("settings", [{"head": "lel"}, {"metadata": {"reason": []}}, {"default_site": "beta"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match="Unknown"):
        VeracityConfig(sites={"alpha": ["false", "true"]}, **settings)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.snopes.com/a", True),
        ("HTTP://cms.PolitiFact.com:80/a", True),
        ("fullfact.org/a", True),
        ("https://example.com/news/fact-checker/a", True),
        ("https://notsnopes.com/a", False),
        ("https://snopes.com.example.org/a", False),
        ("https://example.com/about/snopes.com", False),
        ("http://[broken", False),
        ("", False),
    ],
)
def test_fact_checkers_are_told_by_their_address(url, expected):
    assert is_fact_check(url) is expected
