"""The fields of a tool's table that need more than one cell, or more than reading one."""

import json
import re
from contextlib import suppress

from ..markup import decoded
from ..records import CUT_SHORT, Cells, Row
from ..values import as_text, list_in_cell
from .bluesky import post_url
from .x_api import tweet_row, tweet_url
from .x_text import is_cut_to_140, tweet_text, tweet_warning
from .youtube import comment_url

_WHOLE_TWEET = (
    "retweeted_status.extended_tweet.full_text", "retweeted_status.full_text", "retweeted_status.text",
    "extended_tweet.full_text", "note_tweet.text",
)  # fmt: skip
_MINET_QUOTE = re.compile(r"« @?[\w.-]+: (.*) — https://\S+ »", re.DOTALL)
_OF_A_RETWEET = ("text", "warning")  # a retweet's own text is cut short, so the original's replaces it
_ELLIPSES = ("...", "…")


def _is_true(cell: object) -> bool:
    return as_text(cell).lower() in ("true", "1", "yes")


def tweet(fields: Row, cell: Cells) -> Row:
    """For the API's objects as a script flattens them, with the whole text and the parent in nested columns."""
    found: Row = {}
    if name := next((name for name in _WHOLE_TWEET if cell(name)), None):
        found = {"text": tweet_text(as_text(cell(name))), "warning": tweet_warning(as_text(cell(name)))}
    is_cut = cell("retweeted_status.truncated" if name == "retweeted_status.text" else "truncated")
    if is_cut is None and not found:
        is_cut = is_cut_to_140(fields["text"])
    if _is_true(is_cut) and "full_text" not in (name or "") and not cell("full_text"):
        found["warning"] = CUT_SHORT
    found |= {
        name: value for name, value in _in_written_lists(cell).items() if name in _OF_A_RETWEET or not fields[name]
    }
    if not fields["url"] and fields["id"].isdigit() and len(fields["id"]) > 9:  # a short id is a row's number
        found["url"] = tweet_url(fields["id"], re.sub(r".*\W.*|^\d+$", "", fields["author"].removeprefix("@")))
    return found


def _in_written_lists(cell: Cells) -> Row:
    """What API v2 keeps in lists, which a table has written out in one cell each."""
    references = as_text(cell("referenced_tweets") or cell("referenced_posts"))
    links = as_text(cell("entities.urls"))
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        lists = {
            "referenced_tweets": list_in_cell(references or "[]"),
            "entities": {"urls": list_in_cell(links or "[]")},
        }
        row = tweet_row({"id": ""} | lists) if references or links else {}
        found = {name: row[name] for name in _OF_A_RETWEET} if row.get("text") else {}
        names = ("parent_id", "parent_text", "quoted_text", "original_author")
        found |= {name: as_text(row[name]) for name in names if row.get(name)}
        return found | ({"link_titles": row["link_titles"]} if row.get("link_titles") else {})
    return {}


def twarc_text(text: str) -> str:
    return tweet_text(text).replace("\\n", "\n")


def twarc_tweet(fields: Row, cell: Cells) -> Row:
    found = tweet(fields, cell)
    if not cell("referenced_tweets"):  # twarc-csv has joined the texts itself
        found = {name: value for name, value in found.items() if name not in _OF_A_RETWEET}
    if as_text(cell("id")).startswith('"'):  # written with --json-encode-text
        with suppress(ValueError):
            written = as_text(json.loads(as_text(cell("text"))))
            found |= {"text": tweet_text(written), "warning": tweet_warning(written)}
    return found


def minet_post(fields: Row, cell: Cells) -> Row:
    """minet writes a quoted post into the text, as « account: words — address »."""
    text = fields["text"]
    if not (quote := _MINET_QUOTE.search(text)):
        return {"warning": CUT_SHORT} if is_cut_to_140(text) else {}
    return {"text": (text[: quote.start()].rstrip() + text[quote.end() :]).strip(), "quoted_text": quote[1]}


def minet_bluesky_post(fields: Row, cell: Cells) -> Row:
    """minet also adds the addresses of a post's pictures to its text, and shows a repost as the original."""
    found = {"text": fields["text"]} | minet_post(fields, cell)
    for address in filter(None, as_text(cell("media_urls")).split("|")):
        if address not in as_text(cell("original_text")):
            found["text"] = found["text"].replace(address, "").strip()
    if account := as_text(cell("repost_by_user_handle")):
        found |= {
            "id": f"{fields['id']}#{as_text(cell('repost_by_user_did'))}",
            "parent_id": "",
            "created_at": as_text(cell("repost_timestamp_utc")),
            "author": account,
            "original_author": fields["author"],
        }
    return found


def minet_reddit_post(fields: Row, cell: Cells) -> Row:
    parts = as_text(cell("title")), decoded(as_text(cell("author_text")))
    return {"text": "\n\n".join(filter(None, parts))}


def bluesky_post(fields: Row, cell: Cells) -> Row:
    return {"url": fields["url"] or post_url(fields["id"])}


def meta_download_text(text: str) -> str:
    """Meta's "Download your information" escapes each byte of UTF-8 as if it were a letter."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def meta_message(fields: Row, cell: Cells) -> Row:
    return {"author": meta_download_text(fields["author"])}


def mastodon_status(fields: Row, cell: Cells) -> Row:
    content = fields["text"]
    return {"text": "\n\n".join(filter(None, [as_text(cell("spoiler_text")), content]))}


def fourcat_post(fields: Row, cell: Cells) -> Row:
    return {"text": "\n\n".join(filter(None, [as_text(cell("subject")), fields["text"]]))}


def fourcat_bluesky_post(fields: Row, cell: Cells) -> Row:
    """The parent is given by its link, which names the same post as the thread's id in a reply to the first."""
    root = as_text(cell("thread_id"))
    return {"parent_id": root} if root.rpartition("/")[2] == fields["parent_id"].rpartition("/")[2] else {}


def fourcat_telegram_message(fields: Row, cell: Cells) -> Row:
    """An id is the message's number, after its chat's name in later versions. A reply names only the number."""
    chat = as_text(cell("thread_id"))
    if not fields["id"].startswith(f"{chat}-"):
        return {"scope": chat}
    found = {"parent_id": fields["parent_id"] and f"{chat}-{fields['parent_id']}"}
    is_public = re.fullmatch(r"[A-Za-z]\w{3,}", chat)
    return found | ({"url": f"https://t.me/{chat}/{fields['id'].rpartition('-')[2]}"} if is_public else {})


def meltwater_excerpt(fields: Row, cell: Cells) -> Row:
    """A row has a document's opening, and the sentence that matched the search. In a short post they are the same."""
    text, opening = fields["text"], as_text(cell("Opening Text"))
    if opening and text.strip(". …") in opening:
        text = opening
    is_later_part = bool(opening) and opening.strip(". …") not in text and not cell("Full Text")
    is_excerpt = is_later_part or text.startswith(_ELLIPSES) or text.endswith(_ELLIPSES)
    parent = "" if text.startswith("RT @") else fields["parent_id"]
    return {"text": text, "parent_id": parent, "warning": CUT_SHORT if is_excerpt else ""}


def youtube_comment(fields: Row, cell: Cells) -> Row:
    """A reply's id starts with its parent's."""
    parent, is_reply, _ = fields["id"].partition(".")
    named = "" if fields["parent_id"] == "root" else fields["parent_id"]
    video = as_text(cell("video_id") or cell("snippet.videoId"))
    return {
        "parent_id": named or parent * bool(is_reply),
        "url": fields["url"] or comment_url(video, fields["id"]) or "",
    }
