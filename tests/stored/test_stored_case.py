"""A case of format 1, made from model-written posts by the bundled weights of its day, must open whole.

It has had two additions, a file of claims, a reworded and a removed claim, a deleted post and 44 reviews.
`results.jsonl` is what `case show` wrote then.
"""

import multiprocessing
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from stanceosaurus_hf import Case
from stanceosaurus_hf.case.folder import migration
from stanceosaurus_hf.case.updating import MODEL_CHANGED
from stanceosaurus_hf.inference.retrieval.embedder import SentenceEncoder
from stanceosaurus_hf.notes import collecting
from stanceosaurus_hf.posts.tables import read_rows

STORED = Path(__file__).parent / "format-1" / "case"


@pytest.fixture
def case(tmp_path):
    return Case(shutil.copytree(STORED / "case", tmp_path / "case"))


def reviews(rows):
    return {(row["id"], row["claim"]): row["stance"] for row in rows if row["reviewed"]}


def test_it_gives_the_same_rows_and_counts(case, tmp_path):
    overview = case.show(tmp_path / "results.jsonl", tmp_path / "report.html")
    for row, stored in zip(read_rows(tmp_path / "results.jsonl"), read_rows(STORED / "results.jsonl"), strict=True):
        assert row.items() >= stored.items()
    assert (overview.summary.posts, overview.reviewed, overview.gains[0].reviews) == (27, 43, 41)
    # Four reviews say discussing, which leaves their side open, so the interval allows for them.
    assert overview.summary.sides["unknown"] == 4
    assert (overview.estimates[0].sample, overview.estimates[0].counts["refuting"]) == (38, (8, 7, 13))
    assert "Lemons cure illness." in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("step", ["draw_lots", "back_up_case", "save_seen", "back_up_reviews"])
def test_a_migration_that_is_killed_goes_on(step, case, tmp_path, monkeypatch):
    def killed():
        monkeypatch.setattr(migration, step, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        case.results()

    child = multiprocessing.get_context("fork").Process(target=killed)
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    whole = Case(shutil.copytree(STORED / "case", tmp_path / "whole"))
    assert (case.results(), case.reviews()) == (whole.results(), whole.reviews()) and len(case.reviews()) == 44
    assert (case.folder / "backup" / "case.sqlite").exists()


def test_scores_that_overflowed_do_not_keep_it_shut(case):
    with closing(sqlite3.connect(case.folder / "case.sqlite")) as database, database:
        database.execute("""UPDATE scores SET json = replace(json, '"confidence": ', '"confidence": NaN, "was": ')""")
    assert len(case.results()) == len(list(read_rows(STORED / "results.jsonl")))


def test_it_gets_the_tables_of_a_new_case(case, tmp_path):
    def tables(file):
        with closing(sqlite3.connect(file)) as database:
            names = database.execute("SELECT type, name FROM sqlite_master WHERE sql NOT NULL").fetchall()
            return {(kind, name): database.execute(f"PRAGMA table_info({name})").fetchall() for kind, name in names}

    case.results()
    (new := Case(tmp_path / "new")).add([{"text": "a post"}])
    for name in ("case.sqlite", "reviews.sqlite"):
        assert tables(case.folder / name) == tables(new.folder / name)


def test_its_reviews_gain_their_words_and_yield_to_a_named_answer(case):
    row = next(row for row in case.results() if row["reviewed"] and row["side"] == "supporting")
    assert row["text"] in {each.get("text") for each in case.reviews()}
    case.review([row | {"corrected_stance": "refuting"}], reviewer="ana")
    [now] = [each for each in case.results() if (each["id"], each["claim"]) == (row["id"], row["claim"])]
    assert (now["side"], now["disputed"], now["reviewer"]) == ("refuting", False, "ana")


def test_a_review_of_words_that_were_since_edited_goes_back_to_the_queue(case):
    text = next(row["text"] for row in read_rows(STORED / "results.jsonl") if row["reviewed"])
    with closing(sqlite3.connect(case.folder / "case.sqlite")) as database, database:
        database.execute(
            "UPDATE pairs SET content = x'00' WHERE post IN (SELECT number FROM bodies WHERE text = ?)", [text]
        )
        database.execute("UPDATE bodies SET text = 'edited' WHERE text = ?", [text])
    with collecting() as notes:
        assert {row["reviewed"] for row in case.results() if row["text"] == "edited"} == {False}
    assert "review them again" in notes.texts[0] and "edited" in {row["text"] for row in case.to_review()}


def test_a_table_that_its_release_read_less_of_adds_no_post_twice(tmp_path):
    """That release found only the text, left its markup in, and took rows 2 and 3 for one post. Row 5 was deleted."""
    case = Case(shutil.copytree(STORED.parent / "half-read" / "case", tmp_path / "case"))
    assert [post.fields["author"] for post in case.posts()] == [""] * 3
    for new in (1, 0):
        change = case.add(STORED.parent / "half-read" / "posts.csv")
        assert (change.new_posts, change.posts) == (new, 4) and not any("edit" in note for note in change.notes)
    assert [post.fields["author"] for post in case.posts()] == ["ana", "ben", "dee", "cy"]


def test_a_second_opinion_disputes_its_reviews(case):
    supporting = sum(row["reviewed"] and row["side"] == "supporting" for row in case.results())
    case.review([row | {"corrected_stance": "refuting"} for row in case.to_review(reviewer="ana", overlap=True)])
    assert case.show().summary.disputed > supporting > 0


def test_it_knows_its_posts_and_claims_again(case):
    change = case.add(STORED / "posts.csv", claim="Lemons are a medicine.")
    assert (change.new_posts, change.repeats, change.new_claims, change.scored) == (0, 27, 0, 0)
    assert any("1 of the posts were deleted" in note for note in change.notes)


def test_other_bundled_weights_classify_it_again_and_keep_every_review(case, tiny_stance_model, tmp_path, monkeypatch):
    for name in ("stance", "stance-multilingual"):
        shutil.copytree(tiny_stance_model, tmp_path / "bundled" / name)
    monkeypatch.setattr("stanceosaurus_hf.pretrained.loading.BUNDLED", tmp_path / "bundled")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(SentenceEncoder, "_encode", lambda _, texts, *__, **___: np.zeros((len(texts), 384)))
    change = case.add([{"text": "a new post"}])
    rows = case.results()
    assert change.notes == [MODEL_CHANGED] and change.scored == sum(row["status"] == "classified" for row in rows) > 45
    assert reviews(rows) == reviews(read_rows(STORED / "results.jsonl"))
    assert case.show().gains[0].reviews >= 39  # of known side, from states of the new width alone
