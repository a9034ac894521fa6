import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoTokenizer

from stanceosaurus_hf import StanceConfig
from stanceosaurus_hf.modeling.normalising import normalise_text
from stanceosaurus_hf.modeling.text import text_pair, tokenize_rows


@pytest.mark.parametrize(
    "text, expected",
    [
        ("@ana_1 @bo see https://t.co/x1 now", "@USER see HTTPURL now"),
        ("cc @ana.bsky.social, u/some-one and @bo@example.social.", "cc @USER, @USER and @USER."),
        ("write to ana@example.org or www.example.org/a", "write to ana@example.org or HTTPURL"),
        ("you/me\n\tmenu/soup", "you/me menu/soup"),
        ("half an emoji \ud83d", "half an emoji"),
        ("देखो@ana नहीं", "देखो@USER नहीं"),
    ],
)
def test_users_and_urls_are_replaced(text, expected):
    assert normalise_text(text) == expected


@pytest.mark.parametrize("text", ["यह ख़बर झूठी है", "هٰذَا خَبَرٌ كاذب", "👩‍👩‍👧 🇮🇳 ❤️", "می‌خواهم"])
def test_scripts_and_emoji_reach_the_encoder_whole(text, tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder())
    config = StanceConfig(backbone_config=AutoConfig.from_pretrained(tiny_encoder()))
    [features] = tokenize_rows([{"claim": "", "text": text}], tokenizer, config)
    assert tokenizer.decode(features["input_ids"], skip_special_tokens=True) == text


@given(st.text())
def test_normalising_twice_is_normalising_once(text):
    assert normalise_text(normalise_text(text)) == normalise_text(text)


def test_context_follows_the_post_and_can_be_turned_off():
    row = {"claim": "c", "text": "t", "parent_text": "p", "link_titles": ["a", "", None]}
    assert text_pair(row, StanceConfig(), "|") == ("c", "t | Link: a | In reply to: p")
    assert text_pair(row, StanceConfig(use_context=False), "|") == ("c", "t")


def test_truncation_cuts_the_context_before_the_post(tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder(), truncation_side="left")
    config = StanceConfig(backbone_config=AutoConfig.from_pretrained(tiny_encoder()), max_tokens=32)
    row = {"claim": "cats can vote", "text": "no that is fake", "parent_text": "soup " * 200}
    [features] = tokenize_rows([row], tokenizer, config)
    assert len(features["input_ids"]) == 32
    assert tokenizer.decode(features["input_ids"]).startswith("[CLS]cats can vote[SEP]no that is fake [SEP]")


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match="'claim'"):
        text_pair({"text": "t"}, StanceConfig(), "|")


@pytest.mark.parametrize(
    "topic", ["Atheism", "vaping", "Hillary Clinton", "Legalization of Abortion", "The EU", "Same-Sex Marriage"]
)
def test_a_bare_topic_is_read_as_support_for_it(topic):
    row = {"claim": topic, "text": "a post"}
    assert text_pair(row, StanceConfig(reads_topics=True), "|")[0] == f"I support {topic}."
    assert text_pair(row, StanceConfig(), "|")[0] == topic


@pytest.mark.parametrize(
    "claim", ["Masks work", "Bridge Closed", "MASKS WORK", "Vaccines Cause Autism", "Elvis Lives.", "大桥关闭了", ""]
)
def test_a_short_claim_is_no_topic(claim):
    assert text_pair({"claim": claim, "text": "a post"}, StanceConfig(reads_topics=True), "|")[0] == claim
