from decimal import Decimal

import pytest
from engine import Engine

SOURCE = """from decimal import Decimal
def pair(n: int): return {2: (n, n)}[n]
def lazy(): return {"a": iter([1])}
def pay(sum: Decimal): return str(sum)
def count(run_context): run_context.session_state["n"] = 1
def plain(function_call, arguments): return function_call(**arguments)
def kind(func, args): return type(func(**args)).__name__
async def catching(name, func, args):
    try:
        return await func(**args)
    except KeyError as error:
        return f"{name} lacks {error}"
def noting(func, session_state):
    notes = session_state.setdefault("notes", [])
    func()
    notes.append("after")
def double(fc): fc.arguments["n"] *= 2
def shout(call): call.result = call.result.upper()
def lost(nonsense): ...
def key(): return 2**53 + 1
"""


@pytest.mark.parametrize(
    ("hook", "tool", "arguments", "text"),
    [
        ("kind", "pair", {"n": 2}, "tuple"),
        ("catching", "pair", {"n": 3}, "pair lacks 3"),
        ("plain", "pair", {"n": 3}, "Error: KeyError: 3 (line 2 in pair)"),
        ("plain", "lazy", {}, '{"a":[1]}'),
        ("plain", "pay", {"sum": Decimal("12345678901234567.80")}, "12345678901234567.80"),
    ],
)
def test_a_hook_gets_values_and_exceptions(engine: Engine, hook: str, tool: str, arguments: object, text: str) -> None:
    engine.load(SOURCE)
    task = engine.invoke("tool_hook", hook, name=tool, arguments=arguments)
    engine.pass_on(task, tool)
    assert engine.text(task) == text


def test_a_hook_keeps_its_hold_on_the_session_state(engine: Engine) -> None:
    engine.load(SOURCE)
    engine.state = {"notes": []}
    task = engine.invoke("tool_hook", "noting")
    engine.pass_on(task, "count")
    assert engine.outcome(task)["session"]["state"] == {"notes": ["after"], "n": 1}


def test_hooks_change_arguments_and_results(engine: Engine) -> None:
    engine.load(SOURCE)
    exact = Decimal("0.1000000000000000001")
    changed = engine.outcome(engine.invoke("pre_hook", "double", arguments={"n": 1, "sum": exact}))
    assert changed["arguments"] == {"n": 2, "sum": exact}
    assert engine.text(engine.invoke("post_hook", "shout", before={"value": {"text": "ab"}})) == "AB"


def test_a_parameter_that_nothing_fills_is_named(engine: Engine) -> None:
    engine.load(SOURCE)
    assert "nothing fills the parameter nonsense" in engine.text(engine.invoke("tool_hook", "lost"))


def test_a_cache_key_is_text(engine: Engine) -> None:
    engine.load(SOURCE)
    assert engine.outcome(engine.invoke("cache_key", "key"))["value"] == {"text": "9007199254740993"}
