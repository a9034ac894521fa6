"""CheckThat! 2021, task 2A: tweets matched to the fact-checked claims that they are about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..files import find_one, read_csv, reading
from ..rows import Configs, Row, features_of

FEATURES = features_of(
    ["id", "text", "claim_ids", "author", "created_at", "original_text", "claim", "title", "language"]
)
# The English tweets were copied from embeds, which end in the author and the date. The text may hold dashes too.
_SIGNED = re.compile(r"(?P<text>.*)—[^—]*\(@(?P<author>\w+)\) (?P<date>[A-Z][a-z]+ \d{1,2}, \d{4})\s*", re.DOTALL)
_CLAIM_COLUMNS = ("vclaim_id", "vclaim", "title")


def read(root: Path) -> Configs:
    def file(name: str) -> Path:
        return find_one(root, f"CLEF_2021/{name}")

    english, arabic = "English/dataset", "Arabic/dataset/CT2021-Task2A-AR"
    english_matches = _matches(file(f"{english}/EN-all_QRELs.txt"))
    arabic_matches = _matches(file(f"{arabic}-ALL_QRELs.txt"))
    english_claims = _table(file(f"{english}/CT2021-Task2A-EN-Verified_Claims.txt"))
    # This copy has no list of the Arabic claims, only those that its makers' search returned.
    arabic_claims = [
        *_workbook(file("Arabic/train_sets/2021_mono_bert_train_set-vclaim-only--ar.xlsx")),
        *_table(file("Arabic/dev_sets/ar-clef2021-mono_bert_dev_set_top_20.tsv")),
    ]
    return {
        "english": {
            "train": _tweets(file(f"{english}/EN_train_queries.tsv"), english_matches, "en"),
            "validation": _tweets(file(f"{english}/EN_dev_queries.tsv"), english_matches, "en"),
        },
        "english-claims": {"train": _claims(english_claims, "en")},
        "arabic": {
            "train": _tweets(file(f"{arabic}-Train_Queries.txt"), arabic_matches, "ar"),
            "validation": _tweets(file(f"{arabic}-Dev_Queries.txt"), arabic_matches, "ar"),
        },
        "arabic-claims": {"train": _claims(arabic_claims, "ar")},
    }


def _matches(path: Path) -> dict[str, list[str]]:
    """By tweet, its claims. The file is in TREC's form: query, an unused field, document, relevance."""
    matches = defaultdict(list)
    with reading(path):
        for fields in map(str.split, path.read_text(encoding="utf-8-sig").splitlines()):
            if fields and fields[3] == "1":
                matches[fields[0]].append(fields[2])
    return matches


def _tweets(path: Path, matches: Mapping[str, list[str]], language: str) -> list[Row]:
    rows = []
    for place, record in read_csv(path, ("tweet_id", "tweet_text"), delimiter="\t"):
        if record["tweet_id"] not in matches:
            raise ValueError(f"{place}: the QRELs file gives this tweet no claim; use an unedited copy.")
        with reading(place, ValueError):
            parts = _without_signature(record["tweet_text"])
        given = {"claim_ids": matches[record["tweet_id"]], "original_text": record["tweet_text"], "language": language}
        rows.append({"id": record["tweet_id"]} | parts | given)
    return rows


def _without_signature(tweet: str) -> Row:
    if not (signed := _SIGNED.fullmatch(tweet)):
        return {"text": tweet.strip(), "author": None, "created_at": None}
    day = datetime.strptime(signed["date"], "%B %d, %Y").date()
    return {"text": signed["text"].strip(), "author": signed["author"], "created_at": day.isoformat()}


def _table(path: Path) -> list[tuple[str, ...]]:
    records = read_csv(path, _CLAIM_COLUMNS, delimiter="\t")
    return [tuple(record[column] for column in _CLAIM_COLUMNS) for _, record in records]


def _workbook(path: Path) -> list[tuple[str, ...]]:
    with reading(path, CalamineError):
        lines = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        places = {name: place for place, name in enumerate(lines[0])}
        return [tuple(str(line[places[column]]) for column in _CLAIM_COLUMNS) for line in lines[1:]]


def _claims(records: Iterable[tuple[str, ...]], language: str) -> list[Row]:
    """A claim that is listed again keeps its last title, since the Arabic training file has none."""
    rows = {id: {"id": id, "claim": claim, "title": title, "language": language} for id, claim, title in records}
    return list(rows.values())
