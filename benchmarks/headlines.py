"""What becomes of real fact-check headlines given as claims, and of the stances towards them.

    python benchmarks/headlines.py DATA

DATA holds the built checkthat21 and multifc.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from matching_data import sample, table

from stanceosaurus_hf import StanceScorer
from stanceosaurus_hf.posts.claims import Claim, distinct_claims
from stanceosaurus_hf.terminal import markdown_table

VERDICT = re.compile(r"(?i)(false|fake( news)?|hoax|myth|misleading|debunked) ?[:|]")
DENIAL = re.compile(r"(?i)(fact.?check: )?no, ")
OPPOSITE = {"supporting": "refuting", "refuting": "supporting"}
TWEETS = 59


def read(text: str) -> Claim:
    return distinct_claims([Claim(text)])[0]


def fates(data: Path) -> None:
    titles = {
        passage["title"] for passages in table(data, "multifc", split="validation").evidence for passage in passages
    }
    claims = table(data, "checkthat21", "english-claims")
    titles |= set(claims.title)
    sets = {
        "Titles that start with a verdict": list(filter(VERDICT.match, titles)),
        "Titles that start with “No,”": list(filter(DENIAL.match, titles)),
        "CheckThat! 2021's claims, which state the rumour": set(filter(None, claims.claim)),
    }
    rows = []
    for name, texts in sets.items():
        found = Counter("warned" if c.warning else "turned" if c.headline else "left" for c in map(read, texts))
        rows.append([name, len(texts), found["turned"], found["warned"], found["left"]])
    print(markdown_table(["Texts", "Count", "Turned", "Warned of", "Left alone"], rows), end="\n\n")


def flips(data: Path) -> None:
    """On real tweets that the model finds for or against their claim. Later editions trained on some."""
    claims, scorer = table(data, "checkthat21", "english-claims").set_index("id"), StanceScorer("stance@1")
    tweets = [t for t in table(data, "checkthat21", "english").itertuples() if t.claim_ids[0] in claims.index]
    pairs = [(t.text, claims.claim[t.claim_ids[0]], claims.title[t.claim_ids[0]]) for t in tweets]

    def stances(posts: list[tuple[str, str]]) -> list[str]:
        return [row["stance"] for row in scorer.predict([{"text": text, "claim": claim} for text, claim in posts])]

    sets = {
        "“FALSE: ” before the claim": [
            (text, claim, f"FALSE: {claim}") for text, claim, _ in sample(pairs, 2 * TWEETS)
        ],
        "The real title, where it is turned": [pair for pair in pairs if read(pair[2]).headline],
    }
    rows = []
    for name, triples in sets.items():
        labelled = zip(triples, stances([(text, claim) for text, claim, _ in triples]), strict=True)
        decided = [(text, title, stance) for (text, _, title), stance in labelled if stance in OPPOSITE][:TWEETS]
        rows.append([name, len(decided)])
        for wording in (str, lambda title: read(title).text):
            found = stances([(text, wording(title)) for text, title, _ in decided])
            rows[-1].append(sum(now == OPPOSITE[before] for now, (*_, before) in zip(found, decided, strict=True)))
    print(markdown_table(["Headline", "Tweets", "Flipped as it stands", "Flipped once turned"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    for step in (fates, flips):
        step(parser.parse_args().data)
