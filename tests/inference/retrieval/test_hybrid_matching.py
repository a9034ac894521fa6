import sqlite3
from contextlib import closing

import numpy as np
import pytest

from stanceosaurus_hf.inference.language import is_english, is_romanised_hindi
from stanceosaurus_hf.inference.retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder
from stanceosaurus_hf.inference.retrieval.hybrid import HybridIndex
from stanceosaurus_hf.inference.retrieval.keywords import KeywordIndex, keywords
from stanceosaurus_hf.inference.retrieval.matching import ClaimMatcher, Matching
from stanceosaurus_hf.inference.retrieval.vector_cache import cached_vectors, user_cache
from stanceosaurus_hf.notes import collecting

BRIDGE, TEA = "The harbour bridge has been closed", "Nettle tea cures the common cold"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("#HarbourBridge", "the harbour bridges"),
        ("5,000 vaccines", "5000 vaccinated"),
        ("Inundación", "inundacion"),
        ("المدرسة", "مدرسه"),
        ("Прививки", "прививка"),
    ],
)
def test_spellings_of_a_word_are_one_keyword(one, other):
    assert keywords(one) == keywords(other) != []


def test_scripts_without_spaces_and_with_vowel_signs_give_words():
    assert keywords("大桥关闭 iPhone") == ["大桥", "桥关", "关闭", "iphon"]
    assert keywords("पुल बंद है") == ["पुल", "बंद"]


@pytest.mark.parametrize("count", [1, 3, 500])
def test_a_rare_word_counts_the_same_in_any_list(count):
    index = KeywordIndex([f"{number} bridge" for number in range(count)])
    assert index.scores(["0", "0", "absent"]).tolist() == pytest.approx([1] + [0] * (count - 1))


def test_shared_words_decide_between_claims_of_equal_meaning(embedded):
    matcher = ClaimMatcher(["Bus 12 has crashed", "Bus 47 has crashed"], Matching(min_similarity=-1))
    [[(first, nearer), (_, further)]] = matcher.predict(["Number 47 crashed this morning"])
    assert first == 1 and nearer > further


def test_only_a_pair_of_english_texts_gets_the_english_encoder(embedded):
    matcher = ClaimMatcher([BRIDGE, TEA], Matching())
    assert [claim for claim, _ in matcher.predict(["They closed the harbour bridge"])[0]] == [0]
    assert {name for name, _ in embedded} == {ENGLISH_ENCODER}
    embedded.clear()
    assert [claim for claim, _ in matcher.predict(["Мост в гавани закрыт"])[0]] == [0]
    assert {name for name, _ in embedded} == {SENTENCE_ENCODER}


def test_a_posts_similarities_do_not_depend_on_its_batch(embedded):
    index, posts = HybridIndex([BRIDGE, "Мост закрыт на ремонт", TEA]), ["Мост в гавани закрыт", "Bridge closed", "?"]
    alone = np.vstack([index.compare([post]).similarities() for post in posts])
    assert index.compare(posts).similarities() == pytest.approx(alone, abs=1e-6)


def test_claims_are_embedded_once_across_runs_and_posts_are_not_kept(embedded):
    first = ClaimMatcher([BRIDGE, TEA], Matching()).predict(["Harbour bridge closed"])
    embedded.clear()
    assert ClaimMatcher([BRIDGE, TEA], Matching()).predict(["Harbour bridge closed"]) == first
    assert [text for _, text in embedded] == ["Harbour bridge closed"]


def test_a_damaged_cache_costs_only_a_warning(embedded):
    user_cache().parent.mkdir()
    user_cache().write_text("not a database " * 100)
    with collecting() as notes:
        assert ClaimMatcher([BRIDGE], Matching()).predict([BRIDGE]) == [[(0, 1.0)]]
    assert "Cannot keep vectors" in notes.texts[0]


def test_vectors_stored_in_format_1_are_read(tmp_path, request):
    with closing(sqlite3.connect(tmp_path / "vectors.sqlite")) as database:
        database.executescript((request.path.parent / "stored" / "vectors-1.sql").read_text())
    [vector] = cached_vectors(tmp_path / "vectors.sqlite", "encoder", ["text"], pytest.fail)
    assert vector.tolist() == [0.5, -1]


def test_a_candidate_must_stand_out_from_the_crowd_and_more_so_in_a_crowded_list():
    similarities = np.array([[0.6, 0.9, 0.8, *[0.5] * 50]])
    assert Matching().choose(similarities) == [[(1, 0.9), (2, 0.8)]]
    assert Matching().choose(similarities[:, :4]) == [[(1, 0.9), (2, 0.8), (0, 0.6), (3, 0.5)]]
    assert Matching().choose(np.array([[1, 0.45]])) == [[(0, 1)]]
    assert Matching(nearest=1).choose(similarities[:, :4]) == Matching(margin=0.05).choose(similarities) == [[(1, 0.9)]]
    assert Matching(min_similarity=0.95).choose(similarities) == [[]]


def test_a_post_that_quotes_one_claim_at_length_keeps_its_second():
    assert Matching().choose(np.array([[2.5, 0.7, *[0.2] * 50]])) == [[(0, 1.0), (1, 0.7)]]


def test_a_named_encoder_serves_every_language(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    name, posts = str(tiny_encoder()), ["the bridge is closed", "Мост в гавани закрыт", "https://example.org"]
    encoder = SentenceEncoder(name)
    cosines = HybridIndex([BRIDGE, TEA], name).compare(posts).cosines
    assert cosines == pytest.approx(encoder.embed(posts) @ encoder.embed([BRIDGE, TEA]).T, abs=0.02)
    assert not cosines[2].any()


@pytest.mark.parametrize(
    ("text", "english", "hindi"),
    [
        ("The bridge was closed by the city", True, False),
        ("lol", True, False),
        ("Cierran el puente del puerto por grietas", False, False),
        ("Nimbu pani se flu theek ho jata hai", False, True),
        ("bhai ye news bilkul fake hai", False, True),
        ("पुल बंद हो गया है", False, False),
    ],
)
def test_english_and_romanised_hindi_are_told_apart(text, english, hindi):
    assert (is_english(text), is_romanised_hindi(text)) == (english, hindi)
