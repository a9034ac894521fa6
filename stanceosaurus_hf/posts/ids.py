"""Post ids: how a reply names its parent, and ids that a spreadsheet has rounded."""

import re

_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_SPREADSHEET_DIGITS = 15
# Reddit writes a parent's kind before its id, and pandas writes ".0" after the ids of a column that has gaps.
_DECORATION = re.compile(r"^t[13]_|(?<=\d)\.0$")


def thread_key(post_id: str) -> str | None:
    """The id as threads are joined on it; None if it is missing, or rounded so that it could name another post."""
    return None if not post_id or _EXPONENT.fullmatch(post_id) else _DECORATION.sub("", post_id)


class RoundedIds:
    """Watches a column of ids for the marks that a spreadsheet leaves: 1.38E+18, or zeros from the 16th digit on."""

    def __init__(self, column: str) -> None:
        self.column = column
        self.example = ""
        self.with_exponent = self.long = self.zeroed = 0

    def see(self, post_id: str) -> None:
        if _EXPONENT.fullmatch(post_id):
            self.with_exponent += 1
            self.example = post_id
        elif len(post_id) > _SPREADSHEET_DIGITS + 2 and post_id.isdigit():
            self.long += 1
            if not post_id[_SPREADSHEET_DIGITS:].strip("0"):
                self.zeroed += 1
                self.example = self.example or post_id

    def warning(self) -> str | None:
        # One true id in a thousand ends in three zeros by chance.
        count = self.with_exponent + (self.zeroed if self.zeroed > self.long / 10 else 0)
        if not count:
            return None
        return (
            f"{count:,} {self.column} look rounded by a spreadsheet (such as {self.example}), so replies may miss "
            "their parents; export again, and import the id columns as text"
        )
