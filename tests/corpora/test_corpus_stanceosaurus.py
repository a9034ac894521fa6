"""Stanceosaurus's quirks, hydration and regions, on made-up trees."""

import csv
import json
import shutil

import pytest
from datasets import load_dataset

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.corpora.build import write_ids_only
from stanceosaurus_hf.corpora.manifest import read_manifest
from stanceosaurus_hf.corpora.regions import model_labelled_regions
from stanceosaurus_hf.corpora.repo import read_repo
from stanceosaurus_hf.labels import STANCES

BASE = 1_500_000_000_000_000_000  # Above 2^53, as real ids are.
ROOT, REPLY, LEAF = (str(BASE + number) for number in (1, 2, 3))


def tweet(number, stance, leaning="", children=(), text=""):
    return {"id": BASE + number, "text": text, "stance": stance, "leaning": leaning, "children": list(children)}


def thread(claim_id, root, source="Checker"):
    return {"claim": f"Claim {claim_id}", "id": claim_id, "source": source, "root_tweet": root}


def training_file(texts=("", "", "")):
    leaf = tweet(3, "Discussing", text=texts[2])
    reply = tweet(2, "Discussing", "Refuting", [leaf], text=texts[1])
    return json.dumps([thread(0, tweet(1, "Supporting", children=[reply], text=texts[0]))])


@pytest.fixture
def source(tmp_path):
    spanish = json.dumps(thread(1, tweet(9, "Dicussing", "Supporting"), "chequeado"))
    hindi = [tweet(6, "चाय की खबर", "Discussing"), tweet(7, 'Someone on Twitter: "चाय"', "Refuting")]
    files = {
        "english/train/Checker/tea.json": training_file(),
        "english/dev/Checker/cats.json": json.dumps([thread(170, tweet(4, "Irrelevant "))]),
        "english/test/Checker/moon.json": json.dumps([thread(114, tweet(5, "Querying") | {"id": 0})]),
        "hindi/Checker/1.json": json.dumps([thread(190, root) for root in hindi]),
        "russian/1.json": json.dumps([thread("1", tweet(8, "Refuting", None))], indent=4),
        "spanish/1.json": f"{spanish}\n{spanish}\n",
    }
    for name, content in files.items():
        path = tmp_path / "source" / name
        path.parent.mkdir(parents=True)
        path.write_text(content)
    return tmp_path / "source"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "built"


def run(source, output, *options):
    return main(["dataset", "stanceosaurus", *map(str, (source, "--output", output, *options))])


def column(folder, name, config="english", split="train"):
    return [row[name] for row in read_repo(folder)[config][split]]


def test_the_public_files_keep_every_row_and_label(source, output, tmp_path, capsys):
    assert run(source, output) == 0
    assert "No row has text" in capsys.readouterr().out
    english = load_dataset(str(output), "english", cache_dir=str(tmp_path / "cache"))
    train = english["train"].to_dict()
    assert (train["id"], train["parent_id"], train["depth"]) == ([ROOT, REPLY, LEAF], [None, ROOT, REPLY], [0, 1, 2])
    assert train["leaning"] == [None, "refuting", "other"]
    assert STANCES[english["validation"][0]["label"]] == "irrelevant"
    spanish = load_dataset(str(output), "spanish", streaming=True)
    assert list(spanish) == ["test"]
    described = [(STANCES[row["label"]], row["leaning"], row["source"]) for row in spanish["test"]]
    assert described == [("discussing", "supporting", "Chequeado")] * 2
    assert column(output, "claim_id", "russian", "test") == ["1"]
    assert (read_manifest(output).holds_tweet_text, read_manifest(output).licence) == (False, None)


def test_hindi_has_labels_and_titles_but_no_leanings_or_quoted_tweets(source, output):
    assert run(source, output) == 0
    assert [STANCES[label] for label in column(output, "label", "hindi", "test")] == ["discussing", "refuting"]
    assert column(output, "leaning", "hindi", "test") == [None, None]
    assert column(output, "link_titles", "hindi", "test") == [["चाय की खबर"], []]


@pytest.mark.parametrize("old", ["Dicussing", "Supporting"])
def test_a_new_label_or_leaning_is_an_error_with_file_and_row(old, source, output, capsys):
    path = source / "spanish" / "1.json"
    first, second = path.read_text().splitlines()
    path.write_text(f"{first}\n{second.replace(old, 'Shrugging')}\n")
    assert run(source, output) == 1
    message = capsys.readouterr().err
    assert f"{path}, row 2, tweet {BASE + 9}" in message
    assert "'Shrugging'" in message


def test_the_id_list_holds_each_missing_tweet_once(source, output, tmp_path):
    ids, table = tmp_path / "ids.txt", tmp_path / "tweets.csv"
    assert run(source, output, "--ids", ids) == 0
    assert ids.read_text() == "".join(f"{BASE + number}\n" for number in (1, 2, 3, 4, 6, 7, 8, 9))
    table.write_text(f"id,text\n{ROOT},Tea works\n")
    assert run(output, output, "--tweets", table, "--ids", ids) == 0
    assert ids.read_text().split() == [str(BASE + number) for number in (2, 3, 4, 6, 7, 8, 9)]


def test_the_id_list_never_overwrites_another_file(source, output, tmp_path):
    (tmp_path / "tweets.csv").write_text("id,text\n")
    assert run(source, output, "--ids", tmp_path / "tweets.csv") == 1
    assert (tmp_path / "tweets.csv").read_text() == "id,text\n"


def write_twarc(path, flat):
    original = {"id": "77", "text": "Tea &amp; honey work", "entities": {"urls": [{"title": "Tea news"}, {}]}}
    reference = {"type": "retweeted", "id": "77"}
    retweet = {"id": ROOT, "text": "RT @a: Tea…", "referenced_tweets": [reference | original if flat else reference]}
    reply = {"id": REPLY, "text": "They do not", "referenced_tweets": [{"type": "replied_to", "id": ROOT}]}
    gone = {"errors": [{"value": LEAF, "title": "Not Found Error"}]}
    lines = [retweet, reply] if flat else [{"data": [retweet, reply], "includes": {"tweets": [original]}}, gone]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("form", ["pages", "flat", "table"])
def test_hydration_joins_text_titles_and_parents_and_reports_them(form, source, output, tmp_path, capsys):
    tweets = tmp_path / ("tweets.csv" if form == "table" else "tweets.jsonl")
    if form == "table":
        rows = f"{ROOT},Tea & honey work,Tea news\n{REPLY},They do not,\n{LEAF},[DELETED],\n"
        tweets.write_text(f"tweet_id,text,link_titles\n{rows}")
    else:
        write_twarc(tweets, flat=form == "flat")
    assert run(source, output, "--tweets", tweets) == 0
    assert column(output, "text") == ["Tea & honey work", "They do not", ""]
    assert column(output, "parent_text") == ["", "Tea & honey work", "They do not"]
    assert column(output, "link_titles") == [["Tea news"], [], []]
    assert read_manifest(output).holds_tweet_text
    recovered = "| english | train | 2/3 (67%) | - | 1/1 (100%) | - | 1/2 (50%) | - | 2/2 (100%) |"
    assert recovered in " ".join(capsys.readouterr().out.split())
    assert recovered in " ".join((output / "README.md").read_text(encoding="utf-8").split())


@pytest.mark.parametrize("given_as", ["source", "file", "folder", "archive"])
def test_the_makers_hydrated_files_fill_the_text(given_as, source, output, tmp_path):
    folder = source / "english/train/Checker" if given_as == "source" else tmp_path / "hydrated"
    folder.mkdir(exist_ok=True)
    file = folder / "tea_added_back.json"
    file.write_text(training_file(["Tea &amp; honey", "[DELETED]", "Who knows"]))
    paths = {"file": file, "folder": folder, "archive": shutil.make_archive(str(tmp_path / "sent"), "zip", folder)}
    assert run(source, output, *([] if given_as == "source" else ["--tweets", paths[given_as]])) == 0
    assert column(output, "text") == ["Tea & honey", "", "Who knows"]
    assert column(output, "parent_text") == ["", "Tea & honey", ""]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,text\n1.5E+18,Tea\n", "spreadsheets round ids"),
        ("id,text\n42,Tea\n", "the text of no tweet in the corpus"),
        ("number,words\n42,Tea\n", "no id and text"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(table, message, source, output, tmp_path, capsys):
    (tmp_path / "tweets.csv").write_text(table)
    assert run(source, output, "--tweets", tmp_path / "tweets.csv") == 1
    assert message in capsys.readouterr().err


def test_the_ids_only_form_loses_the_text_and_nothing_else(source, output, tmp_path, capsys):
    write_twarc(tmp_path / "tweets.jsonl", flat=True)
    assert run(source, output, "--tweets", tmp_path / "tweets.jsonl") == 0
    hydrated = read_repo(output)
    write_ids_only(output, tmp_path / "shared")
    blank = {"text": "", "parent_text": "", "link_titles": []}
    assert read_repo(tmp_path / "shared") == {
        config: {split: [row | blank for row in rows] for split, rows in splits.items()}
        for config, splits in hydrated.items()
    }
    assert not read_manifest(tmp_path / "shared").holds_tweet_text

    assert run(output, output, "--without-text") == 1
    assert run(source, output) == 1
    assert capsys.readouterr().err.count("tweet text that this build would lose") == 2
    assert read_repo(output) == hydrated


def test_every_english_claim_has_a_model_labelled_region(source, output):
    with model_labelled_regions().open() as file:
        records = list(csv.DictReader(file))
    assert [record["claim_id"] for record in records] == [str(number) for number in range(190)]
    assert run(source, output) == 0
    assert column(output, "region") == ["international"] * 3
    assert column(output, "region", split="validation") == ["regional"]
    assert column(output, "region", "russian", "test") == [None]


def test_the_users_regions_replace_ours_and_survive_a_rebuild(source, output, tmp_path, capsys):
    regions = tmp_path / "regions.csv"
    regions.write_text("claim_id,region\n0,Regional\n170,international\n")
    assert run(source, output, "--regions", regions) == 1
    assert "lacks claim 114" in capsys.readouterr().err
    regions.write_text(regions.read_text() + "114,regional\n")
    assert run(source, output, "--regions", regions) == 0
    assert run(output, output) == 0
    assert column(output, "region") == ["regional"] * 3
