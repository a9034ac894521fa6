"""When and where a post appeared, and how far it went."""

from statistics import median

from ..profiles import (
    ADDRESS,
    AUTHOR,
    COMMENT,
    COUNT,
    DATE,
    ID,
    LIKES,
    NETWORKS,
    PLACE,
    POST,
    PUBLISHED,
    SHARES,
    Column,
)
from ..values import as_count
from .sample import Sample
from .threads import is_shared

_OTHER_TIMES = (
    "updated", "update", "edited", "edit", "modified", "modify", "deleted", "scraped", "collected", "crawled",
    "retrieved", "harvested", "fetched", "exported", "added", "indexed", "joined", "join", "birth", "end", "ended",
    "reviewed",
)  # fmt: skip
_POST_ADDRESS = r"/(status(es)?|posts?|comments|videos?|p|reel)/|/watch\?|/t\.me/\w+/\d"
_MEDIA_ADDRESS = r"\.(jpe?g|png|webp|gif|mp4|m3u8)(\?|$)"
_UNIX_TIME = r"^1\d{9}(\d{3}){0,3}([.,]\d+)?$"
_SPREADSHEET_DAY = r"^[345]\d{4}([.,]\d+)?$"
_TIME_OF_DAY = r"^[012]?\d:\d\d(:\d\d)?( ?\D{2,5})?$"
_SKEW = 4  # a few posts get most of the likes


def choose_date(sample: Sample) -> None:
    unnamed = (
        column
        for column in sample.own()
        if column.filled and not column.says(*ID, *AUTHOR, *PLACE, *COUNT, *_OTHER_TIMES) and column.always(_UNIX_TIME)
    )
    sample.give_best("created_at", sample.fitting("created_at", _is_date) or unnamed, _date_rank)
    days = sample.of("created_at")
    if days.name and not days.mostly(rf"{_UNIX_TIME}|:(?!00$|00:00$)"):
        times = [
            column
            for column in sample.own()
            if (column.mostly(_TIME_OF_DAY) or (column.says("time") and not column.filled))
            and not column.says(*AUTHOR, *_OTHER_TIMES, "duration", "length", "video", "zone")
            and (column.says("time") or not days.is_understood)
        ]
        sample.give_best("time", times, lambda column: not column.says("time"))


def choose_address(sample: Sample) -> None:
    def has_the_id(column: Column) -> bool:
        return any(len(key) > 5 and key in cell for key, cell in zip(sample.of("id").cells, column.cells, strict=True))

    def is_address(column: Column) -> bool:
        if column.mostly(_MEDIA_ADDRESS):
            return False
        if column.is_only(ADDRESS, "page"):
            return column.kind in ("", "word", "address") and (not column.says("page") or column.mostly(_POST_ADDRESS))
        is_a_posts = has_the_id(column) or (column.mostly(_POST_ADDRESS) and all(column.cells))
        return column.kind == "address" and is_a_posts and not column.says(*AUTHOR, "urls", "links", "expanded")

    def rank(column: Column) -> tuple[bool, ...]:
        is_sure = column.is_usual("url") or has_the_id(column)
        return not column.says(*COMMENT), not is_sure, is_shared(column, sample.of("text"))

    sample.give_best("url", sample.fitting("url", is_address), rank)


def choose_counts(sample: Sample) -> None:
    # In a table that is from no site, a score is more likely a model's.
    is_from_a_site = sample.of("author").name or sample.of("created_at").name
    _choose_count(sample, "likes", (*LIKES, "score") if is_from_a_site else LIKES)
    _choose_count(sample, "shares", SHARES)


def _choose_count(sample: Sample, role: str, words: tuple[str, ...]) -> None:
    def is_count(column: Column) -> bool:
        is_named = column.is_only(words, *COUNT, "up", "summary", "name")  # French `nombre` is Spanish for a name
        is_yes_or_no = column.words in (("retweet",), ("liked",))
        is_named &= column.name != "_score"  # a search engine's
        return is_named and column.kind in ("", "number") and not (is_yes_or_no or column.mostly(r"^-?0[.,]\d"))

    def rank(column: Column) -> tuple[int, ...]:
        return not column.says(*COMMENT), column.place_among(words), column.always("^0$")

    counts = sample.fitting(role, is_count)
    by_network = [column for column in counts if column.says(*NETWORKS)]
    if len(by_network) > 1 and not any(column.is_usual(role) and column.filled for column in counts):
        sample.give(role, sorted(by_network, key=rank))  # a listening tool has one for each
    else:
        sample.give_best(role, counts, rank)


def unknown_counts(sample: Sample) -> list[str]:
    """In a table in an unknown language, the columns that may be likes. No cell tells them from views or replies."""
    if sample.of("likes").name or not sample.of("created_at").name or sample.of("text").is_understood:
        return []

    def is_count(column: Column) -> bool:
        counts = [count for count in map(as_count, column.filled) if count is not None]
        return bool(counts) and min(counts) >= 0 and _SKEW * max(1, median(counts)) <= max(counts) < 10**8

    return [c.name for c in sample.own() if c.kind == "number" and not c.is_understood and is_count(c)]


def _holds_dates(column: Column) -> bool:
    is_named_number = column.kind == "number" and column.says(*DATE)
    return column.kind == "date" or (is_named_number and column.mostly(f"{_UNIX_TIME}|{_SPREADSHEET_DAY}"))


def _is_date(column: Column) -> bool:
    is_named = column.is_only(DATE) and (not column.kind or column.mostly(r"\d \w"))  # "2 days ago" gets a note
    return not column.says(*AUTHOR, *PLACE, *_OTHER_TIMES) and (is_named or _holds_dates(column))


def _date_rank(column: Column) -> tuple[int, ...]:
    """A bare `timestamp` beside `date_posted` or `tweetDate` is when the post was collected."""
    is_universal, has_time = column.says("utc", "unix", "unixtime"), column.mostly(f":|{_UNIX_TIME}")
    is_the_posts = column.says(*PUBLISHED) or (has_time and column.says(*POST, *COMMENT))
    return not _holds_dates(column), column.other_words(*DATE), not is_universal, not is_the_posts, not has_time
