"""Turns values into what JSON holds."""

import collections.abc as abc
import dataclasses
import datetime
import decimal
import enum
import math
import pathlib
import uuid
from collections.abc import Callable
from typing import Any

from loupe.typesystem.fields import Model


def to_plain(value: Any, otherwise: Callable[[Any], Any] | None = None, what: str = "a value") -> Any:
    """A value with no JSON form goes through `otherwise`, or without that raises a TypeError that names `what`."""

    def plain(item: Any) -> Any:
        match item:
            case enum.Enum():
                return plain(item.value)
            case None | str() | int():
                return item
            case float() if math.isfinite(item):
                return item
            case decimal.Decimal() if item.is_finite():
                return float(item) if decimal.Decimal(repr(float(item))) == item else str(item)
            case datetime.date() | datetime.time():
                return item.isoformat()
            case datetime.timedelta():
                return f"{'-' * (item.days < 0)}PT{abs(item).total_seconds():f}".rstrip("0").rstrip(".") + "S"
            case uuid.UUID() | pathlib.PurePath():
                return str(item)
            case bytes() | bytearray():
                return item.decode(errors="replace")
            case Model():
                return {
                    name: plain(getattr(item, name)) for name, info in item.model_fields.items() if not info.exclude
                }
            case abc.Mapping():
                return {_key(plain(key)): plain(entry) for key, entry in item.items()}
            case set() | frozenset():
                return sorted(map(plain, item), key=lambda entry: (0, entry) if type(entry) is int else (1, str(entry)))
            case abc.Sequence() | abc.KeysView() | abc.ValuesView() | abc.ItemsView() | map() | filter() | zip():
                return [plain(entry) for entry in item]
        if dataclasses.is_dataclass(item) and not isinstance(item, type):
            return {field.name: plain(getattr(item, field.name)) for field in dataclasses.fields(item)}
        if otherwise:
            return otherwise(item)
        raise TypeError(f"JSON cannot carry {what}: it holds {item!r:.80}")

    try:
        return plain(value)
    except RecursionError:
        raise TypeError(f"JSON cannot carry {what}: it contains itself") from None


def _key(key: Any) -> Any:
    return str(key) if isinstance(key, list | dict) else key
