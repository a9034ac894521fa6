"""The post's text, and those of the posts that it answers, quotes or passes on."""

from ..columns import usual_rank
from ..profiles import AUTHOR, COMMENT, ID, MAYBE_TEXT, PLACE, POST, TEXT, Column
from .sample import Sample

_USUAL, _NAMED, _HINTED, _UNNAMED, _SHORT = range(5)  # how surely a column is the text
_WORDS = ("prose", "word")
_ONLY_TEXT = ("text", "body", "content", "message", "msg", "caption")  # `comment` and `post` may name other things
_TRANSCRIPTS = ("voice", "transcript", "transcription", "subtitles", "ocr")
_NOT_POSTS = (
    "evidence", "explanation", "reason", "rationale", "justification", "notes", "source", "tags", "target", "topic",
)  # fmt: skip


def _rank(column: Column) -> tuple[int, int] | None:
    """None if the column is no text."""
    if column.words == ("headline",) and 0 < len(column.filled) < 0.8 * len(column.cells):  # posts have none
        return _SHORT, 0
    if column.is_usual("text"):
        return (_USUAL, usual_rank("text", column.name)) if column.kind in (*_WORDS, "code") else None
    if column.kind not in _WORDS or column.says(*AUTHOR, *PLACE, *ID, *_NOT_POSTS, *_TRANSCRIPTS):
        return None
    if column.is_only(TEXT, "original") and (column.kind == "prose" or column.says(*_ONLY_TEXT)):
        return _NAMED, column.place_among(TEXT)
    if column.kind == "word":
        return (_SHORT, 0) if column.is_only((*TEXT, "description", "summary", "title")) else None
    return (_HINTED, column.place_among(TEXT + MAYBE_TEXT)) if column.says(*TEXT, *MAYBE_TEXT) else (_UNNAMED, 0)


def _amount(column: Column) -> int:
    return sum(map(len, set(column.filled)))


def choose_text(sample: Sample) -> list[str]:
    """If several columns are equally likely, none is chosen, and their names are returned."""
    if not (ranks := {column: rank for column in sample.own() if (rank := _rank(column))}):
        return []
    best, *others = sorted(ranks, key=lambda column: (ranks[column], -_amount(column)))
    for other in others:
        is_named = ranks[other][0] <= _NAMED
        # A column that is called only `comment` may hold an annotator's remarks.
        is_pair = is_named and best.says("post") and other.says(*COMMENT) and other.words != ("comment",)
        is_label = best.kind != "prose" and other.kind == "prose" and len(best.filled) > 4 * len(set(best.filled))
        if is_pair or ((is_named or is_label or ranks[best][0] > _NAMED) and sample.repeats_beside(best, other)):
            best = other
    alike = [other for other in ranks if ranks[other] == ranks[best] and 2 * _amount(other) > _amount(best)]
    if ranks[best][0] > _NAMED and any(_differs(sample, best, other) for other in alike):
        return [column.name for column in alike]
    texts = [best, sample.named("text")] if best.words == ("full", "text") else [best]
    if ranks[best][0] != _USUAL and not (usual := sample.of("text")).filled:
        texts.insert(0, usual)  # it may be filled further down
    sample.give("text", [column for column in (*texts, sample.named("image text")) if column.name])
    return []


def _differs(sample: Sample, text: Column, other: Column) -> bool:
    differing = {
        theirs for ours, theirs in zip(text.cells, other.cells, strict=True) if theirs[:30].rstrip(". …") not in ours
    }
    return len(differing) > len(text.cells) / 2 and not sample.repeats_beside(other, text)


def unread_texts(sample: Sample) -> list[str]:
    """The columns without a role that may hold the posts too."""
    text = sample.of("text")

    def may_hold_posts(column: Column) -> bool:
        if column.says(*_TRANSCRIPTS):
            return column.kind == "prose"
        if not (text.filled and (rank := _rank(column))):
            return False
        is_a_reply = rank[0] == _NAMED and column.says(*COMMENT) and not text.says(*COMMENT)
        is_wordier = text.kind != "prose" and len(text.filled) > 4 and column.says(*_ONLY_TEXT)
        if column.kind == "prose" and (is_a_reply or is_wordier or sample.repeats_beside(text, column)):
            return True
        is_guessed = not text.is_usual("text") and column.kind == "prose"
        return (is_guessed or rank[0] == _USUAL or column.words == ("title",)) and _differs(sample, text, column)

    return [column.name for column in sample.own() if may_hold_posts(column)]


def choose_other_texts(sample: Sample) -> None:
    text = sample.of("text")

    def is_the_threads(column: Column) -> bool:
        if column.says(*POST) and not column.says(*COMMENT):
            return sample.has_comments
        return text.says(*COMMENT) and column.is_usual("text") and sample.repeats_beside(column, text)

    sample.give_best(
        "thread_text", [column for column in sample.own() if _rank(column) and is_the_threads(column)], _rank
    )
    words = _ONLY_TEXT + MAYBE_TEXT
    for role, owner in (("parent_text", "parent"), ("quoted_text", "quoted"), ("reposted_text", "original")):
        texts = [
            column
            for column in sample.free(owner)
            if column.is_usual(role)
            or (
                column.kind == "prose"
                and column.other_words(*words) <= column.says("text")
                and not column.says(*AUTHOR)
            )
            or (column.kind in ("", "word") and column.is_only(words) and column.words != ("message",))
        ]
        sample.give_best(role, texts, lambda column: (not column.says("full"), column.place_among(words)))
    titles = [
        column
        for column in sample.free("own")
        if column.says("card", "link", "external")
        and column.words[-1] in ("title", "titles", "name", "text")
        and not column.says(*AUTHOR, "provider")
    ]
    sample.give_best("link_titles", titles, lambda column: not column.says("title", "titles"))
