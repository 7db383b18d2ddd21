"""The part of pydantic that tools use: models, fields and validators."""

import copy
import json
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from loupe.runner.execution import report, unsupported
from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.annotations import declared_in, shape_of
from loupe.runner.typesystem.convert import ConversionError, convert_member
from loupe.runner.typesystem.fields import LIMITS, MISSING, FieldInfo, Model, field_of
from loupe.runner.typesystem.plain import to_plain

__all__ = [
    "AnyUrl",
    "BaseModel",
    "ConfigDict",
    "EmailStr",
    "Field",
    "FieldInfo",
    "HttpUrl",
    "NonNegativeFloat",
    "NonNegativeInt",
    "PositiveFloat",
    "PositiveInt",
    "ValidationError",
    "ValidationInfo",
    "confloat",
    "conint",
    "conlist",
    "constr",
    "field_validator",
    "model_validator",
]

ConfigDict = dict
_CONFIG = ("extra", "frozen", "populate_by_name", "arbitrary_types_allowed")
_CHECKS = re.compile(r"strict|frozen|decimal_places|allow_inf_nan|validate_assignment|(str_)?(min|max)_\w+|regex")


def _lacking(owner: str, options: Json) -> None:
    for name, value in options.items():
        if value is not None and _CHECKS.fullmatch(name):
            report("error", f"Loupe cannot check the option {name} of {owner}, and runs nothing without it.")
        else:
            unsupported(owner, {name: value})


def Field(
    default: Any = MISSING,
    *,
    default_factory: Callable[[], Any] | None = None,
    alias: str | None = None,
    description: str | None = None,
    exclude: bool = False,
    **rest: Any,
) -> Any:
    limits = {name: limit for name in LIMITS if (limit := rest.pop(name, None)) is not None}
    _lacking("Field", rest)
    return FieldInfo(MISSING if default is Ellipsis else default, default_factory, alias, description, exclude, limits)


def _constrained(base: Any) -> Callable[..., Any]:
    return lambda **limits: Annotated[base, Field(**limits)]


conint, confloat, constr = _constrained(int), _constrained(float), _constrained(str)
PositiveInt, NonNegativeInt = conint(gt=0), conint(ge=0)
PositiveFloat, NonNegativeFloat = confloat(gt=0), confloat(ge=0)
EmailStr = constr(format="email", pattern=r"^[^@\s]+@[^@\s]+$")
AnyUrl, HttpUrl = constr(format="uri"), constr(format="uri", pattern="^https?://")


def conlist(item_type: Any, **limits: Any) -> Any:
    return _constrained(list[item_type])(**limits)


class ValidationError(ValueError):
    def __init__(self, title: str, problems: list[ConversionError]) -> None:
        super().__init__(f"{title} is not valid: {'; '.join(map(str, problems))}")
        self.title, self._problems = title, problems

    def errors(self) -> list[Json]:
        return [{"loc": tuple(problem.path.split(".")), "msg": problem.problem} for problem in self._problems]

    def error_count(self) -> int:
        return len(self._problems)


@dataclass
class ValidationInfo:
    data: Json
    field_name: str


@dataclass
class _Validator:
    function: Callable[..., Any]
    # Empty for a validator of the whole model.
    fields: tuple[str, ...]
    mode: str


def field_validator(*fields: str, mode: str = "after") -> Callable[[Any], _Validator]:
    if mode not in ("before", "after"):
        raise NotImplementedError(f"Loupe's pydantic has validators of mode before and after, not {mode}")
    return lambda function: _Validator(getattr(function, "__func__", function), fields, mode)


def model_validator(*, mode: str) -> Callable[[Any], _Validator]:
    return field_validator(mode=mode)


class BaseModel(Model):
    model_config: ClassVar[Json] = {}
    _validators: ClassVar[dict[str, _Validator]] = {}

    def __init_subclass__(cls, **config: Any) -> None:
        super().__init_subclass__()
        own = vars(cls)
        config |= own.get("model_config", {})
        if "Config" in own:
            config |= {name: value for name, value in vars(own["Config"]).items() if not name.startswith("_")}
        _lacking("a pydantic model", {name: value for name, value in config.items() if name not in _CONFIG})
        bases = [base for base in reversed(cls.__bases__) if issubclass(base, BaseModel)]
        cls.model_config = {name: value for base in bases for name, value in base.model_config.items()} | config
        cls._validators = {name: value for base in bases for name, value in base._validators.items()}
        cls._validators |= {name: value for name, value in own.items() if isinstance(value, _Validator)}
        inherited = {name: info for base in bases for name, info in base.model_fields.items()}
        cls.model_fields = {
            name: field_of(annotation, own.get(name, inherited.get(name, MISSING)))
            for name, annotation in declared_in(cls).items()
            if not name.startswith("_") and shape_of(annotation).origin is not typing.ClassVar
        }

    def __init__(self, /, **data: Any) -> None:
        self._fill(data)

    @classmethod
    def model_validate(cls, data: Any) -> Self:
        if isinstance(data, cls):
            return data
        model = cls.__new__(cls)
        model._fill(data)
        return model

    @classmethod
    def model_validate_json(cls, text: str | bytes) -> Self:
        try:
            data = exact.loads(text)
        except ValueError as error:
            raise ValidationError(cls.__name__, [ConversionError("JSON", str(error))]) from None
        return cls.model_validate(data)

    @classmethod
    def model_rebuild(cls) -> None:
        """Has nothing to do: postponed annotations are read when they are used."""

    @classmethod
    def model_json_schema(cls, **_: Any) -> Json:
        raise NotImplementedError("Loupe's pydantic does not have model_json_schema; the Schema pane shows the schema")

    def _applying(self, mode: str, field: str | None) -> list[Callable[..., Any]]:
        return [
            validator.function
            for validator in self._validators.values()
            if validator.mode == mode
            and (bool({field, "*"} & set(validator.fields)) if field else not validator.fields)
        ]

    def _fill(self, data: Any) -> None:
        cls = type(self)
        try:
            for validate in self._applying("before", None):
                data = validate(cls, data)
            if not isinstance(data, Mapping):
                raise ValueError(f"{data!r:.80} is not an object")
            if problems := self._fill_fields(dict(data)):
                raise ValidationError(cls.__name__, problems)
            for validate in self._applying("after", None):
                validate(self)
        except ValidationError:
            raise
        except (ValueError, AssertionError) as error:
            raise ValidationError(cls.__name__, [ConversionError(cls.__name__, str(error))]) from None

    def _fill_fields(self, data: Json) -> list[ConversionError]:
        values: Json = {}
        problems = []
        given = vars(self)["model_fields_set"] = set()
        for name, info in self.model_fields.items():
            value = data.pop(info.alias or name, MISSING)
            if value is MISSING and self.model_config.get("populate_by_name"):
                value = data.pop(name, MISSING)
            try:
                if value is MISSING:
                    values[name] = convert_member(info, value, name)
                    continue
                given.add(name)
                value = convert_member(info, self._validated("before", value, ValidationInfo(values, name)), name)
                values[name] = self._validated("after", value, ValidationInfo(values, name))
            except (ValueError, AssertionError) as error:
                problems.append(error if isinstance(error, ConversionError) else ConversionError(name, str(error)))
        if self.model_config.get("extra") == "forbid":
            problems += [ConversionError(name, "is not a field") for name in data]
        vars(self).update(data | values if self.model_config.get("extra") == "allow" else values)
        return problems

    def _validated(self, mode: str, value: Any, info: ValidationInfo) -> Any:
        for validate in self._applying(mode, info.field_name):
            value = validate(*(type(self), value, info)[: validate.__code__.co_argcount])
        return value

    def model_dump(
        self,
        *,
        mode: str = "python",
        include: Any = None,
        exclude: Any = (),
        by_alias: bool = False,
        exclude_none: bool = False,
        exclude_unset: bool = False,
    ) -> Json:
        def dump(value: Any) -> Any:
            if isinstance(value, BaseModel):
                return value.model_dump(by_alias=by_alias, exclude_none=exclude_none, exclude_unset=exclude_unset)
            if type(value) in (list, tuple):
                return type(value)(map(dump, value))
            return {key: dump(item) for key, item in value.items()} if isinstance(value, dict) else value

        dumped = {}
        for name, value in self:
            info = self.model_fields.get(name, FieldInfo())
            unset = name in self.model_fields and name not in vars(self)["model_fields_set"]
            unwanted = info.exclude or name in exclude or (include is not None and name not in include)
            if not (unwanted or (exclude_none and value is None) or (exclude_unset and unset)):
                dumped[info.alias or name if by_alias else name] = dump(value)
        plain: Json = json.loads(json.dumps(to_plain(dumped), default=str)) if mode == "json" else dumped
        return plain

    def model_dump_json(self, *, indent: int | None = None, **options: Any) -> str:
        separators = None if indent else (",", ":")
        return json.dumps(
            self.model_dump(mode="json", **options), indent=indent, separators=separators, ensure_ascii=False
        )

    def model_copy(self, *, update: Json | None = None, deep: bool = False) -> Self:
        copied = copy.deepcopy(self) if deep else copy.copy(self)
        vars(copied).update(update or {})
        return copied

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((name, value) for name, value in vars(self).items() if name[0] != "_" and name != "model_fields_set")

    def __setattr__(self, name: str, value: Any) -> None:
        if self.model_config.get("frozen"):
            raise ValidationError(type(self).__name__, [ConversionError(name, "cannot be set on a frozen model")])
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseModel) and type(other) is type(self) and list(self) == list(other)

    def __hash__(self) -> int:
        if not self.model_config.get("frozen"):
            raise TypeError(f"{type(self).__name__} is not frozen, so it has no hash")
        return hash(tuple(self))

    def __str__(self) -> str:
        return " ".join(f"{name}={value!r}" for name, value in self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self)})"
