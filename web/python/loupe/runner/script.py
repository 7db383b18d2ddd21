"""Executes the source as __main__."""

import ast
import asyncio
import inspect
import linecache
import os
import sys
from collections.abc import Callable
from typing import Any

from loupe.runner import adapter, compare, errors, execution, frameworks, host, imports, source, task
from loupe.runner.execution import Execution, Stopped, report
from loupe.runner.link import Json

_NO_JSPI = "This browser lacks JSPI, so the script stops at its first run call, and only that call is made."


async def execute(request: Json) -> Json:
    """Returns the run call that the engine has yet to make, if there is one, and the diagnostics."""
    place = host.current
    stops = request["stop"] or not place.can_wait()
    script = execution.begin(request["model_id"], stops, request["built_in"] or [], request.get("prompt", ""))
    script.output_types = request.get("output_types", [])
    place.reset()
    await place.pull()
    await _attempt(script, lambda: _run(script, request["code"]))
    if not script.faults():
        await asyncio.gather(*script.runs, return_exceptions=True)

    unmade = None if script.main else await _attempt(script, script.last_agent or (lambda: _without_agent(script)))
    call: Json = script.declared or unmade or {"declaration": {}, "framework": "" if stops else script.framework}
    if through := request.get("through"):
        call = await compare.declare(_written(script, call["declaration"]), through)
    call["declaration"]["diagnostics"] = script.diagnostics
    return call


async def _attempt(script: Execution, work: Callable[[], Any]) -> Any:
    """Returns None if the work was stopped or has failed."""
    place = host.current
    try:
        result = await place.call(work)
        return await place.drive(result) if inspect.iscoroutine(result) else result
    except Stopped:
        if not place.can_wait():
            report("warning", _NO_JSPI, 0)
    except SystemExit as stop:
        if stop.code:
            _report_failure(script, stop)
    except (Exception, BaseExceptionGroup) as error:
        _report_failure(script, error)
    return None


def _run(script: Execution, code: str) -> Any:
    """Returns a coroutine if the script awaits at its top level."""
    task.current().begin()
    sys.stdout = sys.stderr = task.console()
    sys.argv = [os.path.basename(host.current.file)]
    script.module.__file__ = host.current.file
    sys.modules["__main__"] = script.module
    tree, code, removed = source.parse(code)
    if removed:
        report("hint", f"The pasted code has {' and '.join(removed)}, which Loupe reads past.", 0)
    script.index(tree, code)
    for framework in adapter.installed:
        framework.begin(tree)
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


def _public_functions(script: Execution) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(script.module).copy().items()
        if callable(value) and not name.startswith("_") and getattr(value, "__module__", None) == "__main__"
        if inspect.isfunction(inspect.unwrap(value))
    }


def _without_agent(script: Execution) -> Json:
    """The run call of an agent that has the script's tools or, with none, its public functions."""
    values = {id(value): value for value in vars(script.module).copy().values()}.values()
    found = [tool for value in values for tool in ([value] if adapter.tool_of(value) else frameworks.tools_in(value))]
    tools = found or list({id(value): value for value in _public_functions(script).values()}.values())
    return next(filter(None, (framework.run_call(tools) for framework in adapter.installed)))


def _written(script: Execution, declaration: Json) -> dict[str, Any]:
    """The functions behind the declared tools or, with none, the public ones."""
    declared = (tool for tool in declaration.get("tools", []) if "function" in tool)
    handles = {tool["signature"]["name"]: script.handles[tool["function"]] for tool in declared}
    functions = {name: handle.written if handle.tool else handle.function for name, handle in handles.items()}
    return {name: function for name, function in functions.items() if function} or _public_functions(script)
