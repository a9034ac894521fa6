"""Messages for people who have no terminal."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from ..report.tally import counted
from .work.jobs import CHANGE_NOTHING, Job

# What the page of an upload calls each setting.
ROLES = {
    "text": "Text", "id": "Id", "parent_id": "Replies to (id)", "created_at": "Date", "author": "Author",
    "url": "Link", "likes": "Likes", "shares": "Shares", "claim": "Claim", "parent_text": "Replies to (text)",
    "link_titles": "Link titles",
}  # fmt: skip
_FIELDS = {
    "text-column": "Text", "id-column": "Id", "date-column": "Date", "claim-column": "Claim", "format": "Format",
    "encoding": "Encoding", "sheet": "Sheet", "date-order": "Order of dates", "delimiter": "Separator",
}  # fmt: skip
_FIELD_FLAG = re.compile(rf"(give )?--({'|'.join(_FIELDS)})\b( (?=txt|day-first|month-first))?")
_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|`(stanceosaurus|case) |\bcommand\b")
_QUOTED = re.compile(r"“[^”]*”|(?<!\w)'[^']*'")
_CLAUSE = re.compile(rf"(?s).(?:{_QUOTED.pattern}|(?!; |, or |\. ).)*")
_BEFORE_CLASSIFYING = ("Collecting", "Reading", "Matching", "Pairing")


def for_the_desk(message: str, *folders: Path) -> str:
    """A sentence that names the desk's fields in place of flags, and neither commands nor the server's `folders`."""
    for folder in folders:
        message = message.replace(f"{folder}{os.sep}", "")
    message = _FIELD_FLAG.sub(
        lambda flag: f"{'set ' * bool(flag[1])}“{_FIELDS[flag[2]]}”{' to ' * bool(flag[3])}", message
    )
    kept = [clause for clause in _CLAUSE.findall(message) if not _FOR_A_TERMINAL.search(_QUOTED.sub("", clause))]
    message = "".join(kept).removeprefix(", or").strip(";. ")
    starts_with_a_name = "." in message.partition(" ")[0]
    return message and f"{message if starts_with_a_name else message[0].upper() + message[1:]}."


def how_far(job: Job) -> str:
    """Only a step's own size is known: how much there is to classify comes out of the steps before it."""
    stage, changes = job.stage or "Starting", job.kind not in CHANGE_NOTHING
    is_last = changes and stage.startswith("Classifying") and job.kind != "ask_reader"
    words = stage + f": {job.done or 0:,}" * bool(job.done or job.total) + f" of {job.total or 0:,}" * bool(job.total)
    if job.seconds_left is not None:
        words += f", about {_duration(job.seconds_left)} left {'in all' if is_last else 'in this step'}"
    if is_last and job.done == job.total:
        return f"{words}. Saving."
    return f"{words}." + " Then what is new is classified, which takes longest." * (
        changes and stage in _BEFORE_CLASSIFYING
    )


def _duration(seconds: float) -> str:
    if seconds < 55:
        return counted(5 * max(1, round(seconds / 5)), "second")
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes < 100 else f"{minutes // 60} h {minutes % 60:02} min"


def moment(unix_time: float) -> str:
    return datetime.fromtimestamp(unix_time, UTC).isoformat()
