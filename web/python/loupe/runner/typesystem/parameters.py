"""Reads a function's parameters, and tells those that the run fills in from those that the model does."""

import inspect
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from loupe.runner.typesystem.annotations import (
    SEQUENCES,
    Unresolved,
    as_written_in,
    fallback_names,
    inspect_signature,
    shape_of,
)
from loupe.runner.typesystem.convert import ConversionError, convert
from loupe.runner.typesystem.fields import MISSING, FieldInfo, field_of

_INJECTED_NAMES = {
    **{name: name for name in ("agent", "team", "run_context", "fc", "images", "videos", "audios", "files")},
    "audio": "audios",
}
_MEDIA = ("image", "video", "audio", "file")
_injected_types: dict[type, str] = {}


def inject_as(name: str, cls: type) -> None:
    """Makes a parameter of this type one that the run fills in, whatever it is called."""
    _injected_types[cls] = name
    fallback_names[cls.__name__] = cls


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: inspect._ParameterKind
    info: FieldInfo
    annotated: bool
    # What the run gives it: agent, team, run_context, fc, a kind of media or its plural. Otherwise None.
    injected: str | None

    @property
    def annotation(self) -> Any:
        return self.info.annotation

    @property
    def required(self) -> bool:
        return self.info.is_required()

    def take(self, arguments: dict[str, Any]) -> Any:
        """Removes this parameter's argument, and returns it as the annotated type."""
        key = self.info.alias or self.name
        value = arguments.pop(key, MISSING)
        if value is MISSING and self.required:
            raise ConversionError(key, "is missing")
        if value is MISSING or (value is None and self.info.default is None):
            return self.info.default_factory() if self.info.default_factory else self.info.default
        return convert(self.annotation, value, key)


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    module = getattr(inspect.unwrap(getattr(function, "func", function)), "__module__", None)
    parameters = []
    for name, parameter in inspect_signature(function).parameters.items():
        annotated = parameter.annotation is not parameter.empty
        annotation = as_written_in(module, parameter.annotation) if annotated else Any
        info = field_of(annotation, MISSING if parameter.default is parameter.empty else parameter.default)
        injected = _injected_by_type(annotation) or (None if _is_data(annotation) else _INJECTED_NAMES.get(name))
        variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        parameters.append(Parameter(name, parameter.kind, info, annotated, None if variadic else injected))
    return parameters


def _injected_by_type(annotation: Any, in_list: bool = False) -> str | None:
    shape = shape_of(annotation)
    if shape.origin is typing.Union:
        return next(filter(None, (_injected_by_type(part, in_list) for part in shape.arguments)), None)
    if shape.origin in SEQUENCES and not in_list:
        item = _injected_by_type(shape.argument(0), in_list=True)
        return f"{item}s" if item in _MEDIA else None
    bases = shape.origin.__mro__ if isinstance(shape.origin, type) else ()
    return next((_injected_types[base] for base in bases if base in _injected_types), None)


def _is_data(annotation: Any) -> bool:
    shape = shape_of(annotation)
    if shape.origin is typing.Union:
        return any(_is_data(part) for part in shape.arguments)
    return shape.origin not in (Any, types.NoneType) and not isinstance(shape.origin, Unresolved)
