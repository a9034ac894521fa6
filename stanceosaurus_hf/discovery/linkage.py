"""Groups texts by average linkage over sentence vectors and TF-IDF, in memory that grows with the texts alone."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

from ..inference.retrieval.keywords import keywords

BLOCK = 3000  # the most groups that are all compared with each other
# With several blocks, the surest merges come first, so that a group gathers across borders before it takes strangers.
_STRICTER_BY = (0.2, 0.1, 0, 0, 0)


def word_vectors(texts: Sequence[str]) -> sparse.csr_array:
    try:
        return sparse.csr_array(TfidfVectorizer(analyzer=keywords, binary=True, dtype=np.float32).fit_transform(texts))
    except ValueError:  # no text has a word
        return sparse.csr_array((len(texts), 1), dtype=np.float32)


def group_texts(
    vectors: np.ndarray,
    words: sparse.csr_array,
    word_share: float,
    threshold: float,
    block: int = BLOCK,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> np.ndarray:
    """Each text's group, numbered from 0. Two groups merge while their texts' mean similarity reaches `threshold`.

    That mean is the product of the groups' mean vectors, so a group is as cheap to compare as a text.
    """
    groups = np.arange(len(vectors))
    for turn, stricter in enumerate(_STRICTER_BY):
        progress(turn, len(_STRICTER_BY))
        sizes = np.bincount(groups)
        means = sparse.csr_array((1 / sizes[groups], (groups, np.arange(len(groups)))), dtype=np.float32)
        mean_vectors, mean_words = (means @ vectors, means @ words) if turn else (vectors, words)
        all_at_once = len(sizes) <= block
        merged = np.arange(len(sizes))
        for part in _blocks(mean_vectors, np.arange(len(sizes)), block, seed=turn):
            similarities = (1 - word_share) * (mean_vectors[part] @ mean_vectors[part].T)
            similarities += word_share * (mean_words[part] @ mean_words[part].T).toarray()
            merged[part] = part[_link(similarities, sizes[part], threshold + (0 if all_at_once else stricter))]
        groups = np.unique(merged, return_inverse=True)[1][groups]
        del mean_vectors  # before the next turn's are made
        if all_at_once:
            break
    progress(len(_STRICTER_BY), len(_STRICTER_BY))
    return groups


def _blocks(vectors: np.ndarray, numbers: np.ndarray, most: int, seed: int) -> Iterator[np.ndarray]:
    """Halves the vectors until each part is small enough. Each seed draws other borders."""
    if len(numbers) <= most:
        yield numbers
        return
    sample = np.random.default_rng(seed).choice(numbers, min(len(numbers), 500), replace=False)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal vectors may be cut anywhere
        first, second = KMeans(2, n_init=1, max_iter=5, random_state=seed).fit(vectors[sample]).cluster_centers_
    along = (vectors @ (first - second))[numbers]  # and not the rows first, which would copy them
    # Between the two centres, unless that would only shave a few off.
    cut = np.clip(np.mean(along < (first @ first - second @ second) / 2), 0.25, 0.75)
    for half in np.split(numbers[np.argsort(along, kind="stable")], [max(1, int(cut * len(numbers)))]):
        yield from _blocks(vectors, half, most, seed)


def _link(similarities: np.ndarray, sizes: np.ndarray, threshold: float) -> np.ndarray:
    """For each group, the one that it ends up in. The nearest-neighbour chain: SciPy's cannot start from groups."""
    sizes = sizes.astype(np.float32)
    np.fill_diagonal(similarities, -np.inf)
    closed = np.zeros(len(sizes), np.float32)  # -inf for a group that is merged away, or has no neighbour left
    owners = np.arange(len(sizes))
    for start in range(len(sizes)):
        chain: list[int] = []
        while chain or not closed[start]:
            chain = chain or [start]
            last = chain[-1]
            row = similarities[last] + closed
            nearest = int(row.argmax())
            if row[nearest] < threshold:
                closed[chain.pop()] = -np.inf
            elif nearest in chain or (len(chain) > 1 and row[chain[-2]] >= row[nearest]):
                kept, gone = sorted((chain.pop(), chain.pop()))
                total = sizes[kept] + sizes[gone]
                mean = (sizes[kept] * similarities[kept] + sizes[gone] * similarities[gone]) / total
                similarities[kept] = similarities[:, kept] = mean
                sizes[kept], closed[gone], owners[owners == gone] = total, -np.inf, kept
            else:
                chain.append(nearest)
    return owners
