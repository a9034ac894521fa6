"""Each reader against made-up files in its makers' layout."""

import json
import shutil
from pkgutil import iter_modules

import pytest
from datasets import load_dataset

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.corpora import builders
from stanceosaurus_hf.corpora.catalogue import corpus_names, load_corpus
from stanceosaurus_hf.corpora.manifest import read_manifest
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.resources import shipped


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return folder


def rumoureval_files():
    training, test = "rumoureval-2019-training-data", "rumoureval-2019-test-data"
    twitter, reddit, unseen = f"{training}/twitter/bridge/10", f"{training}/reddit/abc", f"{test}/twitter/moon/20"
    submission = {"title": "Tea &amp; colds", "selftext": "My aunt swears by it."}
    return {
        f"{twitter}/structure.json": {"10": {"11": {"12": []}, "13": {"14": []}}},
        f"{twitter}/source-tweet/10.json": {"text": "Bridge &gt; ferry, now shut"},
        f"{twitter}/replies/11.json": {"text": "It is open"},
        f"{twitter}/replies/12.json": {"text": "Are you there?"},
        f"{twitter}/replies/14.json": {"text": "Under a post with no file"},
        f"{reddit}/structure.json": {"abc": {"def": [], "ghi": []}},
        f"{reddit}/source-tweet/abc.json": {"data": {"children": [{"data": submission}]}},
        f"{reddit}/replies/def.json": {"kind": "t1", "data": {"body": "[deleted]"}},
        f"{reddit}/replies/ghi.json": {"kind": "more", "data": {}},
        f"{unseen}/structure.json": {"20": []},
        f"{unseen}/source-tweet/20.json": {"text": "The moon has shops"},
        f"{training}/train-key.json": {
            "subtaskaenglish": {"10": "support", "11": "deny", "12": "query", "14": "comment"}
        },
        f"{training}/dev-key.json": {"subtaskaenglish": {"abc": "query", "def": "comment", "ghi": "comment"}},
        "final-eval-key.json": {"subtaskaenglish": {"20": "support"}},
    }


def emergent_files():
    header = ",claimHeadline,articleHeadline,articleHeadlineStance,articleId,claimId\n"
    train = "".join(f"{n},Claim {n // 2},Headline {n},{['for', 'against'][n % 2]},a{n},c{n // 2}\n" for n in range(40))
    return {
        "url-versions-2015-06-14-clean-train.csv": header + train,
        "url-versions-2015-06-14-clean-test.csv": header + '0,Cats vote,"Cats, it seems, vote",observing,a99,c99\n',
    }


def ans_files():
    table = "s1,s2,stance\nالجسر مغلق,أغلق الجسر,agree\nالجسر مغلق,فتح الجسر,disagree\nالشاي,القمر,other\n"
    splits = ("train", "dev", "test")
    other_task = {f"data/claim/{split}.csv": "claim,fake_flag\nx,1\n" for split in splits}
    return other_task | {f"data/stance/{split}.csv": table for split in splits}


def rustance_files():
    return {"dataset.csv": 'Stance;Text;Title\nq;"Правда; или\nнет?";Мост закрыт\nd;Нет;Мост закрыт\n'}


def perspectrum_files():
    clusters = [{"pids": [1, 2], "stance_label_3": "SUPPORT"}, {"pids": [2], "stance_label_3": "UNDERMINE"}]
    return {
        "perspectrum_with_answers_v1.0.json": [
            {"cId": n, "text": f"Claim {n}", "source": "club", "perspectives": clusters} for n in (1, 2, 3)
        ],
        "perspective_pool_v1.0.json": [{"pId": 1, "text": "It is cheap"}, {"pId": 2, "text": "It is new"}],
        "dataset_split_v1.0.json": {"1": "train", "2": "dev", "3": "test"},
    }


def multifc_files():
    def line(*fields):
        return "\t".join(fields) + "\n"

    dates = ("Jan 1", "None")
    blank = ("None",) * 9 + ("['None']",)
    metadata = ("/check", "It is false.", " ['tea', 'health']", "A. Aunt", "None", "hot drinks,colds", "No", *dates)
    return {
        "inner/train.tsv": line("pomt-1", '"Tea\u2028cures\rcolds', "false", *metadata, "['Tea', 'Cold']")
        + line("farg-2", "", "none", *blank),
        "inner/dev.tsv": line("goop-3", "Cats vote", "0", *blank),
        "inner/test.tsv": line("pomt-4", "The moon has shops", *blank),
        "inner/snippets/pomt-1": line("10", "Last", '"c', "u10") + line("2", "First", "a\x0cb", "u2"),
        "inner/snippets/goop-3": "",
    }


FILES = {
    "rumoureval2019": rumoureval_files,
    "emergent": emergent_files,
    "ans": ans_files,
    "rustance": rustance_files,
    "perspectrum": perspectrum_files,
    "multifc": multifc_files,
}


@pytest.fixture
def build(tmp_path):
    def run(name, source=None):
        source = source or write(tmp_path / "source", FILES[name]())
        assert main(["dataset", name, str(source), "--output", str(tmp_path / "built")]) == 0
        return load_dataset(str(tmp_path / "built"), cache_dir=str(tmp_path / "cache"))

    return run


def labels(split):
    return [STANCES[label] for label in split["label"]]


def test_every_corpus_has_a_reader_a_card_and_a_script():
    assert corpus_names() == sorted(module.name.replace("_", "-") for module in iter_modules(builders.__path__))
    for name in corpus_names():
        assert load_corpus(name).citation.startswith("@")
        script = f"build_{name.replace('-', '_')}.py"
        assert f'"dataset", "{name}"' in (shipped("dataset_scripts") / name / script).read_text()


@pytest.mark.parametrize("name", FILES)
def test_a_repo_streams_the_same_rows_and_states_its_terms(name, build, tmp_path):
    built, corpus = build(name), load_corpus(name)
    streamed = load_dataset(str(tmp_path / "built"), "default", split="test", streaming=True)
    assert list(streamed) == list(built["test"])
    card = (tmp_path / "built" / "README.md").read_text(encoding="utf-8")
    assert corpus.terms in card
    assert corpus.citation in card
    assert all(f"`{column}`" in card for column in built["test"].column_names)
    manifest = read_manifest(tmp_path / "built")
    assert manifest.name == name
    assert manifest.holds_tweet_text == (name in ("rumoureval2019", "rustance"))
    assert (manifest.licence is None) == (name in ("emergent", "multifc"))


def test_rumoureval_rebuilds_threads_and_drops_only_stubs(build):
    built = build("rumoureval2019")
    train, validation = built["train"].to_dict(), built["validation"].to_dict()
    assert built["train"].features["label"].names == list(STANCES)
    assert labels(train) == ["supporting", "refuting", "querying", "discussing"]
    assert train["claim"] == ["Bridge > ferry, now shut"] * 4
    assert train["parent_id"] == [None, "10", "11", "13"]
    assert train["parent_text"] == ["", "Bridge > ferry, now shut", "It is open", ""]
    assert train["depth"] == [0, 1, 2, 2]
    assert train["is_reply"] == [False, True, True, True]
    assert validation["claim"] == ["Tea & colds"] * 2
    assert validation["text"] == ["Tea & colds\n\nMy aunt swears by it.", "[deleted]"]
    assert validation["platform"] == ["reddit"] * 2


def test_rumoureval_reads_an_archive_with_inner_zips(build, tmp_path):
    expected = {split: list(rows) for split, rows in build("rumoureval2019").items()}
    root = write(tmp_path / "packed" / "rumoureval2019", rumoureval_files())
    for folder in list(root.glob("*-data")):
        shutil.make_archive(str(folder), "zip", root, folder.name)
        shutil.rmtree(folder)
    archive = shutil.make_archive(str(tmp_path / "makers"), "bztar", tmp_path / "packed")
    assert {split: list(rows) for split, rows in build("rumoureval2019", archive).items()} == expected


def test_emergent_holds_out_whole_claims_and_keeps_every_row(build):
    built = build("emergent")
    train, validation = (set(built[split]["claim_id"]) for split in ("train", "validation"))
    assert (len(train), len(validation), train & validation) == (17, 3, set())
    assert sorted([*built["train"]["id"], *built["validation"]["id"]]) == sorted(f"a{n}" for n in range(40))
    assert labels(built["train"])[:2] + labels(built["test"]) == ["supporting", "refuting", "discussing"]


def test_ans_reads_the_stance_task_and_groups_equal_claims(build):
    test = build("ans")["test"]
    assert labels(test) == ["supporting", "refuting", "irrelevant"]
    assert test[0]["claim_id"] == test[1]["claim_id"] != test[2]["claim_id"]


def test_rustance_is_a_test_set_with_quoted_line_breaks(build):
    built = build("rustance")
    assert list(built) == ["test"]
    assert built["test"][0]["text"] == "Правда; или\nнет?"
    assert labels(built["test"]) == ["querying", "refuting"]


def test_perspectrum_gives_each_wording_of_each_cluster_its_own_id(build):
    validation = build("perspectrum")["validation"]
    assert list(validation["id"]) == ["2-0-1", "2-0-2", "2-1-2"]
    assert labels(validation) == ["supporting", "supporting", "refuting"]


def test_multifc_keeps_unquoted_rows_and_orders_evidence(build):
    built = build("multifc")
    full, bare = built["train"]
    assert full["claim"] == '"Tea\u2028cures\rcolds'
    assert full["evidence"] == [
        {"title": "First", "snippet": "a\x0cb", "url": "u2"},
        {"title": "Last", "snippet": '"c', "url": "u10"},
    ]
    assert (full["site"], full["speaker"], full["checker"], full["reason"]) == ("pomt", "A. Aunt", None, "It is false.")
    assert (full["categories"], full["tags"]) == (["tea", "health"], ["hot drinks", "colds"])
    assert full["entities"] == ["Tea", "Cold"]
    assert (bare["label"], bare["claim"], bare["evidence"], bare["entities"]) == ("none", "", [], [])
    assert (built["validation"][0]["label"], built["test"][0]["label"]) == ("0", None)


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        ("rumoureval2019", "train-key.json", "deny", "shrug", "train-key.json, post 11: unknown label 'shrug'"),
        ("rumoureval2019", "train-key.json", '"14"', '"15"', "post 15: no thread holds this post"),
        ("rumoureval2019", "11.json", "}", "", "11.json: not in the expected format"),
        ("emergent", "*test.csv", "observing", "shrug", "test.csv, row 1: unknown label 'shrug'"),
        ("emergent", "*test.csv", "claimId", "other", "test.csv, row 1: expected the fields"),
        ("ans", "stance/dev.csv", "other", "shrug", "dev.csv, row 3: unknown label 'shrug'"),
        ("rustance", "dataset.csv", "\nd;", "\nx;", "dataset.csv, row 2: unknown label 'x'"),
        ("perspectrum", "*answers*", "UNDERMINE", "SHRUG", "v1.0.json, row 1: unknown label 'SHRUG'"),
        ("multifc", "train.tsv", "\tnone\t", "\tshrug\t", "train.tsv, row 2: unknown label 'shrug'"),
        ("multifc", "dev.tsv", "Cats vote", "Cats\tvote", "dev.tsv, row 1: 14 fields, not 13"),
        ("multifc", "dev.tsv", "goop", "zzzz", "dev.tsv, row 1: the id 'zzzz-3' starts with no MultiFC site"),
    ],
)
def test_a_faulty_row_is_named(name, file, old, new, message, tmp_path, capsys):
    source = write(tmp_path / "source", FILES[name]())
    (path,) = source.rglob(file)
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    assert main(["dataset", name, str(source), "--output", str(tmp_path / "built")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "built").exists()


@pytest.mark.parametrize("name", corpus_names())
def test_a_source_without_the_corpus_says_what_it_lacks(name, tmp_path, capsys):
    assert main(["dataset", name, str(tmp_path), "--output", str(tmp_path / "built")]) == 1
    assert "The source holds no " in capsys.readouterr().err
