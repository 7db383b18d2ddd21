import re

import pytest
from engine import Engine


@pytest.mark.parametrize(
    ("code", "severity", "line", "message"),
    [
        ("x = 1\ndef f(:", "error", 2, "^SyntaxError"),
        ("def a(): 1 / 0\ndef b(): a()\nb()", "error", 1, r"\(line 1 in a, called from line 2 in b\)$"),
        ("\nimport not_installed", "error", 2, "No module named 'not_installed' in .*python"),
        ("from agno.guardrails import PIIDetectionGuardrail", "error", 1, r"no module agno\.guardrails"),
        ("from agno.agent import Workflow", "error", 1, r"agno\.agent does not have Workflow"),
        ("def f():\n  import not_installed", "warning", 2, "No module named 'not_installed'"),
        ("from agno.agent import *\nAgent(tools=5)", "error", 2, "tools must be a list"),
        (">>> x = 1", "error", 1, "a prompt or a shell command"),
    ],
)
def test_a_fault_is_named_at_its_line(engine: Engine, code: str, severity: str, line: int, message: str) -> None:
    [found] = engine.declare(code)["diagnostics"]
    assert (found["severity"], found["line"]) == (severity, line)
    assert re.search(message, found["message"])


@pytest.mark.parametrize(
    "code",
    [
        "\r\n   def f(x: int):\r\n       return x\r\n",
        "\ndef\u00a0f(x:\u00a0int):\n\u00a0\u00a0return x",
        "```python\ndef f(x: int):\n  return x\n```\n",
        "1import json\n2def f(x: int):\n3  return x",
    ],
)
def test_pasted_code_is_read_with_its_lines_in_place(engine: Engine, code: str) -> None:
    declaration = engine.declare(code)
    assert [tool["signature"]["line"] for tool in declaration["tools"]] == [2]
    assert [found["severity"] for found in declaration["diagnostics"]] == ["hint"]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("", ["a", "b"]),
        ("c = tool(b, name='c'); d = c", ["c"]),
        ("Agent(tools=[a]); Agent(tools=[b])", ["b"]),
        ("first = Agent(tools=[a]); Agent(tools=[b]); first.run('Go'); 1 / 0", ["a"]),
    ],
)
def test_which_tools_are_offered(engine: Engine, code: str, names: list[str]) -> None:
    head = "from agno.agent import Agent, tool\nfrom os import getcwd\ndef a(): ...\ndef b(): ...\ndef _c(): ...\n"
    assert [tool["signature"]["name"] for tool in engine.load(head + code)["tools"]] == names


def test_a_real_pydantic_model_gives_its_schema(engine: Engine) -> None:
    declaration = engine.load('''from pydantic import BaseModel, Field, HttpUrl
class Order(BaseModel):
    """An order."""
    code: str = Field(alias="id", pattern="^A", description="Its number.")
    parts: list["Order"] = Field(default_factory=list, max_length=2)
    page: HttpUrl | None = None
def place(order: Order, count: int = Field(1, ge=1)): ...''')
    signature = declaration["tools"][0]["signature"]
    count, order = signature["params"][1], signature["types"]["Order"]
    assert (count["default"], count["type"]["limits"]) == (1, {"minimum": 1})
    code, parts, page = order["fields"]
    assert (order["description"], code["description"]) == ("An order.", "Its number.")
    assert (code["name"], code["optional"], code["line"], code["type"]["limits"]["pattern"]) == ("id", False, 4, "^A")
    assert (parts["optional"], parts["type"]["elem"]["name"]) == (True, "Order")
    assert parts["type"]["limits"]["max_length"] == 2
    assert page["type"]["parts"][0]["limits"] == {"format": "uri"}


def test_an_imported_tool_has_the_types_of_its_own_module(fresh: Engine) -> None:
    (fresh.workspace / "shop.py").write_text("""from __future__ import annotations
import dataclasses, decimal as money
@dataclasses.dataclass
class Item: price: money.Decimal
def buy(items: list[Item]): return repr(items)""")
    fresh.load("import shop; from agno.agent import Agent\nItem = int\nAgent(tools=[shop.buy])")
    assert fresh.call("buy", '{"items": [{"price": 1.50}]}') == "[Item(price=Decimal('1.50'))]"
