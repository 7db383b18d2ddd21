"""Declares a script's plain functions as one framework would, for the engine to compare."""

import importlib.metadata
import inspect
from typing import Any

from loupe.runner import errors, execution, frameworks, host
from loupe.runner.link import Json
from loupe.runner.signature import signature_of


async def declare(functions: dict[str, Any], through: str) -> Json:
    """Takes functions by the names of their tools, and returns a protocol.RunCall."""
    framework = next((known for known in frameworks.installed() if known.id == through), None)

    def describe() -> Json:
        tools = []
        for key, function in functions.items():
            name = getattr(inspect.unwrap(function), "__name__", key)
            try:
                described = {"definition": framework.adopt(function)} if framework else signature_of(function, name)[0]
            except ImportError as missing:
                execution.report("error", errors.summary(missing), 0)
                return {"declaration": {}}
            except Exception as error:
                execution.report("error", f"{name}: {errors.summary(error)}", frameworks.line_of(function))
            else:
                tools.append({**described, "function": key})
        version = importlib.metadata.version(framework.distribution) if framework and tools else ""
        return {"declaration": {"tools": tools}, "version": version}

    return await host.current.call(describe)
