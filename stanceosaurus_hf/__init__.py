"""Stance detection and claim veracity as Hugging Face parts.

Importing the package registers its models and pipelines with `transformers`.
"""

from importlib import import_module

import lazy_loader
from wrapt import register_post_import_hook

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# torch takes seconds to import and `--help` must not pay for it, so registering waits for `transformers`.
register_post_import_hook(lambda _: import_module(".registration", __name__), "transformers")
