"""Builds the derived parts of the bundled stance models' training mix; README.md beside this file describes them.

python recipes/stance_mix/build.py DATA_DIR   # which holds the built rumoureval2019 and multifc

The real-posts tables also need checkthat21, checkthat22, x-claim and ruarg there.
"""

import argparse
import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from stanceosaurus_hf.corpora.repo import read_repo
from stanceosaurus_hf.corpora.rows import all_rows
from stanceosaurus_hf.training.sources import Source, read_source

Row = dict[str, Any]
HERE = Path(__file__).parent
CODES = {
    "I": ("irrelevant", None),
    "S": ("supporting", None),
    "R": ("refuting", None),
    "Q": ("querying", None),
    "DS": ("discussing", "supporting"),
    "DR": ("discussing", "refuting"),
    "DO": ("discussing", "other"),
}
OPPOSITE = {"supporting": "refuting", "refuting": "supporting"}
CONTEXT = {"parent_text": "", "quoted_text": "", "link_titles": []}
COLUMNS = ["id", "claim_id", "claim", "text", *CONTEXT, "label", "leaning", "language"]
HOLD_OUT_EVERY = 10
# Claims more alike than this may be one story, so a post about one is not surely irrelevant to the other.
SAME_STORY = 0.3
# By reaction and then by the parent's code, the reply's code.
UNDER_PARENT = {
    "denies": {"S": "R", "R": "S", "I": "I"},
    "agrees": {"S": "S", "R": "R", "I": "I"},
    "neither": {"S": "DO", "R": "DO", "I": "I"},
}
CLAIMS_A_REACTION = 3
REAL_POST_CORPORA = ("checkthat21", "checkthat22", "x-claim", "ruarg")
# Posts more alike than this are taken for copies of one another.
SAME_POST = 0.5
LINK = re.compile(r"(https?://|pic\.twitter\.com/)\S+")
# A joined post must fit in one input, or the part that gives its label could be cut off.
JOINED_CHARACTERS = 320


def read_lines(pattern: str) -> list[Row]:
    return [json.loads(line) for path in sorted(HERE.glob(pattern)) for line in path.read_bytes().splitlines()]


def coded(row: Row, code: str) -> Row:
    label, leaning = CODES[code]
    return CONTEXT | {"language": "en"} | row | {"label": label, "leaning": leaning}


def written_posts() -> list[Row]:
    claims = {claim["claim_id"]: claim for claim in read_lines("written_claims.jsonl")}
    posts = {post["id"]: post for post in read_lines("written_posts_*.jsonl")}
    rows = []
    for post in posts.values():
        parent_text = posts[post["parent_id"]]["text"] if "parent_id" in post else ""
        rows.append(coded(claims[post["id"].partition("-")[0]] | post | {"parent_text": parent_text}, post["code"]))
    return rows


def negated(row: Row) -> Row:
    swapped = {column: OPPOSITE.get(row[column], row[column]) for column in ("label", "leaning")}
    return row | swapped | {"claim": row["negated"]}


def with_other_claims(rows: list[Row], chance: random.Random) -> list[Row]:
    """Adds posts again under the negated claim, so that tone alone cannot give the side, and under the English one."""
    takes_a_side = [row for row in rows if row["negated"] and {row["label"], row["leaning"]} & OPPOSITE.keys()]
    return [
        *rows,
        *(negated(row) for row in takes_a_side if chance.random() < (0.5 if row["label"] in OPPOSITE else 0.2)),
        *(negated(row) for row in rows if row["negated"] and row["label"] == "irrelevant" and chance.random() < 0.2),
        *(row | {"claim": row["english"]} for row in rows if row["english"] and chance.random() < 0.2),
    ]


def refined_rumoureval(rows: list[Row]) -> list[Row]:
    """Comments get a leaning or become irrelevant; the corpus's other labels stand."""
    threads = {thread["claim_id"]: thread for thread in read_lines("rumoureval_labels.jsonl")}
    refined = []
    for row in rows:
        thread = threads[row["claim_id"]]
        code = thread["comments"].get(row["id"])
        refined.append((coded(row, code) if code in CODES else row) | {"restated": thread["restated"], "code": code})
    return refined


def restated_rumoureval(refined: list[Row], chance: random.Random) -> list[Row]:
    """The threads under one-sentence claims, as users bring them. Half of the many comments suffice."""
    # Where the source post denies the rumour, the labels are towards the rumour and not towards what the post says.
    turned = {row["claim_id"] for row in refined if not row["is_reply"] and row["label"] == "refuting"}
    clear = [row for row in refined if row["code"] != "X" and row["claim_id"] not in turned]
    return [row | {"claim": row["restated"]} for row in clear if row["label"] != "discussing" or chance.random() < 0.5]


def multifc_snippets(claims: list[Row]) -> list[Row]:
    by_id = {claim["id"]: claim for claim in claims}
    rows = []
    for labelled in read_lines("multifc_labels.jsonl"):
        claim = by_id[labelled["id"]]
        for rank, code in labelled["evidence"].items():
            evidence = claim["evidence"][int(rank)]
            snippet = re.sub(r"^\w{3} \d{1,2}, \d{4} \.\.\. ", "", evidence["snippet"])
            row = {"id": f"{claim['id']}-{rank}", "claim_id": claim["id"], "claim": claim["claim"]}
            rows.append(coded(row | {"text": f"{evidence['title']} {snippet}"}, code))
    return rows


def multifc_headlines(claims: list[Row], chance: random.Random) -> list[Row]:
    """A fact-check's headline that asks, or that plainly denies, is about its own claim by construction."""
    found: dict[str, list[Row]] = {"Q": [], "R": []}
    for claim in claims:
        headline = claim["article_title"] or ""
        row = {"id": claim["id"], "claim_id": claim["id"], "claim": claim["claim"], "text": headline}
        if not 20 < len(claim["claim"]) < 200 or "?" in claim["claim"] or claim["claim"][:30] in headline:
            continue
        if re.fullmatch(r"(Did|Does|Do|Is|Are|Was|Were|Has|Have|Will|Can) [^?]*\?", headline):
            found["Q"].append(coded(row, "Q"))
        elif re.match(r"No, |.* NOT ", headline) and claim["label"] in ("0", "false", "pants on fire!"):
            found["R"].append(coded(row, "R"))
    return [row for rows in found.values() for row in chance.sample(rows, min(300, len(rows)))]


def mine_irrelevant(posts: list[Row], claims: list[str]) -> list[Row]:
    """Pairs each post with the claim of another story that shares most of its words, as keyword search would."""
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), sublinear_tf=True).fit(claims)
    candidates = vectoriser.transform(claims).T
    shared_words = (vectoriser.transform([post["text"] for post in posts]) @ candidates).toarray()
    same_story = (vectoriser.transform([post["claim"] for post in posts]) @ candidates).toarray() > SAME_STORY
    nearest = np.where(same_story, -1, shared_words).argmax(1)
    return [coded(post | {"claim": claims[index]}, "I") for post, index in zip(posts, nearest, strict=True)]


def mined_pairs(written: list[Row], tweets: list[Row], snippets: list[Row], chance: random.Random) -> list[Row]:
    def claims_of(rows: list[Row]) -> list[str]:
        return sorted({row["claim"] for row in rows})

    # Real tweets must be irrelevant sometimes, or their style alone would say that they are not.
    rows = mine_irrelevant(chance.sample(tweets, 900), claims_of(snippets))
    for language in sorted({row["language"] for row in written}):
        own = [row for row in written if row["language"] == language]
        rows += mine_irrelevant(chance.sample(own, len(own) // 8), claims_of(own))
    return rows


def news_threads(chance: random.Random) -> list[Row]:
    """Replies to a news post that is itself the claim. Users' exports do not always give it as the parent too."""
    rows = []
    for thread in read_lines("news_threads_*.jsonl"):
        for number, (code, text) in enumerate(thread["replies"]):
            parent_text = thread["claim"] if chance.random() < 0.7 else ""
            reply = {"id": f"{thread['claim_id']}-{number}", "text": text, "parent_text": parent_text}
            rows.append(coded(thread | reply, code))
    return rows


def opening_posts(written: list[Row]) -> dict[tuple[str, str], dict[str, list[Row]]]:
    """The posts that answer no other, by language and claim and then by code."""
    posts: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for post in written:
        if not post["parent_text"]:
            posts[post["language"], post["claim_id"]][post["code"]].append(post)
    return posts


def reactions(written: list[Row], chance: random.Random) -> list[Row]:
    """Puts each bare reaction under posts of every side on one claim, so that only the parent can give its label."""
    parents, rows = opening_posts(written), []
    for number, reaction in enumerate(read_lines("reactions_*.jsonl")):
        claims = [sides for (language, _), sides in parents.items() if language == reaction["language"]]
        for sides in chance.sample([sides for sides in claims if {"S", "R"} <= sides.keys()], CLAIMS_A_REACTION):
            for side, code in UNDER_PARENT[reaction["reaction"]].items():
                if side in sides and (side != "I" or chance.random() < 0.3):
                    parent = chance.choice(sides[side])
                    reply = {"id": f"{parent['id']}-r{number}", "text": reaction["text"], "link_titles": []}
                    rows.append(coded(parent | reply | {"parent_text": parent["text"]}, code))
    return rows


def quoting_posts(written: list[Row], replies: list[Row], chance: random.Random) -> list[Row]:
    """Reactions, and answers from the other side, that quote a post: as a quote post, or in their own text."""
    answers = [reply for reply in replies if "@" not in reply["text"] and chance.random() < 0.2]
    for sides in opening_posts(written).values():
        if {"S", "R"} <= sides.keys():
            own, quoted = ("R", "S") if chance.random() < 0.7 else ("S", "R")
            answers.append(chance.choice(sides[own]) | {"parent_text": chance.choice(sides[quoted])["text"]})
    rows = []
    for answer in answers:
        quoted = answer["parent_text"]
        text = chance.choice(['"{}" {}', "“{}” {}", "«{}» — {}"]).format(quoted, answer["text"])
        is_inline = len(text) <= JOINED_CHARACTERS and chance.random() < 0.6
        rows.append(answer | {"parent_text": ""} | ({"text": text} if is_inline else {"quoted_text": quoted}))
    return rows


def buried_posts(written: list[Row], chance: random.Random) -> list[Row]:
    """A post among others that take no side, as a long post's stance lies among its other sentences."""
    rows = []
    for sides in opening_posts(written).values():
        for code in ("S", "R", chance.choice(["Q", "DO"])):
            if code not in sides:
                continue
            post = chance.choice(sides[code])
            texts = [post["text"]]
            fillers = [other["text"] for other in sides.get("DO", []) + sides.get("I", []) if other is not post]
            for filler in chance.sample(fillers, len(fillers)):
                if len(" ".join([*texts, filler])) <= JOINED_CHARACTERS:
                    texts.append(filler)
            if len(texts) > 1:
                rows.append(post | {"text": " ".join(chance.sample(texts, len(texts)))})
    return rows


def unrelated_pairs(written: list[Row], chance: random.Random) -> list[Row]:
    """Posts under a random claim. From threads alone, a model learns that whatever it is shown is on topic."""
    rows = []
    for language in sorted({row["language"] for row in written}):
        own = [row for row in written if row["language"] == language]
        claims = sorted({row["claim"] for row in own})
        vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), sublinear_tf=True).fit_transform(claims)
        is_far = dict(zip(claims, (vectors @ vectors.T).toarray() < SAME_STORY / 3, strict=True))
        for post in chance.sample(own, len(own) // 4):
            claim = chance.choice([claim for claim, far in zip(claims, is_far[post["claim"]], strict=True) if far])
            rows.append(coded(post | {"claim": claim}, "I"))
    return rows


def real_post_texts(data_dir: Path) -> dict[str, str]:
    """By the ids in real_posts/, the texts as they were labelled: CheckThat! 2021's still end in their author."""
    return {
        f"{corpus}:{row.get('post_id', row['id'])}": row.get("original_text", row["text"])
        for corpus in REAL_POST_CORPORA
        for row in all_rows(read_repo(data_dir / corpus))
        if "text" in row
    }


def real_posts(claims: list[Row], texts: dict[str, str]) -> dict[str, list[Row]]:
    splits: dict[str, list[Row]] = {"train": [], "validation": [], "test": []}
    for claim in claims:
        for post_id, code in claim["posts"].items():
            if post_id not in texts:
                raise ValueError(f"The built corpora lack the post {post_id}: build its corpus from a complete copy.")
            post = {"id": f"{claim['claim_id']}:{post_id}", "post_id": post_id, "text": texts[post_id]}
            splits[claim["split"]].append(coded(claim | post, code))
    splits["train"] = without_copies(splits["train"], splits["validation"] + splits["test"])
    return {f"real-posts-{split}": rows for split, rows in splits.items()}


def without_copies(rows: list[Row], held_out: list[Row]) -> list[Row]:
    """Stories were split before they were labelled, and one post, or a near copy of it, can serve several."""
    texts = [LINK.sub("", row["text"]) for row in rows + held_out]
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), sublinear_tf=True).fit_transform(texts)
    nearest = (vectors[: len(rows)] @ vectors[len(rows) :].T).max(axis=1).toarray().ravel()
    held_ids = {row["post_id"] for row in held_out}
    return [
        row for row, alike in zip(rows, nearest, strict=True) if alike <= SAME_POST and row["post_id"] not in held_ids
    ]


def hold_out(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    held = set(sorted({row["claim_id"] for row in rows})[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY])
    return [row for row in rows if row["claim_id"] not in held], [row for row in rows if row["claim_id"] in held]


def build(data_dir: Path) -> dict[str, list[Row]]:
    chance = random.Random(0)
    multifc = read_source(Source("multifc"), data_dir)
    refined = refined_rumoureval(read_source(Source("rumoureval2019"), data_dir))
    written, written_held_out = hold_out(written_posts())
    snippets, snippets_held_out = hold_out(multifc_snippets(multifc))
    held_out_claims = {row["claim_id"] for row in snippets_held_out}
    tables = {
        "rumoureval-refined": refined,
        "rumoureval-restated": restated_rumoureval(refined, chance),
        "written": with_other_claims(written, chance),
        "written-held-out": written_held_out,
        "multifc": snippets + multifc_headlines([row for row in multifc if row["id"] not in held_out_claims], chance),
        "multifc-held-out": snippets_held_out,
        "mined": mined_pairs(written, refined, snippets, chance),
        "news-threads": news_threads(chance),
        "reactions": reactions(written, chance),
        "unrelated": unrelated_pairs(written, chance),
    }
    tables["quoting"] = quoting_posts(written, tables["reactions"], chance)
    tables["buried"] = buried_posts(written, chance)
    if missing := [corpus for corpus in REAL_POST_CORPORA if not (data_dir / corpus).is_dir()]:
        print(f"Leaving out the real-posts tables, since {data_dir} has no {', '.join(missing)}.", file=sys.stderr)
        return tables
    return tables | real_posts(read_lines("real_posts/labels_*.jsonl"), real_post_texts(data_dir))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    (data_dir / "stance-mix").mkdir(exist_ok=True)
    for name, rows in build(data_dir).items():
        table = pd.DataFrame(rows).reindex(columns=COLUMNS + [name for name in ("story", "post_id") if name in rows[0]])
        table.to_parquet(data_dir / "stance-mix" / f"{name}.parquet", index=False)
        print(name, len(table), table["label"].value_counts().to_dict())


if __name__ == "__main__":
    main()
