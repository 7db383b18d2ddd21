"""Executes the source as __main__."""

import ast
import asyncio
import importlib
import inspect
import linecache
import os
import sys
from typing import Any

from loupe.framework import runs
from loupe.framework.agent import Agent
from loupe.framework.tools import Function
from loupe.runner import errors, execution, imports, link, source, task, workspace
from loupe.runner.execution import Execution, Stopped, report
from loupe.runner.link import Json

_NO_JSPI = "This browser lacks JSPI, so the script stops at its first run call, and only that call is made."


async def execute(request: Json) -> Json:
    """Returns the run call that the engine has yet to make, if there is one, and the diagnostics."""
    script = execution.begin(request["model_id"], request["stop"] or not link.can_wait(), request["built_in"])
    _reset_interpreter(script)
    await workspace.pull(task.current.get())
    try:
        await _run(script, request["code"])
    except Stopped:
        if not link.can_wait():
            report("warning", _NO_JSPI, 0)
    except SystemExit as stop:
        if stop.code:
            _report_failure(script, stop)
    except Exception as error:
        _report_failure(script, error)
    if not script.faults():
        await asyncio.gather(*script.runs, return_exceptions=True)

    call: Json = {"declaration": {}}
    if script.declared:
        call = script.declared
    elif script.main_agent is None:
        try:
            call = runs.prepare(script.agents[-1] if script.agents else Agent(tools=_loose_tools(script)), None, {})
        except Exception as error:
            _report_failure(script, error)
    call["declaration"]["diagnostics"] = script.diagnostics
    return call


def _reset_interpreter(script: Execution) -> None:
    """The runner that declares the source while it is typed executes one version after another."""
    workspace.enter()
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(workspace.ROOT):
            del sys.modules[name]
    importlib.invalidate_caches()
    os.environ.clear()
    os.environ["HOME"] = workspace.ROOT
    sys.stdout = sys.stderr = task.Console()
    sys.argv = [os.path.basename(source.FILENAME)]
    script.module.__file__ = source.FILENAME
    sys.modules["__main__"] = script.module


async def _run(script: Execution, code: str) -> None:
    tree, code, removed = source.parse(code)
    if removed:
        report("hint", f"The pasted code has {' and '.join(removed)}, which Loupe reads past.", 0)
    script.index(tree)
    linecache.cache[source.FILENAME] = (len(code), None, code.splitlines(keepends=True), source.FILENAME)
    imports.check_deferred(script.definitions.values())
    compiled = compile(tree, source.FILENAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    try:
        rest = eval(compiled, vars(script.module))
    except _CannotWait as handed:
        rest = handed.args[0]
    if inspect.iscoroutine(rest):
        await rest


class _CannotWait(BaseException):
    """Carries the coroutine of a script's asyncio.run out to where it can be awaited."""


def run_coroutine(main: Any, **_loop_options: Any) -> Any:
    """Stands for asyncio.run. There is one loop, and it is already running."""
    if not link.can_wait() and task.current.get().is_script:
        raise _CannotWait(main)
    return link.wait(main)


def _report_failure(script: Execution, error: BaseException) -> None:
    if script.declared:
        return  # it came from the clean-up after the script was stopped
    if script.misled:
        message = f"The schema is read without network or input, so the script stopped here: {errors.summary(error)}"
        report("warning", message, *errors.position(error))
    else:
        report("error", errors.explain(error), *errors.position(error))


def _loose_tools(script: Execution) -> list[object]:
    """The tools of a script with no agent: its @tool functions or, with none, its public functions."""
    names = vars(script.module)
    decorated = [value for value in names.values() if isinstance(value, Function)]
    public = [
        value
        for name, value in names.items()
        if callable(value) and not name.startswith("_") and inspect.isfunction(inspect.unwrap(value))
        if getattr(value, "__module__", None) == "__main__"
    ]
    return list(dict.fromkeys(decorated or public))
