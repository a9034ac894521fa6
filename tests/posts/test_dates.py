from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf.posts.dates import iso_date
from stanceosaurus_hf.posts.values import as_count


def dated(*dates):
    return "date\ttext\n" + "".join(f"{date}\tpost {number}\n" for number, date in enumerate(dates))


@pytest.mark.parametrize(
    "written",
    [
        "3/14/2025 14:15", "14.03.2025 14:15", "14. 3. 2025 14:15:00", "14-Mar-25 2:15PM", "March 14, 2025 at 2:15 PM",
        "14/03/25, 2:15\u202fp. m.", "2025/3/14 14:15", "2025-03-14T17:15:00.123+03:00", "2025-03-14 10:15:00 EDT",
        "Fri Mar 14 14:15:00 +0000 2025", "Fri, 14 Mar 2025 09:15:00 -0500", "14 March 2025 17:15 GMT+3",
        "Fri Mar 14 2025 15:15:00 GMT+0100 (Central European Standard Time)", "1741961700", "1741961700.5",
        "1741961700000", "1741961700000000", "45730.59375", "1741961700000000000", "Mar 14, 2025 · 2:15 PM UTC",
        "2025-03-14 11:15:00 -03", "2025-03-14 22:15:00 PHT",
    ],
)  # fmt: skip
def test_every_spelling_of_one_moment(written, read):
    reading = read("a.tsv", dated(written))
    assert reading["created_at"] == ["2025-03-14T14:15:00Z"] and not reading.notes


@pytest.mark.parametrize("written", ["2 days ago", "March 2025", "14 March", "14:15", "0", "7", "31/31/2025", "9" * 50])
def test_what_is_not_a_whole_date_is_noted(written, read):
    reading = read("a.tsv", dated(written, "2025-03-13 9:15"))
    assert reading["created_at"] == ["", "2025-03-13T09:15:00Z"] and "1 of its dates" in reading.notes


@given(st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1)), st.booleans())
def test_either_order_gives_the_moment_back(moment, day_first):
    written = moment.strftime(f"{'%d/%m' if day_first else '%m/%d'}/%Y %I:%M:%S %p")
    assert datetime.fromisoformat(iso_date(written, day_first)) == moment.replace(microsecond=0, tzinfo=UTC)


@given(st.text("0123456789 /.:-+TZMarch", max_size=24))
def test_no_text_breaks_the_reader(text):
    assert len(iso_date(text)) in (0, 20)


@pytest.mark.parametrize(("last", "first"), [("3/14/2025", "2025-03-04"), ("14/3/2025", "2025-04-03")])
def test_a_late_row_settles_the_order_of_all(last, first, read):
    reading = read("a.tsv", dated("2025-01-02", *["3/4/2025"] * 1500, last, "3/4/2025"))
    assert reading["text"] == [f"post {number}" for number in range(1503)]
    assert {date[:10] for date in reading["created_at"]} == {"2025-01-02", first, "2025-03-14"} and not reading.notes


def test_an_open_order_is_not_guessed_but_can_be_given(read):
    reading = read("a.tsv", dated("3/4/2025", "5/5/2025"))
    assert reading["created_at"] == ["", "2025-05-05T00:00:00Z"] and "--date-order" in reading.notes
    reading = read("a.tsv", dated("3/4/2025", "2025/3/4"), date_order="day-first")
    assert reading["created_at"] == ["2025-04-03T00:00:00Z", "2025-03-04T00:00:00Z"] and not reading.notes


def test_dots_and_mixed_orders_are_noted(read):
    reading = read("a.tsv", dated("03.04.2025"))
    assert reading["created_at"] == ["2025-04-03T00:00:00Z"] and "day first" in reading.notes
    assert "some cannot be, such as '14/3/2025'" in read("a.tsv", dated("3/14/2025", "14/3/2025")).notes


@pytest.mark.parametrize(
    ("dates", "is_noted"),
    [(["25/03/14"], True), (["25/03/14", "25/03/15"], True), (["26/03/25", "27/03/25"], False), (["14/03/25"], False)],
)
def test_a_short_year_that_may_be_first_is_noted(dates, is_noted, read):
    assert ("with the year last" in read("a.tsv", dated(*dates)).notes) == is_noted


def test_a_time_in_its_own_column(read):
    assert read("a.csv", "Date,Time,Text\n3/14/2025,2:15 PM,a\n")["created_at"] == ["2025-03-14T14:15:00Z"]


@pytest.mark.parametrize(
    ("written", "count"),
    [
        *((text, 1200) for text in ("1200", "1200.0", "1,200", "1.200", "1\u00a0200", "1.2K", "1,2 k", 1200.0)),
        ("1.20E+03", 1200),
        ("1,20,000", 120_000), ("-3", -3), ("0", 0), ("", None), ("N/A", None), ("1.5", None), (True, None),
    ],
)  # fmt: skip
def test_counts(written, count):
    assert as_count(written) == count


def test_a_count_that_cannot_be_read_is_noted(read):
    reading = read("a.tsv", "text\tlikes\tshares\na\t1,2 тыс.\tN/A\n")
    assert reading["likes"] == [None] and "likes such as '1,2 тыс.'" in reading.notes and "shares" not in reading.notes


@pytest.mark.parametrize(
    "written",
    [
        "14 de marzo de 2025, 2:15 p. m.", "14 марта 2025 г. 14:15", "14 मार्च 2025 19:45 IST", "14 مارس 2025 14:15",
        "14. März 2025 um 14:15", "14 mars 2025 à 14:15", "14 de março de 2025 às 14:15", "2025年3月14日 14:15",
        "2:15 PM - 14 Mar 2025", "20250314141500", "2025-03-14 10:15 VET",
    ],
)  # fmt: skip
def test_other_languages_and_zones(written):
    assert iso_date(written) == "2025-03-14T14:15:00Z"


@pytest.mark.parametrize(
    "written",
    ["hace 2 días", "2 days ago 14:15", "marzo de 2025", "March 2025 14:15", "14 de marzo, 9:15", "3/14/2025 25:61"],
)
def test_nothing_is_guessed_in_any_language(written):
    assert iso_date(written) == ""


@pytest.mark.parametrize("hour", range(24))
def test_times_that_share_a_call_stay_apart(hour):
    moment = datetime(2025, 3, 14, hour, 7, 9)
    for clock in ("%H:%M:%S", "%I:%M:%S %p"):
        assert iso_date(moment.strftime(f"14 marzo 2025 {clock}")) == f"{moment.isoformat()}Z"
