"""Invokes a function of the script as a tool, a hook or a factory."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from loupe.runner import adapter, errors, execution, host, results, task
from loupe.runner.injection import Injector
from loupe.runner.link import Json
from loupe.runner.typesystem.plain import to_plain


async def perform(invocation: Json) -> Json:
    """Returns the outcome. What the function did to the session is kept even if it fails."""
    injector = Injector(execution.current().find_handle(invocation["function"]), invocation)
    try:
        outcome = await _ROLES[invocation["role"]](injector)
    except (Exception, SystemExit) as error:
        outcome = {"failure": _failure_of(error)}
        results.keep_error(outcome["failure"]["message"], error)
    try:
        return {**outcome, "session": injector.session()}
    except TypeError as error:
        return spoilt(outcome, error)


def spoilt(outcome: Json, error: BaseException) -> Json:
    """The outcome of a function whose effects could not be kept."""
    failure = _failure_of(error)
    if outcome and "declared" not in outcome:
        before = outcome["failure"]["message"] if "failure" in outcome else "the call ran"
        failure = {**outcome.get("failure", {}), "message": f"{before}; then {failure['message']}"}
    return {"failure": failure, "session": outcome.get("session")}


def _failure_of(error: BaseException) -> Json:
    if isinstance(error, errors.Retry | errors.Stop):
        return {"message": str(error), "kind": "stop" if isinstance(error, errors.Stop) else "retry"}
    if passed_on := results.message_of(error):
        return {"message": passed_on}
    return {"message": str(error) if isinstance(error, errors.CallFailed) else errors.explain(error)}


def _raise(failure: Json) -> None:
    kinds = {"retry": errors.Retry, "stop": errors.Stop, None: errors.CallFailed}
    raise results.kept_error(failure["message"]) or kinds[failure.get("kind")](failure["message"])


def _value(result: Any) -> Json:
    return {"value": results.pack(result)}


async def _run(function: Callable[[], Any], finish: Callable[[Any], Json] = _value) -> Json:
    """Calls the user's code, awaits or drains what it returns, and makes the outcome of that.

    `finish` runs on the same thread, since the result may be tied to it, as a database's cursor is.
    """

    def settle(result: Any) -> Json:
        return finish(_joined([_pieces(item) for item in result]) if inspect.isgenerator(result) else result)

    async def settle_later(result: Any) -> Json:
        result = await result if inspect.isawaitable(result) else result
        return settle(
            _joined([_pieces(item) async for item in result]) if isinstance(result, AsyncIterator) else result
        )

    def begin() -> Json | Awaitable[Json]:
        task.current().begin()
        result = function()
        return (
            settle_later(result) if inspect.isawaitable(result) or isinstance(result, AsyncIterator) else settle(result)
        )

    outcome = await host.current.call(begin)
    return outcome if isinstance(outcome, dict) else await host.current.drive(outcome)


def _pieces(item: object) -> list[object]:
    answers = (framework.pieces_of(item) for framework in adapter.installed)
    return next((pieces for pieces in answers if pieces is not None), [item])


def _joined(yielded: list[list[Any]]) -> Any:
    pieces = [piece for pieces in yielded for piece in pieces]
    return "".join(pieces) if all(isinstance(piece, str) for piece in pieces) else pieces


async def _tool(injector: Injector) -> Json:
    return await _run(await injector.bind_tool())


async def _pre_hook(injector: Injector) -> Json:
    call = injector.function_call
    return await _run(await injector.bind({}, otherwise=call), lambda _: {"arguments": to_plain(call.arguments)})


async def _post_hook(injector: Injector) -> Json:
    before, call = injector.invocation["before"], injector.function_call
    call.result = results.unpack(before.get("value"))
    call.error = before.get("failure", {}).get("message")

    def finish(_: object) -> Json:
        return (
            {"failure": {**before.get("failure", {}), "message": str(call.error)}}
            if call.error
            else _value(call.result)
        )

    return await _run(await injector.bind({}, otherwise=call), finish)


async def _tool_hook(injector: Injector) -> Json:
    caller = task.current()

    async def proceed(arguments: Json) -> Any:
        outcome = await caller.ask("next", arguments=to_plain(arguments), session=injector.session())
        injector.refresh(outcome.get("session"))
        if "failure" in outcome:
            _raise(outcome["failure"])
        return results.unpack(outcome.get("value"))

    async def joining(**arguments: Any) -> Any:
        return await host.current.join(proceed(arguments))

    def waiting(**arguments: Any) -> Any:
        return host.current.wait(proceed(arguments))

    following = joining if inspect.iscoroutinefunction(injector.handle.function) else waiting
    name = following.__name__ = injector.invocation["name"]
    offered = {
        **dict.fromkeys(("name", "function_name"), name),
        **dict.fromkeys(("func", "function", "function_call", "next_func"), following),
        **dict.fromkeys(("args", "arguments"), injector.arguments),
    }
    return await _run(await injector.bind(offered))


async def _factory(injector: Injector) -> Json:
    handle = injector.handle
    return await _run(await injector.bind({}), lambda made: _value(handle.owner.product(made, handle.function)))


async def _cache_key(injector: Injector) -> Json:
    def finish(key: object) -> Json:  # as text, so that no two large numbers become one float
        return {} if key is None else {"value": {"text": results.pack(key)["text"]}}

    return await _run(await injector.bind({}), finish)


async def _dynamic_schema(injector: Injector) -> Json:
    def finish(changed: object) -> Json:
        return _value(changed.get("function", changed) if isinstance(changed, dict) else changed)

    base = {"type": "function", "function": injector.invocation["base"]}
    return await _run(await injector.bind({}, otherwise=base), finish)


_ROLES: dict[str, Callable[[Injector], Awaitable[Json]]] = {
    "tool": _tool,
    "pre_hook": _pre_hook,
    "post_hook": _post_hook,
    "tool_hook": _tool_hook,
    "factory": _factory,
    "cache_key": _cache_key,
    "dynamic_schema": _dynamic_schema,
}
