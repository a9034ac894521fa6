"""Keeps a model's card true when the model is renamed or trained further."""

import re

from huggingface_hub import ModelCard

CARD_FILE = "README.md"
ID_PLACEHOLDER = "FOLDER_OR_HUB_ID"
_TRAINED_FURTHER = (
    "**The weights have changed since this card was written**, so its scores were removed. "
    "The data and settings below are those of the earlier training, whose terms and limits still apply.\n"
)


def marked(name: str) -> re.Pattern[str]:
    """Matches a part of a card between `<!-- name -->` and `<!-- /name -->`, and captures its content."""
    return re.compile(rf"<!-- {name} -->\n(.*?)<!-- /{name} -->\n", re.DOTALL)


def is_generated(card: str) -> bool:
    return marked("summary").search(card) is not None


def with_model_id(card: str, model_id: str) -> str:
    return re.sub(r'^model_id = ".*"$', f'model_id = "{model_id}"', card, flags=re.MULTILINE)


def with_tags(card: str, tags: list[str]) -> str:
    parsed = ModelCard(card, ignore_metadata_errors=True)
    known = parsed.data.get("tags", [])
    parsed.data["tags"] = known + [tag for tag in tags if tag not in known]
    return str(parsed)


def without_scores(card: str) -> str:
    parsed = ModelCard(card, ignore_metadata_errors=True)
    parsed.data["eval_results"] = parsed.data["model_name"] = None
    text = marked("results").sub("", parsed.text)
    text, summaries = marked("summary").subn(f"<!-- summary -->\n{_TRAINED_FURTHER}<!-- /summary -->\n", text)
    parsed.text = text if summaries else f"\nThe weights have changed since this card was written.\n{text}"
    return str(parsed)
