"""Templates in which users' text stays text, and runs in its own direction."""

import re
import unicodedata
from collections import Counter

from jinja2 import ChoiceLoader, Environment, PackageLoader

from .tally import excerpt
from .timeline import read_date

_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]\S*", re.IGNORECASE)
_NOT_WORDS = re.compile(r"https?://\S+|@[\w.]+|^RT\b")


def direction(text: str) -> str:
    """That of most of its letters. A browser goes by the first, and so gets "@name" before Arabic wrong."""
    kinds = Counter(map(unicodedata.bidirectional, _NOT_WORDS.sub("", text)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def web_address(url: str | None) -> str | None:
    """The address if it is safe to link to, which `javascript:` and `file:` are not."""
    url = (url or "").strip()
    return url if _WEB_ADDRESS.fullmatch(url) else None


def _date(written: str) -> str:
    moment = read_date(written)
    return f"{moment.day} {moment:%b %Y, %H:%M}".removesuffix(", 00:00") if moment else excerpt(written, 40)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def templates(*packages: str) -> Environment:
    """The `templates` folders of these packages."""
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "direction": direction,
        "web_address": web_address,
        "excerpt": excerpt,
        "date": _date,
        "counted": _count,
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
    }
    return environment
