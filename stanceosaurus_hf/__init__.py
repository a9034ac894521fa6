"""Stance detection and claim veracity as Hugging Face parts.

Importing the package registers its models and pipelines with `transformers`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

if TYPE_CHECKING:
    from .case.case import Case
    from .inference.stance.scorer import StanceScorer
    from .inference.verify.verifier import Verifier
    from .modeling.configuration_stance import StanceConfig
    from .modeling.configuration_veracity import VeracityConfig
    from .modeling.modeling_stance import StanceModel
    from .modeling.modeling_veracity import VeracityModel
    from .pretrained.loading import load_model
    from .training.arguments import ClassBalancedTrainingArguments
    from .training.losses import class_balanced_focal_loss
    from .training.trainer import ClassBalancedTrainer

__version__ = "0.1.0"
__all__ = [
    "Case",
    "ClassBalancedTrainer",
    "ClassBalancedTrainingArguments",
    "StanceConfig",
    "StanceModel",
    "StanceScorer",
    "VeracityConfig",
    "VeracityModel",
    "Verifier",
    "class_balanced_focal_loss",
    "load_model",
]

_HOMES = {
    "Case": ".case.case",
    "ClassBalancedTrainer": ".training.trainer",
    "ClassBalancedTrainingArguments": ".training.arguments",
    "StanceConfig": ".modeling.configuration_stance",
    "StanceModel": ".modeling.modeling_stance",
    "StanceScorer": ".inference.stance.scorer",
    "VeracityConfig": ".modeling.configuration_veracity",
    "VeracityModel": ".modeling.modeling_veracity",
    "Verifier": ".inference.verify.verifier",
    "class_balanced_focal_loss": ".training.losses",
    "load_model": ".pretrained.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


# torch takes seconds to import and `--help` must not pay for it, so registering waits for `transformers`.
register_post_import_hook(lambda _: import_module(".registration", __name__), "transformers")
