"""The packages that come with the site, which are downloaded when they are first imported.

web/build/python-packages.ts says how they are divided into archives.
"""

import ast
import contextlib
import gc
import importlib.abc
import importlib.util
import json
import marshal
import os
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourcelessFileLoader
from pathlib import Path

from loupe.browser import absent
from loupe.runner import host, imports

ROOT = "/packages"
# The archive with every package's metadata, and the bytecode of the standard modules that they import.
COMMON = ".common"

# Set by the sandbox. It unpacks the archives of these names under ROOT.
_download: Callable[[str], Awaitable[None]]
_archives: set[str] = set()
# For some modules, the packages that importing them imports.
_needs: dict[str, list[str]] = {}
_unpacked: set[str] = set()
# What those archives leave to others, and what they hold of the standard library.
_left_out: set[str] = set()
_standard: set[str] = set()


def install() -> None:
    at = sys.meta_path.index(PathFinder)
    sys.meta_path[at:at] = [absent.Finder(), _Finder()]


def start(index: str, download: Callable[[str], Awaitable[None]]) -> None:
    global _download
    _download, listed = download, json.loads(index)
    _archives.update(listed["archives"])
    _needs.update(listed["needs"])
    os.makedirs(ROOT)
    sys.path.append(ROOT)


def is_shipped(module: str) -> bool:
    return module.partition(".")[0] in _archives


async def load(modules: Iterable[str]) -> None:
    """Downloads, all at once, what importing these modules is known to need."""
    modules = list(filter(is_shipped, modules))
    if host.current.can_wait():
        await _unpack(
            {name for entry in _needs for module in modules if _within(module, entry) for name in _needs[entry]}
        )
        await _unpack({_rest_of(module) for module in modules if module in _left_out})
    else:  # nothing can be fetched in the middle of an import
        packages = {module.partition(".")[0] for module in modules}
        wanted = {name for entry in _needs if entry.partition(".")[0] in packages for name in _needs[entry]}
        await _unpack(wanted | set(map(_rest_of, wanted)) & _archives)


async def preload(statements: Iterable[str]) -> None:
    """Carries out the import statements that name shipped packages. What fails will fail again at its line."""
    wanted = [
        (module, names)
        for statement in statements
        for module, names in _imports_of(statement)
        if is_shipped(module) and not imports.is_provided(module.partition(".")[0])
    ]
    with contextlib.suppress(ImportError):
        await load(name for module, names in wanted for name in (module, *(f"{module}.{name}" for name in names)))
        gc.disable()  # imports make little garbage, and a great many objects to look through
        for module, names in wanted:
            with contextlib.suppress(Exception):
                absent.forget()
                __import__(module, fromlist=names)
        gc.enable()


def _imports_of(statement: str) -> list[tuple[str, list[str]]]:
    with contextlib.suppress(SyntaxError):
        match ast.parse(statement).body:
            case [ast.Import(names=aliases)]:
                return [(alias.name, []) for alias in aliases]
            case [ast.ImportFrom(module=str(module), names=aliases, level=0)]:
                return [(module, [alias.name for alias in aliases])]
    return []


def _within(module: str, package: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _rest_of(module: str) -> str:
    return f"{module.partition('.')[0]}.rest"


async def _unpack(archives: set[str]) -> None:
    if not (missing := archives and {COMMON, *archives} - _unpacked):
        return
    try:
        await _download(json.dumps(sorted(missing)))
    except Exception as error:
        raise ImportError(str(error).removeprefix("Error: ")) from None
    _unpacked.update(missing)
    if COMMON in missing:
        _standard.update(os.listdir(f"{ROOT}/.standard"))
    for archive in missing:
        if (listed := Path(ROOT, ".rest", archive)).exists():
            _left_out.update(listed.read_text().split())
    for finder in sys.path_importer_cache.values():
        if isinstance(finder, FileFinder):
            finder.invalidate_caches()


def _require(module: str, archives: set[str]) -> None:
    if archives <= _unpacked:
        return
    if not host.current.can_wait():
        message = f"this browser lacks JSPI, so {module} can be loaded only if the source has `import {module}`"
        raise ImportError(message, name=module)
    host.current.wait(_unpack(archives))


class _Finder(importlib.abc.MetaPathFinder):
    """Puts a module's files in place for PathFinder, which comes next."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name in _standard:
            return _compiled_standard(name)
        if path is None and is_shipped(name) and not getattr(PathFinder.find_spec(name), "origin", None):
            _require(name, set(_needs[name]))
        elif path and name in _left_out and any(folder.startswith(ROOT) for folder in path):
            _require(name, {_rest_of(name)})
        return None


def _compiled_standard(name: str) -> ModuleSpec | None:
    """Pyodide's standard library is source, which each runner would have to compile."""
    if os.path.exists(f"{host.current.root}/{name}.py"):
        return None
    compiled = f"{ROOT}/.standard/{name}"
    source = marshal.loads(Path(compiled).read_bytes()[16:]).co_filename
    folders = [os.path.dirname(source)] if source.endswith("/__init__.py") else None
    loader = SourcelessFileLoader(name, compiled)
    return importlib.util.spec_from_file_location(name, source, loader=loader, submodule_search_locations=folders)
