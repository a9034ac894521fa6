"""What the sites' ratings mean, and how a finding bears on them."""

from collections.abc import Mapping

from ...modeling.veracity_text import bare_label

# From this confidence up, a finding rules out the ratings on the other side.
CONFIDENT = 0.5

# A rating in neither list, such as "mixture" or "promise kept", takes no side.
_RATINGS = {
    "supported": (
        *("true", "mostly true", "correct", "mostly-correct", "accurate", "verified", "fact", "truth", "mostly truth"),
        *("true messages", "correct attribution", "authorship confirmed", "confirmed authorship", "in-the-green"),
        *("a little baloney", "supported", "supports", "real"),
    ),
    "refuted": (
        *("false", "mostly false", "barely true", "pants on fire", "incorrect", "fake", "fake news", "fiction"),
        *("mostly fiction", "fiction & satire", "legend", "scam", "facebook scams", "bogus warning", "in-the-red"),
        *("misleading", "misleading recommendations", "statirical reports", "miscaptioned", "misattributed"),
        *("inaccurate attribution", "incorrect attribution", "distorts the facts", "no evidence", "unsupported"),
        *("we rate this claim false", "huckster propaganda", "a lot of baloney", "3 pinnochios", "4 pinnochios"),
        *("refuted", "refutes", "hoax", "wrong", "not true", "altered", "satire", "baseless", "inaccurate"),
        *("three pinocchios", "four pinocchios"),
    ),
}
_SIDES = {rating: side for side, ratings in _RATINGS.items() for rating in ratings}
# Digits mean something else on any other scale.
_GOSSIP_COP = "goop"
_GOSSIP_COP_SIDES = {**dict.fromkeys("0123", "refuted"), "10": "supported"}
_GLOSSES = {
    "none": "the site's article gives no rating",
    "in-the-green": "accurate",
    "in-the-red": "wrong",
    "in-between": "partly right",
    "pants on fire": "false and absurd",
    "full flop": "a complete change of position",
    "half flip": "a partial change of position",
    "no flip": "no change of position",
    "a little baloney": "mostly accurate",
    "some baloney": "partly accurate",
    "a lot of baloney": "mostly inaccurate",
    "2 pinnochios": "significant omissions or exaggerations",
    "3 pinnochios": "mostly false",
    "4 pinnochios": "false",
    "statirical reports": "satire",
    "legend": "a tale that cannot be checked",
    "unobservable": "cannot be checked",
    "huckster propaganda": "false, and the speaker should have known",
    "virus": "a warning about a computer virus",
}


def side_of(site: str, label: str) -> str | None:
    """The finding that the rating agrees with: "supported", "refuted" or None."""
    return (_GOSSIP_COP_SIDES if site == _GOSSIP_COP else _SIDES).get(bare_label(label).lower())


def gloss(site: str, label: str) -> str | None:
    """Plain words for a rating that does not explain itself."""
    if site == _GOSSIP_COP and label.isdigit():
        return f"{label} on a scale from 0, wholly false, to 10, wholly true"
    return _GLOSSES.get(bare_label(label).lower())


def given_finding(site: str, probabilities: Mapping[str, float], finding: str, confidence: float) -> dict[str, float]:
    """The ratings' probabilities, likeliest first, once a finding of "supported" or "refuted" is known.

    Those on its side are weighted by its confidence, those on neither by the rest, and those on the other side
    by nothing. Empty if the scale has only the last kind.
    """
    weights = {finding: confidence, None: max(1 - confidence, 1e-6)}
    weighted = {
        label: max(chance, 1e-12) * weights.get(side_of(site, label), 0.0) for label, chance in probabilities.items()
    }
    total = sum(weighted.values())
    return (
        {label: weighted[label] / total for label in sorted(weighted, key=weighted.__getitem__, reverse=True)}
        if total
        else {}
    )
