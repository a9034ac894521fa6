import numpy as np
import pytest

from stanceosaurus_hf.discovery import groups
from stanceosaurus_hf.report import page

SCHOOL, TAX, DAM = "the school will shut for good in June", "a new tax on bicycles starts", "our dam has cracked open"


@pytest.fixture
def about(posts):
    return lambda story, numbers: [posts([n], text=f"{story} x{n}")[0] for n in numbers]


@pytest.fixture
def report(case, about, embedded, tmp_path, monkeypatch):
    """Of a case with two stories. Gives each group's size by its story, and how many wordings were searched."""
    searched, shown, group_texts = [], [], groups.group_texts
    monkeypatch.setattr(groups, "kind_chances", lambda texts, *_: np.array([[0.9, 0.1]] * len(texts)).T)
    monkeypatch.setattr(groups, "group_texts", lambda *a, **k: searched.append(len(a[0])) or group_texts(*a, **k))
    monkeypatch.setattr(page, "write_report", lambda rows, file, **given: (shown.append(given), file.touch()))

    def report():
        searched.clear()
        case.show(report=tmp_path / "report.html")
        found = shown[-1]["unmatched_groups"]
        return {group["claim"].rpartition(" ")[0]: group["posts"] for group in found}, sum(searched)

    case.add(about(SCHOOL, range(60)) + about(TAX, range(60, 70)), claim="bridge closed", matched=True)
    assert report() == ({SCHOOL: 60, TAX: 10}, 70)
    return report


def test_nothing_is_searched_or_worded_again_while_nothing_changes(case, report, posts, embedded):
    case.add(posts([99], text="bridge closed"))
    embedded.clear()
    assert report() == ({SCHOOL: 60, TAX: 10}, 0) and not embedded


def test_new_posts_are_searched_with_only_a_sample_of_each_group(case, report, about, posts):
    case.add(posts([98], text=f"{SCHOOL} x0"))
    assert report() == ({SCHOOL: 61, TAX: 10}, 0)
    case.add(about(SCHOOL, [100]) + about(DAM, [101]))
    assert report() == ({SCHOOL: 62, TAX: 10}, 22)
    case.add(about(DAM, [102, 103]))
    assert report()[0] == {SCHOOL: 62, TAX: 10, DAM: 3}


def test_all_are_searched_once_many_are_new(case, report, about):
    case.add(about(DAM, range(100, 110)))
    assert report()[1] == 30
    case.add(about(DAM, range(110, 120)))
    assert report() == ({SCHOOL: 60, TAX: 10, DAM: 20}, 90)


def test_posts_that_are_matched_edited_or_removed_leave_their_groups(case, report, about):
    case.add(claim=TAX, matched=True)
    assert report() == ({SCHOOL: 60}, 0)
    case.add(about(DAM, range(3)))
    assert report()[0] == {SCHOOL: 57, DAM: 3}
    case.remove(posts=[row["id"] for row in about(DAM, range(3))])
    assert not (case.folder / "cache").exists() and report()[0] == {SCHOOL: 57}


def test_a_damaged_cache_is_made_again(case, report):
    (case.folder / "cache" / "groups.json").write_text('["a"')
    assert report() == ({SCHOOL: 60, TAX: 10}, 70)
