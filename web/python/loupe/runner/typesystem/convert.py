"""Turns what JSON holds into the annotated types."""

import collections
import collections.abc as abc
import datetime
import enum
import inspect
import math
import re
import types
import typing
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from loupe.runner.typesystem.annotations import MAPPINGS, SEQUENCES, SETS, TEXT_FORMATS, Shape, shape_of
from loupe.runner.typesystem.exact import Number
from loupe.runner.typesystem.fields import (
    MISSING,
    FieldInfo,
    from_libraries,
    is_named_tuple,
    is_typed_dict,
    members_of,
)
from loupe.runner.typesystem.plain import to_plain

_NUMBER = r"(\d+(?:\.\d+)?)"
_DURATION = re.compile(
    rf"(-)?P(?=T?\d)(?:{_NUMBER}W)?(?:{_NUMBER}D)?(?:T(?:{_NUMBER}H)?(?:{_NUMBER}M)?(?:{_NUMBER}S)?)?"
)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class ConversionError(ValueError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path}: {problem}")
        self.path, self.problem = path, problem


def convert(annotation: Any, value: Any, path: str, exact: bool = False) -> Any:
    """Unless `exact`, text is also read as a number or a truth value. `path` names the value in errors."""
    shape = shape_of(annotation)
    try:
        if parse := from_libraries(lambda library: library.parser_of(shape)):
            return parse(value)
        return _convert(shape, value, path, exact)
    except ConversionError:
        raise
    except (ValueError, ArithmeticError) as error:
        raise ConversionError(path, str(error)) from None


def _mismatch(value: Any, wanted: str) -> ValueError:
    return ValueError(f"{value!r:.80} is not {wanted}")


def _convert(shape: Shape, value: Any, path: str, exact: bool) -> Any:
    origin = shape.origin
    if origin is typing.Union:
        return _union(shape.arguments, value, path, exact)
    if origin is typing.Literal:
        return _choice(shape.arguments, value)
    if shape.is_alias:
        return convert(origin.__value__, value, path, exact)
    if origin is Any or not isinstance(origin, type):
        return _untyped(value)
    if shape.is_a(enum.Enum):
        return _choice(tuple(shape.origin), value)
    if (members := members_of(origin)) is not None:
        return _record(origin, members, value, path)
    if origin in SEQUENCES:
        return _sequence(shape, value, path, exact)
    if origin in MAPPINGS:
        if not isinstance(value, abc.Mapping):
            raise _mismatch(value, "an object")
        keys, items = shape.argument(0), shape.argument(1)
        made = {convert(keys, key, path): convert(items, item, f"{path}.{key}", exact) for key, item in value.items()}
        if len(made) < len(value):
            raise ValueError(f"two of the keys {list(value)!r:.80} mean the same")
        return made if inspect.isabstract(origin) or origin is collections.defaultdict else shape.origin(made)
    return _scalar(origin, value, exact)


def _digits(value: Any) -> Any:
    """A float as the number that was written."""
    return Decimal(str(value)) if isinstance(value, float) else value


def _untyped(value: Any) -> Any:
    """Makes each Number an ordinary float, unless that would change it."""
    if type(value) is list:
        return [_untyped(item) for item in value]
    if type(value) is dict:
        return {key: _untyped(item) for key, item in value.items()}
    if isinstance(value, Number) and _digits(value) == _digits(ordinary := _number(float, value, exact=False)):
        return ordinary
    return value


def _union(alternatives: tuple[Any, ...], value: Any, path: str, exact: bool) -> Any:
    if isinstance(value, dict):  # of several records, the one that knows the most keys
        alternatives = tuple(sorted(alternatives, key=lambda part: _unknown_keys(part, value)))
    elif type(value) in alternatives and not (isinstance(value, float) and Decimal in alternatives):
        return value
    problems = []
    for attempt in (True,) if exact else (True, False):
        for alternative in alternatives:
            try:
                return convert(alternative, value, path, attempt)
            except ConversionError as error:
                problems.append(error)
    raise problems[0]


def _unknown_keys(annotation: Any, value: dict[str, Any]) -> int:
    members = members_of(shape_of(annotation).origin)
    return 0 if members is None else len(value.keys() - {info.alias or name for name, info in members.items()})


def _choice(choices: tuple[Any, ...], value: Any) -> Any:
    for choice in choices:
        plain = to_plain(choice, otherwise=repr)
        if choice is value or (_digits(plain) == _digits(value) and isinstance(plain, bool) == isinstance(value, bool)):
            return choice
    raise _mismatch(value, f"one of {to_plain(choices, otherwise=repr)}")


def _sequence(shape: Shape, value: Any, path: str, exact: bool) -> Any:
    if isinstance(value, str | bytes | abc.Mapping) or not isinstance(value, abc.Iterable):
        raise _mismatch(value, "a list")
    items = list(value)
    if shape.is_fixed_tuple and len(items) != len(shape.arguments):
        raise _mismatch(value, f"a list of {len(shape.arguments)} items")
    made = [
        convert(shape.argument(i if shape.is_fixed_tuple else 0), item, f"{path}[{i}]", exact)
        for i, item in enumerate(items)
    ]
    if inspect.isabstract(shape.origin):
        return set(made) if shape.origin in SETS else made
    return shape.origin(made)


def _record(cls: Any, members: dict[str, FieldInfo], value: Any, path: str) -> Any:
    if not is_typed_dict(cls) and isinstance(value, cls):
        return value
    if is_named_tuple(cls) and isinstance(value, list | tuple) and len(value) <= len(members):
        value = dict(zip(members, value, strict=False))
    if not isinstance(value, abc.Mapping):
        raise _mismatch(value, f"a {cls.__name__}")
    made = {
        name: _member(info, value.get(info.alias or name, MISSING), f"{path}.{name}") for name, info in members.items()
    }
    return cls(**{name: member for name, member in made.items() if member is not MISSING})


def _member(info: FieldInfo, value: Any, path: str) -> Any:
    """Takes MISSING for a member that was left out."""
    if value is MISSING and info.is_required():
        raise ConversionError(path, "is required")
    if value is MISSING or (value is None and info.default is None):
        return info.get_default()
    return convert(info.annotation, value, path)


def _scalar(cls: Any, value: Any, exact: bool) -> Any:
    if cls is bool and not exact and str(value).lower() in _TRUTHS:
        return _TRUTHS[str(value).lower()]
    if cls is not bool and issubclass(cls, int | float | Decimal):
        return _number(cls, value, exact)
    if isinstance(value, cls):
        return value
    if isinstance(value, str) and issubclass(cls, tuple(TEXT_FORMATS)):
        parsers: dict[type, Callable[[str], Any]] = {datetime.timedelta: _duration, bytes: str.encode}
        return parsers.get(cls, getattr(cls, "fromisoformat", cls))(value)
    raise _mismatch(value, "null" if cls is types.NoneType else f"of type {cls.__name__}")


def _number(cls: Any, value: Any, exact: bool) -> Any:
    """If `exact`, a float that would be rounded is refused, so that another alternative of a union can take it."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str) or (exact and type(value) is str):
        raise _mismatch(value, "a number")
    if type(value) is cls:
        return value
    try:
        written = Decimal(str(value))
    except ArithmeticError:
        raise _mismatch(value, "a number") from None
    if not written.is_finite():
        raise _mismatch(value, "a finite number")
    if issubclass(cls, int) and written != written.to_integral_value():
        raise _mismatch(value, "a whole number")
    made = cls(written)
    if isinstance(made, float) and (math.isinf(made) or (written and not made) or (exact and _digits(made) != written)):
        raise _mismatch(value, "a number that a float can hold")
    return made


def _duration(text: str) -> datetime.timedelta:
    match = _DURATION.fullmatch(text)
    if not match:
        raise _mismatch(text, "a duration in weeks, days, hours, minutes and seconds, such as P1DT2H")
    weeks, days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    length = datetime.timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
    return -length if match[1] else length
