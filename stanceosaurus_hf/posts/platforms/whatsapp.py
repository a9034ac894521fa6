"""WhatsApp's "Export chat", from Android or iOS, as rows."""

import re
from collections.abc import Iterable, Iterator

from ..placeholders import is_deletion
from ..records import Record, Row, Skipped, platform_record

_MARK = "\u200e"  # iOS puts it before what the app, and not the person, wrote
_MARKS = "\u200e\u200f"  # the second where the phone's language runs from right to left
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_MORNINGS = (
    "am", "ص", "上午", "凌晨", "清晨", "早上", "午前", "오전", "vorm", "öö", "morning", "manhã", "madrugada", "mañana",
    "morgens", "vormittags", "सुबह", "पूर्वाह्न", "midnight", "πμ", "sa", "pg", "ap", "dop", "fm", "дп", "утра",
    "asubuhi", "pagi", "לפנה״צ", "قبل\u200cازظهر",
)  # fmt: skip
_AFTERNOONS = (
    "pm", "م", "下午", "中午", "傍晚", "晚上", "午後", "오후", "nachm", "ös", "afternoon", "evening", "tarde",
    "mediodía", "mittags", "nachmittags", "abends", "दोपहर", "शाम", "अपराह्न", "noon", "meio-dia", "μμ", "ch", "ptg",
    "ip", "odp", "em", "пп", "дня", "вечера", "mchana", "siang", "sore", "אחה״צ", "بعدازظهر",
)  # fmt: skip
_NIGHTS = ("night", "noite", "meia-noite", "noche", "nachts", "रात", "ночи", "usiku", "malam")
_HALF_DAYS = dict.fromkeys(_MORNINGS, "am") | dict.fromkeys(_AFTERNOONS + _NIGHTS, "pm")
_DATE = r"(?P<date>\d{1,4}[./年-] ?\d\d?[./月-] ?\d{1,4}|\d\d?\.? [^\W\d]{3,10}\.?,? \d{4}|[^\W\d]{3,10} \d\d?, \d{4})"
_TIME = r"(?P<time>\d\d?(?:[:.]|\s?h\s?)\d\d(?:[:.]\d\d)?)"
_AROUND = r"[^\d\[\]:\n]{0,20}?"  # a comma, "at", or the half of the day, in any language
_STAMPS = (
    rf"{_DATE}(?!\d)(?P<before>{_AROUND}){_TIME}(?P<after>{_AROUND})",
    rf"(?P<before>[^\W\d]{{0,4}} ?){_TIME}(?P<after>{_AROUND})(?<!\d){_DATE}",
)
# Android, iOS (whose form WhatsApp Web's copied messages have too), and iOS before 2018.
_HEADERS = [
    re.compile(form % stamp) for form in (r"%s\s[-–]\s", r"\[%s\]:?\s", r"%s(?<=\d\d|[AP]M):\s") for stamp in _STAMPS
]
# In a notice, a colon can only be inside the quotes round a group's name. A person's name may have a lone quote.
_AUTHOR = re.compile(r'((?:[^:"“”„«»\n]|:(?=\S)|["“„«][^:"“”«»\n]*["“”»]|["“”](?!.*["“”»])){1,80}):(?:\s|$)')
_TITLE_WITH_A_COLON = re.compile(rf"\[[^]]+\] ((?:[^:\n{_MARK}]{{1,100}}: ){{2,}}){_MARK}(?![@<])")  # an iOS group's
_EDITS = (
    "edit|edyt|bearbeitet|bewerkt|modifi|düzenlen|redig|muokat|uprav|chỉnh sửa|измен|редаг|تعديل|נערכה|एडिट|संपादित"
    "|编辑|編輯|編集|수정|แก้ไข"
)
_EDITED = re.compile(rf"\s?[{_MARKS}]?<[^<>\n]*({_EDITS})[^<>\n]*>\s*$")
_APPS_WORDS = (
    "null", "Missed (voice|video) call", "(image|video|audio|sticker|GIF|document) omitted", "live location shared",
    "(Video)?llamada( de voz)? perdida", "(Chamada|Ligação) de (voz|vídeo) perdida", "Appel (vocal|vidéo) manqué",
    "Waiting for this message", "Verpasster (Sprach|Video)anruf", "Live-Standort wird geteilt",
    r"(لم يتم إدراج|تم استبعاد) (الصورة|الفيديو|الصوت|الملصق|المستند)", r"(התמונה|סרטון הווידאו|קטע קול) הושמטה?",
    r"[^:\n]{1,20}: https://(maps\.google\.com/\?q=|foursquare\.com/v/)\S+",
)  # fmt: skip
_FILE = r"\.(?:jpe?g|png|webp|gif|mp[34]|m4a|aac|opus|3gp|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip|apk)"
_ATTACHED = "attached|adjunto|anexado|joint|allegato|Datei|bijgevoegd|terlampir|файл|مرفق"
_NO_WORDS = re.compile(
    rf"(<[^<>\n]{{1,80}}>|[^\s/]+{_FILE} \([^()\n]{{1,30}}\)|[^/\n]+\.\w+ \([^()\n]*({_ATTACHED})[^()\n]*\)"
    rf"|(?i:{'|'.join(_APPS_WORDS)})\.?)(\n|$)"
)
_IOS_MEDIA = re.compile(rf"[{_MARKS}]<[^<>\n]*>|{_MARK}[^{_MARK}\n]* omitted$")
_IOS_MEDIA_IN_ANY_LANGUAGE = re.compile(rf"{_MARK}[^{_MARK}@\n]{{0,40}}$")
_DOCUMENT = re.compile(rf"^[^/\n]+{_FILE}\s*(•.*)?$|•\s[{_MARKS}]?\d+\s\S+\s*$")
_POLL = re.compile(r"(\S{2,15}) ?[:：]\n(.+?)(\n+[^\s:：]{2,15} ?[:：][^\n]*[(（]\d+ ?[^()\n]+[)）])+", re.DOTALL)
_A_PERSONS = re.compile(r"[@#\[]|https?://")  # iOS marks these starts too
_OWN_DOING = re.compile(r"You(r|'re| (?!received|sent))")
_AT = {
    "", "at", "à", "às", "a", "las", "la", "um", "om", "alle", "ore", "kl", "klo", "pukul", "г", "р", "r", "be",
    "ч", "น",
}  # fmt: skip
_WRITTEN_BY_THE_APP = "the app wrote the text, as it does for a call"
_NOTICES_OF_A_CHAT = 30
_LINES_ABOVE_A_CHAT = 3
_LONGEST_PLACEHOLDER = 60
_LONGEST_NOTICE = 300
_BUDDHIST_ERA = 543


def _header_pattern(line: str) -> re.Pattern[str] | None:
    plain = _DIRECTION_MARKS.sub("", line)
    return next((pattern for pattern in _HEADERS if pattern.match(plain)), None)


def is_chat(lines: list[str]) -> bool:
    """Whether a file's first lines are a chat's: a date starts the first, and someone speaks in one.

    In a large group they may all be notices of who joined. Under a title, it takes two that speak.
    """
    if not (pattern := next(filter(None, map(_header_pattern, lines[: _LINES_ABOVE_A_CHAT + 1])), None)):
        return False
    headers = list(filter(None, (pattern.match(_DIRECTION_MARKS.sub("", line)) for line in lines)))
    spoken = sum(bool(_AUTHOR.match(at.string, at.end())) for at in headers)
    return len(headers) >= _NOTICES_OF_A_CHAT or spoken > (0 if _header_pattern(lines[0]) else 1)


def _messages(lines: Iterable[str]) -> Iterator[tuple[int, re.Match[str], str] | Skipped]:
    """A message runs on until a line starts in the same way as the first."""
    pattern = header = None
    start, message = 0, list[str]()
    for number, line in enumerate(lines, 1):
        pattern = pattern or _header_pattern(line)
        following = pattern.match(_DIRECTION_MARKS.sub("", line)) if pattern else None
        if following and not (header and _is_part_of_a_message(following, header)):
            if header:
                yield start, header, "\n".join(message)
            elif above := sum(bool(line.strip()) for line in message):
                yield Skipped("lines above the first message", above)
            start, header, message = number, following, []
        message.append(line.rstrip("\r\n"))
    if header:
        yield start, header, "\n".join(message)


def _is_part_of_a_message(line: re.Match[str], header: re.Match[str]) -> bool:
    """Such as "15/03/25 10:00 town hall - all welcome", in a chat whose stamps have no words after the time."""
    return bool(line["after"].strip()) and not header["after"].strip() and not _AUTHOR.match(line.string, line.end())


def chat_records(lines: Iterable[str]) -> Iterator[Record | Skipped]:
    chat_name = None  # under which iOS writes the notices, until it proves to be a person's
    count, title = -1, ""
    for item in _messages(lines):
        if isinstance(item, Skipped):
            yield item
            continue
        (number, header, message), count = item, count + 1
        if count == 0 and (notice := _TITLE_WITH_A_COLON.match(message)):
            title = _DIRECTION_MARKS.sub("", notice[1])
        found = _AUTHOR.match(header.string, header.end())
        if not found or (title and header.string.startswith(title, header.end())):
            yield Skipped("notices from the app")
            continue
        author = found[1].strip("~ \u202f\xa0")
        # The text keeps its marks, so it is found again by its colon.
        written = message.split(":", header.string.count(":", 0, found.end()))[-1].strip()
        written, edits = _EDITED.subn("", written)
        is_ios = header[0].rstrip().endswith(("]", ":"))
        has_attachment = is_ios and (message[0] == _MARK or bool(_IOS_MEDIA.search(written)))
        text = _words(written, has_attachment)
        about: Row = {"edited_at": True} if edits else {}
        is_marked = is_ios and written.startswith(tuple(_MARKS if count == 0 else _MARK))
        is_a_sentence = text == written.strip(f"{_MARKS} \n") and "\n" not in text and len(text) < _LONGEST_NOTICE
        if is_marked and is_a_sentence and not (is_deletion(text) or _A_PERSONS.match(text)):
            chat_name = author if count == 0 else chat_name
            plain = _DIRECTION_MARKS.sub("", text)
            if author == chat_name or author in plain or len(plain) > _LONGEST_PLACEHOLDER or _OWN_DOING.match(plain):
                yield Skipped("notices from the app")
                continue
            text, about = "", {"warning": _WRITTEN_BY_THE_APP}  # or a deletion in a language that is not listed
        elif author == chat_name:
            chat_name = None
        row = {"text": text, "created_at": _date(header), "author": author, "platform": "whatsapp"}
        yield platform_record(row | about, f"line {number}", "WhatsApp")


def _words(text: str, has_attachment: bool) -> str:
    """What the person wrote: a message, a caption or a poll's question."""
    poll = _POLL.fullmatch(_DIRECTION_MARKS.sub("", text))
    if poll and (text[0] == _MARK or poll[1] == poll[1].upper()):
        return poll[2].strip()
    if has_attachment:
        caption, attachments = _IOS_MEDIA.subn("", text)
        caption = caption if attachments else _IOS_MEDIA_IN_ANY_LANGUAGE.sub("", text)
        text = _DOCUMENT.sub("", caption.strip(f"{_MARKS} "))
    text = text.lstrip(_MARKS)
    return text[placeholder.end() if (placeholder := _NO_WORDS.match(text)) else 0 :].strip(f"{_MARKS} \n")


def _date(header: re.Match[str]) -> str:
    date = re.sub("[年月]", "/", header["date"])
    # Thai phones count years from the Buddha, and no chat dates from 2052 or later.
    if thai := re.fullmatch(r"(\d\d?/\d\d?/)(?:25)?([5-9]\d)", date):
        date = f"{thai[1]}{2500 + int(thai[2]) - _BUDDHIST_ERA}"
    numbers = re.findall(r"\d+", header["time"])
    around = re.sub(r"\b(\w)\.\s?(\w)\b", r"\1\2", f"{header['before']} {header['after']}".lower())
    words = re.split(r"[\s,،.日]+", around) if int(numbers[0]) <= 12 else []
    word = next((word for word in words if word in _HALF_DAYS), "")
    if not word and not _AT.issuperset(words):
        return date  # an unknown half of the day
    half_day = "am" if word in _NIGHTS and int(numbers[0]) % 12 < 6 else _HALF_DAYS.get(word, "")
    return f"{date} {':'.join(numbers)} {half_day}".strip()
