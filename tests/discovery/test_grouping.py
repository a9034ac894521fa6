import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from stanceosaurus_hf.discovery import linkage as grouping
from stanceosaurus_hf.discovery.linkage import group_texts, word_vectors
from stanceosaurus_hf.discovery.statements import best_by_words, flaws, sentences


def clusters(seed, count, topics, noise):
    chance = np.random.default_rng(seed)
    truth = chance.integers(topics, size=count)
    vectors = chance.normal(size=(topics, 48))[truth] + noise * chance.normal(size=(count, 48))
    return normalize(vectors).astype(np.float32), truth


@pytest.mark.parametrize("seed", range(3))
def test_one_block_is_scipys_average_linkage(seed):
    vectors, truth = clusters(seed, 200, 20, noise=1.2)
    words = word_vectors([f"{topic} {1000 + number % 7}" for number, topic in enumerate(truth)])
    distances = 1 - 0.8 * vectors @ vectors.T - 0.2 * (words @ words.T).toarray()
    expected = fcluster(linkage(squareform(distances, checks=False), "average"), 1 - 0.42, "distance")
    assert 20 < len(set(expected)) < 150
    assert adjusted_rand_score(expected, group_texts(vectors, words, 0.2, 0.42)) == 1


def test_groups_gather_across_blocks_and_no_larger_matrix_is_made(monkeypatch):
    sizes, link = [], grouping._link
    monkeypatch.setattr(grouping, "_link", lambda matrix, *rest: sizes.append(len(matrix)) or link(matrix, *rest))
    vectors, truth = clusters(0, 1500, 120, noise=0.4)
    found = group_texts(vectors, sparse.csr_array((1500, 1), dtype=np.float32), 0, 0.6, block=100)
    assert max(sizes) <= 100 and adjusted_rand_score(truth, found) > 0.98


@pytest.mark.filterwarnings("error")
def test_identical_vectors_and_wordless_texts_make_one_group():
    vectors = np.full((50, 4), 0.5, np.float32)
    assert not group_texts(vectors, word_vectors(["?"] * 50), 0.5, 0.3, block=10).any()


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("RT @desk: BREAKING: Bridge closed in #Porto https://t.co/x", ["Bridge closed in Porto"]),
        ("@a @b 🚨 The ferry sank. Stay safe! #ferry #news", ["The ferry sank.", "Stay safe!"]),
        ("Gov. Okoro left the U.S. at 9 a.m. today via @desk", ["Gov. Okoro left the U.S. at 9 a.m. today"]),
        ("So sad “@desk: The ferry sank at noon #ferry #news”", ["So sad", "The ferry sank at noon"]),
        ("@a Look RT @desk: BREAKING: The “Ana” sank", ["Look", "The “Ana” sank"]),
        ("@a #FerrySank #Porto https://t.co/x", []),
        ("The ferry sank https://t.co/x via @a @b", ["The ferry sank"]),
        ("FALSE: The ferry sank", ["The ferry sank"]),
        ("大桥关闭了。请转发！", ["大桥关闭了。", "请转发！"]),
        ("https://example.org 🙂", []),
    ],
)
def test_a_post_gives_plain_sentences(post, expected):
    assert sentences([post]) == expected


@pytest.mark.parametrize(
    "worse",
    [
        "Has the harbour ferry sunk today?",
        "Reports that the harbour ferry sank are false",
        "The harbour ferry sank and then…",
        "And the harbour ferry sank today",
        "I saw the harbour ferry sink today",
    ],
)
def test_a_plain_statement_is_preferred(worse):
    assert flaws(worse) > flaws("The harbour ferry sank this morning") == 0


def test_words_alone_choose_the_plain_sentence_on_the_groups_topic():
    options = ["Please share this with everyone", "Did the harbour ferry sink?", "The harbour ferry sank at noon"]
    assert best_by_words(dict.fromkeys(options, 0)) == options[2]
