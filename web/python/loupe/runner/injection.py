"""Supplies the parameters that the run fills in."""

import inspect
from typing import Any

from loupe.framework import context, media, runs
from loupe.framework.context import RunContext, SessionState
from loupe.framework.tools import Function, FunctionCall
from loupe.runner import task
from loupe.runner.execution import Handle
from loupe.runner.link import Json
from loupe.typesystem.parameters import parameters_of
from loupe.typesystem.plain import to_plain

_NOTHING = object()
_FROM_CONTEXT = ("session_state", "dependencies", "metadata", "user_id", "session_id")


class Injector:
    """Serves one invocation. The run context is asked for only on need, since calls that use it take turns."""

    def __init__(self, handle: Handle, invocation: Json) -> None:
        self.handle = handle
        self.invocation = invocation
        self.arguments: Json = invocation.get("arguments") or {}
        self._context: RunContext | None = None
        self._call: FunctionCall | None = None

    async def context(self) -> RunContext:
        if self._context is None:
            told = await task.current.get().ask("context")
            identity = {name: told[name] for name in ("run_id", "user_id", "session_id")}
            self._context = RunContext(
                run_id=told["run_id"],
                user_id=told["user_id"] or None,
                session_id=told["session_id"] or None,
                session_state=SessionState(told["session_state"], **identity),
                messages=runs.messages_of(told["run_id"]),
                dependencies={**(told["dependencies"] or {}), **self._live_dependencies()},
                metadata=told["metadata"] or {},
                memories=told["agent"]["memories"] or [],
                media=[media.from_wire(item) for item in told["media"] or []],
            )
            context.active.set(self._context)
        return self._context

    def _live_dependencies(self) -> Json:
        owners = [owner for owner in (self.handle.team, self.handle.agent) if owner]
        return {name: value for owner in owners for name, value in owner.live_dependencies.items()}

    def session(self) -> Json | None:
        """The session as the function has left it, if it had access."""
        if self._context is None:
            return None
        state = to_plain(self._context.session_state or {}, what="the session state", stored=True)
        return {"state": state, "memories": self._context.memories}

    def refresh(self, session: Json | None) -> None:
        if session and self._context:
            # What the call left alone stays the same object, to which the hook may hold a reference.
            state, before = self._context.session_state, (self.session() or {})["state"]
            same = {key for key, value in session["state"].items() if repr(to_plain(value)) == repr(before.get(key))}
            fresh = session["state"] | {key: state[key] for key in same & state.keys()}
            state.clear()
            state.update(fresh)
            self._context.memories[:] = session["memories"] or []

    async def function_call(self) -> FunctionCall:
        if self._call is None:
            name = self.invocation.get("name", "")
            function = self.handle.agent and self.handle.agent.declared_functions.get(name)
            self._call = FunctionCall(function or Function(name=name), self.arguments, self.invocation.get("call_id"))
        return self._call

    async def value(self, name: str) -> Any:
        """Takes a name of typesystem.parameters.Parameter.injected."""
        if name == "fc":
            return await self.function_call()
        run = await self.context()
        match name:
            case "run_context":
                return run
            case "agent":
                return self.handle.agent
            case "team":
                return self.handle.team
        attached = [item for item in run.media if item.kind == name.removesuffix("s")]
        return (attached if name.endswith("s") else next(iter(attached), None)) or None

    async def call(self, offered: Json, otherwise: object = _NOTHING) -> Any:
        """Calls a hook or factory, binding parameters by name. The first that nothing fits gets `otherwise`."""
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
        return function(*positional, **named)
