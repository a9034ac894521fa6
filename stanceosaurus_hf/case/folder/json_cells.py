"""The JSON that a case holds for every post and pair, which takes the standard library several times as long."""

from typing import Any

import msgspec


def _as_built_in(value: Any) -> Any:
    """NumPy's strings and floats are subclasses, which msgspec refuses."""
    return str(value) if isinstance(value, str) else float(value) if isinstance(value, float) else int(value)


_encode = msgspec.json.Encoder(enc_hook=_as_built_in).encode
_encode_sorted = msgspec.json.Encoder(enc_hook=_as_built_in, order="sorted").encode
from_json = msgspec.json.Decoder().decode


def to_json(value: Any) -> str:
    return _encode(value).decode()


def question_json(texts: Any) -> str:
    """Cases store its digest, so it must stay what `json.dumps` gives with sorted keys and no ASCII escapes."""
    return msgspec.json.format(_encode_sorted(texts), indent=0).decode()
