"""The members of records and the parameters of functions, with their defaults and limits."""

import copy
import dataclasses
import re
import typing
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from loupe.typesystem.annotations import declared_in, shape_of

MISSING: Any = dataclasses.MISSING


@dataclasses.dataclass
class FieldInfo:
    """What pydantic's Field says."""

    default: Any = dataclasses.field(default_factory=lambda: MISSING)
    default_factory: Callable[[], Any] | None = None
    alias: str | None = None
    description: str | None = None
    exclude: bool = False
    # Keyed as Field's own arguments are: ge, max_length, pattern and so on.
    limits: dict[str, Any] = dataclasses.field(default_factory=dict)
    annotation: Any = Any

    def is_required(self) -> bool:
        return self.default is MISSING and self.default_factory is None

    def get_default(self) -> Any:
        return self.default_factory() if self.default_factory else copy.deepcopy(self.default)


# Each limit's name in schema.Limits, and how to check a value against it.
LIMITS: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
    "ge": ("minimum", lambda value, limit: value >= limit),
    "le": ("maximum", lambda value, limit: value <= limit),
    "gt": ("exclusive_minimum", lambda value, limit: value > limit),
    "lt": ("exclusive_maximum", lambda value, limit: value < limit),
    "multiple_of": ("multiple_of", lambda value, limit: abs(value / limit - round(value / limit)) < 1e-9),
    "min_length": ("min_length", lambda value, limit: len(value) >= limit),
    "max_length": ("max_length", lambda value, limit: len(value) <= limit),
    "pattern": ("pattern", lambda value, limit: re.search(limit, value) is not None),
    "format": ("format", lambda value, limit: True),
    "title": ("title", lambda value, limit: True),
    "examples": ("examples", lambda value, limit: True),
}


def merged(notes: Iterable[Any]) -> FieldInfo:
    """Sums up the metadata of Annotated. A plain string is a description."""
    whole = FieldInfo()
    for note in notes:
        if isinstance(note, str):
            whole.description = note
        elif isinstance(note, FieldInfo):
            whole.limits |= note.limits
            whole.default = whole.default if note.default is MISSING else note.default
            for name in ("default_factory", "alias", "description", "exclude"):
                setattr(whole, name, getattr(note, name) or getattr(whole, name))
    return whole


def field_of(annotation: Any, default: Any) -> FieldInfo:
    """Joins an annotation and a default, either of which may hold a Field."""
    given = default if isinstance(default, FieldInfo) else FieldInfo(default)
    info = merged([*shape_of(annotation).notes, given])
    annotated: Any = typing.Annotated
    info.annotation = annotated[annotation, FieldInfo(limits=info.limits)] if info.limits else annotation
    return info


class Model:
    """The base of pydantic's stand-in, by which this package knows it."""

    model_fields: ClassVar[dict[str, FieldInfo]] = {}

    @classmethod
    def model_validate(cls, data: Any) -> Any:
        raise NotImplementedError


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def members_of(cls: Any) -> dict[str, FieldInfo] | None:
    """The members of a model, dataclass, TypedDict or named tuple; None for any other type."""
    if not isinstance(cls, type):
        return None
    record: Any = cls
    if issubclass(cls, Model):
        return cls.model_fields
    if dataclasses.is_dataclass(cls):
        return _dataclass_members(record)
    if typing.is_typeddict(cls):
        return {name: _typed_dict_member(record, name, annotation) for name, annotation in declared_in(cls).items()}
    if is_named_tuple(cls):
        annotations, defaults = declared_in(cls), record._field_defaults
        return {name: field_of(annotations.get(name, Any), defaults.get(name, MISSING)) for name in record._fields}
    return None


def _dataclass_members(cls: Any) -> dict[str, FieldInfo]:
    members = {}
    for name, field in cls.__dataclass_fields__.items():
        if field.init and shape_of(field.type).origin is not ClassVar:
            members[name] = info = field_of(field.type, field.default)
            info.description = info.description or field.metadata.get("description")
            if field.default_factory is not MISSING:
                info.default_factory = field.default_factory
    return members


def left_out() -> Any:
    """The default factory of a TypedDict's key that may be absent."""
    return MISSING


def _typed_dict_member(cls: Any, name: str, annotation: Any) -> FieldInfo:
    # With postponed annotations, __optional_keys__ does not see the qualifiers.
    notes = shape_of(annotation).notes
    info = field_of(annotation, MISSING)
    if typing.NotRequired in notes or (name in cls.__optional_keys__ and typing.Required not in notes):
        info.default_factory = left_out
    return info
