"""Packs results for the engine, and keeps the latest so that a hook gets the value or exception itself."""

import itertools
import json
from collections import deque
from typing import Any

from loupe.framework.outputs import RunOutput
from loupe.framework.tools import ToolResult
from loupe.runner.link import Json
from loupe.typesystem.plain import to_plain

MAX_RESULT_BYTES = 1 << 20
_KEPT = 64

_numbers = itertools.count(1)
_values: deque[tuple[int, str, Any]] = deque(maxlen=_KEPT)
_errors: deque[tuple[str, BaseException]] = deque(maxlen=_KEPT)


def pack(result: Any) -> Json:
    plain = to_plain(result.content if isinstance(result, ToolResult | RunOutput) else result, otherwise=str)
    is_json = not isinstance(plain, str)
    text = json.dumps(plain, ensure_ascii=False, separators=(",", ":")) if is_json else plain
    encoded = text.encode(errors="replace")
    if len(encoded) > MAX_RESULT_BYTES:
        mark = f"\n[cut: the result has {len(encoded)} bytes, and the limit is 1 MB]"
        return {"text": encoded[: MAX_RESULT_BYTES - len(mark)].decode(errors="ignore") + mark}
    _values.append((number := next(_numbers), text, result))
    return {"text": text, "is_json": is_json, "kept": number}


def unpack(value: Json | None) -> Any:
    if value is None:
        return None
    for number, text, result in _values:
        if (number, text) == (value.get("kept"), value["text"]):
            return result
    return json.loads(value["text"]) if value.get("is_json") else value["text"]


def keep_error(message: str, error: BaseException) -> None:
    _errors.append((message, error))


def kept_error(message: str) -> BaseException | None:
    return next((error for kept, error in reversed(_errors) if kept == message), None)


def message_of(error: BaseException) -> str | None:
    """The message with which an exception was first reported, if it is now passing through a hook."""
    return next((message for message, kept in _errors if kept is error), None)
