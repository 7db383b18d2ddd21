"""The members of records and the parameters of functions, with their defaults and limits."""

import copy
import dataclasses
import typing
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

from loupe.runner.typesystem.annotations import Shape, annotated, declared_in, shape_of

T = TypeVar("T")
MISSING: Any = dataclasses.MISSING


@dataclasses.dataclass
class FieldInfo:
    """What pydantic's Field says."""

    default: Any = dataclasses.field(default_factory=lambda: MISSING)
    default_factory: Callable[[], Any] | None = None
    alias: str | None = None
    description: str | None = None
    # Keyed as Field's own arguments are: ge, max_length, pattern and so on.
    limits: dict[str, Any] = dataclasses.field(default_factory=dict)
    annotation: Any = Any

    def is_required(self) -> bool:
        return self.default is MISSING and self.default_factory is None

    def get_default(self) -> Any:
        return self.default_factory() if self.default_factory else copy.deepcopy(self.default)


# Each limit's name in schema.Limits. The library that a limit comes from also checks it.
LIMITS = {"ge": "minimum", "le": "maximum", "gt": "exclusive_minimum", "lt": "exclusive_maximum"} | {
    name: name for name in ("multiple_of", "min_length", "max_length", "pattern", "format", "title", "examples")
}


class TypeLibrary:
    """A package that has types of its own. Each method returns None for what is not the package's."""

    def field_of(self, note: Any) -> FieldInfo | None:
        """Reads a default, or an item of Annotated."""
        return None

    def members_of(self, cls: Any) -> dict[str, FieldInfo] | None:
        return None

    def equivalent_of(self, cls: Any) -> Any:
        """An annotation that has the same schema as a class which is no record."""
        return None

    def parser_of(self, shape: Shape) -> Callable[[Any], Any] | None:
        """The function that checks a JSON value and makes it of this type."""
        return None


libraries: list[TypeLibrary] = []


def from_libraries(ask: Callable[[TypeLibrary], T | None]) -> T | None:
    return next((answer for answer in map(ask, libraries) if answer is not None), None)


def _read(note: Any) -> FieldInfo | None:
    return note if isinstance(note, FieldInfo) else from_libraries(lambda library: library.field_of(note))


def merged(notes: Iterable[Any]) -> FieldInfo:
    """Sums up the metadata of Annotated. A plain string is a description."""
    whole = FieldInfo()
    for note in notes:
        if isinstance(note, str):
            whole.description = note
        elif info := _read(note):
            whole.limits |= info.limits
            whole.default = whole.default if info.default is MISSING else info.default
            for name in ("default_factory", "alias", "description"):
                setattr(whole, name, getattr(info, name) or getattr(whole, name))
    return whole


def field_of(annotation: Any, default: Any) -> FieldInfo:
    """Joins an annotation and a default, either of which may hold a Field."""
    is_field = _read(default) is not None
    info = merged([*shape_of(annotation).notes, default if is_field else FieldInfo(default)])
    info.annotation = annotated(annotation, default) if is_field else annotation
    return info


def is_typed_dict(cls: type) -> bool:
    """Unlike typing.is_typeddict, it knows those of typing_extensions too."""
    return issubclass(cls, dict) and hasattr(cls, "__optional_keys__")


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def members_of(cls: Any) -> dict[str, FieldInfo] | None:
    """The members of a model, dataclass, TypedDict or named tuple; None for any other type."""
    if not isinstance(cls, type):
        return None
    record: Any = cls
    if (members := from_libraries(lambda library: library.members_of(cls))) is not None:
        return members
    if dataclasses.is_dataclass(cls):
        return _dataclass_members(record)
    if is_typed_dict(cls):
        return {name: _typed_dict_member(record, name, annotation) for name, annotation in declared_in(cls).items()}
    if is_named_tuple(cls):
        annotations, defaults = declared_in(cls), record._field_defaults
        return {name: field_of(annotations.get(name, Any), defaults.get(name, MISSING)) for name in record._fields}
    return None


def _dataclass_members(cls: Any) -> dict[str, FieldInfo]:
    members, annotations = {}, declared_in(cls)
    for name, field in cls.__dataclass_fields__.items():
        if field.init and shape_of(annotations[name]).origin is not ClassVar:
            members[name] = info = field_of(annotations[name], field.default)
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
