"""Tables that could be read in more than one way, and files that are not tables of posts at all."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pytest

from stanceosaurus_hf.posts.formats import json_documents
from stanceosaurus_hf.posts.labelled import read_labelled
from stanceosaurus_hf.posts.veracity_rows import read_veracity_rows

TABLES = Path(__file__).parent / "fixtures/tables"
CLOSED = "The bridge is closed"


@pytest.mark.parametrize(
    ("name", "texts", "parents"),
    [
        ("post_and_comment_columns.csv", ["Not true. I just drove over it", "Source?"], [f"{CLOSED}!"] * 2),
        ("post_id_hides_comment_id.csv", [f"{CLOSED}!", "Not true"], ["", f"{CLOSED}!"]),
        ("pandas_to_json_default.json", [CLOSED, "Not true", "Source?"], [""] * 3),
        ("tsv_quotes_swallow_rows.tsv", ['"It is closed', "Not true", 'so they say"', "ok"], [""] * 4),
        ("csv_cut_inside_quote.csv", ["ok", ""], [""] * 2),
    ],
)
def test_awkward_tables(name, texts, parents, read):
    reading = read(TABLES / name)
    assert (reading["text"], reading["parent_text"]) == (texts, parents)
    assert ("line 3: the file ends inside a quote" in reading.notes) == name.startswith("csv_cut")


@pytest.mark.parametrize("name", ["dates_excel_us.csv", "dates_unpadded_hour.csv"])
def test_every_date_is_read(name, read):
    assert read(TABLES / name)["created_at"][:2] == ["2025-03-13T09:15:00Z", "2025-03-14T14:15:00Z"]


def test_a_quote_that_may_have_swallowed_rows_names_its_line(read):
    assert "line 2 may have joined" in read("a.tsv", 'text\tlabel\n"It is shut\tyes\nso they say"\tno\n').notes


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        ("content,message\nPhoto,first\nPhoto,second\n", ["first", "second"]),
        ("post,comment_text\nshut,no\nopen,yes\n", ["no", "yes"]),
        ("text,comment\nshut,no\nshut,why\n", ["no", "why"]),
        ("comment,caption\n3,first\n4,second\n", ["first", "second"]),
        ("full_text,text\nlong one,long…\n,short\n", ["long one", "short"]),
        ("text,claim,comment\nshut,A,checked\nshut,B,unsure\n", ["shut", "shut"]),
        ("text,comment\nshut,copy\nshut,again\na,\nb,\nc,\n", ["shut", "shut", "a", "b", "c"]),
    ],
)
def test_the_text_is_the_column_that_differs(table, texts, read):
    assert read("a.csv", table)["text"] == texts


def test_a_second_column_of_posts_is_named_and_can_be_chosen(read):
    table = "post,comment\nshut,no\nopen,yes\n"
    assert "'comment' was not read" in read("a.csv", table).notes
    assert read("a.csv", table, columns={"text": "comment"})["text"] == ["no", "yes"]


def test_comments_beside_their_post_keep_their_own_author_and_parent(read):
    header = "post_id,post_text,post_author,post_date,comment_id,parent_id,comment_text,comment_author\n"
    rows = "p,shut,ana,2025-03-01,c1,,no,bo\np,shut,ana,2025-03-01,c2,c1,yes,cy\nq,alone,ana,2025-03-01,,,,\n"
    reading = read("a.csv", header + rows)
    assert (reading["id"], reading["text"]) == (["c1", "c2", "q"], ["no", "yes", "alone"])
    assert (reading["parent_text"], reading["author"]) == (["shut", "no", ""], ["bo", "cy", ""])
    assert not any(reading["created_at"])


def test_the_id_is_the_column_that_replies_name(read):
    assert read("a.csv", "id,tweet_id,reply_to,text\n1,70,,shut\n2,71,70,no\n")["parent_text"] == ["", "shut"]


ROWS = [{"id": "1", "text": "it is shut"}, {"id": "2", "text": "no"}]


@pytest.mark.parametrize(
    "document",
    [
        {"columns": ["id", "text"], "index": [0, 1], "data": [["1", "it is shut"], ["2", "no"]]},
        {"0": ROWS[0], "1": ROWS[1]},
        {"id": ["1", "2"], "text": ["it is shut", "no"]},
        {"id": 7, "users": [{"name": "ana"}], "comments": ROWS},
        [{"id": row["id"], "post": {"text": row["text"]}} for row in ROWS],
        f"var posts = {json.dumps(ROWS)};\n",
    ],
)
def test_rows_in_other_shapes_of_json(document, read):
    reading = read("a.json", document)
    assert (reading["id"], reading["text"]) == (["1", "2"], ["it is shut", "no"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [{"text": ["it", "is"], "tags": [1, 2]}]),
        ("a.json", [{"text": [{"kind": "bold", "text": "shut"}]}]),
        ("a.json", [{"id": 1, "caption": {"words": "shut"}}]),
        ("a.json", [["id", "text"], ["1", "shut"]]),
        ("a.csv", "id,text\n1,\"['it', {'kind': 'bold'}]\"\n2,\"{'words': 'shut'}\"\n"),
    ],
)
def test_an_object_or_a_list_is_never_a_text(name, content, read):
    with pytest.raises(ValueError, match="no readable row"):
        read(name, content)


def test_a_member_of_an_object_can_be_named(read):
    rows = [{"id": 1, "caption": {"words": "[it] {is} shut"}}]
    assert read("a.json", rows, columns={"text": "caption.words"})["text"] == ["[it] {is} shut"]


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<posts>\n<post>shut</post>\n</posts>', "<!DOCTYPE html>\n<p>shut</p>",
        "<post>shut</post>\n<post>no</post>\n", "- id: 1\n  text: shut\n- id: 2\n  text: no\n", "%PDF-1.7\n1 0 obj\n",
        "{'id': 1, 'text': 'shut'}\n{'id': 2, 'text': 'no'}\n", "-- dump\nINSERT INTO posts VALUES (1, 'shut');\n",
        "Rivi\tViesti\n1\tsuljettu\n", "Rivi;Viesti\n1;suljettu, tänään\n", '[[posts]]\ntext = "shut"\n',
        "| id | text |\n| -- | -- |\n", "1\n00:00:01,000 --> 00:00:02,000\nshut\n", "name\0\0\0\0\0\0\0size" * 9,
    ],
)  # fmt: skip
def test_a_structured_file_is_never_a_post_a_line(content, read):
    with pytest.raises(ValueError, match="a.txt.* (--format txt|--encoding)"):
        read("a.txt", content)


@pytest.mark.parametrize("first", ["<3 to all", "[VIDEO] shut", "Note: shut", "12/3/2025 10:00 - shut", "x = 3, or so"])
def test_odd_posts_are_still_a_post_a_line(first, read):
    assert read("a.txt", f"{first}\nno, it is open\n")["text"] == [first, "no, it is open"]


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


TABLE = b"id,text\n1,shut\n"
PACKED = {
    "a.zip": zipped(**{"out/a.csv": TABLE, "__MACOSX/out/._a.csv": b"\0", "README.txt": b"hello", "a.png": b"\0"}),
    "b.zip": zipped(**{"a.csv.gz": gzip.compress(TABLE)}),
    "a.csv.bz2": bz2.compress(TABLE),
    "a.xz": lzma.compress(TABLE),
    "a.zst": (Path(__file__).parent / "fixtures/exports/reddit_dump.zst").read_bytes(),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_table_opens_and_a_cut_one_says_so(name, read):
    assert read(name, PACKED[name])["id"][0] in ("1", "mz0a1")
    with pytest.raises(ValueError, match=f"{name}: .*cut short"):
        read(name, PACKED[name][:-9])


def test_a_zip_of_several_tables_names_them(read):
    with pytest.raises(ValueError, match=r"2 files \(a.csv, b.csv\)"):
        read("a.zip", zipped(**{"a.csv": TABLE, "b.csv": TABLE}))


def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(read):
    with pytest.raises(ValueError, match="row 1,048,576 and column 26"):
        read(TABLES / "stray_cell_Z1048576.xlsx")


@pytest.mark.parametrize("gap", [1, 1_048_574])
def test_a_stray_cell_in_an_open_document(gap, read):
    def row(text, skipped=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row>{skipped}{cell}</table:table-row>"

    empty_cells = '<table:table-cell table:number-columns-repeated="25"/>'
    empty_rows = '<table:table-row table:number-rows-repeated="{}">' + empty_cells + "</table:table-row>"
    rows = row("text") + empty_rows.format(gap) + (row("z", empty_cells) if gap > 1 else row("shut"))
    sheet = f'<table:table table:name="a">{rows}{empty_rows.format(1_000_000)}</table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<office:body xmlns:office="o" xmlns:table="t" xmlns:text="x">{sheet}</office:body>',
    }
    if gap == 1:
        assert read("a.ods", zipped(**parts))["text"] == ["shut"]
    else:
        with pytest.raises(ValueError, match="row 1,048,576 and column 26"):
            read("a.ods", zipped(**parts))


def test_refusals_for_length_name_the_file_and_the_row(read, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text(f"claim,text,label\nc,t,refuting\n{'x' * 100_001},t,refuting\n")
    for reader in (read, read_labelled, read_veracity_rows):
        with pytest.raises(ValueError, match=r"a.csv, (line 3|row 2): a text of 100,001"):
            reader(tmp_path / "a.csv")
    monkeypatch.setattr(json_documents, "MAX_RECORD_CHARACTERS", 100_000)
    with pytest.raises(ValueError, match="a.json: item 2 has a text over"):
        read("a.json", ["short", "x" * 1_000_000])


@pytest.mark.parametrize("name", ["labelled_pandas_parent_ids.csv", "labelled_reddit_parent_ids.csv"])
def test_labelled_replies_find_their_parents(name):
    assert [row["parent_text"] for row in read_labelled(TABLES / name)] == ["", CLOSED]


def test_labelled_rounded_ids_link_nothing(caplog):
    assert not any(row["parent_text"] for row in read_labelled(TABLES / "labelled_rounded_ids.csv"))
    assert "look rounded" in caplog.text


def test_lists_as_pandas_writes_them(tmp_path):
    assert read_veracity_rows(TABLES / "verify_pandas_evidence_strings.csv")[0]["evidence"] == [
        "It stands",
        "Traffic flows",
    ]
    (tmp_path / "a.csv").write_text("claim,evidence,tags\nc,\"[{'title': 'a b'}\n {'title': None}]\",['x' 'it\\'s']\n")
    (row,) = read_veracity_rows(tmp_path / "a.csv")
    assert (row["evidence"], row["tags"]) == ([{"title": "a b"}, {"title": None}], ["x", "it's"])


def test_verify_decodes_a_claim_review(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"claimReviewed": "Q &amp; A"}, {"claim": "Q &amp; A"}]))
    assert [row["claim"] for row in read_veracity_rows(tmp_path / "a.json")] == ["Q & A", "Q &amp; A"]


TRUE_IDS = [1896850123456789017, 1896851884321098763, 1896853645210987341]


@pytest.mark.parametrize(
    ("ids", "rounded"),
    [
        (TRUE_IDS, False),
        ([number >> 12 << 12 for number in TRUE_IDS], False),  # X's own, with a counter of 0
        ([*range(2**60, 2**60 + 50 * 4096, 4096), 2**60 + 1, 1896850123456789000], False),
        ([int(float(number)) for number in TRUE_IDS], True),
        ([1896851884321098800, 1896853645210987300], True),
        ([f"{2**60}.0"], True),
    ],
)
def test_ids_that_passed_through_a_float(ids, rounded, read):
    assert ("look rounded" in read("a.csv", "id,text\n" + "".join(f"{id},a\n" for id in ids)).notes) == rounded


@pytest.mark.parametrize(("source", "is_there"), [(955000000001 * 2**20, False), (955000000000 * 2**20, True)])
def test_many_replies_to_one_round_id_are_no_sign_of_rounding(source, is_there, read):
    replies = "".join(f"{source + 1001 + 2 * number},{source},reply {number}\n" for number in range(80))
    table = "id,parent_id,text\n" + f"{source},,source\n" * is_there + replies
    assert "look rounded" not in read("a.csv", table).notes


def test_a_parent_that_is_a_posts_id_rounded(read):
    assert "1 parent ids look" in read("a.csv", f"id,parent_id,text\n{2**60 + 1},,a\n7,{2**60},b\n").notes
