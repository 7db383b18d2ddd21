"""Serves Loupe's modules under the names that scripts import, and names what it lacks."""

import ast
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import re
import sys
import types
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from loupe.framework import (
    agent,
    approvals,
    builtin,
    context,
    exceptions,
    knowledge,
    logs,
    media,
    models,
    outputs,
    sessions,
    tools,
)
from loupe.libraries import aiohttp, dotenv, duckduckgo, httpx, pydantic, requests, rich
from loupe.runner import errors
from loupe.runner.execution import report


@dataclass(frozen=True)
class _Exports:
    """The public names of some modules. `other` may find a name that they lack."""

    modules: tuple[types.ModuleType, ...] = ()
    other: Callable[[str], Any] = lambda _: None

    def names(self) -> dict[str, Any]:
        return {name: getattr(module, name) for module in self.modules for name in module.__all__}


_FRAMEWORK = (agent, context, exceptions, knowledge, logs, media, outputs, tools)
_TOOLS = _Exports((*_FRAMEWORK, builtin), builtin.named)

# For each pattern of module names, the first that matches, where to look up an imported name.
_MODULES: dict[str, _Exports] = {
    r"(agno|kern)\.models(\.\w+)*": _Exports(_FRAMEWORK, models.named),
    r"(agno|kern)\.db(\.\w+)*": _Exports(other=sessions.database_named),
    r"(agno|kern)\.tools(\.\w+)*": _TOOLS,
    r"(agno|kern)\.approval(\.\w+)?": _Exports((approvals,)),
    r"(agno|kern)\.utils": _Exports(),
    r"(agno|kern)(\.(agent|team|run|knowledge)(\.\w+)?|\.(media|exceptions|utils\.log|utils\.pprint))?": _Exports(
        _FRAMEWORK
    ),
    r"praisonaiagents(\.agent|\.tools(\.(resolver|registry|decorator))?)?|praisonai_tools": _TOOLS,
    r"pydantic(\.fields)?": _Exports((pydantic,)),
    r"httpx": _Exports((httpx,)),
    r"requests(\.exceptions)?": _Exports((requests,)),
    r"aiohttp": _Exports((aiohttp,)),
    r"duckduckgo_search|ddgs": _Exports((duckduckgo,)),
    r"rich(\.(console|prompt|pretty|panel|markdown|table|text|json))?": _Exports((rich,)),
    r"dotenv": _Exports((dotenv,)),
    r"typing_extensions": _Exports((typing,)),
}
# Attributes that are modules, as in `from agno.utils import pprint`.
_SUBMODULES = re.compile(r"(agno|kern)\.utils\.(log|pprint)|requests\.exceptions|praisonaiagents\.tools(\.registry)?")


def _lookup_for(module: str) -> _Exports | None:
    return next((lookup for pattern, lookup in _MODULES.items() if re.fullmatch(pattern, module)), None)


class NotProvided(ImportError):
    """Unlike an AttributeError, it reaches the user with its message through `from … import`."""


class _Facade(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        exports = _lookup_for(self.__name__) or _Exports()
        if name == "__all__":
            return list(exports.names())
        if name.startswith("_"):
            raise AttributeError(name)
        if _SUBMODULES.fullmatch(f"{self.__name__}.{name}"):
            return importlib.import_module(f"{self.__name__}.{name}")
        if (found := exports.names().get(name, exports.other(name))) is None:
            raise NotProvided(f"Loupe's {self.__name__} does not have {name}")
        return found


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if _lookup_for(name) else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return _Facade(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        """A facade has no code."""


def install() -> None:
    sys.meta_path.insert(0, _Finder())


def check_deferred(definitions: Iterable[ast.AST]) -> None:
    """Warns of imports inside functions that will fail when a call reaches them."""
    for definition in definitions:
        for node in ast.walk(definition):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    _check(alias.name, [], node.lineno)
            elif isinstance(node, ast.ImportFrom) and node.module:
                _check(node.module, [alias.name for alias in node.names], node.lineno)


def _check(module: str, names: list[str], line: int) -> None:
    package = module.partition(".")[0]
    try:
        if _lookup_for(package):
            imported = importlib.import_module(module)
            for name in names:
                getattr(imported, name)
        elif package not in sys.modules and importlib.util.find_spec(package) is None:
            raise ModuleNotFoundError
    except NotProvided as missing:
        report("warning", f"{missing}.", line)
    except ModuleNotFoundError:
        report("warning", f"{errors.missing_module(module)}.", line)
