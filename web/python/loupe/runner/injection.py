"""Supplies the parameters that the run fills in."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from loupe.runner import context, media, task
from loupe.runner.context import FunctionCall, RunContext, SessionState
from loupe.runner.execution import Handle
from loupe.runner.link import Json
from loupe.runner.typesystem import exact
from loupe.runner.typesystem.convert import convert
from loupe.runner.typesystem.parameters import parameters_of
from loupe.runner.typesystem.plain import to_plain

_NOTHING = object()
_FROM_CONTEXT = ("session_state", "dependencies", "metadata", "user_id", "session_id")


class Injector:
    """Serves one invocation. The run context is asked for only on need, since calls that use it take turns."""

    def __init__(self, handle: Handle, invocation: Json) -> None:
        self.handle = handle
        self.invocation = invocation
        self.arguments: Json = invocation.get("arguments") or {}
        self._context: RunContext | None = None

    async def context(self) -> RunContext:
        if self._context is None:
            told = await task.current().ask("context")
            identity = {name: told[name] for name in ("run_id", "user_id", "session_id")}
            self._context = RunContext(
                run_id=told["run_id"],
                user_id=told["user_id"] or None,
                session_id=told["session_id"] or None,
                session_state=SessionState(told["session_state"], **identity),
                dependencies=told["dependencies"] or {},
                metadata=told["metadata"] or {},
                memories=told["agent"]["memories"] or [],
                media=[media.from_wire(item) for item in told["media"] or []],
            )
            self.handle.owner.complete(self._context)
            context.active.set(self._context)
        return self._context

    def session(self) -> Json | None:
        """The session as the function has left it, if it had access."""
        if self._context is None:
            return None
        state = to_plain(self._context.session_state or {}, what="the session state", stored=True)
        return {"state": state, "memories": to_plain(self._context.memories, what="the memories")}

    def refresh(self, session: Json | None) -> None:
        if session and self._context:
            # What the call left alone stays the same object, to which the hook may hold a reference.
            state, before = self._context.session_state, (self.session() or {})["state"]
            same = {key for key, value in session["state"].items() if repr(to_plain(value)) == repr(before.get(key))}
            fresh = session["state"] | {key: state[key] for key in same & state.keys()}
            state.clear()
            state.update(fresh)
            self._context.memories[:] = session["memories"] or []

    @functools.cached_property
    def function_call(self) -> FunctionCall:
        function = self.handle.owner.tool_named(self.invocation.get("name", ""))
        return FunctionCall(function, self.arguments, self.invocation.get("call_id"))

    async def value(self, name: str) -> Any:
        """Takes a name of typesystem.parameters.Parameter.injected."""
        if name == "fc":
            return self.function_call
        run = await self.context()
        match name:
            case "run_context":
                return run
            case "agent":
                return self.handle.owner.agent
            case "team":
                return self.handle.owner.team
        attached = [item for item in run.media if item.kind == name.removesuffix("s")]
        return (attached if name.endswith("s") else next(iter(attached), None)) or None

    async def bind_tool(self) -> Callable[[], Any]:
        """Returns the tool's call. That converts the arguments too, since validators are the user's code."""
        if self.handle.tool:
            return functools.partial(self.handle.function, self.invocation["call_id"], exact.dumps(self.arguments))
        parameters = parameters_of(self.handle.function)
        injected = {each.name: await self.value(each.injected) for each in parameters if each.injected}
        takes_args = any(each.kind is inspect.Parameter.VAR_POSITIONAL for each in parameters)

        def call() -> Any:
            given = {name: value for name, value in self.arguments.items() if name not in injected}
            positional: list[Any] = []
            named: Json = {}
            for parameter in parameters:
                name, kind = parameter.name, parameter.kind
                if kind is inspect.Parameter.VAR_POSITIONAL:
                    positional += [convert(parameter.annotation, item, name) for item in given.pop(name, None) or []]
                elif kind is inspect.Parameter.VAR_KEYWORD:
                    named |= {key: convert(parameter.annotation, given.pop(key), key) for key in list(given)}
                elif kind is inspect.Parameter.POSITIONAL_ONLY or (
                    takes_args and kind is not inspect.Parameter.KEYWORD_ONLY
                ):
                    positional.append(injected[name] if parameter.injected else parameter.take(given))
                else:
                    named[name] = injected[name] if parameter.injected else parameter.take(given)
            if unknown := [name for name, value in given.items() if value is not None]:  # a hook has added it
                known = ", ".join(each.name for each in parameters if not each.injected) or "none"
                raise TypeError(f"there is no parameter {unknown[0]}, so the call did not run; there are: {known}")
            return self.handle.function(*positional, **named)

        return call

    async def bind(self, offered: Json, otherwise: object = _NOTHING) -> Callable[[], Any]:
        """Returns the call of a hook or factory, bound by name. The first that nothing fits gets `otherwise`."""
        function = self.handle.function
        positional, named = [], {}
        for parameter in parameters_of(function):
            if parameter.kind in (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD):
                continue
            if parameter.name in offered:
                value = offered[parameter.name]
            elif parameter.injected:
                value = await self.value(parameter.injected)
            elif parameter.name in _FROM_CONTEXT:
                value = getattr(await self.context(), parameter.name)
            elif not parameter.required:
                continue
            elif otherwise is not _NOTHING:
                value, otherwise = otherwise, _NOTHING
            else:
                known = ", ".join([*offered, "agent", "team", "run_context", *_FROM_CONTEXT])
                raise TypeError(f"nothing fills the parameter {parameter.name}; the names to choose from are {known}")
            if parameter.kind is inspect.Parameter.POSITIONAL_ONLY:
                positional.append(value)
            else:
                named[parameter.name] = value
        return functools.partial(function, *positional, **named)
