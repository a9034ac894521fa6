"""The claims that the finding models are tuned, fitted and scored on.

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
ALL = 10**9
WEB_CODES = {"completely-support": "S", "refute": "R", "irrelevant": "N"}
LONGEST_PASSAGE = 900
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
    return _jsonl(HERE.parent / "stance_mix" / f"{name}.jsonl")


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


def _jsonl(path: Path) -> list[Row]:
    return [*map(json.loads, path.read_bytes().splitlines())]


def web_passages(raw: Path) -> list[Row]:
    """Factcheck-Bench, without its partial support, which is neither a side nor none."""
    rows = _jsonl(raw / "factcheck-bench" / "subtasks" / "subtask3_claim_evidence_stance.jsonl")
    usable = (row for row in rows if row["stance"] in WEB_CODES and len(row["evidence"]) <= LONGEST_PASSAGE)
    return [pair_row(row["claim"], row["evidence"], WEB_CODES[row["stance"]]) for row in usable]


def misleading_claims(raw: Path) -> list[Row]:
    """Fool Me Twice's dev set. Every third claim also meets another sentence of its page, as neutral."""
    rows = []
    for number, row in enumerate(_jsonl(raw / "fool-me-twice" / "dataset" / "dev.jsonl")):
        gold = [sentence["text"] for sentence in row["gold_evidence"]]
        rows.append(pair_row(row["text"], " ".join(gold), row["label"][0], row["wikipedia_page"]))
        others = [sentence["text"] for sentence in row["retrieved_evidence"] if sentence["text"] not in gold]
        if others and number % 3 == 0:
            rows.append(pair_row(row["text"], others[-1], "N", row["wikipedia_page"]))
    return rows


def covid_fact(data: Path) -> list[Row]:
    rows = read(data, "covidfact", "train")
    joined = ((row, " ".join(found["snippet"] for found in row["evidence"])) for row in rows)
    # By the evidence, so that a claim and its altered twins are held out together.
    return [
        pair_row(row["claim"], text, row["label"][0].upper()) | {"group": text}
        for row, text in joined
        if len(text) <= LONGEST_RULING
    ]


def written(entries: list[Row], mixes: int) -> list[Row]:
    """Each passage alone, some mixtures of them, and each claim beside a passage about the next one."""
    rows = []
    for entry, other in zip(entries, [*entries[1:], entries[0]], strict=True):
        claim = entry["claim"]
        rows += [pair_row(claim, text, code) for code in "SRDQN" for text in entry.get(code, [])]
        rows += [pair_row(claim, text, "I") for text in other.get("R", [])[:1]]
        for finding in sorted(entry.keys() & {"supported", "refuted", "insufficient"}):
            rows.append(claim_row(claim, [passage(text, None) for text in entry[finding]], {finding}))
        possible = [mix for mix in MIXES if all(len(entry.get(code, [])) >= mix.count(code) for code in mix)]
        for mix in sorted(possible, key=lambda mix: digest(claim, mix))[:mixes]:
            evidence = [passage(entry[code][mix[:place].count(code)], code) for place, code in enumerate(mix)]
            rows.append(claim_row(claim, evidence, {MIXES[mix]}))
    return rows


def short_written(languages: Iterable[str]) -> list[Row]:
    by_language = yaml.safe_load((HERE / "written.yaml").read_bytes())
    return [row for language in languages for row in written(by_language[language], MIXES_A_CLAIM)]


def written_evidence(is_english: bool, held: bool) -> list[Row]:
    """Some claims are also their own evidence. Beyond English, a third of the passages meet a translated claim too."""
    entries = [
        entry
        for path in sorted((HERE / "evidence").glob("*.yaml"))
        for entry in yaml.safe_load(path.read_bytes())
        if is_held(entry["claim"]) == held and (entry["language"] == "en" or not is_english)
    ]
    rows = written(entries, mixes=1) + [pair_row(entry["claim"], entry["claim"], "S") for entry in entries[::3]]
    if is_english:
        return rows
    translations = {entry["claim"]: [*entry["translations"].values()] for entry in entries}
    translated = [row | {"claim": translations[row["claim"]][number % 3 // 2]} for number, row in enumerate(rows[::3])]
    return rows + translated + [pair_row(claim, others[0], "S") for claim, others in [*translations.items()][1::4]]


def is_held(claim: str) -> bool:
    """A fifth of the claims are kept from the encoder, so that the two layers learn how sure it is on new ones."""
    return int(digest(claim), 16) % 5 == 0


def training_rows(model: str, data: Path, raw: Path, held: bool) -> dict[str, list[Row]]:
    """For the two layers if `held`, or else the encoder. By `corpus/split`, or a name that the card's notes explain."""

    def part(rows: list[Row], to_tune: int, to_fit: int) -> list[Row]:
        own = (row for row in rows if is_held(row.get("group", row["claim"])) == held)
        return balanced(own, to_fit if held else to_tune)

    is_english = model != "finding-multilingual"
    rulings = part(politifact_rulings(data, "train", ALL), 500, 80)
    rows = {
        "healthver/validation": part(evidence_pairs(data, "healthver", "validation", ALL), 450, 70),
        "emergent/train": part(stance_pairs(data, "emergent", "train", ALL), 250, 50),
        "covidfact/train": part(covid_fact(data), 400, 40),
        "factcheck-bench": part(web_passages(raw), 300, 30),
        "fool-me-twice": part(misleading_claims(raw), 500, 50),
        "multifc-snippets": part(multifc_pairs(data, ALL), 250, 20),
        "politifact-rulings": rulings + mismatched(rulings, len(rulings) // 5),
        "written": written_evidence(is_english, held),
    }
    if not is_english:
        rows["ans/train"] = part(stance_pairs(data, "ans", "train", ALL), 700, 60)
    if not held:
        return rows | {"climate-fever/train": part(evidence_pairs(data, "climate-fever", "train", ALL), 300, 0)}
    return rows | {
        "politifact-sentences": by_sentence(balanced(rulings, 40)),
        "climate-fever/train": part(climate_fever(data, ALL), 0, 20),
        "multifc-claims": part(multifc_claims(data, ALL), 0, 12),
        "written": rows["written"] + short_written(["en"] if is_english else LANGUAGES),
    }


def test_rows(model: str, data: Path, titles: bool = False) -> dict[str, list[Row]]:
    """None is used to fit or to choose anything. Check-COVID and FactOReS are left out altogether."""
    if not model.startswith("finding-multilingual"):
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
