"""Pydantic. Loupe reads its types, and leaves it to make their values."""

import dataclasses
import functools
import importlib
from collections.abc import Callable
from typing import Annotated, Any

from loupe.runner.adapter import Adapter
from loupe.runner.typesystem import fields
from loupe.runner.typesystem.annotations import Shape, annotated
from loupe.runner.typesystem.fields import LIMITS, MISSING, FieldInfo


class Pydantic(Adapter):
    def field_of(self, note: Any) -> FieldInfo | None:
        if not _is_note(note):
            return None
        limits = {
            name: getattr(limit, "pattern", limit)
            for part in (note, *getattr(note, "metadata", ()))
            for name in LIMITS
            if (limit := getattr(part, name, None)) is not None
        }
        if not hasattr(note, "is_required"):  # a constraint or a validator, and not a Field
            return FieldInfo(limits=limits)
        default = MISSING if note.is_required() or note.default_factory else note.default
        alias = note.validation_alias if isinstance(note.validation_alias, str) else note.alias
        return FieldInfo(default, note.default_factory, alias, note.description, limits=limits)

    def members_of(self, cls: Any) -> dict[str, FieldInfo] | None:
        if not _is_type(cls) or getattr(cls, "__pydantic_root_model__", False):
            return None
        members = cls.model_fields if hasattr(cls, "model_fields") else getattr(cls, "__pydantic_fields__", None)
        if members is None:
            return None
        return {name: fields.field_of(info.annotation, info) for name, info in members.items()}

    def equivalent_of(self, cls: Any) -> Any:
        if not _is_type(cls):
            return None
        if getattr(cls, "__pydantic_root_model__", False):
            return annotated(cls.model_fields["root"].annotation, cls.model_fields["root"])
        schema = _adapter_of(cls).json_schema()
        is_text = schema.get("type") == "string"
        return Annotated[str, FieldInfo(limits={"format": schema.get("format", "")})] if is_text else None

    def parser_of(self, shape: Shape) -> Callable[[Any], Any] | None:
        checks = [part for note in shape.notes if _is_note(note) for part in getattr(note, "metadata", [note])]
        if not checks and not _is_type(shape.origin):
            return None
        # The engine has checked the JSON types, and in strict mode pydantic would want a date and not its text.
        return functools.partial(_adapter_of(annotated(shape.bare, *checks)).validate_python, strict=False)


def _is_type(cls: Any) -> bool:
    marks = ("__get_pydantic_core_schema__", "__pydantic_validator__")
    return isinstance(cls, type) and any(hasattr(cls, mark) for mark in marks)


def _is_note(note: Any) -> bool:
    """Tells a Field, a constraint or a validator from a value of one of pydantic's types."""
    module = type(note).__module__
    is_marker = module.startswith(("pydantic.", "annotated_types")) and dataclasses.is_dataclass(note)
    return is_marker or module.startswith(("pydantic.fields", "pydantic._internal"))


def _adapter_of(annotation: Any) -> Any:
    return importlib.import_module("pydantic").TypeAdapter(annotation)
