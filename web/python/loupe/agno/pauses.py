"""The calls that a paused run waits on, and the script's decisions about them."""

import copy
from dataclasses import dataclass
from typing import Any

from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.plain import to_plain

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


@dataclass
class UserInputField:
    name: str
    field_type: type = str
    description: str | None = None
    value: Any = None


@dataclass
class ToolExecution:
    tool_call_id: str
    tool_name: str
    tool_args: Json
    result: str | None = None
    tool_call_error: bool = False
    requires_confirmation: bool = False
    confirmed: bool | None = None
    confirmation_note: str | None = None
    requires_user_input: bool = False
    answered: bool = False
    external_execution_required: bool = False

    def __post_init__(self) -> None:
        self._asked = copy.deepcopy(self.tool_args)
        self._fields: list[UserInputField] | None = None
        self._fields_seen = False

    @classmethod
    def of(cls, call: Json) -> "ToolExecution":
        """Takes a pending call, or the event with which one starts."""
        execution = cls(call["call_id"], call["name"], exact.loads(call.get("arguments_json", "{}")))
        execution.requires_confirmation = call.get("kind") == "confirmation"
        execution.external_execution_required = call.get("kind") == "external_execution"
        if call.get("kind") == "user_input":
            execution.requires_user_input = True
            execution._fields = [
                UserInputField(
                    name, _TYPES.get(of.get("type"), str), of.get("description"), execution.tool_args.get(name)
                )
                for name, of in call["parameters"].get("properties", {}).items()
            ]
        return execution

    @property
    def user_input_schema(self) -> list[UserInputField] | None:
        """A script answers by setting their values, and may find none to set. One that never looks has not answered."""
        self._fields_seen = True
        return self._fields

    def decision(self) -> Json | None:
        if self.confirmed is False:
            return {"approve": False, "note": self.confirmation_note}
        if self.external_execution_required:
            return None if self.result is None else {"result": _text_of(self.result)}
        if self.result is None and self.tool_args != self._asked:
            raise ValueError(f"Loupe cannot change the tool_args of {self.tool_name}; reject it, or use a pre_hook")
        if self.requires_confirmation and self.confirmed:
            return {"approve": self.confirmed}
        if self.answered or self._fields_seen:
            given = {field.name: field.value for field in self._fields or [] if field.value is not None}
            return {"input": to_plain(given)} if self.requires_user_input else None
        return None


def _text_of(result: Any) -> str:
    return result if isinstance(result, str) else exact.dumps(to_plain(result, what="the result"))


@dataclass
class RunRequirement:
    tool_execution: ToolExecution
    member_agent_name: str | None = None

    @property
    def id(self) -> str:
        return self.tool_execution.tool_call_id

    @property
    def user_input_schema(self) -> list[UserInputField] | None:
        return self.tool_execution.user_input_schema

    @property
    def needs_confirmation(self) -> bool:
        return self.tool_execution.requires_confirmation and self.tool_execution.confirmed is None

    @property
    def needs_user_input(self) -> bool:
        return self.tool_execution.requires_user_input and not self.tool_execution.answered

    @property
    def needs_external_execution(self) -> bool:
        return self.tool_execution.external_execution_required and self.tool_execution.result is None

    def is_resolved(self) -> bool:
        return not (self.needs_confirmation or self.needs_user_input or self.needs_external_execution)

    def confirm(self) -> None:
        self.tool_execution.confirmed = True

    def reject(self, note: str | None = None) -> None:
        self.tool_execution.confirmed, self.tool_execution.confirmation_note = False, note

    def provide_user_input(self, values: Json) -> None:
        fields = {field.name: field for field in self.user_input_schema or []}
        for name, value in values.items():
            if name not in fields:
                raise ValueError(f"there is no field {name}; the fields are: {', '.join(fields)}")
            fields[name].value = value
        self.tool_execution.answered = True

    def set_external_execution_result(self, result: str) -> None:
        self.tool_execution.result = result
