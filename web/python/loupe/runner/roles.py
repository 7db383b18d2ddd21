"""Invokes a function of the script as a tool, a hook or a factory."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from loupe.framework import declare, runs
from loupe.framework.exceptions import RetryAgentRun, StopAgentRun
from loupe.framework.outputs import CustomEvent, RunOutputEvent
from loupe.runner import errors, execution, link, results, task
from loupe.runner.injection import Injector
from loupe.runner.link import Json
from loupe.typesystem.convert import convert
from loupe.typesystem.parameters import parameters_of
from loupe.typesystem.plain import to_plain


class CallFailed(Exception):
    """What a hook's next raises for a failure that did not begin as a Python exception."""


async def perform(invocation: Json) -> Json:
    """Returns the outcome. What the function did to the session is kept even if it fails."""
    injector = Injector(execution.current().find_handle(invocation["function"]), invocation)
    try:
        outcome = await _ROLES[invocation["role"]](injector)
    except (Exception, SystemExit) as error:
        outcome = {"failure": failure_of(error)}
        results.keep_error(outcome["failure"]["message"], error)
    try:
        return {**outcome, "session": injector.session()}
    except TypeError as error:
        return spoilt(outcome, error)


def spoilt(outcome: Json, error: BaseException) -> Json:
    """The outcome of a function whose effects could not be kept."""
    failure = failure_of(error)
    if outcome and "declared" not in outcome:
        before = outcome["failure"]["message"] if "failure" in outcome else "the call ran"
        failure = {**outcome.get("failure", {}), "message": f"{before}; then {failure['message']}"}
    return {"failure": failure, "session": outcome.get("session")}


def failure_of(error: BaseException) -> Json:
    if isinstance(error, RetryAgentRun | StopAgentRun):
        return {"message": str(error), "kind": "stop" if isinstance(error, StopAgentRun) else "retry"}
    if passed_on := results.message_of(error):
        return {"message": passed_on}
    return {"message": str(error) if isinstance(error, CallFailed) else errors.explain(error)}


def _raise(failure: Json) -> None:
    kinds = {"retry": RetryAgentRun, "stop": StopAgentRun, None: CallFailed}
    raise results.kept_error(failure["message"]) or kinds[failure.get("kind")](failure["message"])


async def _settled(result: Any) -> Any:
    """Awaits a coroutine and drains a generator, whose pieces of text are joined."""
    if inspect.isawaitable(result):
        result = await result
    if inspect.isasyncgen(result):
        pieces = [piece async for item in result for piece in _pieces(item)]
    elif inspect.isgenerator(result):
        pieces = [piece for item in result for piece in _pieces(item)]
    else:
        return result
    return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else pieces


def _pieces(item: Any) -> list[Any]:
    if isinstance(item, CustomEvent):
        runs.announce(item)
        return []
    if isinstance(item, RunOutputEvent):
        return [item.content] if item.event.endswith("RunContent") else []
    return [item]


async def _tool(injector: Injector) -> Json:
    given = dict(injector.arguments)
    positional: list[Any] = []
    named: Json = {}
    parameters = parameters_of(injector.handle.function)
    takes_args = any(parameter.kind is inspect.Parameter.VAR_POSITIONAL for parameter in parameters)
    for parameter in parameters:
        name, kind = parameter.name, parameter.kind
        if kind is inspect.Parameter.VAR_POSITIONAL:
            positional += [convert(parameter.annotation, item, name) for item in given.pop(name, None) or []]
            continue
        if kind is inspect.Parameter.VAR_KEYWORD:
            named |= {key: convert(parameter.annotation, item, key) for key, item in given.items()}
            given.clear()
            continue
        if parameter.injected:
            given.pop(name, None)
            value = await injector.value(parameter.injected)
        else:
            value = parameter.take(given)
        if kind is inspect.Parameter.POSITIONAL_ONLY or (takes_args and kind is not inspect.Parameter.KEYWORD_ONLY):
            positional.append(value)
        else:
            named[name] = value
    if unknown := [name for name, value in given.items() if value is not None]:  # a hook has added it
        known = ", ".join(parameter.name for parameter in parameters if not parameter.injected) or "none"
        raise TypeError(f"there is no parameter {unknown[0]}, so the call did not run; the parameters are: {known}")
    return {"value": results.pack(await _settled(injector.handle.function(*positional, **named)))}


async def _pre_hook(injector: Injector) -> Json:
    call = await injector.function_call()
    await _settled(await injector.call({}, otherwise=call))
    return {"arguments": to_plain(call.arguments)}


async def _post_hook(injector: Injector) -> Json:
    before = injector.invocation["before"]
    call = await injector.function_call()
    call.result = results.unpack(before.get("value"))
    call.error = before.get("failure", {}).get("message")
    await _settled(await injector.call({}, otherwise=call))
    if not call.error:
        return {"value": results.pack(call.result)}
    return {"failure": {**before.get("failure", {}), "message": str(call.error)}}


async def _tool_hook(injector: Injector) -> Json:
    caller = task.current.get()

    async def proceed(**arguments: Any) -> Any:
        outcome = await caller.ask("next", arguments=to_plain(arguments), session=injector.session())
        injector.refresh(outcome.get("session"))
        if "failure" in outcome:
            _raise(outcome["failure"])
        return results.unpack(outcome.get("value"))

    def proceed_and_wait(**arguments: Any) -> Any:
        return link.wait(proceed(**arguments))

    following = proceed if inspect.iscoroutinefunction(injector.handle.function) else proceed_and_wait
    name = following.__name__ = injector.invocation["name"]
    offered = {
        **dict.fromkeys(("name", "function_name"), name),
        **dict.fromkeys(("func", "function", "function_call", "next_func"), following),
        **dict.fromkeys(("args", "arguments"), injector.arguments),
    }
    return {"value": results.pack(await _settled(await injector.call(offered)))}


async def _factory(injector: Injector) -> Json:
    made = await _settled(await injector.call({}))
    return {"value": results.pack(declare.product(made, injector.handle))}


async def _cache_key(injector: Injector) -> Json:
    key = await _settled(await injector.call({}))
    return {"value": None if key is None else {"text": results.pack(key)["text"]}}  # as text, no two numbers merge


async def _dynamic_schema(injector: Injector) -> Json:
    base = {"type": "function", "function": injector.invocation["base"]}
    changed = await _settled(await injector.call({}, otherwise=base))
    return {"value": results.pack(changed.get("function", changed) if isinstance(changed, dict) else changed)}


_ROLES: dict[str, Callable[[Injector], Awaitable[Json]]] = {
    "tool": _tool,
    "pre_hook": _pre_hook,
    "post_hook": _post_hook,
    "tool_hook": _tool_hook,
    "factory": _factory,
    "cache_key": _cache_key,
    "dynamic_schema": _dynamic_schema,
}
