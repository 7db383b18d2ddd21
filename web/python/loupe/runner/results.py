"""Packs results for the engine, and keeps the latest so that a hook gets the value or exception itself."""

import base64
import functools
import itertools
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from loupe.runner import adapter
from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.plain import to_plain

MAX_RESULT_BYTES = 1 << 20
_KEPT = 64
_WHAT = "the result of this call, which did run"

_numbers = itertools.count(1)
_values: deque[tuple[int, str, Any]] = deque(maxlen=_KEPT)
_errors: deque[tuple[str, BaseException]] = deque(maxlen=_KEPT)


def pack(result: Any) -> Json:
    """Returns a protocol.Value."""
    spent = False

    def last_resort(item: Any) -> Any:
        nonlocal spent
        if isinstance(item, bytes | bytearray):
            return {"base64": base64.b64encode(item).decode()}
        if isinstance(item, Iterator):
            spent = True
            if len(items := list(itertools.islice(item, MAX_RESULT_BYTES))) == MAX_RESULT_BYTES:
                raise TypeError(f"JSON cannot carry {_WHAT}: an iterator in it goes on past the limit of 1 MB")
            return items
        if re.search(r" at 0x[0-9a-fA-F]+>", text := str(item)):
            raise TypeError(f"JSON cannot carry {_WHAT}: the {type(item).__name__} in it shows only an address")
        return text

    content = functools.reduce(lambda value, framework: framework.content_of(value), adapter.installed, result)
    plain = to_plain(content, last_resort, _WHAT)
    is_json = not isinstance(plain, str)
    text = exact.dumps(plain, ensure_ascii=False, separators=(",", ":")) if is_json else plain
    encoded = text.encode(errors="backslashreplace")  # for lone surrogates
    if len(encoded) > MAX_RESULT_BYTES:
        mark = f"\n[cut: the result has {len(encoded)} bytes, and the limit is 1 MB]"
        return {"text": encoded[: MAX_RESULT_BYTES - len(mark)].decode(errors="ignore") + mark}
    packed: Json = {"text": encoded.decode(), "is_json": is_json, "kept": next(_numbers)}
    if not spent:
        _values.append((packed["kept"], packed["text"], result))
    return packed


def unpack(value: Json | None) -> Any:
    if value is None:
        return None
    for number, text, result in list(_values):
        if (number, text) == (value.get("kept"), value["text"]):
            return result
    return exact.loads(value["text"]) if value.get("is_json") else value["text"]


def keep_error(message: str, error: BaseException) -> None:
    _errors.append((message, error))


def kept_error(message: str) -> BaseException | None:
    return next((error for kept, error in reversed(_errors) if kept == message), None)


def message_of(error: BaseException) -> str | None:
    """The message with which an exception was first reported, if it is now passing through a hook."""
    return next((message for message, kept in _errors if kept is error), None)
