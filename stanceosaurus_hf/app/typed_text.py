"""What a visitor types, as rows, within the app's limits."""

from ..posts.records import Row
from ..posts.values import plain_value

MAX_CHARACTERS = 50_000  # in one box
MAX_LINES = 100


def read_lines(box: str | None, what: str) -> list[str]:
    box = plain_value(box or "")
    if len(box) > MAX_CHARACTERS:
        raise ValueError(f"{len(box):,} characters of {what} are over the limit of {MAX_CHARACTERS:,}; shorten them")
    lines = [" ".join(line.split()) for line in box.splitlines() if line.strip()]
    if len(lines) > MAX_LINES:
        raise ValueError(f"{len(lines):,} lines of {what} are over the limit of {MAX_LINES}; give fewer")
    return lines


def read_claim(box: str | None) -> str:
    if not (claim := " ".join(read_lines(box, "claim"))):
        raise ValueError("the claim is empty; state it as one sentence")
    return claim


def read_thread(box: str | None) -> list[Row]:
    """A post a line. One that starts with > answers the nearest post above it that has fewer of them."""
    posts: list[Row] = []
    above: list[tuple[int, str]] = []  # the marks and text of each post on the way down to this one
    for line in read_lines(box, "posts"):
        text = line.lstrip("> ")
        if not text:
            continue
        marks = line.removesuffix(text).count(">")
        above = [post for post in above if post[0] < marks]
        posts.append({"text": text, "parent_text": above[-1][1] if above else "", "depth": len(above)})
        above.append((marks, text))
    if not posts:
        raise ValueError("there is no post; type or paste at least one")
    return posts


def read_evidence(box: str | None) -> list[Row]:
    """A passage a line, which may end with its address."""
    passages = []
    for line in read_lines(box, "evidence"):
        start, _, last_word = line.rpartition(" ")
        has_address = last_word.startswith(("http://", "https://"))
        passages.append({"snippet": start, "url": last_word} if has_address else {"snippet": line, "url": ""})
    return passages
