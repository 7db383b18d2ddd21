"""Packages that shipped ones import without needing them for tools. Most are compiled, with no build for the sandbox.

The build uses this file on its own, so it imports nothing of Loupe's.
"""

import importlib.abc
import importlib.machinery
import sys
import types
from typing import Any, NoReturn

# Each with the packages that cannot be imported without it. For any other importer it is simply missing.
_NEEDED_BY = {
    "PIL": {"smolagents"},
    "cryptography": {"fastmcp", "key_value", "mcp"},
    "joserfc": {"fastmcp"},
    "meteorjson": {"langgraph_sdk"},
    "ormsgpack": {"langgraph"},
    "tiktoken": {"langchain_openai"},
    "watchfiles": {"fastmcp"},
    "zstandard": {"langsmith"},
}
# Large packages that others import in case they are wanted. They are loaded when they are used.
_DEFERRED_FOR = {"numpy": {"langchain_core"}}
# The files through which an import passes: Python's own, and those of the runner or the build.
_MACHINERY = ("<frozen ", "/lib/", "/runner/", "/build/")


def is_native(package: str) -> bool:
    return package in _NEEDED_BY


def refusal(package: str) -> str:
    return f"{package} has compiled code that cannot run in the browser, so run this with `loupe run --python`"


class _Unusable(type):
    """Its classes can be named in imports, annotations, bases and flags. To call one is an error."""

    def __getattr__(cls, name: str) -> Any:
        return _member(cls, cls.__module__, name)

    def __call__(cls, *_: object, **__: object) -> NoReturn:
        raise ImportError(refusal(cls.__module__.partition(".")[0]))


def _member(owner: object, module: str, name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    setattr(owner, name, made := _Unusable(name, (Exception,), {"__module__": module}))  # for `except` to name it
    return made


class _Module(types.ModuleType):
    def __getattr__(self, name: str) -> type:
        return _member(self, self.__name__, name)


class _Deferred(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__file__":  # inspect asks every module for it
            raise AttributeError(name)
        if type(sys.modules.get(self.__name__)) is _Deferred:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> importlib.machinery.ModuleSpec | None:
        package = name.partition(".")[0]
        if is_native(package) and (path is not None or _importer() in _NEEDED_BY[package]):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        if name in _DEFERRED_FOR and _importer() in _DEFERRED_FOR[name]:
            return importlib.machinery.ModuleSpec(name, self)
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        module.__class__ = _Deferred if module.__name__ in _DEFERRED_FOR else _Module


def _importer() -> str:
    """The package whose import statement is being carried out."""
    frame: types.FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(_MACHINERY):
        if frame.f_code is _Deferred.__getattr__.__code__:
            return ""
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).partition(".")[0] if frame else ""


def forget() -> None:
    """Takes the replacements out of sight, so that a script's own import of one fails at its line."""
    for name in [name for name, module in sys.modules.items() if type(module) in (_Module, _Deferred)]:
        del sys.modules[name]
