"""Executes the source as __main__."""

import ast
import asyncio
import inspect
import linecache
import os
import sys
from typing import Any

from loupe.runner import adapter, errors, execution, host, imports, source, task
from loupe.runner.execution import Execution, Stopped, report
from loupe.runner.link import Json

_NO_JSPI = "This browser lacks JSPI, so the script stops at its first run call, and only that call is made."


async def execute(request: Json) -> Json:
    """Returns the run call that the engine has yet to make, if there is one, and the diagnostics."""
    place = host.current
    script = execution.begin(request["model_id"], request["stop"] or not place.can_wait(), request["built_in"] or [])
    place.reset()
    await place.pull()
    try:
        if inspect.iscoroutine(rest := await place.call(lambda: _run(script, request["code"]))):
            await place.drive(rest)
    except Stopped:
        if not place.can_wait():
            report("warning", _NO_JSPI, 0)
    except SystemExit as stop:
        if stop.code:
            _report_failure(script, stop)
    except Exception as error:
        _report_failure(script, error)
    if not script.faults():
        await asyncio.gather(*script.runs, return_exceptions=True)

    call: Json = script.declared or {"declaration": {}}
    if script.main is None:
        try:
            call = await place.call(script.last_agent or (lambda: _without_agent(script)))
        except Exception as error:
            _report_failure(script, error)
    call["declaration"]["diagnostics"] = script.diagnostics
    return call


def _run(script: Execution, code: str) -> Any:
    """Returns a coroutine if the script awaits at its top level."""
    task.current().begin()
    sys.stdout = sys.stderr = task.console()
    sys.argv = ["main.py"]
    script.module.__file__ = os.path.join(host.current.root, "main.py")
    sys.modules["__main__"] = script.module
    tree, code, removed = source.parse(code)
    if removed:
        report("hint", f"The pasted code has {' and '.join(removed)}, which Loupe reads past.", 0)
    script.index(tree)
    for name in (source.FILENAME, script.module.__file__):
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    imports.check_deferred(script.definitions.values())
    compiled = compile(tree, source.FILENAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return eval(compiled, vars(script.module))


def _report_failure(script: Execution, error: BaseException) -> None:
    if script.declared:
        return  # it came from the clean-up after the script was stopped
    if script.misled:
        message = "The schema is read without network, writes or input, so the script stopped here"
        report("warning", f"{message}: {errors.summary(error)}", *errors.position(error))
    else:
        report("error", errors.explain(error), *errors.position(error))


def _without_agent(script: Execution) -> Json:
    """The run call of an agent that has the script's tools or, with none, its public functions."""
    names = vars(script.module).copy()
    found = [value for value in names.values() if adapter.tool_of(value)] or [
        value
        for name, value in names.items()
        if callable(value) and not name.startswith("_") and getattr(value, "__module__", None) == "__main__"
        if inspect.isfunction(inspect.unwrap(value))
    ]
    tools = list({id(value): value for value in found}.values())
    return next(filter(None, (framework.run_call(tools) for framework in adapter.installed)))
