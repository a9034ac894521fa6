"""Reads a fact-checker's verdict on a quoted claim, as `verify --search factchecks` gives it or a headline does.

An NLI model cannot: the claim that was rated false may be the user's, another one, or its very opposite.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

from ...modeling.configuration_finding import STANCES
from ...modeling.finding_results import SIDES, Pair, PairClassifier
from ...modeling.finding_text import tidy
from .ratings import side_of

_VERDICT = re.compile(r'The claim "((?:(?!The claim ").){1,1000}?)" is rated (.{1,400}?)\.? by ')
# As in "False: The mill has closed".
HEADLINE = re.compile(r"([^:：]{1,30}?)(?:\s?: |：)(.+?(?:[.!?](?= )|[。！？]|$))")
# A rated claim in the user's own words needs no model, which outside English often doubts even that.
_SAME_CLAIM = [{"supporting": 0.9, "discussing": 0.1}.get(stance, 0.0) for stance in STANCES]
_STOPS = ".!。।"
_SIDE_COLUMNS = [STANCES.index(side) for side in SIDES]
# From a rating, and the headline that it opens if any, to "supported", "refuted" or "neither".
RatingReader = Callable[[str, str | None], str]


def read_with_fact_checks(
    read: PairClassifier, pairs: list[Pair], read_rating: RatingReader | None = None
) -> list[Sequence[float]]:
    """As `read`, but a text with verdicts takes the stance of its most decisive one.

    Without `read_rating`, only the ratings on the sites' own scales take a side.
    """

    @cache
    def side(rating: str, headline: str | None) -> str:
        return side_of("", rating) or (read_rating(rating, headline) if read_rating else "neither")

    verdicts = {pair: _verdicts(pair, side) or [(pair, "supported")] for pair in pairs}
    wanted = list(dict.fromkeys(quoted for own in verdicts.values() for quoted, _ in own))
    stances = dict(zip(wanted, read(wanted), strict=True))

    def stance(pair: Pair, quoted: Pair, verdict: str) -> Sequence[float]:
        return _rated(_SAME_CLAIM if quoted != pair and _is_same(*quoted) else stances[quoted], verdict)

    return [
        max(
            (stance(pair, *each) for each in verdicts[pair]),
            key=lambda chances: max(chances[column] for column in _SIDE_COLUMNS),
        )
        for pair in pairs
    ]


def _is_same(claim: str, quoted: str) -> bool:
    return tidy(claim).casefold().rstrip(_STOPS) == tidy(quoted).casefold().rstrip(_STOPS)


def _verdicts(pair: Pair, side: RatingReader) -> list[tuple[Pair, str]]:
    """The quoted claims, each with its rating's side."""
    verdicts = [(quoted, side(rating, None)) for quoted, rating in _VERDICT.findall(pair.text)]
    if (headline := HEADLINE.match(pair.text)) and (verdict := side(headline[1], headline[2])) != "neither":
        verdicts.append((headline[2], verdict))
        if rest := pair.text[headline.end() :].strip():
            verdicts.append((rest, "supported"))
    return [(Pair(pair.claim, quoted), verdict) for quoted, verdict in verdicts]


def _rated(chances: Sequence[float], verdict: str) -> Sequence[float]:
    """To deny the claim refutes it. To deny a rival claim, such as another figure, does not prove it."""
    if verdict == "supported":
        return chances
    quoted = dict(zip(STANCES, chances, strict=True))
    refuting = quoted["supporting"] if verdict == "refuted" else 0.0
    discussing = quoted["discussing"] + quoted["supporting"] + quoted["refuting"] - refuting
    return list((quoted | {"supporting": 0.0, "refuting": refuting, "discussing": discussing}).values())
