import shutil
import sqlite3
from contextlib import closing

import pytest

from stanceosaurus_hf.case.folder.files import DamagedCase


@pytest.fixture
def worked(case, posts):
    """Its posts were given as rows, as collected ones are, so no file holds them."""
    case.add(posts(range(100)), claim=["c", "gone"])
    case.remove(claims=["gone"], posts=[str(10**12 + 99)])
    case.review([row | {"corrected_stance": "refuting", "note": "n"} for row in case.to_review(40)])
    case.reword(1, "reworded")
    case.add(posts(range(100, 110)) + posts([3], likes=7))
    return case


def all_of(case):
    return case.results(), case.show().estimates, case.reviews(), case.numbered_claims()


def scribble(file):
    content = file.read_bytes()
    file.write_bytes(content[:4096] + b"x" * (len(content) - 4096))


@pytest.mark.parametrize("name", ["case.sqlite", "reviews.sqlite"])
@pytest.mark.parametrize("harm", [scribble, lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_one_command_restores_a_file_and_all_that_it_held(name, harm, worked, posts):
    before = all_of(worked)
    harm(worked.folder / name)
    with pytest.raises(DamagedCase, match=f"{name} is .*case recover"):
        worked.results()
    assert worked.recover().restored == [name]
    assert all_of(worked) == before and before[1][0].later == 10
    assert worked.add(posts([99, 200])).new_posts == 1 and worked.recover().restored == []


def test_deleting_the_file_by_hand_is_safe_though_its_journal_stays(worked, posts):
    file, journal = worked.folder / "case.sqlite", worked.folder / "case.sqlite-wal"
    before = all_of(worked)
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DELETE FROM bodies; DELETE FROM claims;")
        stale = journal.read_bytes()
    file.unlink()
    journal.write_bytes(stale)
    worked.add(posts(range(100)))
    assert all_of(worked) == before


@pytest.mark.parametrize("name", ["case.sqlite", "reviews.sqlite"])
def test_an_older_copy_in_a_files_place_is_noticed(name, worked, posts, tmp_path):
    shutil.copy(worked.folder / name, tmp_path / "older")
    worked.add(posts([200]))
    worked.review(posts([200], corrected_stance="supporting"))
    before = all_of(worked)
    shutil.copy(tmp_path / "older", worked.folder / name)
    with pytest.raises(DamagedCase, match=f"{name} is an older copy"):
        worked.add(posts([201]))
    worked.recover()
    assert all_of(worked) == before


def test_a_damaged_backup_is_written_again_and_never_restored(worked, posts):
    for name in ("case.sqlite", "reviews.sqlite"):
        scribble(worked.folder / "backup" / name)
    worked.add(posts([200]))
    worked.review(posts([200], corrected_stance="refuting"))
    before = all_of(worked)
    for name in ("case.sqlite", "reviews.sqlite", "vectors.sqlite"):
        (worked.folder / name).write_text("damaged" * 100)
    worked.recover()
    assert all_of(worked) == before and not (worked.folder / "vectors.sqlite").exists()

    for file in (worked.folder / "case.sqlite", worked.folder / "backup" / "case.sqlite"):
        scribble(file)
    with pytest.raises(OSError, match="and so is its backup"):
        worked.recover()
    assert (worked.folder / "case.sqlite").exists()


def test_posts_are_backed_up_before_they_are_classified(worked, posts):
    def cancel(stage, done, total):
        if stage == "Classifying":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        worked.add(posts([200]), progress=cancel)
    scribble(worked.folder / "case.sqlite")
    assert worked.recover().posts == 110 and worked.show().summary.statuses == {"classified": 110}


def test_what_is_restored_takes_its_place_in_the_sample_again(worked, posts):
    before = worked.show().estimates
    sampled = [row for row in worked.results() if row["reviewed"]][:5]
    worked.remove(claims=[1], posts=[row["id"] for row in sampled])
    worked.add([{"id": row["id"], "text": row["text"]} for row in sampled], claim="c", restore=True)
    assert worked.show().estimates == before


def test_an_sqlite_that_is_too_old_is_named(worked, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 4))
    with pytest.raises(OSError, match="3.35.5 or later"):
        worked.results()
