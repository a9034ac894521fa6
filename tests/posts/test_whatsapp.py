"""WhatsApp's exports from phones in many languages. All are model-written."""

import pytest

M = "\u200e"


@pytest.mark.parametrize(
    "stamp",
    [
        "[14.03.25, 14:15:00] ", "[14/3/25 2:15:00 p.\u00a0m.] ", "[2025/3/14 下午2:15:00] ", "[14-03-2025 14:15:00] ",
        "[14.3.2025 klo 14.15.00] ", "14.03.25 г., 14:15 ч. - ", "14. 03. 2025. 14:15 - ", "14/3/25, 2:15 μ.μ. - ",
        "14:15, 14/03/2025 - ", "[14:15:00 14/3/25] ", "14/3/68 14:15 - ", "[14/3/2568 BE, 14:15:00] ",
        "14/03/2025, 2:15 PTG - ", "2025年3月14日 14:15 - ", "Mar 14, 2025, 2:15 PM - ", "14/03/2025, 14:15:00: ",
        "3/14/25, 2:15:00 PM: ", "14/03/2025 à 14h15 - ", "\u200f[14.3.2025, 14:15:00] ", "۲۰۲۵/۳/۱۴،\u200f ۱۴:۱۵ - ",
    ],
)  # fmt: skip
def test_a_stamp(stamp, read):
    reading = read("chat.txt", f"{stamp}Ana: Shut\r\nsince 9:00\r\n{stamp}Bo : No\r\n")
    assert (reading["text"], reading["author"]) == (["Shut\nsince 9:00", "No"], ["Ana", "Bo"])
    assert reading["created_at"] == ["2025-03-14T14:15:00Z"] * 2


@pytest.mark.parametrize(("time", "hour"), [("9:00 jioni", "00"), ("du. 9:00", "00"), ("klo 9.00", "09")])
def test_an_unknown_half_of_the_day_leaves_only_the_day(time, hour, read):
    assert read("chat.txt", f"14/03/25, {time} - Ana: Shut\n")["created_at"] == [f"2025-03-14T{hour}:00:00Z"]


IPHONE = {
    f"Roads: {M}Messages and calls are end-to-end encrypted.": None,
    f"Roads: {M}Ana changed the group's icon": None,
    f"Bo: {M}Ana added Bo": None,
    f"Ana: {M}You pinned a message": None,
    f"Ana: Shut {M}<This message was edited>": "Shut",
    f"Ana: {M}POLL:\nIs it shut?\n{M}OPTION: Yes (2 votes)\n{M}OPTION: No (0 votes)": "Is it shut?",
    f"*Ana: {M}UMFRAGE:\nGesperrt?\n{M}OPTION: Ja (1 Stimme)": "Gesperrt?",
    f"Bo: {M}This message was deleted.": "",
    f"Bo: {M}Þessum skilaboðum var eytt.": "",
    f"Bo: {M}Missed voice call, {M}Tap to call back": "",
    f"Bo: {M}Location: https://maps.google.com/?q=1.5,2.5": "",
    f"*Bo: {M}Contact card omitted": "",
    f"*Bo: {M}Bild weggelassen": "",
    f"*Bo: Look\nhere {M}image omitted {M}<This message was edited>": "Look\nhere",
    f"*Bo: Road plan.pdf • {M}3 pages {M}document omitted": "",
    f"*Bo: Read this • {M}3 pages {M}<attached: 02-plan.pdf>": "Read this",
    f"*Bo: {M}<attached: 03-PHOTO.jpg>\nLook": "Look",
    "Bo: \u200fالجسر مغلق": "الجسر مغلق",
    "Bo:": "",
    f"Bo: {M}@Ana that is wrong": "@Ana that is wrong",
    f"Bo: {M}https://news.example/bridge": "https://news.example/bridge",
    f"*Bo: Ask {M}@Ana about it": f"Ask {M}@Ana about it",
    f"Bo: {M}Sondage :\nFermé ?\n{M}Option : Oui (2 votes)": "Fermé ?",
    f"Bo: {M}投票：\n封了吗\n{M}选项：是 (2 票)": "封了吗",
    "Bo 6'2\": Tall": "Tall",
    "Bo :): Glad": "Glad",
}


def test_an_iphones_messages(read):
    lines = (f"{M * line.startswith('*')}[14/03/2025, 14:15:00] {line.lstrip('*')}\r\n" for line in IPHONE)
    reading = read("_chat.txt", "".join(lines))
    assert reading["text"] == [text for text in IPHONE.values() if text is not None]
    assert "notices from the app (4)" in reading.notes and reading.posts[0].values["edited_at"]
    assert "in 2 posts the app wrote the text" in reading.notes


def test_a_groups_title_may_have_a_colon(read):
    lines = [f"Roads: news: {M}Messages and calls are encrypted.", "Ana: Shut", f"Roads: news: {M}Ana left"]
    assert read("_chat.txt", "".join(f"[14/03/2025, 14:15:00] {line}\n" for line in lines))["text"] == ["Shut"]


def test_a_title_above_the_chat_is_counted(read):
    reading = read("chat.txt", "Chat with Roads\n\n14/03/2025, 14:15 - Ana: Shut\n14/03/2025, 14:16 - Bo: No\n")
    assert reading["text"] == ["Shut", "No"] and "lines above the first message (1)" in reading.notes


def test_marks_for_right_to_left_are_not_the_apps(read):
    lines = ["\u200fالجسر مغلق", "\u200fغير صحيح", "\u200f<المُرفق: 01-PHOTO.jpg>"]
    chat = "\u200f[14/03/2025, 14:15:00] Ana: Hi\n" + "".join(
        f"\u200f[14/03/2025, 14:15:00] Bo: {line}\n" for line in lines
    )
    assert read("_chat.txt", chat)["text"] == ["Hi", "الجسر مغلق", "غير صحيح", ""]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Dit bericht is verwijderd", ""), ("Bu mesaj silindi", ""), ("यह मैसेज डिलीट कर दिया गया है", ""),
        ("此消息已删除。", ""), ("Esta mensagem foi apagada", ""), ("This message was deleted by admin Ana", ""),
        ("POLL:\nShut?\nOPTION: Yes (1 vote)\n", "Shut?"), ("Shut <Pesan ini diedit>", "Shut"),
        ("Road plan.pdf (file attached)", ""), ("See the plan.pdf (fake)", None),
        ("Update:\nShut\nSource: radio (2 reports)", None), ("Come\n15/03/2025, 10:00 town hall - all welcome", None),
        ("Why was this message deleted?", None), ("This post was removed because it is true", None),
    ],
)  # fmt: skip
def test_an_androids_messages(written, text, read):
    assert read("chat.txt", f"14/03/2025, 14:15 - Bo: {written}\n")["text"] == [written if text is None else text]
