import pytest

from stanceosaurus_hf.app.post_list import Filters, matching_rows

ROWS = [
    {"claim": "c", "text": text, "stance": stance, "side": side, "confidence": 0.6, "side_confidence": confidence}
    | {"needs_review": False}
    for text, stance, side, confidence in [
        ("stated", "supporting", "supporting", 0.7),
        ("meant", "discussing", "supporting", 0.9),
        ("asked", "querying", "other", 0.8),
        ("soup", "irrelevant", "other", 0.95),
        ("", None, None, None),
    ]
]


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("all", ["meant", "asked", "stated", "soup", ""]),
        ("supporting", ["meant", "stated"]),
        ("other", ["asked"]),
        ("discussing", ["meant"]),
        ("irrelevant", ["soup"]),
        ("not classified", [""]),
    ],
)
def test_posts_are_filtered_by_side_or_stance_and_ordered_by_the_sides_confidence(label, texts):
    assert [row["text"] for row in matching_rows(ROWS, Filters(label=label))] == texts
