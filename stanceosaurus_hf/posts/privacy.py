"""Authors who ask to be shown only to people who are signed in, as Bluesky lets them."""

from .records import Row

SIGNED_IN_ONLY = "its author asks to be shown only to people who are signed in"
CONTEXT_SIGNED_IN_ONLY = "it answers or quotes a post that is only for people who are signed in"
PRIVACY_WARNINGS = (SIGNED_IN_ONLY, CONTEXT_SIGNED_IN_ONLY)
_CONTEXT = ("parent_text", "quoted_text")
_TELLING_FIELDS = ("id", "url", "author", "original_author", *_CONTEXT)


def for_the_public(row: Row) -> Row:
    """The row as a page that gets passed around may print it. Bluesky's ids and addresses name the account too."""
    if SIGNED_IN_ONLY not in (warning := row.get("warning") or ""):
        return row | dict.fromkeys(_CONTEXT, "") if CONTEXT_SIGNED_IN_ONLY in warning else row
    return row | dict.fromkeys(_TELLING_FIELDS, "") | {"text": "(not shown)", "link_titles": []}
