"""Fits a finding model's two small layers over cached states, each pulled towards a plain rule."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from samples import NEITHER, Row
from states import States
from torch import Tensor

from stanceosaurus_hf.modeling.configuration_finding import FINDINGS, STANCES
from stanceosaurus_hf.modeling.finding_results import SIGNALS, ClaimEvidence, Pair, Stances, select_evidence
from stanceosaurus_hf.modeling.finding_text import CUES
from stanceosaurus_hf.modeling.modeling_finding import FindingModel

FOLDS = 5
STATE_PENALTIES = (30.0, 100.0, 300.0, 1000.0, 10000.0)
RULE_PENALTY = 0.1
# What the layers do before they have seen any data.
NLI_SCALE = 0.5
CUE_RULE = {
    ("irrelevant", "overlap"): -2.0,
    ("querying", "only_asks"): 8.0,
    ("discussing", "hearsay"): 1.0,
    ("refuting", "denial"): 2.0,
    ("supporting", "assent"): 1.0,
}
WEIGHING_RULE = {
    "supported": {"first_supporting": 2.5, "second_supporting": 0.5, "joint_supporting": 3.5, "bias": -2.0},
    "refuted": {"first_refuting": 2.5, "second_refuting": 0.5, "joint_refuting": 3.5, "bias": -2.0},
    "conflicting": {"both": 10.0, "bias": -3.5},
    "insufficient": {},
}
STANCES_OF = {"supported": {"supporting"}, "refuted": {"refuting"}, "insufficient": NEITHER}


@dataclass
class Layer:
    weight: Tensor
    bias: Tensor

    def __call__(self, inputs: Tensor) -> Tensor:
        return inputs @ self.weight.T + self.bias

    def weigh(self, signals: list[float]) -> list[float]:
        return self(torch.tensor(signals)).softmax(-1).tolist()


def fold_of(claim: str) -> int:
    return zlib.crc32(claim.encode()) % FOLDS


def as_stances(pairs: Sequence[Pair], logits: Tensor) -> Stances:
    chances = logits.softmax(-1).tolist()
    return {pair: dict(zip(STANCES, row, strict=True)) for pair, row in zip(pairs, chances, strict=True)}


def labelled_pairs(rows: Sequence[Row], selections: Sequence[ClaimEvidence]) -> dict[Pair, set[str]]:
    """Every pair that is read, with its right stances if known. Excerpts read together take the claim's."""
    right: dict[Pair, set[str]] = {pair: set() for selection in selections for pair in selection.pairs}
    for row, selection in zip(rows, selections, strict=True):
        for excerpt in selection.candidates:
            if sum(other.passage == excerpt.passage for other in selection.candidates) == 1:
                right[selection.pair(excerpt)] = (
                    right[selection.pair(excerpt)] or row["evidence"][excerpt.passage]["stances"]
                )
        if len(selection.together) == len(selection.candidates) > 1 and "conflicting" not in row["findings"]:
            right[selection.pair(*selection.together)] = set().union(*(STANCES_OF[name] for name in row["findings"]))
    return right


def mask_of(answers: Sequence[set[str]], names: Sequence[str]) -> Tensor:
    return torch.tensor([[name in right for name in names] for right in answers])


def loss_of(logits: Tensor, right: Tensor) -> Tensor:
    """Minus the logarithm of the probability of any right answer, summed."""
    return (logits.logsumexp(-1) - logits.masked_fill(~right, -1e4).logsumexp(-1)).sum()


def minimise(objective: Callable[[], Tensor], parameters: list[Tensor]) -> None:
    optimiser = torch.optim.LBFGS(parameters, max_iter=80, history_size=10, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        loss = objective()
        loss.backward()
        return loss

    optimiser.step(step)


def fit_classifier(nli: Layer, inputs: Tensor, right: Tensor, penalty: float) -> Layer:
    """A free map of the NLI head's answers and of the cues, and a strongly penalised one of the whole state."""
    cues = len(CUES)
    centred = Layer(nli.weight - nli.weight.mean(0), nli.bias - nli.bias.mean())
    cue_rule = torch.tensor([[CUE_RULE.get((stance, cue), 0.0) for cue in CUES] for stance in STANCES])
    mean, spread = inputs[:, cues:].mean(0), inputs[:, cues:].std(0).clamp(min=0.02)
    shapes = [(len(STANCES), width) for width in (len(STANCES), cues, 1, len(mean))]
    of_nli, of_cues, bias, of_state = changes = [torch.zeros(shape, requires_grad=True) for shape in shapes]

    def layer() -> Layer:
        mixing = NLI_SCALE * torch.eye(len(STANCES)) + of_nli
        state = of_state / (spread * penalty**0.5)
        weight = mixing @ centred.weight + torch.cat([cue_rule + of_cues, state], 1)
        return Layer(weight, mixing @ centred.bias + bias[:, 0] - state @ mean)

    def objective() -> Tensor:
        rules = RULE_PENALTY * (of_nli.square().sum() + of_cues.square().sum())
        return loss_of(layer()(inputs), right) + rules + of_state.square().sum()

    minimise(objective, changes)
    with torch.no_grad():
        return layer()


def fit_weighing(signals: Tensor, right: Tensor) -> Layer:
    rule = torch.tensor(
        [[WEIGHING_RULE[finding].get(name, 0.0) for name in (*SIGNALS, "bias")] for finding in FINDINGS]
    )
    change = torch.zeros_like(rule, requires_grad=True)

    def layer() -> Layer:
        return Layer((rule + change)[:, :-1], (rule + change)[:, -1])

    minimise(lambda: loss_of(layer()(signals), right) + change.square().sum(), [change])
    with torch.no_grad():
        return layer()


def fit_heads(model: FindingModel, states: States, rows: Sequence[Row]) -> tuple[float, list[dict[str, float]]]:
    """Sets the layers of a model that still has the head of its tuning.

    Returns the penalty that cross-validation by claim chose, and each row's findings from layers fitted without it.
    """
    nli = Layer(model.classifier.weight.detach().clone(), model.classifier.bias.detach().clone())
    selections = select_evidence(rows, model.config)
    answers = labelled_pairs(rows, selections)
    pairs = list(answers)
    inputs, right = states.head_inputs(pairs), mask_of(list(answers.values()), STANCES)
    known, folds = right.any(1), torch.tensor([fold_of(pair.claim) for pair in pairs])

    def out_of_fold(penalty: float) -> Tensor:
        logits = torch.zeros(right.shape)
        for fold in range(FOLDS):
            used = known & (folds != fold)
            logits[folds == fold] = fit_classifier(nli, inputs[used], right[used], penalty)(inputs[folds == fold])
        return logits

    tried = {penalty: out_of_fold(penalty) for penalty in STATE_PENALTIES}
    penalty = min(tried, key=lambda penalty: loss_of(tried[penalty][known], right[known]))
    # The weighing must learn from stances as unsure as those of new claims.
    stances = as_stances(pairs, tried[penalty])
    weighed = [(row, selection) for row, selection in zip(rows, selections, strict=True) if selection.signals(stances)]
    signals = torch.tensor([selection.signals(stances) for _, selection in weighed])
    findings = mask_of([row["findings"] for row, _ in weighed], FINDINGS)
    claim_folds = torch.tensor([fold_of(selection.claim) for _, selection in weighed])
    without = [fit_weighing(signals[claim_folds != fold], findings[claim_folds != fold]) for fold in range(FOLDS)]

    model.classifier.load_state_dict(vars(fit_classifier(nli, inputs[known], right[known], penalty)))
    model.weighing.load_state_dict(vars(fit_weighing(signals, findings)))
    return penalty, [each.probabilities(stances, without[fold_of(each.claim)].weigh) for each in selections]
