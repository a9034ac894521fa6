"""The claims that the finding models are fitted and scored on.

Each is a veracity row whose `findings`, and whose passages' `stances`, are the sets of answers that count as right.
Samples are small because the encoder is slow on a CPU. They are drawn by a hash of their text, so a larger one
contains a smaller one, and reuses its cached states.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import yaml

from stanceosaurus_hf.modeling.configuration_stance import LABEL_SCHEMES
from stanceosaurus_hf.modeling.finding_text import excerpts_of, overlap, tidy

Row = dict[str, Any]
HERE = Path(__file__).parent
NEITHER = {"irrelevant", "discussing", "querying"}
# The corpora's labels, and then the codes of `written.yaml` and of the stance mix's labels of MultiFC's snippets.
STANCES = {
    "supporting": {"supporting"},
    "refuting": {"refuting"},
    "discussing": {"discussing"},
    "irrelevant": {"irrelevant"},
    "neutral": NEITHER,
    "S": {"supporting"},
    "R": {"refuting"},
    "Q": {"querying"},
    "D": {"discussing"},
    "I": {"irrelevant"},
    "N": {"discussing", "irrelevant"},
    "DO": {"discussing"},
    "DS": {"discussing", "supporting"},
    "DR": {"discussing", "refuting"},
    None: set(),
}
FINDING_OF = {"supporting": "supported", "refuting": "refuted"}
MIXES = {
    "DR": "refuted",
    "SR": "conflicting",
    "DQ": "insufficient",
    "NS": "supported",
    "NN": "insufficient",
    "NRN": "refuted",
}
MIXES_A_CLAIM = 2
LANGUAGES = ("en", "es", "ru", "hi", "ar")
RULING_CODES = {"true": "S", "false": "R", "pants on fire!": "R"}
# After the heading, a sentence restates the claim, the next ones sum up the facts, and the last gives the rating.
RULING = re.compile(
    r'Our (?:ruling|rating) [A-Z].{40,}?[a-z\d]{3}[.?!]["”]? (?=[A-Z])(.{120,550}?[.?!]["”]?) We r(?:at|ul)e'
)
LONGEST_RULING = 600
NAMES_A_RATING = re.compile(r"\b(?:true|false|pants|truth-o-meter|rat(?:ed|ing)|(?:in)?accurate|(?:in)?correct)", re.I)


def digest(*texts: str) -> str:
    return hashlib.sha256(" ".join(map(tidy, texts)).encode()).hexdigest()


def passage(snippet: str, code: str | None, title: str = "") -> Row:
    return {"title": title, "snippet": snippet, "url": "", "stances": STANCES[code]}


def claim_row(claim: str, evidence: list[Row], findings: set[str], label: str | None = None) -> Row:
    return {"claim": claim, "evidence": evidence, "findings": findings, "label": label}


def pair_row(claim: str, snippet: str, code: str, title: str = "") -> Row:
    findings = {FINDING_OF.get(stance, "insufficient") for stance in STANCES[code]}
    return claim_row(claim, [passage(snippet, code, title)], findings, code)


def balanced(rows: Iterable[Row], per_label: int) -> list[Row]:
    counts: Counter = Counter()
    chosen = []
    for row in sorted(rows, key=lambda row: digest(row["claim"], *sorted(p["snippet"] for p in row["evidence"]))):
        counts[row["label"]] += 1
        if counts[row["label"]] <= per_label:
            chosen.append(row)
    return chosen


def read(data: Path, corpus: str, *splits: str, **options: Any) -> list[Row]:
    tables = (pq.read_table(data / corpus / "default" / f"{split}.parquet", **options) for split in splits)
    return [row for table in tables for row in table.to_pylist()]


def evidence_pairs(data: Path, corpus: str, splits: str, per_label: int) -> list[Row]:
    rows = read(data, corpus, *splits.split("+"))
    return balanced(
        (pair_row(row["claim"], p["snippet"], p["label"], p["title"]) for row in rows for p in row["evidence"]),
        per_label,
    )


def climate_fever(data: Path, per_label: int) -> list[Row]:
    def shaped(row: Row) -> Row:
        evidence = [passage(p["snippet"], p["label"], p["title"]) for p in row["evidence"]]
        return claim_row(row["claim"], evidence, {row["label"]}, row["label"])

    return balanced(map(shaped, read(data, "climate-fever", "train")), per_label)


def check_covid(data: Path, per_label: int, titles: bool = False) -> list[Row]:
    """The paper's title can settle a claim that the labelled sentences do not, so it is left out unless asked for."""

    def shaped(row: Row) -> Row:
        paper = row["evidence"][0]
        evidence = [passage(paper["snippet"], None, paper["title"] if titles else "")]
        return claim_row(row["claim"], evidence, {row["label"]}, row["label"])

    return balanced(map(shaped, read(data, "check-covid", "validation", "test")), per_label)


def stance_pairs(data: Path, corpus: str, split: str, per_label: int) -> list[Row]:
    rows = read(data, corpus, split)
    return balanced(
        (pair_row(row["claim"], row["text"], LABEL_SCHEMES["5-way"][row["label"]]) for row in rows), per_label
    )


def politifact_rulings(data: Path, split: str, per_label: int) -> list[Row]:
    """Real claims with good evidence: the facts that close PolitiFact's article, where they name no rating."""
    wanted = [("site", "=", "pomt"), ("label", "in", [*RULING_CODES])]
    rows = read(data, "multifc", split, columns=["claim", "label", "reason"], filters=wanted)
    rulings = ((row, RULING.search(row["reason"] or "")) for row in rows)
    return balanced(
        (
            pair_row(row["claim"], ruling[1], RULING_CODES[row["label"]])
            for row, ruling in rulings
            if ruling and not NAMES_A_RATING.search(ruling[1])
        ),
        per_label,
    )


def by_sentence(rows: list[Row]) -> list[Row]:
    """Evidence that is spread out: each sentence is a passage, and few of them settle the claim alone."""

    def shaped(row: Row) -> Row:
        (whole,) = excerpts_of(row["claim"], 0, row["evidence"][0], LONGEST_RULING)
        return row | {"evidence": [passage(sentence, None) for sentence in whole.sentences]}

    return [row for row in map(shaped, rows) if len(row["evidence"]) > 1]


def mismatched(rows: list[Row], count: int) -> list[Row]:
    """Claims beside the other passage that is nearest to their wording, so that a passage's style decides nothing."""

    def nearest(claim: str) -> str:
        others = (row["evidence"][0]["snippet"] for row in rows if row["claim"] != claim)
        return max(others, key=lambda text: overlap(claim, text))

    return [pair_row(row["claim"], nearest(row["claim"]), "N") for row in rows[:count]]


def _stance_mix(name: str) -> list[Row]:
    return [*map(json.loads, (HERE.parent / "stance_mix" / f"{name}.jsonl").read_bytes().splitlines())]


def written_posts(language: str, per_label: int) -> list[Row]:
    """For languages that no corpus of evidence has: model-written posts that answer no other post."""
    claims = {entry["claim_id"]: entry["claim"] for entry in _stance_mix("written_claims")}
    posts = (post for post in _stance_mix(f"written_posts_{language}") if "parent_id" not in post)
    return balanced(
        (
            pair_row(claims[post["id"].partition("-")[0]], post["text"], post["code"])
            for post in posts
            if post["code"] in ("S", "R", "I")
        ),
        per_label,
    )


def _labelled_multifc(data: Path) -> list[tuple[Row, list[tuple[Row, str]]]]:
    codes = {entry["id"]: entry["evidence"] for entry in _stance_mix("multifc_labels")}
    rows = read(
        data, "multifc", "train", columns=["id", "claim", "label", "evidence"], filters=[("id", "in", [*codes])]
    )
    return [(row, [(row["evidence"][int(rank)], code) for rank, code in codes[row["id"]].items()]) for row in rows]


def multifc_pairs(data: Path, per_label: int) -> list[Row]:
    return balanced(
        (
            pair_row(row["claim"], found["snippet"], code, found["title"])
            for row, snippets in _labelled_multifc(data)
            for found, code in snippets
            if code in ("S", "R", "Q", "DO", "I")
        ),
        per_label,
    )


def multifc_claims(data: Path, per_label: int) -> list[Row]:
    """Claims rated true or false. The rating is always a right finding, and so is what the snippets say."""

    def shaped(row: Row, snippets: list[tuple[Row, str]]) -> Row:
        sides = frozenset(code for _, code in snippets) & {"S", "R"}
        said = {"": "insufficient", "S": "supported", "R": "refuted", "RS": "conflicting"}["".join(sorted(sides))]
        evidence = [passage(found["snippet"], code, found["title"]) for found, code in snippets]
        rated = "supported" if row["label"] == "true" else "refuted"
        return claim_row(row["claim"], evidence, {said, rated}, rated)

    rated = [(row, snippets) for row, snippets in _labelled_multifc(data) if row["label"] in ("true", "false")]
    return balanced((shaped(*entry) for entry in rated), per_label)


def written(languages: Iterable[str]) -> list[Row]:
    """Each passage alone, some mixtures of them, and each claim beside a passage about the next one."""
    by_language = yaml.safe_load((HERE / "written.yaml").read_bytes())
    rows = []
    for entries in (by_language[language] for language in languages):
        for entry, other in zip(entries, [*entries[1:], entries[0]], strict=True):
            claim = entry["claim"]
            rows += [pair_row(claim, text, code) for code in "SRDQN" for text in entry.get(code, [])]
            rows += [pair_row(claim, text, "I") for text in other.get("R", [])[:1]]
            for finding in sorted(entry.keys() & {"supported", "refuted", "insufficient"}):
                rows.append(claim_row(claim, [passage(text, None) for text in entry[finding]], {finding}))
            possible = [mix for mix in MIXES if all(len(entry.get(code, [])) >= mix.count(code) for code in mix)]
            for mix in sorted(possible, key=lambda mix: digest(claim, mix))[:MIXES_A_CLAIM]:
                evidence = [passage(entry[code][mix[:place].count(code)], code) for place, code in enumerate(mix)]
                rows.append(claim_row(claim, evidence, {MIXES[mix]}))
    return rows


def training_rows(model: str, data: Path) -> dict[str, list[Row]]:
    """By `corpus/split`, or by the name that the card's notes explain."""
    rulings = politifact_rulings(data, "train", 100)
    rows = {
        "healthver/validation": evidence_pairs(data, "healthver", "validation", 70),
        "emergent/train": stance_pairs(data, "emergent", "train", 70),
        "multifc-snippets": multifc_pairs(data, 20),
        "politifact-rulings": rulings + mismatched(rulings, 40),
    }
    if model == "finding":
        return rows | {
            "politifact-sentences": by_sentence(politifact_rulings(data, "train", 50)),
            "climate-fever/train": climate_fever(data, 25),
            "multifc-claims": multifc_claims(data, 12),
            "written": written(["en"]),
        }
    return rows | {"ans/train": stance_pairs(data, "ans", "train", 30), "written": written(LANGUAGES)}


def test_rows(model: str, data: Path, titles: bool = False) -> dict[str, list[Row]]:
    """None is used to fit or to choose anything. Check-COVID and FactOReS are left out of the fit altogether."""
    if model == "finding":
        return {
            "check-covid/validation+test": check_covid(data, 120, titles),
            "politifact-dev-rulings": politifact_rulings(data, "validation", 50),
        }
    return {
        "factores/validation+test": evidence_pairs(data, "factores", "validation+test", 50),
        "ans/test": stance_pairs(data, "ans", "test", 40),
        "written-hindi": written_posts("hi", 30),
        "written-russian": written_posts("ru", 30),
    }
