"""An agent's output_schema: a type, or a JSON Schema as a dict."""

import contextlib
import json
from typing import Any

from loupe.agno.outputs import RunOutput
from loupe.agno.settings import Settings
from loupe.runner.link import Json
from loupe.runner.typesystem.convert import convert


def declare(output_schema: Any) -> tuple[Any, Json]:
    """Returns the setting as a project has it, and the type that it names."""
    if output_schema is None or isinstance(output_schema, dict):
        return output_schema, {}
    name = getattr(output_schema, "__name__", "Answer")
    return name, {name: output_schema}


def parse(output: RunOutput, agent: Settings, output_schema: Any) -> None:
    """Makes objects of the answers of a run and of its members, which the engine has checked."""
    if output_schema is not None and agent.parse_response and isinstance(output.content, str):
        # The result of a tool that ends the run may be any text. As in Agno, it then stays text.
        with contextlib.suppress(ValueError, TypeError):
            value = json.loads(output.content)
            is_schema = isinstance(output_schema, dict)
            output.content = value if is_schema else convert(output_schema, value, "the answer")
            output.content_type = type(output.content).__name__
    for response in output.member_responses:
        if member := next((member for member in agent.members if member.name == response.agent_name), None):
            parse(response, member, member.output_schema)
