"""The `options:` of a veracity recipe."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from ...settings import check_keys


@dataclass(frozen=True)
class VeracityOptions:
    """
    Args:
        holdout: With no `validation:` sources, the share of each site's training rows kept back for early stopping.
        without_fact_checks: Remove fact-checkers' pages from the evidence of training and validation rows.
        small_site_rows: A site with n rows, fewer than this, is repeated sqrt(small_site_rows / n) times an epoch.
        labels_from_names: Start the label embeddings from the encoder's vectors for the labels' names.
        prior_shifts: After training, each label's bias is lowered by one of these times the logarithm of its share,
            which favours rare labels. The one with the best micro plus macro F1 on the validation rows is kept.
        lexical_penalty: The L2 penalty on the weights of the linear part, where `model.lexical_share` asks for one.
        embedding_cache: Freeze the encoder, and keep its sentence vectors in this folder for every run to share.
        encoder_dropout: False turns off the dropout inside a Hugging Face encoder, which is slow on a processor.
    """

    holdout: float = 0.1
    without_fact_checks: bool = False
    small_site_rows: int = 0
    labels_from_names: bool = False
    prior_shifts: Sequence[float] = ()
    embedding_cache: str | None = None
    lexical_penalty: float = 2.0
    encoder_dropout: bool = True

    @classmethod
    def from_dict(cls, given: dict[str, Any]) -> "VeracityOptions":
        check_keys(given, [field.name for field in fields(cls)], "`options`")
        options = cls(**given)
        if not 0 <= options.holdout < 1:
            raise ValueError(f"options.holdout is {options.holdout}: give a share from 0 up to 1, such as 0.1.")
        if not options.lexical_penalty > 0:
            raise ValueError(f"options.lexical_penalty is {options.lexical_penalty}: give a number above 0.")
        return options
