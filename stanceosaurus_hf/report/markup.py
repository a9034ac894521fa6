"""Templates in which users' text stays text, and runs in its own direction."""

import math
import re
import unicodedata
from collections import Counter
from itertools import groupby

from jinja2 import ChoiceLoader, Environment, PackageLoader

from ..posts.duplicates import count_of, original_author, without_retweet_mark
from .findings import CAVEAT, NOT_WEIGHED
from .sides import labels_of, reading_order, side_of
from .tally import counted, excerpt
from .timeline import read_date

_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]\S*", re.IGNORECASE)
_NOT_WORDS = re.compile(r"(?:https?://|www\.)\S+|@[\w.]+|^RT\b|</?[a-zA-Z][^<>]*>|&#?\w+;|\[/?[a-z]+\]")
_HASHTAG = re.compile(r"#\w+")
_CHARACTERS_FOR_DIRECTION = 2000
_WORDS_IN_A_NAME = 4
_PLATFORMS = {name.lower(): name for name in ("YouTube", "WhatsApp", "TikTok", "LinkedIn", "VK")}


def direction(text: str) -> str:
    """That of most of its words, or else of the first. A browser goes by the first letter, which is often a name's.

    Addresses, mentions, markup and hashtags are in no language, and a name of several capitalised words is one word.
    """
    text = _NOT_WORDS.sub(" ", text[:_CHARACTERS_FOR_DIRECTION])
    words = _first_letters(_HASHTAG.sub(" ", text)) or _first_letters(text)
    directions: Counter[str] = Counter()
    for capitalised, run in groupby(words, str.isupper):
        if capitalised:
            directions["ltr"] += math.ceil(len(list(run)) / _WORDS_IN_A_NAME)
        else:
            directions.update("ltr" if unicodedata.bidirectional(letter) == "L" else "rtl" for letter in run)
    return directions.most_common(1)[0][0] if directions else "ltr"


def _first_letters(text: str) -> list[str]:
    letters = (next(filter(str.isalpha, word), "") for word in text.split())
    return [letter for letter in letters if letter and unicodedata.bidirectional(letter) in ("L", "R", "AL")]


def web_address(url: str | None) -> str | None:
    """The address if it is safe to link to, which `javascript:` and `file:` are not."""
    url = (url or "").strip()
    return url if _WEB_ADDRESS.fullmatch(url) else None


def _date(written: object) -> str:
    moment = read_date(str(written))
    return f"{moment.day} {moment:%b %Y, %H:%M}".removesuffix(", 00:00") if moment else excerpt(str(written), 40)


def _platform(name: str) -> str:
    return _PLATFORMS.get(name) or excerpt(name.capitalize() if name.isalpha() and name.islower() else name, 30)


def templates(*packages: str) -> Environment:
    """The `templates` folders of these packages."""
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "direction": direction,
        "web_address": web_address,
        "excerpt": excerpt,
        "original_author": original_author,
        "without_retweet_mark": without_retweet_mark,
        "count_of": count_of,
        "date": _date,
        "platform": _platform,
        "counted": counted,
        "side": side_of,
        "labels": lambda row: reading_order(labels_of(row)),
        "number": "{:,}".format,
        "percent": "{:.0%}".format,
    }
    environment.globals |= {"finding_caveat": CAVEAT, "not_weighed": NOT_WEIGHED}
    return environment


TEMPLATES = templates("stanceosaurus_hf.report")
