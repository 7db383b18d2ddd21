"""Reduces an annotation to a type and what is said about it."""

import builtins
import collections
import collections.abc as abc
import dataclasses
import datetime
import decimal
import functools
import inspect
import pathlib
import sys
import types
import typing
import uuid
from typing import Any

if sys.version_info >= (3, 14):
    import annotationlib

    # Annotations are evaluated on demand, and one that names something undefined is to stay postponed.
    _LENIENT = annotationlib.Format.FORWARDREF
    inspect_signature = functools.partial(inspect.signature, annotation_format=_LENIENT)
    _own_annotations = functools.partial(annotationlib.get_annotations, format=_LENIENT)
else:
    inspect_signature, _own_annotations = inspect.signature, inspect.get_annotations

# The types that travel as JSON strings, with their formats. A subclass must come before its base.
TEXT_FORMATS: dict[type, str] = {
    datetime.datetime: "date-time",
    datetime.date: "date",
    datetime.time: "time",
    datetime.timedelta: "duration",
    uuid.UUID: "uuid",
    pathlib.PurePath: "",
    bytes: "",
    str: "",
}
SETS = (set, frozenset, abc.Set, abc.MutableSet)
SEQUENCES = (list, tuple, collections.deque, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection, *SETS)
MAPPINGS = (
    dict,
    abc.Mapping,
    abc.MutableMapping,
    collections.OrderedDict,
    collections.defaultdict,
    collections.Counter,
)
# By name, since typing_extensions has its own where typing lacks them.
_QUALIFIERS = ("Required", "NotRequired", "ReadOnly", "Final")

# What a postponed annotation may name though the script imports it only under TYPE_CHECKING.
fallback_names: dict[str, Any] = {
    **{name: getattr(typing, name) for name in ("Any", "Optional", "Union", "Literal", "List", "Dict", "ClassVar")},
    **{known.__name__: known for known in (*TEXT_FORMATS, *SEQUENCES, *MAPPINGS, decimal.Decimal, pathlib.Path)},
}


@dataclasses.dataclass(frozen=True)
class Unresolved:
    """A postponed annotation that cannot be evaluated."""

    text: str


@dataclasses.dataclass(frozen=True)
class Shape:
    # The type without its arguments: list for list[int], and typing.Union for a union.
    origin: Any
    arguments: tuple[Any, ...] = ()
    # The metadata of Annotated, and the qualifiers such as NotRequired.
    notes: tuple[Any, ...] = ()
    # The type with its arguments, and without its notes.
    bare: Any = None

    @property
    def is_alias(self) -> bool:
        return type(self.origin).__name__ == "TypeAliasType"

    def is_a(self, base: type) -> bool:
        return isinstance(self.origin, type) and issubclass(self.origin, base)

    def argument(self, index: int) -> Any:
        return self.arguments[index] if index < len(self.arguments) else Any

    @property
    def is_fixed_tuple(self) -> bool:
        return self.origin is tuple and bool(self.arguments) and self.arguments[-1] is not Ellipsis


def _evaluate(text: str) -> Any:
    names = collections.ChainMap(vars(sys.modules["__main__"]), vars(builtins), fallback_names)
    try:
        return eval(text, {}, names)
    except Exception:
        return Unresolved(text)


def shape_of(annotation: Any) -> Shape:
    """Sees through postponed annotations, Annotated and NewType. An alias stays, since it may be recursive."""
    notes: tuple[Any, ...] = ()
    while True:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if isinstance(annotation, str):
            annotation = _evaluate(annotation)
        elif isinstance(annotation, typing.ForwardRef):
            annotation = _evaluate(annotation.__forward_arg__)
        elif origin is typing.Annotated:
            annotation, notes = arguments[0], (*arguments[1:], *notes)
        elif getattr(origin, "_name", None) in _QUALIFIERS:
            annotation, notes = arguments[0], (origin, *notes)
        elif isinstance(annotation, typing.NewType):
            annotation = annotation.__supertype__
        elif isinstance(annotation, typing.TypeVar):
            constraints = annotation.__constraints__
            annotation = annotation.__bound__ or (union_of(constraints) if constraints else Any)
        elif isinstance(annotation, dataclasses.InitVar):
            annotation = annotation.type
        else:
            simpler = {None: types.NoneType, object: Any, typing.LiteralString: str}
            plain = next((to for of, to in simpler.items() if annotation is of), annotation)
            return Shape(typing.Union if origin is types.UnionType else origin or plain, arguments, notes, annotation)


def union_of(alternatives: tuple[Any, ...]) -> Any:
    union: Any = typing.Union
    return union[alternatives]


def annotated(annotation: Any, *notes: Any) -> Any:
    form: Any = typing.Annotated
    return form[annotation, *notes] if notes else annotation


def as_written_in(module: str | None, annotation: Any) -> Any:
    """Evaluates what an imported module has postponed, since shape_of knows only the script's names."""
    if module == "__main__":
        return annotation
    try:
        holder = types.SimpleNamespace(__annotations__={"it": annotation})
        return typing.get_type_hints(holder, dict(vars(sys.modules[module or ""])), {}, include_extras=True)["it"]
    except Exception:
        return annotation


def declared_in(cls: type) -> dict[str, Any]:
    """The annotations of a class and its bases. Those that name something undefined stay postponed."""
    found: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        found |= {name: as_written_in(base.__module__, kind) for name, kind in _own_annotations(base).items()}
    return found
