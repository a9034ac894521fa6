"""Fits the linear part of a veracity model: a penalised logistic regression for each site, all solved together."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax
from tqdm.auto import tqdm

from ...modeling.modeling_veracity import VeracityModel
from ...modeling.veracity_lexical import lexical_features
from ...modeling.veracity_text import passages_of
from .data import Rows, without_evidence

_MOST_STEPS = 80
# A word in one claim alone says little, and such words are most of all.
_LEAST_CLAIMS_A_WORD = 2
# Mentions are few and strong, so their weights are solved in larger units, which the penalty holds back less.
_MENTION_UNIT = 3.0


@dataclass
class _Site:
    words: sparse.csr_array  # [rows, words]
    keys: torch.Tensor  # [words, labels]: what each weight is filed under in the model
    mentions: np.ndarray  # [rows, labels, kinds]
    start: np.ndarray  # [rows, labels]: the scores before this fit
    truth: np.ndarray  # [rows, labels], one-hot


@torch.no_grad()
def fit_lexical(model: VeracityModel, rows: Rows, penalty: float) -> None:
    """Adds to the weights, and penalises only what it adds, so that fine-tuning keeps what the model knew."""
    assert model.lexical is not None
    if model.config.evidence != "none":
        rows = rows + without_evidence([row for row in rows if passages_of(row)])
    sites = [
        _read_site(model, site, own)
        for site in tqdm(model.config.domains, desc="Reading words", unit=" sites", delay=2)
        if (own := [row for row in rows if row["site"] == site])
    ]
    kinds = len(model.lexical.mentions)
    ends = np.cumsum([kinds, *(site.keys.numel() for site in sites)])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = penalty / 2 * weights @ weights, penalty * weights
        mention_weights, *by_site = np.split(weights.astype(np.float32), ends[:-1])
        mention_gradient, *gradient_by_site = np.split(gradient, ends[:-1])
        for site, word_weights, word_gradient in zip(sites, by_site, gradient_by_site, strict=True):
            scores = site.start + site.words @ word_weights.reshape(site.keys.shape) + site.mentions @ mention_weights
            log_chances = log_softmax(scores, axis=1)
            errors = np.exp(log_chances) - site.truth
            loss -= (log_chances * site.truth).sum(dtype=float)
            word_gradient += (site.words.T @ errors).ravel()
            mention_gradient += np.tensordot(errors, site.mentions)
        return loss, gradient

    with tqdm(total=_MOST_STEPS, desc="Fitting words", unit=" steps", delay=2) as bar:
        solution = minimize(
            loss_and_gradient,
            np.zeros(ends[-1]),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: bar.update(),
            options={"maxiter": _MOST_STEPS, "maxcor": 6},
        )
    weights = torch.from_numpy(solution.x).float()
    model.lexical.mentions += _MENTION_UNIT * weights[:kinds]
    model.lexical.add(torch.cat([site.keys.flatten() for site in sites]), weights[kinds:])


def _read_site(model: VeracityModel, site: str, rows: Rows) -> _Site:
    scorer, config = model.lexical, model.config
    assert scorer is not None
    features = [lexical_features(row, site, config) for row in rows]
    ids, columns, counts = np.unique(
        np.concatenate([feature["lexical_ids"] for feature in features]), return_inverse=True, return_counts=True
    )
    row_starts = np.cumsum([0, *(len(feature["lexical_ids"]) for feature in features)])
    words = sparse.csr_array((np.concatenate([feature["lexical_values"] for feature in features]), columns, row_starts))
    own = [index for index, (owner, _) in enumerate(config.site_labels) if owner == site]
    keys = scorer.keys_of(torch.from_numpy(ids.astype(np.int64)), torch.tensor(scorer.label_hashes)[own])
    mentions = np.stack([feature["mentions"] for feature in features])
    start = words @ scorer.look_up(keys).numpy() + mentions @ scorer.mentions.numpy()
    truth = np.array([[row["label"] == label for label in (config.sites or {})[site]] for row in rows], np.float32)
    common = np.flatnonzero(counts >= _LEAST_CLAIMS_A_WORD)
    return _Site(words[:, common], keys[common], _MENTION_UNIT * mentions, start, truth)
