"""All of a table's roles, in the order in which each tells something about the next."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..columns import Columns
from ..profiles import Column
from ..records import Row
from .accounts import choose_accounts
from .circumstances import choose_address, choose_counts, choose_date, unknown_counts
from .sample import Sample
from .texts import choose_other_texts, choose_text, unread_texts
from .threads import choose_ids, holds_comments

# A results file has these under their usual names.
_SETTLED_IN_RESULTS = ("id", "claim", "text", "parent_text", "quoted_text", "link_titles", "thread_id", "thread_text")


@dataclass(frozen=True)
class Choice:
    columns: Columns
    equally_likely: Sequence[str] = ()  # as the text, so that none was chosen
    unread: Sequence[str] = ()  # which may hold the posts too
    has_edges: bool = False  # whether a post has a row for each account, hashtag or link that it names
    unknown_counts: Sequence[str] = ()  # which may be its likes


def choose_columns(rows: Sequence[Row], overrides: Mapping[str, str]) -> Choice:
    sample = Sample(rows, overrides)
    is_results = "needs_review" in sample.columns
    is_open = "text" not in overrides and not is_results
    may_have_edges = not (sample.is_labelled or sample.of("claim").name)  # a labelled post may come once for each claim
    has_edges = may_have_edges and bool(
        sample.named("Vertex 1").name or (sample.named("source").name and sample.named("target").name)
    )
    topic = sample.named("target", "target 1", *["topic"] * sample.is_labelled)
    is_topic = topic.kind in ("prose", "word") and (sample.is_labelled or not topic.mostly(r"^(@.*|[a-z_]+)$"))
    if is_topic and not (sample.of("claim").name or has_edges):
        sample.give("claim", [topic])
        may_have_edges = False
    equally_likely = choose_text(sample) if is_open else []
    if "text" not in sample.chosen and sample.of("text").name:
        sample.give("text", [sample.of("text")])
    sample.unwrap()
    sample.has_comments = holds_comments(sample)
    choose_other_texts(sample)
    choose_ids(sample, has_edges)
    choose_date(sample)
    choose_address(sample)
    choose_accounts(sample, has_edges)
    choose_counts(sample)
    if is_results:
        return Choice({role: names for role, names in sample.chosen.items() if role not in _SETTLED_IN_RESULTS})
    has_edges = has_edges or (may_have_edges and _repeats_for_mentions(sample))
    unread = unread_texts(sample) if is_open else ()
    counts = () if "likes" in overrides else unknown_counts(sample)
    return Choice(sample.chosen, equally_likely, unread, has_edges, counts)


def _repeats_for_mentions(sample: Sample) -> bool:
    """Whether the rows that repeat a post differ in an account, a hashtag or a link that it names."""
    rows = defaultdict(list)
    for number, key in enumerate(
        zip(*(sample.of(role).cells for role in ("text", "author", "created_at")), strict=True)
    ):
        rows[key if any(key[1:]) else (key[0], sample.of("id").cells[number] or number)].append(number)
    repeated = [(key[0].casefold(), numbers) for key, numbers in rows.items() if key[0] and len(numbers) > 1]

    def tells_apart(column: Column, text: str, numbers: list[int]) -> bool:
        cells = {column.cells[number].casefold().lstrip("@#") for number in numbers} - {""}
        is_in_text = any(f"@{cell}" in text or f"#{cell}" in text or ("://" in cell and cell in text) for cell in cells)
        return len(cells) > 1 and (is_in_text or column.says("mention", "mentioned", "hashtag", "target"))

    return any(
        2 * sum(tells_apart(column, *post) for post in repeated) > len(repeated) for column in sample.columns.values()
    )
