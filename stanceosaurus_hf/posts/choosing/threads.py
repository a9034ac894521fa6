"""The post's id, and the id of the one that it answers."""

from ..ids import thread_key
from ..profiles import ADDRESS, AUTHOR, COMMENT, COUNT, DATE, ID, PLACE, POST, Column
from .sample import Sample

_ACCOUNT_IDS = (("facebook", "id"), ("twitter", "id"))
_SOME_ARE_SHARED = 1.1  # an edited post may come twice


def holds_comments(sample: Sample) -> bool:
    if (text := sample.of("text")).says(*COMMENT, *POST):
        return text.says(*COMMENT)
    own = [column for column in sample.own() if column.says(*ID) and column.is_only(COMMENT, *ID)]
    is_in_every_row = any(all(column.cells) and not column.mostly("^0$") for column in own)
    return is_in_every_row or any(column.says("comment") for column in sample.free("parent"))


def choose_ids(sample: Sample, has_edges: bool) -> None:
    text = sample.of("text")
    columns = [column for column in sample.own() if column.words not in _ACCOUNT_IDS]
    named = list(filter(_is_named_id, columns))
    if has_edges and len(named) > 1:
        named = [column for column in named if column.words != ("id",)]  # the edge's
    unnamed = [column for column in columns if column not in named and _holds_long_ids(column)]
    parents = [
        column
        for column in sample.free("parent")
        if column.kind in ("", "number", "code", "word", "address") and not column.says(*AUTHOR, *PLACE, *DATE, *COUNT)
    ]
    # Where posts and comments have rows alike, only a comment's row has a comment's id.
    is_mixed = any(
        column.says(*COMMENT)
        and column.filled
        and not all(column.cells)
        and not any(_points_at(column, other) for other in named)
        for column in named
    )

    def is_the_threads(column: Column) -> bool:
        if column.says(*POST) and not column.says(*COMMENT):
            is_answered = len(named) == 1 and any(_points_at(other, column) for other in parents)
            return (sample.has_comments and not is_answered) or is_mixed or is_shared(column, text)
        return text.says(*COMMENT) and sample.repeats_beside(column, text)

    threads = list(filter(is_the_threads, named))
    own = [column for column in named if column not in threads]
    own = [column for column in own if column.is_usual("id") or not is_shared(column, text)]
    if not own:
        own = [column for column in unnamed if len(column.filled) > 0.75 * len(column.cells)]
        own = [column for column in own if not is_shared(column, text)]
        own = [
            column for column in own if len(own) == 1 or any(_points_at(other, column) for other in parents + unnamed)
        ]
    if not own:  # however short, if replies name them
        own = [column for column in columns if column.says(*ID) and all(column.cells) and not is_shared(column, text)]
        own = [column for column in own if any(_points_at(other, column) for other in parents)]

    def rank(column: Column) -> tuple[int, ...]:
        is_answered = any(_points_at(other, column) for other in parents + [c for c in named if not all(c.cells)])
        is_surest = column.words[:1] == ("id",) or (column.says(*COMMENT) and (is_mixed or all(column.cells)))
        return is_shared(column, text), not is_answered, not is_surest, column.other_words(*ID)

    sample.give_best("id", own, rank)
    ids = sample.of("id")
    pointing = [c for c in (*named, *unnamed) if c not in threads and _holds_long_ids(ids) and _points_at(c, ids)]
    parents = [column for column in parents if _points_at(column, ids) or _is_named_parent(column)]
    if pointing and not any(_points_at(column, ids) for column in parents):
        parents = pointing
    sample.give_best("parent_id", parents, lambda column: (column.kind == "address", not column.says(*COMMENT)), most=2)
    has_text = bool(sample.of("thread_text").name)
    sample.give_best("thread_id", [column for column in threads if has_text or not column.says("video", "aweme")])
    if is_mixed and not has_text and (thread := sample.of("thread_id")).name:
        sample.give("id", [ids, thread])
    chats = [column for column in sample.free("own") if column.words[:2] in (("chat", "id"), ("peer", "id"))]
    sample.give_best("scope", [column for column in chats if column.kind != "structure"], most=3)


def is_shared(column: Column, text: Column) -> bool:
    """Whether different texts have the same cell. Ids that a spreadsheet has rounded say nothing."""
    pairs = {
        (cell, words)
        for cell, words in zip(column.cells, text.cells, strict=True)
        if words and thread_key(cell) and not (len(cell) > 17 and cell.endswith("000"))
    }
    return len(pairs) > _SOME_ARE_SHARED * len({cell for cell, _ in pairs})


def _is_named_id(column: Column) -> bool:
    if column.is_usual("id"):
        return column.kind != "structure"
    if column.words == ("unique", "id"):  # TikTok's name for a handle
        return column.kind == "number"
    if not column.says(*ID) or column.kind not in ("number", "code", "word", "address"):
        return False
    return column.is_only(ID, "text", "msg") or (column.words[-1] in ID and _holds_long_ids(column))


def _is_named_parent(column: Column) -> bool:
    """A bare `reply_to` may name an account."""
    return not column.other_words(*ID, *ADDRESS, "msg", "referenced", "tweets") and (
        column.says(*ID) or column.kind != "word"
    )


def _holds_long_ids(column: Column) -> bool:
    if (
        column.kind not in ("number", "code")
        or column.says(*AUTHOR, *PLACE, *DATE)
        or not column.mostly(r"^[\w:/=+-]{10,}$")
    ):
        return False
    return column.says(*ID) or not column.mostly(r"^\+?\d{10,13}$|^[A-Za-z_]{5}")  # a time, a phone number or a handle


def _points_at(column: Column, ids: Column) -> bool:
    """Whether a cell is another row's id."""
    keys = set(map(thread_key, ids.filled)) - {None}
    return any(cell != own and thread_key(cell) in keys for cell, own in zip(column.cells, ids.cells, strict=True))
