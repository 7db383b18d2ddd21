"""The types that an agent's answer may be asked to have."""

from collections.abc import Callable
from typing import Any

from loupe.runner import execution
from loupe.runner.link import Json
from loupe.runner.signature import signature_of


def types_of(owner: execution.Owner, own: Json | None = None) -> Json:
    """Returns the types of a protocol.Declaration: the script's classes, the project's choice, and an agent's `own`."""
    script = execution.current()
    values = vars(script.module).copy()
    classes = (name for name, value in values.items() if isinstance(value, type) and value.__module__ == "__main__")
    wanted = {name: values[name] for name in script.output_types if name in values} | (own or {})
    return dict.fromkeys(classes) | {name: _declare(name, annotation, owner) for name, annotation in wanted.items()}


def _declare(name: str, annotation: Any, owner: execution.Owner) -> Json:
    script = execution.current()
    check = script.tables["answer checks"].setdefault(f"{name} {id(annotation)}", _taking(annotation))
    described, _ = signature_of(check, name)
    return {"signature": described["signature"], "function": script.name_handle(execution.Handle(check, owner))}


def _taking(annotation: Any) -> Callable[[Any], None]:
    def check_answer(answer: Any) -> None:
        """Calling it converts the argument, which runs the type's own validators."""

    check_answer.__annotations__ = {"answer": annotation}
    return check_answer
