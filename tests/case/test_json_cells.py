import json

import numpy as np

from stanceosaurus_hf.case.folder.json_cells import question_json


def test_a_question_is_written_as_stored_cases_have_it():
    question = {"text": "".join(map(chr, [*range(0x2100), 0xFFFF, 0x1F600])), "link_titles": ["a", "b"], "claim": []}
    assert question_json(question) == json.dumps(question, ensure_ascii=False, sort_keys=True)


def test_a_posts_cells_come_back_as_they_were(case):
    cells = {"big": -(10**30), "whole": 1.0, "tiny": 1e-300, "tags": [{"a": None}], "name": np.str_("a\0b")}
    case.add([{"text": "half \ud83d", "score": float("inf")} | cells], claim="c")
    [post] = case.posts()
    assert repr(post.values) == repr({"text": "half \ufffd", "score": None} | cells | {"name": "a\0b"})
