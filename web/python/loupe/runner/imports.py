"""Serves Loupe's modules under the names that scripts import, and names what it lacks."""

import ast
import contextlib
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import re
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from loupe.runner import host
from loupe.runner.execution import report


@dataclass(frozen=True)
class Exports:
    """The public names of some modules. `other` may find a name that they lack."""

    modules: tuple[types.ModuleType, ...] = ()
    other: Callable[[str], Any] = lambda _: None
    # Attributes that are modules, as in `import requests; requests.exceptions`.
    submodules: tuple[str, ...] = ()

    def names(self) -> dict[str, Any]:
        return {name: getattr(module, name) for module in self.modules for name in module.__all__}


_provided: dict[str, Exports] = {}


def provide(modules: dict[str, Exports]) -> None:
    """Takes patterns of module names. These come before any real package of the same name."""
    _provided.update(modules)
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


_real: dict[str, types.ModuleType] = {}


@contextlib.contextmanager
def real(package: str) -> Iterator[None]:
    """Lets imports reach the real package, whose modules are kept apart from those that Loupe provides."""

    def take_out() -> dict[str, types.ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == package}

    patterns, own = _provided.copy(), take_out()
    _provided.clear()
    sys.modules.update(_real)
    try:
        yield
    finally:
        _real.update(take_out())
        _provided.update(patterns)
        sys.modules.update(own)


def is_provided(module: str) -> bool:
    return _lookup_for(module) is not None


def _lookup_for(module: str) -> Exports | None:
    return next((lookup for pattern, lookup in _provided.items() if re.fullmatch(pattern, module)), None)


class NotProvided(ImportError):
    """Unlike an AttributeError, it reaches the user with its message through `from … import`."""


class _Facade(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        exports = _lookup_for(self.__name__) or Exports()
        if name == "__all__":
            return list(exports.names())
        if name.startswith("_"):
            raise AttributeError(name)
        if name in exports.submodules:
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
            raise ModuleNotFoundError(f"No module named {module!r}", name=module)
    except NotProvided as missing:
        report("warning", f"{missing}.", line)
    except ModuleNotFoundError as missing:
        report("warning", f"{host.current.explain(missing)}.", line)
