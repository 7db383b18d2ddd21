"""Runs in Pyodide. Follows the imports of python-imports.txt, and keeps what Python compiles for them.

Its `result` has the bytecode by path, and for each listed module the packages that it imports.
"""

import ast
import builtins
import functools
import gc
import importlib.util
import marshal
import os
import re
import sys
import zipimport
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from pathlib import Path

import absent

ROOT = "/packages"
# These only gather names from thousands of modules, of which a program uses few. So each is imported on first use.
GATHERERS = re.compile(rf"{ROOT}/((openai|anthropic)/types(/\w+)*|langgraph_sdk)/__init__\.py")
ON_FIRST_USE = """
def __getattr__(name):
    from importlib import import_module
    if name in _gathered:
        module, member = _gathered[name]
        globals()[name] = getattr(import_module(module, __name__), member)
        return globals()[name]
    if any(module == f".{name}" for module, _ in _gathered.values()):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

def __dir__():
    return sorted({*globals(), *_gathered})
"""

compiled = {}
graph = defaultdict(set)


def gathering_on_use(source):
    tree, gathered = ast.parse(source), {}
    for node in list(tree.body):
        if isinstance(node, ast.ImportFrom) and node.module not in (None, "__future__") and node.names[0].name != "*":
            gathered |= {name.asname or name.name: ("." * node.level + node.module, name.name) for name in node.names}
            tree.body.remove(node)
    return f"{ast.unparse(tree)}\n_gathered = {gathered}\n__all__ = list(_gathered)\n{ON_FIRST_USE}"


def compile_and_keep(path, source):
    source = gathering_on_use(source) if GATHERERS.fullmatch(path) else source
    compiled[path] = compile(source, path, "exec", dont_inherit=True)
    return compiled[path]


def note(module):
    """Notes a module as needed by the one whose top-level code is running."""
    frame = sys._getframe()
    while frame.f_back and (frame.f_code.co_name != "<module>" or "__file__" not in frame.f_globals):
        frame = frame.f_back
    graph[frame.f_globals["__name__"]].add(module)


class Watcher:
    def find_spec(self, name, path=None, target=None):
        note(name)


def watched_import(name, globals=None, locals=None, fromlist=(), level=0, real=builtins.__import__):
    module = real(name, globals, locals, fromlist, level)
    note(module.__name__ if level else name)
    for member in fromlist or ():
        if f"{module.__name__}.{member}" in sys.modules:
            note(f"{module.__name__}.{member}")
    return module


def file_of(module):
    return str(getattr(sys.modules.get(module), "__dict__", {}).get("__file__"))


def packages_for(entry):
    seen, waiting = set(), [entry]
    while waiting:
        if (module := waiting.pop()) not in seen and module in sys.modules:
            seen.add(module)
            waiting += [*graph[module], module.rpartition(".")[0]]
    return sorted({module.partition(".")[0] for module in seen if file_of(module).startswith(ROOT)})


def bytecode(code):
    """A .pyc file that Python takes without a look at its source."""
    return importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8) + marshal.dumps(code)


SourceFileLoader.source_to_code = lambda _, data, path, *__, **___: compile_and_keep(path, data)
zipimport._compile_source = functools.cache(compile_and_keep)  # it asks twice for each module
gc.disable()
sys.dont_write_bytecode = True
sys.path.append(ROOT)
sys.meta_path[:] = [Watcher(), absent.Finder(), *sys.meta_path]
builtins.__import__ = watched_import

entries = set()
for line in Path("/build/imports.txt").read_text().splitlines():
    if line.startswith("import "):
        entries.add(entry := line.split()[1].rstrip(";"))
        exec(line, {"__name__": entry, "__file__": ""})
        absent.forget()

modules = {
    file_of(name): module.__spec__.name for name, module in list(sys.modules.items()) if file_of(name) in compiled
}
entries |= {name for file, name in modules.items() if file.startswith(ROOT) and "." not in name}
paths = {file: f".standard/{name}" for file, name in modules.items()} | {
    file: os.path.relpath(importlib.util.cache_from_source(file), ROOT) for file in compiled if file.startswith(ROOT)
}
result = {
    "needs": {name: packages_for(name) for name in sorted(entries)},
    "bytecode": {paths[file]: bytecode(code) for file, code in compiled.items() if file in paths},
}
