"""How many of the tweets that people matched to a claim hold every word of a query that `collect` builds from it.

python benchmarks/claim_queries.py CHECKTHAT21_FOLDER
"""

import csv
import sys
from pathlib import Path
from statistics import fmean

from stanceosaurus_hf.services.keywords import WORD, claim_queries
from stanceosaurus_hf.terminal import markdown_table

SETTINGS = [(100, 100), (3, 3), (3, 4), (2, 2), (2, 3), (2, 4)]


def read(folder, name):
    with next(Path(folder).rglob(name)).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))


def words(text):
    return {word.removesuffix("'s") for word in WORD.findall(text.lower().replace("’", "'"))}


def main(folder):
    claims = {row[0]: row[1] for row in read(folder, "*EN-Verified_Claims.txt")}
    matched = {row[0]: claims[row[2]] for row in read(folder, "EN-all_QRELs.txt")}
    rows = []
    for split in ("train", "dev"):
        # The signature, "— Name (@x) date", is no part of the post.
        tweets = {id: words(text.rsplit("—", 1)[0]) for id, text in read(folder, f"EN_{split}_queries.tsv")[1:]}
        for size, among in SETTINGS:
            found, strays = [], []
            for id in tweets:
                queries = [words(query) for query in claim_queries(matched[id], size, among)]
                hits = {other for other, text in tweets.items() if any(query <= text for query in queries)}
                found.append(id in hits)
                strays.append(1000 * sum(matched[other] != matched[id] for other in hits) / len(tweets))
            name = "all keywords" if size == 100 else f"{size} of the first {among}"
            rows.append([split, len(tweets), name, f"{fmean(found):.0%}", f"{fmean(strays):.1f}"])
    print(markdown_table(["split", "tweets", "query", "found", "others in 1,000"], rows))


if __name__ == "__main__":
    main(sys.argv[1])
