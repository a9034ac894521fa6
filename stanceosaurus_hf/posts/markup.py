"""Text from sources that escape it, or write it as HTML."""

import html
import re
from html.parser import HTMLParser

_ENTITY = re.compile(r"&#?\w{1,32};")
_TAG = re.compile(
    r"<(br ?/?>|p>|a href=|img [^<>]*src=|/(p|a|b|i|s|u|em|strong|span|div|li|blockquote|h[1-6])>)", re.IGNORECASE
)
_SHOWN_LINK = re.compile(r"(?<!\S)\S+:=:(?=https?://)")  # which CrowdTangle writes before the whole one
_BLOCKS = ("p", "div", "blockquote", "ul", "ol", "pre", "h1", "h2", "h3")


def unescape(text: str) -> str:
    """Only entities that end in a semicolon, so that `&copy=1` in a link stays as it is."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def decoded(text: str) -> str:
    """A text that may be HTML, escaped or plain."""
    text = _SHOWN_LINK.sub("", text) if ":=:" in text else text
    return html_text(text) if "<" in text and _TAG.search(text) else unescape(text)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_data(self, data: str) -> None:
        self.parts.append(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "li"):
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.parts.append("\n\n")


def html_text(markup: str) -> str:
    """The words as a browser shows them, with their line breaks."""
    words = _Words()
    words.feed(markup)
    words.close()
    return re.sub(r"\n{3,}", "\n\n", "".join(words.parts)).strip()
