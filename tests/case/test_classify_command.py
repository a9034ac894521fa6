import sys

import pytest

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.resources import shipped

EXAMPLES = shipped("examples")


def classify(*arguments):
    return main(["classify", *map(str, arguments)])


def test_results_are_the_scorers_own(tiny_stance_model, tmp_path, capsys):
    output = tmp_path / "new" / "results.parquet"
    options = ["--model", tiny_stance_model, "--precision", "float32", "--scheme", "3-way"]
    assert classify(EXAMPLES / "thread.csv", *options, "--output", output) == 0
    rows = list(read_rows(output))
    expected = StanceScorer(tiny_stance_model, "float32", scheme="3-way").predict(rows)
    assert [row["p_other"] for row in rows] == pytest.approx([row["p_other"] for row in expected], abs=2e-4)
    assert rows[1]["parent_text"] == rows[0]["text"]
    printed = capsys.readouterr()
    assert "8 posts: 8 stances towards 1 claim" in printed.out and "Classifying" in printed.err


def test_an_export_and_claims_give_a_report(tiny_stance_model, tiny_encoder, tmp_path):
    options = ["--model", tiny_stance_model, "--matcher", tiny_encoder(), "--report", tmp_path / "report.html"]
    assert classify(EXAMPLES / "export.csv", "--claims", EXAMPLES / "claims.txt", *options) == 0
    assert "Drinking hot lemon water cures the flu." in (tmp_path / "report.html").read_text()


def test_the_terminal_shows_posts_as_plain_text(table, scorer, capsys, monkeypatch):
    with table(["\x1b[2J[bold]fake[/red] :smile:\u202e"], ["yes"], name="lines").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert classify("-", "--claim", "[link=x]c\x07", "--quiet") == 0
    printed = capsys.readouterr()
    assert r"Claim: [link=x]c\x07" in printed.out and printed.err.count("\n") == 1  # how it was read
    assert r"refuting 90% \x1b[2J[bold]fake[/red] :smile:\u202e" in " ".join(printed.out.split())


def test_a_long_input_says_that_the_terminal_shows_only_its_start(table, scorer, capsys):
    classify(table(["text"], *([f"post {n}"] for n in range(60))), "--claim", "c")
    assert "first 50 of 60 rows" in capsys.readouterr().out


def test_flags_name_unusual_columns_and_dialects(tmp_path, scorer):
    (tmp_path / "a.dat").write_bytes("Nr~Satz~These\n7~fake, grüße~c\n".encode("cp850"))
    flags = ["--id-column", "nr", "--text-column", "Satz", "--claim-column", "These"]
    assert (
        classify(tmp_path / "a.dat", *flags, "--delimiter", "~", "--encoding", "cp850", "-o", tmp_path / "b.csv") == 0
    )
    [row] = read_rows(tmp_path / "b.csv")
    assert (row["id"], row["text"], row["claim"], row["stance"]) == ("7", "fake, grüße", "c", "refuting")


@pytest.mark.parametrize(
    ("content", "arguments", "words"),
    [
        (None, [], ["does not exist"]),
        ("", [], ["no posts"]),
        ("id,text\n", [], ["no posts"]),
        ("id,words\n1,a\n", ["--claim", "c"], ["no text column", "'words'", "--text-column"]),
        ("id,text\n1,a\n", [], ["no claim column", "--claim"]),
        ("id,text\n1,a\n", ["--claim", " "], ["claim is empty"]),
        ("id,text\n1,a\n", ["--claim", "c", "--id-column", "nr"], ["no 'nr' column"]),
        ("id,text\n1,a\n", ["--claim", "c", "--format", "jsonl"], ["no readable row"]),
        ("id,text\n1,a\n", ["--claim", "c", "--encoding", "nope"], ["no encoding"]),
        ("id,text\n1,a\n", ["--claim", "c", "--output", "a.pdf"], ["a.pdf", ".xlsx"]),
        ("id,text\n1,a\n", ["--claim", "c", "--min-similarity", "30"], ["from -1 to 1"]),
    ],
)
def test_bad_input_gets_one_line(content, arguments, words, tmp_path, scorer, capsys):
    if content is not None:
        (tmp_path / "posts.csv").write_text(content)
    assert classify(tmp_path / "posts.csv", "--quiet", *arguments) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert all(word in line for word in words)


def test_ray_names_its_extra_when_missing(table, scorer, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert classify(table(["text"], ["a"]), "--claim", "c", "--ray", "auto") == 1
    assert "ray[data]" in capsys.readouterr().err
