"""Turns values into what JSON holds."""

import collections.abc as abc
import dataclasses
import datetime
import enum
import math
import pathlib
import uuid
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from loupe.runner.typesystem import exact


def to_plain(
    value: Any, otherwise: Callable[[Any], Any] | None = None, what: str = "a value", stored: bool = False
) -> Any:
    """A value with no JSON form goes through `otherwise`, or without that raises a TypeError that names `what`.

    A number that a float would change becomes a Decimal, for exact.dumps. A value that is `stored` will be read back
    with no annotation to restore it. So its Decimals become text, and sets and keys other than text are refused.
    """

    def refusal(reason: str) -> TypeError:
        return TypeError(f"JSON cannot carry {what}: {reason}")

    def plain(item: Any) -> Any:
        match item:
            case enum.Enum():
                return plain(item.value)
            case None | str() | int():
                return item
            case exact.Number():
                return Decimal(item.digits)
            case float() if math.isfinite(item):
                return item
            case Decimal() if item.is_finite():
                return str(item) if stored else item
            case datetime.date() | datetime.time():
                return item.isoformat()
            case datetime.timedelta():
                return f"{'-' * (item.days < 0)}PT{abs(item).total_seconds():f}".rstrip("0").rstrip(".") + "S"
            case uuid.UUID() | pathlib.PurePath():
                return str(item)
            case bytes() | bytearray():
                try:
                    return item.decode()
                except UnicodeDecodeError:
                    return other(item)
            case abc.Mapping():
                return mapping(item)
            case set() | frozenset() if stored:
                raise refusal(f"the set {item!r:.80} would come back as a list, so store a list")
            case set() | frozenset():
                return sorted(map(plain, item), key=_numbers_first)
            case abc.Sequence() | abc.MappingView():
                return [plain(entry) for entry in item]  # type: ignore[union-attr]
            case type():
                return other(item)
        if hasattr(item, "model_dump"):
            return plain(item.model_dump())
        if dataclasses.is_dataclass(item):
            return {field.name: plain(getattr(item, field.name)) for field in dataclasses.fields(item)}
        if hasattr(item, "tolist") and not hasattr(item, "keys"):  # an array, whose str() leaves out items and digits
            return plain(item.tolist())
        return other(item)

    def mapping(items: abc.Mapping[Any, Any]) -> dict[str, Any]:
        made = {}
        for key, entry in items.items():
            if stored and not isinstance(key, str):
                raise refusal(f"the key {key!r:.80} would come back as text, so store it as text")
            name = name if isinstance(name := plain(key), str) else exact.dumps(name, ensure_ascii=False)
            if name in made:
                raise refusal(f"two keys of one dict are both written {name!r:.80}")
            made[name] = plain(entry)
        return made

    def other(item: Any) -> Any:
        if otherwise is None:
            raise refusal(f"it holds {item!r:.80}")
        return plain(otherwise(item))

    try:
        return plain(value)
    except RecursionError:
        raise refusal("it contains itself") from None


def _numbers_first(item: Any) -> tuple[int, Any]:
    return (0, item) if isinstance(item, int | float | Decimal) else (1, str(item))
