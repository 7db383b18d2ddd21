import pytest
from engine import Engine

HEAD = """import array, datetime as dt, enum, itertools, pydantic, typing_extensions
from dataclasses import *; from decimal import Decimal; from typing import *
from pydantic import AfterValidator, BaseModel, Field, RootModel
@dataclass
class Line: sum: Decimal
class Bill(BaseModel, strict=True): sum: Decimal = Field(alias="total"); on: dt.date | None = None
class Rate(enum.Enum): LOW = Decimal("0.1")
class Pair(NamedTuple): x: int; y: int = 2
class Keys(typing_extensions.TypedDict): x: float; y: "typing_extensions.ReadOnly[NotRequired[int]]"
"""
LONG = "12345678901234567.89"


@pytest.mark.parametrize(
    ("annotation", "given", "received"),
    [
        ("Decimal", LONG, f"Decimal('{LONG}')"),
        ("Decimal", f'"{LONG}"', f"Decimal('{LONG}')"),
        ("Decimal | None", "0.10", "Decimal('0.10')"),
        ("float | Decimal", LONG, f"Decimal('{LONG}')"),
        ("Decimal | float", "0.1", "Decimal('0.1')"),
        ("dict[str, list[Decimal]]", f'{{"a": [{LONG}]}}', f"{{'a': [Decimal('{LONG}')]}}"),
        ("Line", f'{{"sum": {LONG}}}', f"Line(sum=Decimal('{LONG}'))"),
        (
            "Bill",
            f'{{"total": {LONG}, "on": "2026-07-22"}}',
            f"Bill(sum=Decimal('{LONG}'), on=datetime.date(2026, 7, 22))",
        ),
        ("Rate", "0.1", "<Rate.LOW: Decimal('0.1')>"),
        ("int", "9007199254740993.0", "9007199254740993"),
        ("list[float] | list[int]", "[9007199254740993]", "[9007199254740993]"),
        ("float", "2", "2.0"),
        ("Any", f"[1.50, {LONG}]", f"[1.5, {LONG}]"),
        ("Pair", "[1]", "Pair(x=1, y=2)"),
        ("Keys", '{"x": 1}', "{'x': 1.0}"),
        ("dt.timedelta", '"P1DT1S"', "datetime.timedelta(days=1, seconds=1)"),
        ("Annotated[str, AfterValidator(str.upper)]", '"a"', "'A'"),
        ("RootModel[set[int]]", "[1]", "RootModel[set[int]](root={1})"),
        ("pydantic.HttpUrl", '"https://pages.test"', "HttpUrl('https://pages.test/')"),
    ],
)
def test_an_argument_arrives_unchanged_as_its_type(engine: Engine, annotation: str, given: str, received: str) -> None:
    engine.load(f"{HEAD}def f(value: {annotation}): return repr(value)")
    assert engine.call("f", f'{{"value": {given}}}') == received


@pytest.mark.parametrize(
    ("annotation", "given", "complaint"),
    [
        ("float", "1e400", "a float can hold"),
        ("float", "1e-400", "a float can hold"),
        ("Any", "[1e400]", "a float can hold"),
        ("Decimal", '"NaN"', "finite"),
        ("int", "9007199254740993.5", "whole number"),
        ("dict[int, str]", '{"1": "a", "01": "b"}', "mean the same"),
        ("dt.timedelta", '"P"', "not a duration"),
        ("Decimal = Field(decimal_places=1)", "0.25", "1 decimal place"),
    ],
)
def test_an_argument_that_would_change_is_refused(engine: Engine, annotation: str, given: str, complaint: str) -> None:
    engine.load(f"{HEAD}def f(value: {annotation}): return 'ran'")
    assert complaint in engine.call("f", f'{{"value": {given}}}')


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (f"[Decimal('{LONG}'), Decimal('0.10'), 2**64]", f"[{LONG},0.10,18446744073709551616]"),
        ("'é'.encode()", "é"),
        (r"{'a': b'\xff\x00'}", '{"a":{"base64":"/wA="}}'),
        (r"'\udc80'", r"\udc80"),
        ("{'a': (n for n in [1]), 'b': [reversed('xy'), map(str, [1])]}", '{"a":[1],"b":[["y","x"],["1"]]}'),
        ("(piece for piece in [1, '', 2])", '[1,"",2]'),
        ("{10.0, 9.0}", "[9.0,10.0]"),
        ("{(1, 2): 0, None: 0}", '{"[1, 2]":0,"null":0}'),
        ("[float('nan'), 1j]", '["nan","1j"]'),
        ("array.array('d', [0.5])", "[0.5]"),
        ("Bill(total=Decimal('1.10'))", '{"sum":1.10,"on":null}'),
    ],
)
def test_a_result_says_what_it_holds(engine: Engine, result: str, text: str) -> None:
    engine.load(f"{HEAD}def f(): return {result}")
    assert engine.call("f") == text


@pytest.mark.parametrize(
    ("result", "complaint"),
    [
        ("[object()]", "the object in it shows only an address"),
        ("{'a': f}", "the function in it shows only an address"),
        ("{1: 'a', '1': 'b'}", "both written '1'"),
        ("[itertools.count()]", "goes on past the limit"),
    ],
)
def test_a_result_that_cannot_is_an_error(engine: Engine, result: str, complaint: str) -> None:
    engine.load(f"{HEAD}def f(): return {result}")
    assert "which did run" in (text := engine.call("f"))
    assert complaint in text


def test_results_and_output_are_cut_with_a_mark(engine: Engine) -> None:
    engine.load("def f():\n  for _ in range(20_000): print('0123456789')\n  return 'é' * (1 << 20)")
    assert engine.call("f").endswith("[cut: the result has 2097152 bytes, and the limit is 1 MB]")
    assert engine.printed.endswith("[cut: a call may print 64 KB]\n")


@pytest.mark.parametrize(
    ("stored", "recalled"),
    [
        ("[2**64 + 1, 0.1, 2.0]", "[18446744073709551617, 0.1, 2.0]"),
        (f"Decimal('{LONG}')", f"'{LONG}'"),
        *[(value, "None") for value in ("{1}", "{1: 'a'}", "float('nan')", r"b'\xff'", "iter([])")],
    ],
)
def test_the_session_state_keeps_a_value_or_refuses_it(engine: Engine, stored: str, recalled: str) -> None:
    engine.load(f"""{HEAD}
def keep(run_context): run_context.session_state["it"] = {stored}
def recall(run_context): return repr(run_context.session_state.get("it"))""")
    assert ("the call ran; then TypeError: JSON cannot carry the session" in engine.call("keep")) == (
        recalled == "None"
    )
    assert engine.call("recall") == recalled
