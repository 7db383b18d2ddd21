"""Changes a real package as it is imported, so that a script which never imports it pays nothing."""

import functools
import importlib.abc
import importlib.machinery
import sys
from collections.abc import Callable
from typing import Any

Patch = Callable[[Any], object]

_patches: dict[str, Patch] = {}


def on_import(patches: dict[str, Patch]) -> None:
    """Takes functions by the name of the module that each is given, once it has been executed."""
    _patches.update(patches)
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def around(holder: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Puts the decorated function in the place of a function or method, which it gets as its first argument."""
    original = getattr(holder, name)

    def replace(wrapper: Callable[..., Any]) -> None:
        setattr(holder, name, functools.wraps(original)(lambda *args, **options: wrapper(original, *args, **options)))

    return replace


class _Finder(importlib.abc.MetaPathFinder):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if name not in _patches:
            return None
        others = sys.meta_path[sys.meta_path.index(self) + 1 :]
        if spec := next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None):
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader(importlib.abc.Loader):
    def __init__(self, real: Any) -> None:
        self._real = real

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        _patches[module.__name__](module)
