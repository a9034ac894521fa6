import csv
import gzip
import io
import json
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stanceosaurus_hf.posts.claims import read_claims
from stanceosaurus_hf.posts.fields import post_fields
from stanceosaurus_hf.posts.formats import json_documents, streams
from stanceosaurus_hf.posts.records import MAX_NESTING, ReadOptions
from stanceosaurus_hf.posts.tables import read_records, read_rows

ROWS = [
    {"id": "1895000000000000123", "text": "NA"},
    {"id": "007", "text": 'She said "no; never", twice,\nthen left | 👨‍🔬'},
    {"id": "3", "text": "पुल बंद है، الجسر مغلق"},
    {"id": "4", "text": "null"},
]


def delimited(delimiter=",", rows=ROWS):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def json_lines(rows=ROWS):
    return "".join(json.dumps(row) + "\n" for row in rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def parquet(table):
    content = io.BytesIO()
    pq.write_table(table, content)
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


GRID = [["id", "text"], *(list(row.values()) for row in ROWS)]
FILES = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(";"),
    "pipes.csv": delimited("|"),
    "tabs.tsv": delimited("\t"),
    "mark.csv": delimited().encode("utf-8-sig"),
    "excel-unicode.txt": delimited("\t").encode("utf-16"),
    "hint.csv": "sep=;\n" + delimited(";"),
    "titles.csv": "Export of posts, March;\nTweet;\n;\n" + delimited(";") + ";\n\n",
    "joined.csv": delimited(rows=ROWS[:2]) + "\ufeff" + delimited(rows=ROWS[2:]),
    "ZIPPED.CSV.GZ": gzip.compress(delimited().encode()),
    "lines.jsonl": json_lines() + "\n",
    "lines.json": json_lines(),
    "indented.jsonl": "".join(json.dumps(row, indent=1) for row in ROWS),
    "list.json": json.dumps(ROWS, indent=1, ensure_ascii=False).encode("utf-8-sig"),
    "wrapped.json": json.dumps({"count": 4, "posts": ROWS}).encode("utf-16"),
    "book.xlsx": workbook(Posts=[["Posts about the bridge"], [], *GRID[:3], [], *GRID[3:]]),
    "two-sheets.xlsx": workbook(Blank=[], First=GRID[:3], Second=GRID[:1] + GRID[3:]),
    "table.parquet": parquet(pa.Table.from_pylist(ROWS)),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_rows(name, saved):
    assert list(read_rows(saved(name, FILES[name]))) == ROWS


@pytest.mark.parametrize("name", ["semicolons.csv", "ZIPPED.CSV.GZ", "lines.jsonl", "book.xlsx", "table.parquet"])
def test_standard_input_needs_no_extension(name, saved, monkeypatch):
    with saved(name, FILES[name]).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert list(read_rows("-")) == ROWS


@pytest.mark.parametrize("text", ["Tima 👨‍🔬 ✅", "诧换庇姑" * 9, "Ã© is how é breaks", "ñ"])
def test_messy_utf8_is_never_taken_for_a_code_page(text, saved):
    assert list(read_rows(saved("posts.txt", f"The bridge is shut. {text}\n"))) == [
        {"text": f"The bridge is shut. {text}"}
    ]


def test_a_character_cut_by_the_sample_does_not_change_the_encoding(saved):
    for padding in range(3):
        lines = ["x" * padding + "a", *["पुल बंद है " * 99 + "।"] * 500]
        assert [row["text"] for row in read_rows(saved("posts.txt", "\n".join(lines)))] == lines


def test_a_code_page_is_read_with_a_note(saved, caplog):
    path = saved("posts.csv", "id,text\n1,El niño bebió café en la estación\n".encode("cp1252"))
    assert next(read_records(path)).values["text"] == "El niño bebió café en la estación"
    assert "--encoding" in caplog.text


def test_a_post_a_line_is_never_split(saved):
    lines = ["[deleted]", "Great post, comment, and share", '"Quoted" start', "a\tb"]
    assert [row["text"] for row in read_rows(saved("posts.txt", "\n".join(lines)))] == lines


def test_one_column_keeps_its_commas(saved):
    rows = read_rows(saved("posts.csv", 'Text\nyes, it is; truly\n"no, it is not"\n'))
    assert [row["Text"] for row in rows] == ["yes, it is; truly", "no, it is not"]


def test_tsv_without_quoting_loses_no_row(saved):
    texts = ['"Open quote', "plain", '"Fake" they say']
    path = saved("posts.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert [row["text"] for row in read_rows(path)] == texts


def test_a_value_that_reads_like_a_column_name_is_not_the_header(saved):
    rows = list(read_rows(saved("posts.csv", "words,kind\nhello,share\nbye,comment\n")))
    assert rows == [{"words": "hello", "kind": "share"}, {"words": "bye", "kind": "comment"}]


def test_repeated_and_missing_column_names_lose_nothing(saved):
    rows = list(read_rows(saved("posts.csv", ",text,text,\n1,a,b,\n")))
    assert rows == [{"column_1": "1", "text": "a", "text_3": "b"}]


def test_numeric_ids_and_texts_become_strings(saved):
    numbers = [{"id": 1895000000000000123, "authorId": 12, "text": 5, "likes": 3}]
    expected = [{"id": "1895000000000000123", "authorId": "12", "text": "5", "likes": 3}]
    assert list(read_rows(saved("a.json", json.dumps(numbers)))) == expected
    assert list(read_rows(saved("a.parquet", parquet(pa.Table.from_pylist(numbers))))) == expected
    rows = read_rows(saved("a.xlsx", workbook(Posts=[["id", "text"], [12, 5], [1.895e18, "b"]])))
    assert [row["id"] for row in rows] == ["12", "1.895e+18"]


def test_half_an_emoji_can_be_encoded(saved):
    assert list(read_rows(saved("a.jsonl", '{"text": "cut \\ud83d"}\n'))) == [{"text": "cut \ufffd"}]


def test_a_long_wrapped_list_is_streamed(saved, monkeypatch):
    monkeypatch.setattr(json_documents, "_LONG_LIST", 2)
    records = list(read_records(saved("a.json", json.dumps({"posts": ROWS, "more": False}))))
    assert [record.values for record in records] == ROWS
    assert records[-1].place == "item 2"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,fine\n2,one, two\n4,fine\n", "3 cells under 2"),
        ("a.csv", 'id,text\n1,"fine, yes"\n2,"Fake" they say\n4,fine\n', "stray quote"),
        ("a.jsonl", '\n{"text": "fine"}\n{"text": "cu\n{"text": "fine"}\n', "not valid JSON"),
    ],
)
def test_an_unreadable_row_is_marked_and_the_rest_read(name, content, cause, saved):
    path = saved(name, content)
    records = [record for record in read_records(path) if record.values]
    assert [bool(record.problem) for record in records] == [False, True, False]
    with pytest.raises(ValueError, match=f"line 3: .*{cause}"):
        list(read_rows(path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'id,text\n1,"open, still\n2,b\n3,c\n', "quote opened on line 2"),
        ("a.json", '[{"text": "a"},', "not valid JSON"),
        ("a.json", "[" * 100_000, f"more than {MAX_NESTING} levels"),
        ("a.jsonl", '{"text": "a"}\n' + "[" * 100_000, f"more than {MAX_NESTING} levels"),
        ("a.csv.gz", gzip.compress(delimited().encode())[:-12], "cut short"),
        ("a.xlsx", FILES["book.xlsx"][:200], "workbook"),
        ("a.xlsx", workbook(A=[["text"], ["a"]], B=[["id", "text"], [1, "b"]]), "--sheet"),
        ("a.parquet", "id,text\n", "Parquet"),
        ("a.txt", bytes(range(256)) * 4, "--encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name, content, cause, saved):
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        list(read_rows(saved(name, content)))


def test_an_endless_line_is_refused(saved, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_CHARACTERS", 100)
    with pytest.raises(ValueError, match="over the limit of 100"):
        list(read_rows(saved("a.txt", "x" * 1000)))


def test_a_skipped_sheet_is_noted_and_can_be_chosen(saved, caplog):
    path = saved("a.xlsx", workbook(About=[["made", "today"], ["by", "us"]], Posts=GRID))
    assert [record.values for record in read_records(path)] == ROWS
    assert "'About' was not read" in caplog.text
    assert list(read_rows(path, ReadOptions(sheet="About"))) == [{"made": "by", "today": "us"}]


@pytest.mark.parametrize("name", ["text", "TWEET", "Body", "full_text", "Full Text", "fullText", "content"])
def test_usual_names_in_any_spelling(name):
    fields = post_fields({"Tweet ID": "1", name: "hello", "user": {"screen_name": "desk"}})
    assert (fields["id"], fields["text"], fields["author"]) == ("1", "hello", "desk")


def test_an_override_beats_a_usual_name():
    assert post_fields({"text": "a", "Beitrag": "b"}, {"text": "beitrag"})["text"] == "b"


COUNTED = [
    ["author", "text", "likes", "date"],
    *([name, "It is shut", n, "2025-03-14"] for n, name in enumerate("abc", 1)),
]


@pytest.mark.parametrize(
    "aside",
    [
        ["Total", "", 6, ""],
        ["Итого:", "", 6, ""],
        ["", "Total", 6, ""],
        ["", "", "count", "UTC"],
        ["", "(text)", "(n)", ""],
        ["---", "---", "---", "---"],
        ["```", "", "", ""],
    ],
)
@pytest.mark.parametrize("place", [1, 4])
def test_a_row_about_the_others_is_counted_and_left_out(aside, place, read):
    rows = [*COUNTED[:place], aside, *COUNTED[place:]]
    for name, content in {
        "a.csv": "\n".join(",".join(map(str, row)) for row in rows),
        "a.xlsx": workbook(A=rows),
    }.items():
        reading = read(name, content)
        assert reading["likes"] == [1, 2, 3] and "totals, units or remarks (1)" in reading.notes


@pytest.mark.parametrize("row", [",Total,2,", "d,Total,9,", ",Total,,", ",-,,", "d,,,", ",,4,2025-03-14", ",(sigh),,"])
def test_a_short_or_empty_post_is_kept(row, read):
    assert len(read("a.csv", "".join(",".join(map(str, cells)) + "\n" for cells in COUNTED) + row).posts) == 4


def test_words_among_posts_that_are_only_links_are_kept(read):
    assert len(read("a.csv", "id,text,note\n" + "1,https://news.example/a,\n" * 3 + "2,It is shut,\n").posts) == 4


@pytest.mark.parametrize("name", ["plain.csv", "lines.jsonl", "indented.jsonl"])
@pytest.mark.parametrize("is_named", [True, False])
def test_a_code_fence_is_no_row(name, is_named, saved):
    assert list(read_rows(saved(name if is_named else "pasted.txt", f"```text\n{FILES[name]}\n```\n"))) == ROWS


def test_sheets_are_chosen_by_what_they_hold(read, tmp_path):
    posts = [["Rivi", "Viesti"], [1, "The bridge is shut"]]
    assert (
        read("a.xlsx", workbook(Notes=[["Made on Monday"], ["by the desk, for us"]], Posts=posts))["text"]
        == posts[1][1:]
    )
    reading = read("a.xlsx", workbook(Claims=[["claim"], ["Shut"]], A=GRID[:2], B=[row[::-1] for row in GRID[::2]]))
    assert reading["id"] == [ROWS[0]["id"], "007", "4"] and "'Claims' was not read" in reading.notes
    assert [claim.text for claim in read_claims(tmp_path / "a.xlsx")] == ["Shut"]


def test_a_hidden_sheet_of_posts_is_named(read, saved):
    book = openpyxl.load_workbook(saved("a.xlsx", workbook(A=GRID[:2], B=GRID)))
    book["B"].sheet_state = "hidden"
    book.save(path := saved("b.xlsx", b""))
    assert "'B' was not read, as it is hidden" in read(path).notes and len(read(path, sheet="B").posts) == 4


def test_parquets_maps_and_empty_rows(read):
    authors = pa.array([[("username", "ada")], None], pa.map_(pa.string(), pa.string()))
    assert read("a.parquet", parquet(pa.table({"text": ["Shut", None], "author": authors})))["author"] == ["ada"]


def test_spaces_after_separators_and_pythons_infinity(read):
    assert read("a.csv", "Rivi, Viesti\n1, The bridge is shut\n")["text"] == ["The bridge is shut"]
    assert read("a.json", [{"text": "Shut", "likes": float("inf")}])["likes"] == [None]
