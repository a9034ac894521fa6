"""Reads the corpora that serve training alone, each into the same columns. README.md says where they come from.

python recipes/stance_mix/sources.py RAW_DIR DATA_DIR   # writes DATA_DIR/stance-mix/sources.parquet

RAW_DIR holds a folder for each name in SOURCES, at any depth.
"""

import argparse
import hashlib
import html
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

Row = dict[str, Any]
WRITTEN = yaml.safe_load(Path(__file__).with_name("source_claims.yaml").read_bytes())
COLUMNS = ["id", "source", "split", "language", "thread", "claim", "text", "parent_id", "parent_text", "verdict"]
ISO_639_1 = {"ara": "ar", "deu": "de", "eng": "en", "fra": "fr", "msa": "ms", "pol": "pl", "por": "pt", "spa": "es"}
ISO_639_1 |= {"tha": "th"}


@dataclass(frozen=True)
class Source:
    files: str
    read: Callable[[Path], Iterator[Row]]
    language: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # Ours, by the makers' name.
    verdicts: dict[Any, str] = field(default_factory=dict)  # What the makers' labels say of the claim or the parent.


def table(path: Path) -> Iterator[Row]:
    yield from pd.read_csv(path, dtype=str, keep_default_na=False, encoding_errors="replace").to_dict("records")


def srq(path: Path) -> Iterator[Row]:
    for record in map(json.loads, path.read_bytes().splitlines()):
        if record.get("target_text") and record.get("response_text"):
            split = {"Student_Marches": "validation", "Santa_Fe_Shooting": "test"}.get(record["event"], "train")
            yield record | {"claim": record["target_text"], "split": split}


def disbelief(path: Path) -> Iterator[Row]:
    """A sheet's second row names the two columns in which the coders' final verdicts stand."""
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.startswith("annotations/Coded")):
            thread = Path(name).stem.rpartition(", ")[2]
            _, header, *records = pd.read_excel(io.BytesIO(archive.read(name)), engine="calamine", header=None).values
            denies, believes = (list(header).index(column) for column in ("DOES NOT", "DOES"))
            for record in records:
                if isinstance(record[2], str):
                    verdict = (record[believes], record[denies])
                    yield WRITTEN["disbelief"][thread] | {"thread": thread, "text": record[2], "verdict": verdict}


def german_reddit(path: Path) -> Iterator[Row]:
    def replies(parent: Row) -> Iterator[Row]:
        for reply in parent["branches"]:
            verdict = reply["stanceOnSubmission" if reply["isTopLevel"] else "stanceOnParent"]
            context = {"parent_id": parent["id"], "parent_text": parent.get("body") or parent["title"]}
            yield reply | context | {"thread": path.stem, "verdict": verdict}
            yield from replies(reply)

    return replies(json.loads(path.read_bytes()))


def zs_csd(path: Path) -> Iterator[Row]:
    """A row is a conversation up to the labelled turn. Only targets of type `c` are claims."""
    for record in json.loads(path.read_bytes()):
        *earlier, text = turns = record["sentences"]
        row = {"id": digest(record["target"], *turns), "thread": digest(record["target"]), "text": text}
        if earlier:
            row |= {"parent_id": digest(record["target"], *earlier), "parent_text": earlier[-1]}
        if record["target_type"] == "c":
            row |= {"claim": record["target"], "verdict": record["label"]}
        yield row | {"split": "train" if path.name.startswith("dev") else "validation"}


def c_stance(path: Path) -> Iterator[Row]:
    """Only the targets that are clauses are claims. No model trains on this corpus, so that it can test them."""
    for record in table(path):
        if record["Type"] == "clauses":
            yield record | {
                "thread": digest(record["Target 1"]),
                "split": "test" if "test" in path.name else "validation",
            }


def multipico(path: Path) -> Iterator[Row]:
    for key, record in json.loads(path.read_bytes()).items():
        yield record["text"] | {"id": key, "language": record["lang"]}


def checked(path: Path) -> Iterator[Row]:
    post = json.loads(path.read_bytes())
    context = {"thread": post["id"][:12], "parent_id": post["id"][:12], "parent_text": post["text"]}
    for comment in post["comments"]:
        if "回复@" not in comment["text"]:  # It answers another comment, and the corpus does not say which.
            yield context | {"id": comment["id"][:12], "text": comment["text"].lstrip("：")}


def checkthat25(path: Path) -> Iterator[Row]:
    """Many texts were stored three times over, followed by what was read from the picture, or `None`."""
    code = path.stem.partition("-")[2]
    for record in table(path):
        text = record["post"].removesuffix(" None")
        again = text.find(text[:40], 20)
        yield {"text": text[:again] if again > 0 else text, "language": ISO_639_1.get(code, code)}


def semeval2016(path: Path) -> Iterator[Row]:
    texts, labels = (path.with_name(f"train_{kind}.txt").read_bytes().splitlines() for kind in ("text", "labels"))
    topic = path.parent.name
    for text, label in zip(texts, labels, strict=True):
        text = text.decode().replace("#SemST", "")
        yield {"text": text, "thread": topic, "claim": WRITTEN["semeval2016"][topic], "verdict": int(label)}


def mawqif(path: Path) -> Iterator[Row]:
    return (record | {"claim": WRITTEN["mawqif"][record["target"]]} for record in table(path))


SRQ_VERDICTS = {f"{how}_Support": "agrees" for how in ("Explicit", "Implicit")}
SRQ_VERDICTS |= {f"{how}_Denial": "disagrees" for how in ("Explicit", "Implicit")}
SRQ_COLUMNS = {"response_id": "id", "response_text": "text", "target_id": "parent_id", "target_text": "parent_text"}
# Of SemEval-2016 and Mawqif only the training splits are read, so that their test sets stay fair for users.
SOURCES = {
    "srq": Source(
        "stance_dataset.json",
        srq,
        "en",
        SRQ_COLUMNS | {"label": "verdict"},
        SRQ_VERDICTS | {"Comment": "neither", "Queries": "asks"},
    ),
    "disbelief": Source(
        "annotations.zip", disbelief, "en", verdicts={(1, 0): "agrees", (0, 1): "disagrees", (0, 0): "neither"}
    ),
    "reddit-agreement": Source(
        "SubReddit-*.csv",
        table,
        "en",
        {"quote_text": "parent_text", "response_text": "text", "relation": "verdict"},
        {"0": "disagrees", "1": "neither", "2": "agrees"},
    ),
    "german-reddit": Source(
        "*.json",
        german_reddit,
        "de",
        {"body": "text"},
        {"positive": "agrees", "negative": "disagrees", "neither": "neither"},
    ),
    "zs-csd": Source("*_data.json", zs_csd, "zh", verdicts={0: "agrees", 1: "disagrees", 2: "neither"}),
    "c-stance": Source(
        "subtaskA/raw_[vt][ae]*_all_onecol.csv",
        c_stance,
        "zh",
        {"Text": "text", "Target 1": "claim", "Stance 1": "verdict"},
        {"支持": "agrees", "反对": "disagrees", "中立": "neither"},
    ),
    "multipico": Source("MP_*.json", multipico, columns={"post": "parent_text", "reply": "text"}),
    "checked": Source("fake_news/*.json", checked, "zh"),
    "checkthat25": Source("*-*.csv", checkthat25),
    "fakewhatsapp-br": Source("wpp_2020.csv", table, "pt"),
    "faketweet-br": Source("FakeTweetBr.csv", table, "pt", {"subject": "thread", "id": "rounded_id"}),
    "constraint-hindi": Source("Dataset/*.csv", table, "hi", {"Post": "text"}),
    "mawqif": Source(
        "*_Train.csv",
        mawqif,
        "ar",
        {"ID": "id", "target": "thread", "stance": "verdict"},
        {"Favor": "agrees", "Against": "disagrees", "None": "neither"},
    ),
    "semeval2016": Source("train_text.txt", semeval2016, "en", verdicts={0: "neither", 1: "disagrees", 2: "agrees"}),
}


def digest(*texts: str) -> str:
    """The id of a post that its makers gave none."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:10]


def standard_row(name: str, source: Source, record: Row) -> Row:
    row = {"split": "train", "language": source.language, "claim": "", "parent_text": ""}
    row |= {source.columns.get(column, column): value for column, value in record.items()}
    row |= {column: html.unescape(row[column]).strip() for column in ("claim", "text", "parent_text")}
    parent_id = row.get("parent_id") or row["parent_text"] and digest(row["parent_text"])
    return row | {
        "id": f"{name}:{row.get('id') or digest(row.get('thread', ''), row['parent_text'], row['text'])}",
        "source": name,
        "thread": row.get("thread") or parent_id,
        "parent_id": parent_id and f"{name}:{parent_id}",
        "verdict": source.verdicts.get(row.get("verdict"), ""),
    }


def read_sources(raw_dir: Path) -> pd.DataFrame:
    rows = []
    for name, source in SOURCES.items():
        if not (paths := sorted(raw_dir.glob(f"**/{name}/**/{source.files}"))):
            raise FileNotFoundError(f"{raw_dir} has no folder {name} with {source.files} in it.")
        rows += [standard_row(name, source, record) for path in paths for record in source.read(path)]
    return pd.DataFrame(rows, columns=COLUMNS).query("text != ''").drop_duplicates("id")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw_dir", type=Path)
    parser.add_argument("data_dir", type=Path)
    args = parser.parse_args()
    posts = read_sources(args.raw_dir)
    (args.data_dir / "stance-mix").mkdir(parents=True, exist_ok=True)
    posts.to_parquet(args.data_dir / "stance-mix" / "sources.parquet", index=False)
    print(pd.crosstab([posts["source"], posts["split"]], posts["verdict"]))


if __name__ == "__main__":
    main()
