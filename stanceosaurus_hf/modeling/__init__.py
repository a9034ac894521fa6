"""What travels to the Hub with a model. These files import only torch, transformers and each other."""

# Importing it sets off the package's registration, which must not find a sibling half imported.
import transformers  # noqa: F401
