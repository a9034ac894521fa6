"""The reader in `classify` and in a case, with a stand-in model that takes every post for support."""

import csv
import multiprocessing
import signal
import zlib
from types import SimpleNamespace

import numpy as np
import pytest
from chat_replies import by_keyword, completion, post_in

from stanceosaurus_hf import Case
from stanceosaurus_hf.case.classify import ScorerSettings, classify_posts
from stanceosaurus_hf.case.reader.choosing import choose
from stanceosaurus_hf.case.reader.distilling import decided_rows
from stanceosaurus_hf.case.review.session import Session
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.labels import SIDES, STANCES, known_side
from stanceosaurus_hf.services.reader.reader import Reader

CLAIM = "The bridge is closed."


class Credulous:
    """It is less sure of a post that says "hmm", and its states show the words."""

    config = SimpleNamespace(review_threshold=0.6)

    def __init__(self, labels):
        self.labels = list(labels)

    def predict(self, rows, states=False):
        return [self._result(row["text"], states) for row in rows]

    def _result(self, text, states):
        sure, first = 0.55 if "hmm" in text else 0.7, "supporting" if "supporting" in self.labels else self.labels[0]
        chances = {f"p_{label}": (1 - sure) / (len(self.labels) - 1) for label in self.labels} | {f"p_{first}": sure}
        side = known_side(first, None)
        result = {"stance": first, "confidence": sure, **chances, "needs_review": sure < 0.6, "leaning": None}
        result |= {"model": "credulous", "side": side, "side_confidence": side and sure, "warning": None}
        if states:
            words = [zlib.crc32(word.encode()) % 8 for word in text.split() if word.isalpha()]
            result["states"] = np.bincount(words, minlength=8).astype(np.float32).reshape(2, 4)
            result |= {"leanings": [0.1, 0.1, 0.8]} if "discussing" in self.labels else {}
        return result


@pytest.fixture(autouse=True)
def model(monkeypatch):
    model = Credulous(STANCES)
    monkeypatch.setattr(ScorerSettings, "load", lambda settings: model)
    return model


@pytest.fixture
def case(tmp_path):
    return Case(tmp_path / "case")


@pytest.fixture
def reader(chat):
    return lambda budget=1000, model="chat": Reader(model, chat.url, budget)


def rows_of(*texts):
    return [{"id": str(10**12 + number), "text": text} for number, text in enumerate(texts)]


def mixed(count):
    return rows_of(*(f"{'fake' if number % 2 else 'true'} {number}" for number in range(count)))


def truth(row):
    return "refuting" if "fake" in row["text"] else "supporting"


def sent(chat):
    return [post_in(asked) for asked in chat.asked]


def review(case, rows, label=truth):
    case.review([{"id": row["id"], "corrected_stance": label(row)} for row in rows], reviewer="Ada")


def test_the_reader_outranks_the_model_and_a_person_the_reader(case, reader):
    rows = rows_of("hmm fake", "hmm fake too", "fake but unsent")
    change = case.add(rows, claim=CLAIM, reader=reader(2))
    assert (change.reader.requests, change.reader.input_tokens) == (2, 200)
    review(case, rows[:1], lambda row: "querying")
    assert [(row["side"], row["decided_by"], row["reviewed"], row["reader_reason"]) for row in case.results()] == [
        ("other", "person", True, None),
        ("refuting", "reader", False, "It says: hmm fake too"),
        ("supporting", "model", False, None),
    ]
    assert "agrees with people on 0 of 1 reviewed post " in case.show().about_reader()[0]


def test_a_case_does_not_remember_the_reader_but_keeps_its_answers(case, reader, chat, reader_cache):
    case.add(rows_of("fake"), claim=CLAIM, reader=reader())
    case.add(rows_of("fake", "fake", "new"))
    assert sent(chat) == ["fake"]
    assert [row["decided_by"] for row in case.results()] == ["reader", "reader", "model"]
    assert not any(chat.url.encode() in file.read_bytes() for file in case.folder.rglob("*.sqlite*"))
    reader_cache.unlink()
    assert case.add(reader=reader()).reader.reused == 1
    assert sent(chat) == ["fake", "new"]


def test_an_answer_lapses_with_the_claims_wording_and_returns_with_it(case, reader):
    case.add(rows_of("fake"), claim=CLAIM, reader=reader())
    case.reword(1, "The bridge is open.")
    assert case.results()[0]["decided_by"] == "model"
    case.reword(1, CLAIM)
    assert case.results()[0]["decided_by"] == "reader"


def test_doubt_copies_and_reach_come_first_and_copies_are_asked_once(case, reader, chat):
    rows = [row | {"shares": 0} for row in rows_of("plain", "hmm", "copied", "copied", "shared", "also plain")]
    rows[4]["shares"] = 5000
    case.add(rows, claim=CLAIM, reader=reader(3))
    assert sorted(sent(chat)) == ["copied", "hmm", "shared"]
    assert sum(row["decided_by"] == "reader" for row in case.results()) == 4


def test_a_repost_is_a_copy_and_teaches_nothing_more(case, reader, chat):
    texts = [row["text"] for row in mixed(25)]
    case.add(rows := rows_of(*texts, *(f"RT @ana: {text}" for text in texts)), claim=CLAIM)
    review(case, rows[:1])
    case.add(reader=reader())
    assert sorted(sent(chat)) == sorted(texts)
    assert [row["decided_by"] for row in case.results()] == ["person"] + ["reader"] * 49
    assert case.show().lessons[0].answers == 24


def test_of_two_posts_that_are_alike_one_gives_way_to_a_different_one():
    states = np.array([[1.0, 0], [1, 0], [0, 1]])
    assert choose(np.array([0.5, 0.49, 0.45]), states.__getitem__, 2).tolist() == [0, 2]


def test_answers_mend_the_posts_that_were_never_sent(case, reader, chat):
    case.add(mixed(200), claim=CLAIM, reader=reader(50))
    rows = case.results()
    assert len(chat.asked) == sum(row["decided_by"] == "reader" for row in rows) == 50
    assert all(row["side"] == truth(row) for row in rows)


def test_learning_stops_where_reviews_show_harm_and_the_reader_can_be_set_aside(case, reader, chat):
    rows = mixed(200)
    case.add(rows, claim=CLAIM, reader=reader(50))
    answered = {row["id"] for row in case.results() if row["decided_by"] == "reader"}
    review(case, [row for row in rows if row["id"] not in answered][-30:], lambda row: "supporting")
    assert {row["side"] for row in case.results() if row["decided_by"] == "model"} == {"supporting"}
    assert "so it is not used" in case.show().about_reader()[1]

    review(case, [row for row in rows if row["id"] in answered][:30], lambda row: "supporting")
    assert "does worse than the model" in case.show().about_reader()[0]
    assert {row["label"] for row in decided_rows(case.folder)} == {"supporting"}
    case.remove(readers=["chat"])
    assert {row["decided_by"] for row in case.results()} == {"model", "person"}
    case.add(reader=reader(0))
    assert sum(row["decided_by"] == "reader" for row in case.results()) == 20
    assert len(chat.asked) == 50
    with pytest.raises(ValueError, match="its readers are: chat"):
        case.remove(readers=["chet"])


def test_a_few_reviewed_posts_are_sent_to_measure_the_reader(case, reader, chat):
    case.add(rows := mixed(100), claim=CLAIM)
    review(case, rows[:40])
    case.add(reader=reader(50))
    assert sum(int(text.split()[1]) < 40 for text in sent(chat)) == 10
    agreement = case.show().reader_agreement
    assert (agreement.posts, agreement.reader) == (10, 10)


def test_a_reader_that_gives_one_answer_to_all_is_noticed(case, reader, chat):
    chat.answer = lambda asked: completion({"side": "other"})
    notes = case.add(mixed(30), claim=CLAIM, reader=reader()).notes
    assert any("gave 100% of its posts the side 'other'" in text for text in notes)


def test_the_readers_answers_change_no_estimate_and_leave_posts_open_to_review(case, reader, chat):
    case.add(mixed(150), claim=CLAIM)
    case.review([row | {"corrected_stance": truth(row)} for row in case.to_review(80, reviewer="Ada")])
    before, tally = case.show().estimates, Session(case.folder).tally()
    chat.answer = lambda asked: completion({"side": "other"})
    case.add(reader=reader())
    assert before and case.show().estimates == before
    assert Session(case.folder).tally() == tally


@pytest.mark.parametrize("labels", [STANCES, STANCES[1:], SIDES, SIDES[:2], ("FAVOR", "AGAINST", "NONE")])
def test_side_and_stance_agree_whatever_the_reader_says(case, reader, chat, model, labels):
    model.labels = list(labels)
    has_own_labels = "NONE" in labels
    sides = labels if len(labels) <= 3 else SIDES
    said = [f"{side} {stance}" for side in sides for stance in (*STANCES, "nonsense")]
    chat.answer = lambda asked: completion(dict(zip(("side", "stance"), post_in(asked).split(), strict=True)))
    case.add(rows_of(*said), claim=CLAIM, reader=reader())
    state = Session(case.folder).state()
    for row, counted_as in zip(case.results(), state.row_sides, strict=True):
        side, stance = row["text"].split()
        assert (row["decided_by"], state.side_names[counted_as]) == ("reader", side)
        assert row["stance"] == max(labels, key=lambda label: row[f"p_{label}"])
        if has_own_labels:
            assert (row["stance"], row["side"]) == (side, None)
        else:
            assert row["side"] == known_side(row["stance"], row["leaning"]) == side
            assert row["stance"] == stance or stance not in labels or known_side(stance, side) != side


def test_answers_outlast_an_interruption_and_a_damaged_file(case, reader, chat, reader_cache):
    def interrupt(stage, done, total):
        if stage == "Asking the reader" and done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        case.add(mixed(15), claim=CLAIM, reader=reader(), progress=interrupt)
    reader_cache.unlink()
    (case.folder / "case.sqlite").write_bytes(b"damaged" * 1000)
    case.recover()
    assert sum(row["decided_by"] == "reader" for row in case.results()) == len(chat.asked) >= 5


@pytest.mark.parametrize("concurrency", [1, 4])
@pytest.mark.parametrize("command", ["case add", "classify"])
def test_a_kill_loses_only_the_requests_under_way(case, chat, serve, tmp_path, reader_cache, command, concurrency):
    """The server kills its client in the second round, and answers no more of that client's requests."""
    posts, output, received = write(tmp_path, mixed(60)), tmp_path / "results.jsonl", 27

    def run(url, budget):
        reader = Reader("chat", url, budget, concurrency)
        if command == "classify":
            return classify_posts(posts, claim=CLAIM, output=output, reader=reader).reader
        return case.add(posts, claim=CLAIM, reader=reader).reader

    def answer(asked):
        if not any(asked is each for each in chat.asked[:received]):
            child.kill()
            return "silence"
        return by_keyword(asked)

    chat.answer, child = answer, multiprocessing.get_context("fork").Process(target=run, args=(chat.url, 50))
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    if command == "case add":  # which must not need the user's cache
        reader_cache.unlink()
    usage = run(serve(by_keyword).url, 1000)
    assert received - concurrency < usage.reused <= received
    assert usage.requests == 60 - usage.reused


def test_a_deleted_posts_words_go_from_every_reason(case, reader, chat, reader_cache, tmp_path):
    rows = [row | {"parent_id": ""} for row in rows_of("Zanzibar is fake", "so it is", "unrelated")]
    rows[1]["parent_id"] = rows[0]["id"]
    chat.answer = lambda asked: completion({"side": "other", "reason": "Zanzibar" * ("Zanzibar" in str(asked.body))})
    classify_posts(write(tmp_path, rows[:1]), claim=CLAIM, reader=reader())
    case.add(rows, claim=CLAIM, reader=reader())
    assert [row["reader_reason"] for row in case.results()] == ["Zanzibar", "Zanzibar", None]
    case.remove(posts=[rows[0]["id"]])
    files = [reader_cache, *filter(lambda path: path.is_file(), case.folder.rglob("*"))]
    assert [file for file in files if b"Zanzibar" in file.read_bytes()] == []
    assert case.results()[-1]["decided_by"] == "reader"


def test_a_case_gives_its_decisions_to_train_on(case, reader):
    case.add(rows := rows_of("hmm fake", "hmm fake", "hmm true", "unsent"), claim=CLAIM)
    with pytest.raises(ValueError, match="no reviews and no reader's answers"):
        decided_rows(case.folder)
    case.add(reader=reader(2))
    review(case, rows[2:3], lambda row: "querying")
    assert [(row["text"], row["label"]) for row in decided_rows(case.folder)] == [
        ("hmm fake", "refuting"),
        ("hmm true", "other"),
    ]


def write(folder, rows):
    with (folder / "posts.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return str(folder / "posts.csv")


def test_classify_learns_from_the_reader_and_reports_its_cost(tmp_path, chat, capsys):
    output, report = tmp_path / "results.csv", tmp_path / "report.html"
    command = ["classify", write(tmp_path, mixed(120)), "--claim", CLAIM, "--reader", "chat", "--reader-url", chat.url]
    assert main([*command, "--reader-budget", "40", "-o", str(output), "--report", str(report)]) == 0
    rows, printed = list(csv.DictReader(output.open(encoding="utf-8-sig"))), capsys.readouterr()
    assert all(row["side"] == truth(row) for row in rows)
    assert sum(row["decided_by"] == "reader" and row["text"] in row["reader_reason"] for row in rows) == 40
    assert "sending 40 of 120 posts to chat at 127.0.0.1" in printed.err
    assert "40 requests, 4,000 tokens in and 400 out" in printed.out
    assert "<bdi>chat</bdi> labelled 40 pairs" in report.read_text() and "127.0.0.1" not in report.read_text()

    assert main(command) == 0
    assert sorted(sent(chat)) == sorted(row["text"] for row in rows)
    assert "[reader: It says: fake 1]" in capsys.readouterr().out


def test_a_failing_reader_leaves_the_models_labels(tmp_path, chat, reader):
    chat.fail((500, {}, {}))
    summary = classify_posts(write(tmp_path, mixed(3)), claim=CLAIM, reader=reader())
    assert [(row["side"], row["decided_by"]) for row in summary.first_rows] == [("supporting", "model")] * 3
    assert summary.reader.faults.total() == 3


def test_the_case_commands_take_the_flags(case, tmp_path, chat, capsys):
    add = ["case", "add", str(case.folder), write(tmp_path, mixed(4)), "--claim", CLAIM, "--reader-url", chat.url]
    assert main(add) == 1
    assert "give --reader" in capsys.readouterr().err
    assert main([*add, "--reader", "chat"]) == main(["case", "show", str(case.folder)]) == 0
    printed = capsys.readouterr().out
    assert "4 answered" in printed and "Decided by the reader: 4 rows" in printed
    assert main(["case", "remove", str(case.folder), "--reader", "chat"]) == 0
    assert {row["decided_by"] for row in case.results()} == {"model"}
