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

Lookup = Callable[[str], Any]


def _exports(*modules: types.ModuleType) -> Lookup:
    names = {name: getattr(module, name) for module in modules for name in module.__all__}
    return names.get


def _either(*lookups: Lookup) -> Lookup:
    return lambda name: next((found for lookup in lookups if (found := lookup(name)) is not None), None)


_FRAMEWORK = _exports(agent, context, exceptions, knowledge, logs, media, outputs, tools)
_TOOLS = _either(_FRAMEWORK, _exports(builtin), builtin.named)

# For each pattern of module names, the first that matches, where to look up an imported name.
_MODULES: dict[str, Lookup] = {
    r"(agno|kern)\.models(\.\w+)*": _either(_FRAMEWORK, models.named),
    r"(agno|kern)\.db(\.\w+)*": sessions.database_named,
    r"(agno|kern)\.tools(\.\w+)*": _TOOLS,
    r"(agno|kern)\.approval(\.\w+)?": _exports(approvals),
    r"(agno|kern)\.utils": _exports(),
    r"(agno|kern)(\.(agent|team|run|knowledge)(\.\w+)?|\.(media|exceptions|utils\.log|utils\.pprint))?": _FRAMEWORK,
    r"praisonaiagents(\.agent|\.tools(\.(resolver|registry|decorator))?)?|praisonai_tools": _TOOLS,
    r"pydantic(\.fields)?": _exports(pydantic),
    r"httpx": _exports(httpx),
    r"requests(\.exceptions)?": _exports(requests),
    r"aiohttp": _exports(aiohttp),
    r"duckduckgo_search|ddgs": _exports(duckduckgo),
    r"rich(\.(console|prompt|pretty|panel|markdown|table|text|json))?": _exports(rich),
    r"dotenv": _exports(dotenv),
    r"typing_extensions": lambda name: getattr(typing, name, None),
}
# Attributes that are modules, as in `from agno.utils import pprint`.
_SUBMODULES = re.compile(r"(agno|kern)\.utils\.(log|pprint)|requests\.exceptions|praisonaiagents\.tools(\.registry)?")


def _lookup_for(module: str) -> Lookup | None:
    return next((lookup for pattern, lookup in _MODULES.items() if re.fullmatch(pattern, module)), None)


class NotProvided(ImportError):
    """Unlike an AttributeError, it reaches the user with its message through `from … import`."""


class _Facade(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if _SUBMODULES.fullmatch(f"{self.__name__}.{name}"):
            return importlib.import_module(f"{self.__name__}.{name}")
        lookup = _lookup_for(self.__name__)
        if lookup is None or (found := lookup(name)) is None:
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
