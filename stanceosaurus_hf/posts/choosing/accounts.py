"""Who wrote a post, and whose post it passes on."""

import re

from ..columns import usual_rank
from ..profiles import AUTHOR, ID, MAYBE_TEXT, PLACE, PUBLISHED, TEXT, Column
from .sample import Sample

_HANDLE = r"^(?=.*[^\W\d_])(?=.*[\d_.])\w[\w.]{2,30}$"
_WORD = re.compile(r"\w[\w.]*\w")
_NOT_AUTHORS = (
    *ID, *TEXT, *MAYBE_TEXT, "to", "target", "tag", "tags", "topic", "subject", "source", "type", "file", "filename",
    "domain", "site", "host", "city", "country", "region", "state", "event", "reviewer", "model", "version", "key",
    "code", "slug", "ip",
)  # fmt: skip
_FEWEST_TO_TELL = 3


def choose_accounts(sample: Sample, has_edges: bool) -> None:
    authors = sample.fitting("author", _is_named_account) or _unnamed_accounts(sample, has_edges)
    sample.give_best("author", authors, _rank, most=3)
    originals = [
        column
        for column in sample.free("original")
        if _is_named_account(column) or (column.is_usual("original_author") and column.kind != "structure")
    ]
    sample.give_best("original_author", originals, _rank, most=3)


def _is_named_account(column: Column) -> bool:
    if not column.is_only(AUTHOR + PLACE, "id", "did", "title", "nick", "your", "1") or column.mostly(".{70}"):
        return False
    if column.says(*AUTHOR, "peer"):
        return column.kind in ("", "word", "prose", "number", "code") and not column.says("count")
    is_a_name = column.says("name", "title", "channel")  # a bare `group` may be an experiment's
    return is_a_name and (column.kind in ("", "word") or (column.kind == "prose" and column.words != ("name",)))


def _unnamed_accounts(sample: Sample, has_edges: bool) -> list[Column]:
    """The columns that pass the surest test that any does. By looks alone, two are one too many."""
    columns = [column for column in sample.own() if column.kind in ("word", "code") and not column.says("to", "target")]
    addresses = [
        set(_WORD.findall(url.casefold().partition("//")[2].partition("/")[2])) for url in sample.of("url").cells
    ]

    def is_marked(column: Column) -> bool:
        is_by = column.words[-1:] == ("by",) and not column.other_words(*PUBLISHED, "submitted", "written")
        return is_by or column.mostly(r"^@\S+$") or (has_edges and column.words == ("source",))

    def is_in_addresses(column: Column) -> bool:
        is_there = sum(cell.casefold() in words for cell, words in zip(column.cells, addresses, strict=True))
        return column.kind == "word" and 2 * is_there > len(addresses)

    if marked := list(filter(is_marked, columns)):
        return marked
    varied = [column for column in columns if _is_varied(column) and not column.says(*_NOT_AUTHORS)]
    is_an_export = sample.of("created_at").name and not sample.is_labelled  # a corpus may name whom a post is about
    for test in (is_in_addresses, _holds_handles, _holds_names) if is_an_export else (is_in_addresses,):
        if len(found := list(filter(test, varied))) == 1:
            return found
    return []


def _is_varied(column: Column) -> bool:
    """Unlike labels, and unlike a column that only replies fill."""
    cells = column.cells
    return len(column.filled) > 0.9 * len(cells) and len(set(cells)) >= max(_FEWEST_TO_TELL, len(cells) / 4)


def _holds_handles(column: Column) -> bool:
    """Codes are all of one length."""
    return column.mostly(_HANDLE) and not column.mostly(r"\.\w{2,4}$") and len(set(map(len, column.filled))) > 2


def _holds_names(column: Column) -> bool:
    names = [cell for cell in column.filled if cell.istitle() and re.fullmatch(r"[^\d,]+ [^\d,]+", cell)]
    return len(names) > 0.7 * len(column.filled)


def _rank(column: Column) -> tuple[int, ...]:
    """A handle, then a person's name, then a page's, then a number."""
    is_number = column.kind == "number" or column.mostly(r"^[A-Z]\d[A-Z\d]{7,}$")
    return (
        is_number or (column.says("id", "uid", "did") and not column.says("unique")),
        not column.says(*AUTHOR),
        column.mostly(" "),
        not column.says("screen"),
        usual_rank("author", column.name),
        column.says("display", "nick", "nickname", "full"),
        column.place_among(AUTHOR),
    )
