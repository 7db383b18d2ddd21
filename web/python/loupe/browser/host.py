"""The sandbox as a Host, and the entry points that web/src/sandbox/python-runner.ts calls."""

import asyncio
import errno
import importlib
import os
import random
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from pyodide.ffi import can_run_sync, run_sync

from loupe import adapters
from loupe.browser import absent, duckduckgo, loop, packages, patches, wheels, workspace
from loupe.browser.network import sockets
from loupe.runner import imports, server, task
from loupe.runner.host import Host, T, outcome_of
from loupe.runner.imports import Exports
from loupe.runner.patches import on_import
from loupe.runner.typesystem import exact


class _CannotWait(BaseException):
    """Carries the coroutine of a script's asyncio.run out to where it can be awaited."""


class Sandbox(Host):
    """One thread and one event loop, on which plain functions wait through JavaScript Promise Integration."""

    root = workspace.ROOT
    file = f"{root}/main.py"
    port: Callable[[str], None]

    def send(self, message: str) -> None:
        self.port(message)

    async def call(self, function: Callable[[], Any]) -> Any:
        try:
            with loop.unseen():
                return function()
        except _CannotWait as handed:
            return handed.args[0]

    def can_wait(self) -> bool:
        return bool(can_run_sync())

    def wait(self, work: Awaitable[T]) -> T:
        if not self.can_wait():
            if asyncio.iscoroutine(work):
                work.close()
            raise RuntimeError("this browser lacks JSPI, so a plain function cannot wait; use async def and await")
        seen = asyncio._get_running_loop()
        outcome: Callable[[], T] = run_sync(outcome_of(work))
        asyncio._set_running_loop(seen)
        return outcome()

    def run_coroutine(self, main: Any, **_loop_options: Any) -> Any:
        """Stands for asyncio.run, since the one loop is already running."""
        if not self.can_wait() and task.current().is_script:
            raise _CannotWait(main)
        return self.wait(main)

    async def prepare(self, statements: list[str]) -> None:
        _reset_environment()
        sys.stdout = sys.stderr = task.console()  # a package may keep hold of them
        await packages.preload(statements)

    async def load(self, modules: list[str]) -> None:
        await packages.load(modules)

    def reset(self) -> None:
        workspace.enter()
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(self.root):
                del sys.modules[name]
        absent.forget()
        importlib.invalidate_caches()
        _reset_environment()

    async def pull(self) -> None:
        await workspace.pull(task.current())
        wheels.install(workspace.stamps)

    async def push(self) -> None:
        await workspace.push(task.current())

    def explain(self, error: BaseException) -> str:
        text = str(error)
        if isinstance(error, ModuleNotFoundError) and error.name:
            return _why_missing(error.name)
        if isinstance(error, MemoryError) and not text:  # the parser's says that the source is too complex
            return "a runner may use 512 MB"
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            return f"{text}; the limit of a file in the workspace is 50 MB"
        if isinstance(error, KeyError) and text.endswith(("_KEY'", "_TOKEN'")):
            return f"{text}; the sandbox has no environment variables, and the model's key is set on the page"
        return text


def _reset_environment() -> None:
    os.environ.clear()
    os.environ.update(patches.ENVIRONMENT, HOME=workspace.ROOT)


def _why_missing(module: str) -> str:
    package = module.partition(".")[0]
    if package in wheels.refusals:
        return wheels.refusals[package]
    if absent.is_native(package):
        return absent.refusal(package)
    if imports.is_provided(package) or package in sys.stdlib_module_names:
        return f"Loupe has no module {module} in the browser"
    if package != module:
        return f"{package} has no module {module}"
    return (
        f"Loupe has no module {module}: add its wheel under Files if it is pure Python, "
        "or else run this with `loupe run --python`"
    )


_sandbox = Sandbox()


def prepare() -> None:
    """Does what need not wait for a sandbox. The build runs it before it takes the memory snapshot."""
    server.prepare(_sandbox, adapters.discover())
    imports.provide({r"(duckduckgo_search|ddgs)(\.exceptions)?": Exports((duckduckgo,))})
    packages.install()
    on_import(patches.AFTER_IMPORT)
    sockets.patch_standard_library()
    loop.install(_sandbox.run_coroutine)
    # Pyodide formats each exception that crosses run_sync by printing it, which is not the user's output.
    sys.excepthook = lambda _, error, __: traceback.print_exception(error, file=sys.__stderr__)


def start(
    send: Callable[[str], None],
    take_refused: Callable[[], Iterable[int]],
    index: str,
    download: Callable[[str], Awaitable[None]],
) -> Callable[[str], None]:
    """Returns the function that takes the engine's messages."""
    random.seed()  # or every runner would draw the snapshot's numbers
    _sandbox.port, workspace.take_refused = send, take_refused
    packages.start(index, download)
    return lambda message: server.receive(exact.loads(message))
