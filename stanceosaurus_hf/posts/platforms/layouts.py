"""The tables of tools that do more to a post than name its columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..columns import Columns, plain_name
from ..markup import decoded, html_text, unescape
from ..records import Cells, Row
from . import derived
from .reddit import reddit_fields
from .x_text import tweet_text


@dataclass(frozen=True)
class Layout:
    name: str
    platform: str  # empty for a tool that covers several
    marks: list[set[str]]  # a table has this layout if it has all the columns of one of these sets
    derive: Callable[[Row, Cells], Row] = lambda fields, cell: {}  # fields that need more than one cell
    decode: Callable[[str], str] = decoded  # undoes what the tool does to a text
    columns: Columns = field(default_factory=dict)  # only those that names and cells cannot tell


_REDDIT: Columns = {
    "text": ("title", "selftext", "body", "text", "content"),
    "likes": ("score", "ups"),  # its `likes` is the reader's own vote
    "shares": ("num_crossposts",),
    "domain": (),  # Reddit's is the host of the link
}
_YOUTUBE_PARTS = ("", "snippet.", "snippet.topLevelComment.snippet.")
_YOUTUBE = [
    {"video_id", "comment_id", "author_channel_id"}, {"isReplyToName", "authorName"}, {"cid", "votes"},
    {"cid", "channel"}, {"parent", "author_is_uploader"},
    *({f"{part}textDisplay"} for part in _YOUTUBE_PARTS), *({f"{part}textOriginal"} for part in _YOUTUBE_PARTS),
]  # fmt: skip
_X = [
    {"in_reply_to_status_id"}, {"in_reply_to_status_id_str"}, {"in_reply_to_tweet_id"}, {"tweet_id"},
    {"favorite_count", "id_str"}, {"referenced_tweets"}, {"public_metrics.like_count"}, {"reply_to_status_id"},
    {"referenced_posts"}, {"edit_history_tweet_ids"}, {"edit_history_post_ids"}, {"retweetCount", "isReply"},
    {"Post text", "New follows"}, {"Tweet permalink"},
]  # fmt: skip

# The first that fits is taken.
LAYOUTS = [
    Layout(
        "twarc-csv", "x", [{"referenced_tweets.replied_to.id"}, {"__twarc.version"}],
        derived.twarc_tweet, derived.twarc_text,
    ),
    Layout("minet", "x", [{"timestamp_utc", "user_screen_name"}], derived.minet_post, tweet_text),
    Layout("minet", "bluesky", [{"timestamp_utc", "uri"}], derived.minet_bluesky_post, str),
    Layout(
        "minet", "reddit", [{"author_text", "points"}],
        derived.minet_reddit_post, columns={"text": ("title", "author_text"), "author": ("author",)},
    ),
    Layout("YouTube", "youtube", _YOUTUBE, derived.youtube_comment),
    Layout("4CAT", "x", [{"thread_id", "body", "is_retweet"}], derived.tweet, tweet_text),
    Layout("4CAT", "bluesky", [{"thread_id", "body", "replied_to_post"}], derived.fourcat_bluesky_post, str),
    Layout("4CAT", "telegram", [{"thread_id", "body", "author_is_bot"}], derived.fourcat_telegram_message, str),
    Layout(
        "4CAT", "", [{"thread_id", "body", name} for name in ("unix_timestamp", "subject", "author_fullname")],
        derived.fourcat_post, columns={"domain": ()},
    ),
    Layout(
        "CrowdTangle", "", [{"platformId", "postUrl"}],
        columns={"text": ("message", "imageText", "description"), "id": ("platformId",), "link_titles": ("title",)},
    ),
    Layout(
        "Meltwater", "", [{"Hit Sentence"}, {"Opening Text", "URL"}], derived.meltwater_excerpt,
        columns={"text": ("Full Text", "Hit Sentence", "Opening Text", "Headline", "Title"), "id": ("Document ID",)},
    ),
    Layout(
        "Mastodon", "mastodon", [{"content", "spoiler_text"}, {"content", "reblogs_count"}], derived.mastodon_status,
        html_text, {"text": ("content",), "author": ("account.acct", "acct")},
    ),
    Layout("Bluesky", "bluesky", [{"uri", "record.text"}, {"uri", "cid"}], derived.bluesky_post, str),
    Layout("Meta's messages", "", [{"sender_name", "timestamp_ms"}], derived.meta_message, derived.meta_download_text),
    Layout("Telegram", "telegram", [{"peer_id", "message", "fwd_from"}, {"date_unixtime", "from_id"}], decode=str),
    Layout(
        "Reddit", "reddit", [{"selftext"}, {"subreddit", "body"}, {"subreddit", "title", "score"}, {"link_id", "body"}],
        reddit_fields, unescape, _REDDIT,
    ),
    Layout(
        "titles and bodies", "",
        [{"title", "body", name} for name in ("score", "upvotes", "num_comments", "permalink")]
        + [{"title", "text", "score", "num_comments"}],
        reddit_fields, unescape, _REDDIT,
    ),
    Layout("X", "x", _X, derived.tweet, tweet_text),
]  # fmt: skip
_PLAIN_MARKS = [(set(map(plain_name, mark)), layout) for layout in LAYOUTS for mark in layout.marks]


def find_layout(names: Iterable[str]) -> Layout | None:
    plain = set(map(plain_name, names))
    return next((layout for mark, layout in _PLAIN_MARKS if mark <= plain), None)
