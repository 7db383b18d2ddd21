"""The calls that a paused run waits on, and the script's decisions about them."""

import json
from dataclasses import dataclass
from typing import Any

from loupe.runner.link import Json
from loupe.typesystem.plain import to_plain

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
    user_input_schema: list[UserInputField] | None = None
    answered: bool = False
    external_execution_required: bool = False

    @classmethod
    def of(cls, call: Json) -> "ToolExecution":
        """Takes a pending call, or the event with which one starts."""
        execution = cls(call["call_id"], call["name"], json.loads(call.get("arguments_json", "{}")))
        execution.requires_confirmation = call.get("kind") == "confirmation"
        execution.external_execution_required = call.get("kind") == "external_execution"
        if call.get("kind") == "user_input":
            execution.requires_user_input = True
            execution.user_input_schema = [
                UserInputField(
                    name, _TYPES.get(of.get("type"), str), of.get("description"), execution.tool_args.get(name)
                )
                for name, of in call["parameters"].get("properties", {}).items()
            ]
        return execution

    def decision(self) -> Json | None:
        if self.confirmed is False or (self.confirmed and self.requires_confirmation):
            return {"approve": self.confirmed, "note": self.confirmation_note}
        if self.requires_user_input:
            given = {field.name: field.value for field in self.user_input_schema or [] if field.value is not None}
            return {"input": to_plain(given)}
        if self.external_execution_required and self.result is not None:
            return {"result": self.result if isinstance(self.result, str) else json.dumps(to_plain(self.result, str))}
        return None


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
        for field in self.user_input_schema or []:
            field.value = values.get(field.name, field.value)
        self.tool_execution.answered = True

    def set_external_execution_result(self, result: str) -> None:
        self.tool_execution.result = result
