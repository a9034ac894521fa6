"""WhatsApp's "Export chat", from Android or iOS, as rows."""

import re
from collections.abc import Iterable, Iterator

from ..records import Record, Skipped, platform_record

_MARK = "\u200e"  # iOS puts it before what the app, and not the person, wrote
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_MORNINGS = (
    "ص", "上午", "凌晨", "清晨", "早上", "午前", "오전", "vorm.", "ÖÖ", "in the morning", "da manhã", "da madrugada",
    "de la mañana", "de la madrugada", "morgens", "सुबह", "पूर्वाह्न", "midnight", "meia-noite",
)  # fmt: skip
_AFTERNOONS = (
    "م", "下午", "中午", "傍晚", "晚上", "午後", "오후", "nachm.", "ÖS", "in the afternoon", "in the evening",
    "da tarde", "de la tarde", "del mediodía", "mittags", "abends", "दोपहर", "शाम", "अपराह्न", "noon", "meio-dia",
)  # fmt: skip
_NIGHTS = ("at night", "da noite", "de la noche", "nachts", "रात")
_HALF_DAYS = dict.fromkeys(_MORNINGS, "am") | dict.fromkeys(_AFTERNOONS + _NIGHTS, "pm")
_HALF_DAY = rf"[APap]\.?\s?[Mm]\.?|{'|'.join(map(re.escape, _HALF_DAYS))}"
_DATE = r"(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?"
_TIME = rf"(?P<before>{_HALF_DAY})?\s?(?P<time>\d\d?(?:[:.]|\sh\s)\d\d(?:[:.]\d\d)?)\s?(?P<after>{_HALF_DAY})?"
_STAMP = rf"{_DATE}(?:\s?г\.)?[,،]?\s(?:(?:à|um|às|klo|kl\.)\s)?{_TIME}"
# Android, iOS, and messages copied from WhatsApp Web.
_HEADERS = [re.compile(rf"{_STAMP}\s[-–]\s"), re.compile(rf"\[{_STAMP}\]:?\s"), re.compile(rf"\[{_TIME}, {_DATE}\]\s")]
# In a notice, a colon can only be inside the quotes round a group's name.
_AUTHOR = re.compile(r'((?:[^:"“”„«»\n]|["“„«][^:"“”«»\n]*["“”»]){1,80}):(?:\s|$)')
_EDITED = re.compile(rf"\s?(<[^<>\n]*(edit|bearbeitet|modifi|измен|تعديل)[^<>\n]*>|{_MARK}<[^<>\n]*>)$")
_APPS_WORDS = (
    "null", "This message was deleted", "You deleted this message", "Message deleted", "Missed (voice|video) call",
    "(image|video|audio|sticker|GIF|document) omitted", "live location shared", "Waiting for this message",
    "Diese Nachricht wurde gelöscht", "Du hast diese Nachricht gelöscht", "Verpasster (Sprach|Video)anruf",
    "Live-Standort wird geteilt", "Se eliminó este mensaje", "Eliminaste este mensaje", "Mensagem apagada",
    "Ce message a été supprimé", "Данное сообщение удалено", "تم حذف هذه الرسالة",
)  # fmt: skip
_MEDIA = "jpe?g|png|webp|gif|mp[34]|m4a|aac|opus|3gp|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip|apk"
_NO_WORDS = re.compile(
    rf"(<[^<>\n]{{1,60}}>|[^\s/]+\.(?:{_MEDIA}) \([^()\n]{{1,30}}\)|({'|'.join(_APPS_WORDS)})\.?)(\n|$)"
)
_IOS_MEDIA = re.compile(rf"{_MARK}(<|.* omitted$)")
_NOTICES_OF_A_CHAT = 30


def _header_pattern(line: str) -> re.Pattern[str] | None:
    plain = _DIRECTION_MARKS.sub("", line)
    return next((pattern for pattern in _HEADERS if pattern.match(plain)), None)


def is_chat(lines: list[str]) -> bool:
    """Whether a file's first lines are a chat's: a date starts the first, and someone speaks in one.

    In a large group they may all be notices of who joined.
    """
    if not lines or not (pattern := _header_pattern(lines[0])):
        return False
    headers = list(filter(None, (pattern.match(_DIRECTION_MARKS.sub("", line)) for line in lines)))
    return len(headers) >= _NOTICES_OF_A_CHAT or any(_AUTHOR.match(at.string, at.end()) for at in headers)


def chat_records(lines: Iterable[str]) -> Iterator[Record | Skipped]:
    """A message runs on until a line starts in the same way as the first."""
    pattern, start = None, 0
    message: list[str] = []
    for number, line in enumerate(lines, 1):
        pattern = pattern or _header_pattern(line)
        if pattern and pattern.match(_DIRECTION_MARKS.sub("", line[:100])):
            if message:
                yield _message(pattern, "\n".join(message), f"line {start}")
            message, start = [], number
        if pattern:
            message.append(line.rstrip("\r\n"))
    if pattern:
        yield _message(pattern, "\n".join(message), f"line {start}")


def _time(header: re.Match[str]) -> str:
    numbers = re.findall(r"\d+", header["time"])
    hour = int(numbers[0])
    half_day = (header["before"] or header["after"] or "") * (hour <= 12)
    if half_day in _NIGHTS and hour % 12 < 6:
        half_day = "am"
    return f"{':'.join(numbers)} {_HALF_DAYS.get(half_day, half_day)}"


def _message(pattern: re.Pattern[str], message: str, place: str) -> Record | Skipped:
    plain = _DIRECTION_MARKS.sub("", message)
    header = pattern.match(plain)
    assert header is not None
    if not (author := _AUTHOR.match(plain, header.end())):
        return Skipped("notices from the app")
    # The text keeps its marks, so it is found again by its colon.
    text = message.split(":", plain.count(":", 0, author.end()))[-1].strip()
    has_attachment = message.startswith(f"{_MARK}[") or bool(_IOS_MEDIA.match(text))
    if text.startswith(_MARK) and plain.startswith("[") and not has_attachment:
        return Skipped("notices from the app")
    text = _EDITED.sub("", text)
    if has_attachment:
        text = text.rpartition(_MARK)[0] if _MARK in text else text  # what is left is the caption
    if placeholder := _NO_WORDS.match(text.lstrip(_MARK)):
        text = text.lstrip(_MARK)[placeholder.end() :]
    row = {
        "text": text.strip(f"{_MARK} \n"),
        "created_at": f"{header['date']} {_time(header)}".strip(),
        "author": author[1].strip("~ \u202f"),
        "platform": "whatsapp",
    }
    return platform_record(row, place, "WhatsApp")
