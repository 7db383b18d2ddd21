import pytest
from engine import Engine, Json

HEAD = """import functools; from agno.agent import Agent; from agno.team import Team; from agno.tools import *
def wipe(): return "wiped"
"""


@pytest.mark.parametrize(
    ("code", "line", "name", "meant"),
    [
        ("Agent(\n  tools=[wipe],\n  pre_hooks=[print],\n).run('Go')", 3, "pre_hooks", None),
        ("Team([Agent(post_hooks=[print])])", 1, "post_hooks", None),
        ("Agent(knowledge_filters={'user': 1})", 1, "knowledge_filters", None),
        ("Agent(send_media_to_model=False)", 1, "send_media_to_model", None),
        ("Agent().run('Go', pre_hooks=[print])", 1, "pre_hooks", None),
        ("import praisonaiagents as p; p.Agent(guardrails='no deletes')", 1, "guardrails", None),
        ("import praisonaiagents as p; p.Agent(approval=True)", 1, "approval", None),
        ("import praisonaiagents as p; p.tool(wipe, requires_approval=True)", 1, "requires_approval", None),
        ("from agno.knowledge import Knowledge; Knowledge().insert('.', exclude=['a'])", 1, "exclude", None),
        ("@tool(confirm=True)\ndef f(): ...", 1, "confirm", None),
        ("@tool(requires_confirmaton=True)\ndef f(): ...", 1, "requires_confirmaton", "requires_confirmation"),
        ("Function(entrypoint=wipe, pre_hooks=[print])", 1, "pre_hooks", "pre_hook"),
        ("Team([], tool_call_limt=1)", 1, "tool_call_limt", "tool_call_limit"),
        ("class Kit(Toolkit): ...\nKit(exclude_tool=['wipe'])", 2, "exclude_tool", "exclude_tools"),
        ("agent = Agent()\nagent.pre_hooks = []\nagent.pre_hooks.append(print)", 2, "pre_hooks", None),
        ("class Careful(Agent):\n  post_hooks = [print]\nCareful()", 2, "post_hooks", None),
        ("agent = Agent()\nsetattr(agent, 'instuctions', 'x')", 2, "instuctions", "instructions"),
        ("f = tool(wipe)\nf.require_confirmation = True", 2, "require_confirmation", "requires_confirmation"),
        ("wipe.require_confirmation = True", 1, "require_confirmation", "requires_confirmation"),
        ("kit = Toolkit()\nkit.excluded_tools = ['a']\nAgent(tools=[kit])", 2, "excluded_tools", "exclude_tools"),
    ],
)
def test_a_guard_that_cannot_be_applied_is_an_error(
    engine: Engine, code: str, line: int, name: str, meant: str | None
) -> None:
    [found] = engine.declare(HEAD + code)["diagnostics"]
    assert (found["severity"], found["line"] - 2) == ("error", line)
    assert f" {name}" in found["message"]
    assert found["fix"] == (meant and {"from": name, "to": meant})


@pytest.mark.parametrize(
    ("code", "severities"),
    [
        ("Agent(reasoning=True, use_json_mode=True, verbose=True)", ["warning"] * 3),
        ("agent = Agent()\nagent.retries = 2", ["warning"]),
        ("Agent().run('Go', ticket=7)", ["warning"]),
        ("Agent(pre_hooks=[], post_hooks=None, approval=False, telemetry=False)", []),
        ("agent = Agent()\nagent.counter = 0\nagent.goals = []\nprint(agent.goals)", []),
        ("class Kit(Toolkit):\n  include_totals = True\n  def f(self): self.include_totals\nAgent(tools=[Kit()])", []),
    ],
)
def test_what_guards_nothing_is_no_error(engine: Engine, code: str, severities: list[str]) -> None:
    assert [found["severity"] for found in engine.declare(HEAD + code)["diagnostics"]] == severities


@pytest.mark.parametrize(
    "code",
    [
        "f = tool(wipe); f.requires_confirmation = True",
        "f = wipe; f.requires_confirmation = True",
        "f = tool(name='g')(tool(wipe, requires_confirmation=True))",
        "g = tool(wipe, requires_confirmation=True); f = functools.wraps(g)(lambda: g())",
        "f = functools.partial(tool(wipe, requires_confirmation=True))",
        "g = tool(wipe); f = Toolkit(tools=[g]); g.requires_confirmation = True",
        "class Kit(Toolkit): requires_confirmation_tools = ['wipe']\nf = Kit(tools=[wipe])",
        "class K(Toolkit):\n  @tool\n  def g(self): ...\nf = K(); f.register(f.g); f.g.requires_confirmation = True",
    ],
)
def test_a_guard_reaches_the_engine_however_it_was_set(engine: Engine, code: str) -> None:
    [declared] = engine.load(f"{HEAD}{code}\nAgent(tools=[f])")["tools"]
    assert declared["options"]["requires_confirmation"] is True
    assert declared["signature"]["params"] == []


def test_the_attributes_of_a_built_in_toolkit_are_its_options(engine: Engine) -> None:
    code = "from agno.tools.file import FileTools\nkit = FileTools()\nkit.exclude_tools = ['a']\nAgent(tools=[kit])"
    [declared] = engine.load(HEAD + code)["tools"]
    assert declared["reference"] == {"toolkit": "FileTools", "options": {"exclude_tools": ["a"]}}


def test_a_factory_fails_on_a_misspelt_guard(engine: Engine) -> None:
    engine.load(HEAD + "def make(): return [tool(wipe, requires_confirmaton=True)]\nAgent(tools=make)")
    assert "Nearest: requires_confirmation" in engine.text(engine.invoke("factory", "make"))


def test_an_argument_that_a_hook_made_up_refuses_the_call(engine: Engine) -> None:
    engine.load("def wipe(dry_run: bool = False): return 'wiped'")
    assert "no parameter dryRun, so the call did not run; there are: dry_run" in engine.call("wipe", '{"dryRun": true}')


def paused_script(engine: Engine, kind: str, decide: str) -> int:
    script = engine.execute(f"""{HEAD}
from agno.approval import approval
from agno.db.in_memory import InMemoryDb
db = InMemoryDb()
agent = Agent(tools=[approval(wipe)], db=db)
run = agent.run("Go")
[need], [[record], _] = run.requirements, db.get_approvals(status="pending")
{decide}
agent.continue_run(run)""")
    call = {"call_id": "c", "name": "wipe", "arguments_json": '{"n":0.10}', "parameters": {"properties": {"n": {}}}}
    engine.end_run(engine.begin_run(), {**call, "kind": kind})
    return script


@pytest.mark.parametrize(
    ("kind", "decide", "decision"),
    [
        ("confirmation", "", None),
        ("confirmation", "need.confirm()", {"approve": True}),
        ("confirmation", "need.reject('No.')", {"approve": False, "note": "No."}),
        ("confirmation", "db.update_approval(record['id'], 'pending', status='approved')", {"approve": True}),
        (
            "confirmation",
            "need.confirm(); db.update_approval(record['id'], status='rejected')",
            {"approve": False, "note": None},
        ),
        ("user_input", "", None),
        ("user_input", "need.provide_user_input({'n': 2})", {"input": {"n": 2}}),
        ("user_input", "need.user_input_schema[0].value = 3", {"input": {"n": 3}}),
        ("external_execution", "", None),
        (
            "external_execution",
            "need.set_external_execution_result(need.tool_execution.tool_args)",
            {"result": '{"n": 0.10}'},
        ),
    ],
)
def test_only_what_the_script_decides_is_a_decision(engine: Engine, kind: str, decide: str, decision: Json) -> None:
    script = paused_script(engine, kind, decide)
    continued = engine.asked("run")
    engine.end_run(continued)
    engine.outcome(script)
    assert continued["params"]["decisions"].get("c") == decision


@pytest.mark.parametrize(
    ("kind", "decide", "message"),
    [
        ("confirmation", "need.tool_execution.tool_args['n'] = 0; need.confirm()", "cannot change the tool_args"),
        ("user_input", "need.provide_user_input({'m': 2})", "no field m; the fields are: n"),
    ],
)
def test_a_change_that_would_be_lost_ends_the_script(engine: Engine, kind: str, decide: str, message: str) -> None:
    assert message in engine.diagnostics(paused_script(engine, kind, decide))[-1]["message"]
