"""Describes a function as the schema.Signature from which the engine builds its schema."""

import decimal
import enum
import functools
import inspect
import sys
import types
import typing
from collections.abc import Callable
from typing import Any

from loupe.runner import execution
from loupe.runner.link import Json
from loupe.runner.sites import Layout
from loupe.runner.typesystem.annotations import MAPPINGS, SEQUENCES, SETS, TEXT_FORMATS, Shape, Unresolved, shape_of
from loupe.runner.typesystem.fields import (
    LIMITS,
    MISSING,
    FieldInfo,
    from_libraries,
    is_named_tuple,
    members_of,
    merged,
)
from loupe.runner.typesystem.parameters import parameters_of
from loupe.runner.typesystem.plain import to_plain

_SCALARS = {bool: "boolean", int: "integer", float: "number", decimal.Decimal: "number", types.NoneType: "null"}
# Well past what the engine takes, since unions and aliases count here too, and well inside Python's stack.
_DEEPEST = 100


def signature_of(function: Callable[..., Any], name: str) -> tuple[Json, list[Json]]:
    """Returns the keys of a protocol.DeclaredTool that the function itself decides, and the sites of its fields."""
    reader = _Reader()
    inner = inspect.unwrap(function.func if isinstance(function, functools.partial) else function)
    layout = Layout(inner)
    signature: Json = {"name": name, "doc": inspect.getdoc(inner) or "", "line": layout.line, "types": reader.types}
    fields, hidden = [], []
    for parameter in parameters_of(function):
        at = reader.locate(layout, parameter.name)
        if parameter.injected:
            hidden.append(parameter.name)
        elif parameter.kind is inspect.Parameter.VAR_KEYWORD:
            signature["rest"] = reader.type(parameter.annotation)
        elif parameter.kind is inspect.Parameter.VAR_POSITIONAL:
            items = {"kind": "array", "elem": reader.type(parameter.annotation)}
            fields.append({"name": parameter.name, "type": items, "optional": True, "line": at})
        else:
            fields.append(reader.field(parameter.name, parameter.info, at))
            if not parameter.annotated:
                execution.report("hint", f"{parameter.name} has no type annotation, so any value is accepted.", at)
    return {"signature": {**signature, "params": fields}, "hidden": hidden, **layout.heading()}, reader.sites


def _own_doc(cls: type) -> str:
    doc = vars(cls).get("__doc__") or ""
    is_generated = doc.startswith(f"{cls.__name__}(") or cls.__module__.partition(".")[0] in sys.stdlib_module_names
    return "" if is_generated else inspect.cleandoc(doc)


def _unsupported(name: str) -> Json:
    return {"kind": "unsupported", "name": name}


class _Reader:
    """Reads the types of one signature, and collects those that have names."""

    def __init__(self) -> None:
        self.types: dict[str, Json] = {}
        self.sites: list[Json] = []
        self._names: dict[Any, str] = {}
        self._depth = 0

    def locate(self, layout: Layout, name: str) -> int:
        """Notes where a parameter or member is written, and returns its line."""
        if site := layout.site(name):
            self.sites.append(site)
        return int(site["line"]) if site else layout.line

    def field(self, name: str, info: FieldInfo, line: int) -> Json:
        described = self.type(info.annotation)
        if info.default is None and not _allows_null(described):  # as in `owner: str = None`
            described = {"kind": "union", "parts": [described, {"kind": "null"}]}
        field = {
            "name": info.alias or name,
            "source_name": name,
            "description": info.description or "",
            "type": described,
            "optional": not info.is_required(),
            "line": line,
        }
        try:
            return field if info.default is MISSING else {**field, "default": to_plain(info.default)}
        except TypeError:  # a sentinel: the parameter is optional, with no default to show
            return field

    def type(self, annotation: Any) -> Json:
        if self._depth > _DEEPEST:
            return _unsupported("a type nested deeper than the limit of 32")
        self._depth += 1
        try:
            return self._annotated(annotation)
        finally:
            self._depth -= 1

    def _annotated(self, annotation: Any) -> Json:
        shape = shape_of(annotation)
        name = annotation.__forward_arg__ if isinstance(annotation, typing.ForwardRef) else annotation
        if isinstance(name, str) and name.isidentifier() and shape.arguments:  # an alias that may name itself
            described = self._named(name, name, lambda: self._shape(shape))
        else:
            described = self._shape(shape)
        said = merged(shape.notes)
        limits = {LIMITS[key]: to_plain(limit) for key, limit in said.limits.items()}
        for bound in ("minimum", "maximum", "exclusive_minimum", "exclusive_maximum"):
            if isinstance(limits.get(bound), str):  # a date's, which only the conversion can check
                del limits[bound]
        return {**described, "description": said.description or "", "limits": described.get("limits", {}) | limits}

    def _shape(self, shape: Shape) -> Json:
        origin = shape.origin
        if origin is Any:
            return {"kind": "any"}
        if origin is typing.Union:
            return {"kind": "union", "parts": [self.type(part) for part in shape.arguments]}
        if origin is typing.Literal:
            return _choice(shape.arguments)
        if shape.is_alias:
            return self._named(origin, origin.__name__, lambda: self.type(origin.__value__))
        if isinstance(origin, Unresolved):
            return _unsupported(f"{origin.text}, which names something that is not defined")
        if shape.is_a(enum.Enum):
            return self._named(origin, origin.__name__, lambda: {**_choice(origin), "description": _own_doc(origin)})
        if (members := members_of(origin)) is not None:
            return self._named(origin, origin.__name__, lambda: self._record(origin, members))
        if shape.is_fixed_tuple:
            return {"kind": "array", "parts": [self.type(part) for part in shape.arguments]}
        if origin in SEQUENCES:
            return {"kind": "array", "elem": self.type(shape.argument(0)), "limits": {"unique": origin in SETS}}
        if origin in MAPPINGS:
            return {"kind": "object", "key": self.type(shape.argument(0)), "elem": self.type(shape.argument(1))}
        for base, kind in _SCALARS.items():
            if shape.is_a(base):
                return {"kind": kind}
        for base, text_format in TEXT_FORMATS.items():
            if shape.is_a(base):
                return {"kind": "string", "limits": {"format": text_format}}
        if equivalent := from_libraries(lambda library: library.equivalent_of(origin)):
            return self.type(equivalent)
        return _unsupported(getattr(origin, "__name__", repr(origin)))

    def _named(self, key: Any, name: str, describe: Callable[[], Json]) -> Json:
        if key not in self._names:
            while name in self.types:
                name += "_"
            self._names[key], self.types[name] = name, {}
            self.types[name] = describe()
        return {"kind": "named", "name": self._names[key]}

    def _record(self, cls: Any, members: dict[str, FieldInfo]) -> Json:
        layout = Layout(cls)
        fields = [self.field(name, info, self.locate(layout, name)) for name, info in members.items()]
        if not is_named_tuple(cls):
            return {"kind": "object", "description": _own_doc(cls), "fields": fields}
        parts = [{**field["type"], "description": field["description"] or field["name"]} for field in fields]
        required = sum(info.is_required() for info in members.values())
        return {"kind": "array", "description": _own_doc(cls), "parts": parts, "limits": {"min_length": required}}


def _choice(values: Any) -> Json:
    try:
        return {"kind": "any", "enum": [to_plain(value) for value in values]}
    except TypeError:
        return _unsupported(f"the values of {values!r}")


def _allows_null(described: Json) -> bool:
    if described["kind"] == "any":
        return None in described.get("enum", [None])
    return described["kind"] == "null" or (described["kind"] == "union" and any(map(_allows_null, described["parts"])))
