"""Finding and reading the makers' files, with errors that name the file and the row."""

import csv
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple


class Place(NamedTuple):
    """A row of a file, counted from 1 below any header."""

    path: Path | zipfile.Path
    number: int

    def __str__(self) -> str:
        return f"{self.path}, row {self.number}"


def find_all(root: Path, pattern: str) -> list[Path]:
    """Matches at any depth, in a fixed order, without the `._name` twins that macOS adds to archives."""
    return sorted(path for path in root.rglob(pattern) if not path.name.startswith("._"))


def find_one(root: Path, pattern: str) -> Path:
    """The only match at any depth: copies of a corpus differ in their outer folders."""
    found = find_all(root, pattern)
    if not found:
        raise ValueError(f"The source holds no {pattern}; give the makers' archive or the folder it unpacks to.")
    if len(found) > 1:
        raise ValueError(f"The source holds both {found[0]} and {found[1]}; give a folder with one copy of the corpus.")
    return found[0]


@contextmanager
def reading(place: Path | zipfile.Path | Place, *errors: type[Exception]) -> Iterator[None]:
    """Report a file that lacks the expected layout in one line that says where. `errors` are further signs of one."""
    errors += (LookupError, TypeError, AttributeError, UnicodeError, json.JSONDecodeError, csv.Error)
    try:
        yield
    except errors as error:
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"{place}: not in the expected format ({cause}); use a complete, unedited copy.") from error


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_bytes())


def read_csv(path: Path | zipfile.Path, columns: Sequence[str], delimiter: str = ",") -> Iterator[tuple[Place, Any]]:
    with reading(path), path.open(encoding="utf-8-sig", newline="") as file:
        for place, record in _placed(path, csv.DictReader(file, delimiter=delimiter, strict=True)):
            if None in record or any(record.get(column) is None for column in columns):
                raise ValueError(f"{place}: expected the fields {', '.join(columns)}; use an unedited copy.")
            yield place, record


def tab_separated(path: Path, width: int) -> Iterator[tuple[Place, list[str]]]:
    """For files with no quoting, where only a line feed ends a row: CSV readers lose rows there."""
    with reading(path), path.open(encoding="utf-8", newline="\n") as file:
        for place, line in _placed(path, file):
            values = line.rstrip("\r\n").split("\t")
            if len(values) != width:
                raise ValueError(f"{place}: {len(values)} fields, not {width}; use an unedited copy.")
            yield place, values


def read_json_records(path: Path) -> Iterator[tuple[Place, Any]]:
    """The records of a JSON array or of JSON Lines; Stanceosaurus names both `.json`."""
    with reading(path), path.open(encoding="utf-8-sig") as file:
        is_array = file.read(1024).lstrip().startswith("[")
        file.seek(0)
        if is_array:
            yield from _placed(path, json.load(file))
            return
        for place, line in _placed(path, file):
            if line.strip():
                with reading(place):
                    record = json.loads(line)
                yield place, record


def _placed(path: Path | zipfile.Path, rows: Iterable[Any]) -> Iterator[tuple[Place, Any]]:
    return ((Place(path, number), row) for number, row in enumerate(rows, start=1))
