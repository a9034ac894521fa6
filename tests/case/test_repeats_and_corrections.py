import openpyxl
import pytest

from stanceosaurus_hf.case.classify import classify_posts
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows

LONG = 1895000000190065001


def test_overlapping_exports_count_each_post_once_with_its_newest_counts(table, scorer, tmp_path, monkeypatch):
    reported = []
    monkeypatch.setattr(
        "stanceosaurus_hf.report.page.write_report", lambda rows, path, **_: (reported.extend(rows), path.touch())
    )
    header = ["id", "text", "likes"]
    monday = table(header, *([LONG + n, f"post {n}", 1] for n in range(40)), name="monday.csv")
    tuesday = table(header, *([LONG + n, f"post {n}", 2] for n in range(10, 50)), name="tuesday.csv")
    summary = classify_posts([monday, tuesday], claim="c", output=tmp_path / "a.csv", report=tmp_path / "a.html")
    assert (summary.posts, summary.repeats, summary.stances.total()) == (50, 30, 50)
    assert [row["likes"] for row in reported] == [1] * 10 + [2] * 40
    assert len(list(read_rows(tmp_path / "a.csv"))) == 80


@pytest.mark.parametrize(
    ("first", "second", "posts"),
    [
        ({"id": LONG, "text": "a"}, {"id": LONG, "text": "edited"}, 1),
        ({"id": LONG, "text": "a", "platform": "x"}, {"id": LONG, "text": "a"}, 1),
        ({"id": LONG, "text": "a", "platform": "x"}, {"id": LONG, "text": "a", "platform": "mastodon"}, 2),
        ({"id": LONG, "text": "a"}, {"id": LONG + 1, "text": "a"}, 2),
        ({"id": 1, "text": "a"}, {"id": 1, "text": "a"}, 1),
        ({"id": 1, "text": "a"}, {"id": 1, "text": "another file's first row"}, 2),
        ({"id": "1895000000190060000", "text": "a"}, {"id": "1895000000190060000", "text": "b"}, 2),
        ({"id": "1.895E+18", "text": "a"}, {"id": "1.895E+18", "text": "b"}, 2),
        ({"text": "a"}, {"text": "a"}, 1),
        ({"text": "a", "author": "ana"}, {"text": "a", "author": "ben"}, 2),
        ({"id": LONG, "text": "a"}, {"id": LONG, "text": "a", "claim": "another"}, 2),
    ],
)
def test_which_rows_are_one_post(first, second, posts, scorer, tmp_path):
    paths = [tmp_path / "first.jsonl", tmp_path / "second.jsonl"]
    for path, row in zip(paths, (first, second), strict=True):
        write_rows(path, [{"claim": "c"} | row])
    assert classify_posts(paths).stances.total() == posts


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("column", ["corrected_stance", "stance"])
def test_corrected_results_are_not_overwritten(extension, column, table, scorer, tmp_path):
    posts, output = table(["text"], ["yes"], ["fake"]), tmp_path / f"results.{extension}"
    for _ in range(2):  # untouched results may be replaced
        classify_posts(posts, claim="c", output=output)
    first, second = read_rows(output)
    write_rows(output, [first, second | {column: "supporting"}])
    corrected = output.read_bytes()
    scorer.seen.clear()
    with pytest.raises(ValueError, match="holds corrected stances"):
        classify_posts(posts, claim="c", output=output)
    assert output.read_bytes() == corrected and not scorer.seen


def test_corrections_saved_during_a_run_are_not_overwritten(table, scorer, tmp_path):
    output = tmp_path / "results.csv"
    scorer.before_batch = lambda: output.write_text("text,corrected_stance\nyes,refuting\n")
    with pytest.raises(ValueError, match="holds corrected stances"):
        classify_posts(table(["text"], ["yes"]), claim="c", output=output)
    assert output.read_text().endswith("yes,refuting\n")


def test_a_workbook_offers_the_labels_for_corrections(table, scorer, tmp_path):
    classify_posts(table(["text"], ["yes"]), claim="c", output=tmp_path / "results.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "results.xlsx").active
    assert sheet[1][-1].value == "corrected_stance"
    assert sheet.data_validations.dataValidation[0].formula1 == '"supporting,refuting"'
