"""Reads a fact-checker's verdict on a quoted claim, as `verify --search factchecks` gives it or a headline does.

An NLI model cannot: the claim that was rated false may be the user's, another one, or its very opposite.
"""

import re
from collections.abc import Sequence

from ...modeling.configuration_finding import STANCES
from ...modeling.finding_results import SIDES, Pair, PairClassifier
from .ratings import side_of

_VERDICT = re.compile(r'The claim "((?:(?!The claim ").){1,1000}?)" is rated (.{1,200}?)\.? by ')
# As in "False: The mill has closed".
_HEADLINE = re.compile(r"([^:]{1,30}): (.+?(?:[.!?](?= )|$))")
_SIDE_COLUMNS = [STANCES.index(side) for side in SIDES]


def read_with_fact_checks(read: PairClassifier, pairs: list[Pair]) -> list[Sequence[float]]:
    """As `read`, but a text with verdicts takes the stance of its most decisive one."""
    verdicts = {pair: _verdicts(pair) or [(pair, "supported")] for pair in pairs}
    wanted = list(dict.fromkeys(quoted for own in verdicts.values() for quoted, _ in own))
    stances = dict(zip(wanted, read(wanted), strict=True))
    return [
        max(
            (stances[quoted] if side == "supported" else _denied(stances[quoted]) for quoted, side in verdicts[pair]),
            key=lambda chances: max(chances[column] for column in _SIDE_COLUMNS),
        )
        for pair in pairs
    ]


def _verdicts(pair: Pair) -> list[tuple[Pair, str]]:
    """The quoted claims whose rating takes a side, with that side."""
    found = ((quoted, side_of("", rating)) for quoted, rating in _VERDICT.findall(pair.text))
    verdicts = [(quoted, side) for quoted, side in found if side]
    if (headline := _HEADLINE.match(pair.text)) and (side := side_of("", headline[1])):
        verdicts.append((headline[2], side))
        if rest := pair.text[headline.end() :].strip():
            verdicts.append((rest, "supported"))
    return [(Pair(pair.claim, quoted), side) for quoted, side in verdicts]


def _denied(chances: Sequence[float]) -> list[float]:
    """To deny the claim refutes it. To deny a rival claim, such as another figure, does not prove it."""
    quoted = dict(zip(STANCES, chances, strict=True))
    moved = {
        "supporting": 0.0,
        "refuting": quoted["supporting"],
        "discussing": quoted["discussing"] + quoted["refuting"],
    }
    return list((quoted | moved).values())
