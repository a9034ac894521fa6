"""Documents from text and HTML files."""

from collections.abc import Iterator
from pathlib import Path

from ..notes import note, note_reading
from .formats.streams import as_text_stream, find_encoding
from .records import MAX_RECORD_CHARACTERS, Row

PAGE_SUFFIXES = (".html", ".htm")
_SUFFIXES = (".txt", ".md", *PAGE_SUFFIXES)
_NOT_CONTENT = "title, script, style, template, noscript, nav, footer, svg, [hidden]"
_BLOCKS = "p, div, br, li, td, th, dt, dd, h1, h2, h3, h4, h5, h6, pre, blockquote, section, article, figcaption"
_FILES_NAMED = 3


def read_documents(path: Path) -> Iterator[Row]:
    """`id`, `title`, `url` and `text` of a file, or of each one below a folder. Hidden files are passed over."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist; check the path")
    folder, found = (path, sorted(path.rglob("*"))) if path.is_dir() else (path.parent, [path])
    names = [file.relative_to(folder) for file in found if file.is_file()]
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    kinds = ", ".join(_SUFFIXES)
    skipped = [f"{name} (not {kinds})" for name in names if name.suffix.lower() not in _SUFFIXES]
    if len(skipped) == len(names):
        raise ValueError(f"{path} holds no documents; it needs files that end in {kinds}")
    for name in names:
        if name.suffix.lower() in _SUFFIXES:
            try:
                yield {"id": name.as_posix(), "title": "", "url": ""} | _read(folder / name)
            except (ValueError, OSError) as error:
                skipped.append(f"{name} ({str(error).partition(';')[0]})")
    note_reading(f"Read {path} as text and HTML documents: {len(names) - len(skipped):,}")
    if skipped:
        listed = "; ".join(skipped[:_FILES_NAMED]) + "; …" * (len(skipped) > _FILES_NAMED)
        # A generator's caller may be a library, whose warnings the command does not show.
        note(f"{len(skipped):,} of {len(names):,} files in {path} were not searched: {listed}")


def _read(file: Path) -> Row:
    if file.stat().st_size > MAX_RECORD_CHARACTERS:
        raise ValueError(f"it is over the limit of {MAX_RECORD_CHARACTERS:,} bytes")
    if file.suffix.lower() in PAGE_SUFFIXES:
        return _page(file.read_bytes())
    with file.open("rb") as stream, as_text_stream(stream, find_encoding(stream)) as text:
        return {"text": text.read().lstrip("\ufeff")}


def _page(content: bytes) -> Row:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(content, "html.parser")
    title = " ".join(page.title.get_text().split()) if page.title else ""
    address = page.select_one('link[rel="canonical"], meta[property="og:url"]')
    url = str(address.get("href") or address.get("content") or "") if address else ""
    for element in page.select(_NOT_CONTENT):
        element.extract()
    for element in page.select(_BLOCKS):
        element.insert(0, " ")
        element.append(" ")
    return {"title": title, "url": url, "text": page.get_text()}
