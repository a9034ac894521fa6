"""What a text file holds, when its name does not say."""

import csv
import re
from itertools import islice
from typing import IO

from ..platforms.whatsapp import is_chat
from ..records import ReadOptions
from .delimited import starts_with_header
from .json_documents import SCRIPT_START

WHATSAPP = "whatsapp"

_SAMPLE_CHARACTERS = 20_000
_SAMPLE_LINES = 50
_JSON_START = re.compile(r'\{\s*("|\}\s*$)|\[\s*(\{|"|\[\s*[\d"{\[]|\]\s*$|-?[\d.]+\s*,\s*["\d])')
_STRUCTURES = {
    "HTML or XML": r"<\?xml|<!DOCTYPE|<(html|head|body|table|rss|feed)\b"
    r"|<(?P<tag>[\w:]+)[^<>]*>(\s*<|.*</(?P=tag)>\s*(<|$))",
    "PDF": r"%PDF-",
    "RTF": r"\{\\rtf",
    "an SQLite database": r"SQLite format 3",
    "SQL": r"(?m:[\s\S]*?^(INSERT INTO|CREATE TABLE) \S+ ?(\(|VALUES))",
    "Python's printed objects": r"""\[?\s*\{\s*'[^'\n]+':|\[\s*\(?'[^\n]*',""",
    "JavaScript": r"\[?\s*\{\s*\w+: |[\w.$]+\(\s*[\[{]\s*[\"{]",
    "YAML": r"(---\s+)?(?:[a-z_]+:\s+)?(- )?[a-z_]+:( .*)?\r?\n\s*(- )?[a-z_]+:( .*)?\r?\n\s*(- )?[a-z_]+:\s",
    "e-mail": r"From \S+ .*\r?\n[\w-]+: |(Return-Path|Received|MIME-Version|Delivered-To): ",
    "subtitles": r"WEBVTT|\d+\r?\n\d\d:\d\d:\d\d[,.]\d+ --> ",
    "a calendar or a contact": r"BEGIN:V[A-Z]+",
    "a web archive": r"WARC/1\.",
    "TOML": r"\[\[?[\w.]+\]\]?\s+\w+ ?= ?",
    "a Markdown table": r"\|.*\|\s+\| ?:?--",
    "binary data": r"[\s\S]*?\0\0\0",
}
_STRUCTURED_EXTENSIONS = {
    ".js", ".xml", ".html", ".htm", ".yaml", ".yml", ".toml", ".ini", ".sql", ".eml", ".mbox", ".gdf", ".gml", ".arff",
    ".ris", ".bib", ".css",
}  # fmt: skip
_TIME_STAMP = re.compile(r"\W{0,3}(\D{0,2}\d{1,4}[./-] ?\d\d?\b.{0,20}\d[:.]\d\d|\d\d?:\d\d\b.{0,12}\d[./-]\d)")
_SPEAKER = re.compile(rf"{_TIME_STAMP.pattern}.{{0,20}}(\]| [-–]) [^:]{{1,40}}: ")  # however long the messages are


def sniff_format(text: IO[str], options: ReadOptions, extension: str = "") -> str:
    """A file is a post a line only if it has no structure at all."""
    text.seek(0)
    head = text.read(_SAMPLE_CHARACTERS).lstrip("\ufeff \t\r\n")
    lines = list(islice(filter(str.strip, re.split(r"\r\n?|\n", head)), _SAMPLE_LINES))
    if "\0ustar" in head[:300]:
        raise ValueError("it is a tar archive; unpack it, and name the files to read")
    if is_chat(lines):
        return WHATSAPP
    if _JSON_START.match(head) or SCRIPT_START.match(head):
        return "json"
    for name, pattern in _STRUCTURES.items():
        if re.match(pattern, head, re.IGNORECASE if name == "HTML or XML" else 0):
            raise _unreadable(name)
    whole_lines = lines[:-1] if len(head) > _SAMPLE_CHARACTERS - 100 else lines
    if options.delimiter or starts_with_header(text, options) or _is_table(whole_lines):
        return "csv"
    if extension in _STRUCTURED_EXTENSIONS:
        raise _unreadable(f"a {extension} file")
    stamped = sum(bool(_TIME_STAMP.match(line)) for line in lines)
    if stamped > max(2, len(lines) / 2) or sum(bool(_SPEAKER.match(line)) for line in lines) > max(1, len(lines) / 10):
        raise _unreadable("a chat or a log of an unknown kind")
    return "txt"


def _unreadable(kind: str) -> ValueError:
    return ValueError(
        f"it looks like {kind}, which cannot be read; export it as CSV or JSON, or give --format txt for a post a line"
    )


def _is_table(lines: list[str]) -> bool:
    """Whether every row has as many cells as the first. In prose a space follows a comma or a semicolon."""
    for delimiter in "\t,;|":
        if len(lines) > 1 and (delimiter == "\t" or not re.search(rf"\{delimiter} |\d,\d\d\d\b", lines[0])):
            widths = {len(cells) for cells in csv.reader(lines, delimiter=delimiter)}
            if len(widths) == 1 and widths != {1}:
                return True
    return False
