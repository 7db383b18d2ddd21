"""What the runner must do in the user's own interpreter, with no JSPI and no sandbox."""

import os
import socket
from pathlib import Path

import pytest
from engine import Engine

HEAD = """import asyncio, concurrent.futures, os, sqlite3, subprocess, sys, threading, time
from agno.agent import Agent, CustomEvent
def plain(): return "plain"
async def later(): return await asyncio.sleep(0, "later")
def wrap(func): return func() + "!"
async def awrap(func): return await func() + "?"
agent = Agent(tools=[plain, later], tool_hooks=[wrap, awrap])
"""


@pytest.mark.parametrize(
    "code",
    [
        "print(agent.run('Go').content)",
        "print(*[event.content for event in agent.run('Go', stream=True)])",
        "print(asyncio.run(agent.arun('Go')).content)",
        "print((await agent.arun('Go')).content)",
        "async def main(): print(agent.run('Go').content)\nasyncio.run(main())",
        "async def main():\n  async for e in agent.arun('Go', stream=True): print(e.content)\nasyncio.run(main())",
        "print(concurrent.futures.ThreadPoolExecutor().submit(agent.run, 'Go').result().content)",
    ],
)
def test_tools_and_hooks_are_invoked_while_the_script_waits(engine: Engine, code: str) -> None:
    script = engine.execute(HEAD + code)
    run = engine.begin_run()
    for hook, mark in (("wrap", "!"), ("awrap", "?")):
        for tool in ("plain", "later"):
            task = engine.invoke("tool_hook", hook)
            engine.pass_on(task, tool)
            assert engine.text(task) == tool + mark
    engine.tell(run, type="RunContent", text="Done.")
    engine.end_run(run)
    assert (engine.diagnostics(script), engine.printed) == ([], "Done.\n")


@pytest.mark.parametrize("code", ["agent.run('Go')", "asyncio.run(agent.arun('Go'))"])
def test_a_plain_tool_can_have_a_loop_of_its_own(engine: Engine, code: str) -> None:
    script = engine.execute(f"{HEAD}def looping(): return asyncio.run(later())\n{code}")
    run = engine.begin_run()
    assert engine.call("looping") == "later"
    engine.end_run(run)
    engine.outcome(script)


def test_tools_and_hooks_share_the_scripts_thread(engine: Engine) -> None:
    script = engine.execute(f"""{HEAD}db = sqlite3.connect(":memory:")
def rows(): return db.execute("select 1")
def audit(func): return [func(), db.execute("select 2")]
Agent(tools=[rows], tool_hooks=[audit]).run("Go")""")
    run, task = engine.begin_run(), engine.invoke("tool_hook", "audit")
    engine.pass_on(task, "rows")
    assert engine.text(task) == "[[[1]],[[2]]]"
    engine.end_run(run)
    engine.outcome(script)


def test_async_tools_overlap_on_the_scripts_loop(engine: Engine) -> None:
    script = engine.execute(f"""{HEAD}async def main():
    loop, both = asyncio.get_running_loop(), asyncio.Barrier(2)
    async def meet():
        await both.wait()
        return asyncio.get_running_loop() is loop
    await Agent(tools=[meet]).arun("Go")
asyncio.run(main())""")
    run = engine.begin_run()
    assert [engine.text(task) for task in [engine.invoke("tool", "meet") for _ in "ab"]] == ["true", "true"]
    engine.end_run(run)
    engine.outcome(script)


@pytest.mark.parametrize("order", [1, -1])
def test_hooks_of_two_calls_can_end_in_either_order(engine: Engine, order: int) -> None:
    engine.load(HEAD)
    waiting = [(task := engine.invoke("tool_hook", "wrap"), engine.asked("next", task)) for _ in "ab"]
    for task, request in waiting[::order]:
        engine.answer(request, {"value": {"text": engine.call("plain")}})
        assert engine.text(task) == "plain!"


@pytest.mark.parametrize(
    "tool",
    [
        "def ask(): return agent.run('Go').content",
        "def ask(): return asyncio.run(agent.arun('Go')).content",
        "async def ask(): return agent.run('Go').content",
        "async def ask(): return (await agent.arun('Go')).content",
    ],
)
def test_a_tool_can_run_an_agent(engine: Engine, tool: str) -> None:
    engine.load(HEAD + tool)
    task, run = engine.invoke("tool", "ask"), engine.begin_run()
    assert (run["params"]["task"], engine.call("plain"), engine.call("later")) == (task, "plain", "later")
    engine.end_run(run)
    assert engine.text(task) == "Done."


def test_an_event_that_a_tool_yields_reaches_the_stream(engine: Engine) -> None:
    script = engine.execute(f"""{HEAD}def tell(): yield CustomEvent(content="half way"); yield "told"
print(*[event.content for event in agent.run("Go", stream=True)])""")
    run = engine.begin_run()
    assert engine.call("tell") == "told"
    engine.end_run(run)
    assert (engine.diagnostics(script), engine.printed) == ([], "half way\n")


def test_input_asks_the_engine(engine: Engine) -> None:
    script = engine.execute(
        "async def ask(): return input('Colour? ')\nimport sys; print(input('Name? '), sys.stdin.read())"
    )
    engine.answer(engine.asked("input", script), "Ann")
    assert (engine.diagnostics(script), engine.printed) == ([], "Name? Ann\nAnn \n")
    task = engine.invoke("tool", "ask")
    engine.send({"id": engine.asked("input", task)["id"], "error": "nobody is there"})
    assert engine.text(task).startswith("Error: EOFError: nobody is there")


@pytest.mark.parametrize("body", ["sys.exit(3)", "next(iter([]))", "raise KeyboardInterrupt"])
@pytest.mark.parametrize("form", ["def", "async def"])
def test_no_exception_stops_the_runner(engine: Engine, form: str, body: str) -> None:
    engine.load(f"{HEAD}{form} fail(): {body}")
    assert engine.call("fail").startswith("Error: ")
    assert engine.call("later") == "later"


def test_a_cancelled_call_is_answered_once_it_has_stopped(engine: Engine) -> None:
    engine.load(f"""{HEAD}async def patient(): await asyncio.Event().wait()
def deaf():
    while not os.path.exists("go"): time.sleep(0.001)
    return 'ended'""")
    patient = engine.invoke("tool", "patient")
    engine.asked("started", patient)
    engine.send({"method": "cancel", "params": {"task": patient}})
    assert engine.text(patient).startswith("Error: CancelledError")

    deaf = engine.invoke("tool", "deaf")
    engine.asked("started", deaf)
    queued = engine.invoke("tool", "plain")
    for task in (deaf, queued):
        engine.send({"method": "cancel", "params": {"task": task}})
    assert engine.text(queued) == "Error: CancelledError"
    (engine.workspace / "go").touch()
    assert engine.text(deaf) == "ended"


def test_nothing_that_is_printed_reaches_the_protocol(fresh: Engine) -> None:
    fresh.load(rf"""{HEAD}def noisy():
    print("one"); sys.stderr.buffer.write(b"two\xff\n")
    os.write(1, b"raw\n"); print("original", file=sys.__stdout__, flush=True)
    subprocess.run([sys.executable, "-c", "import sys; print('child' + sys.stdin.read())"], stdout=sys.stdout)
    if hasattr(os, "fork"):
        if not os.fork(): print("forked", flush=True); os._exit(0)
        os.wait()
    return 'quiet'""")
    assert fresh.call("noisy") == "quiet"
    assert fresh.printed.startswith("one\ntwo\\xff\n")
    assert fresh.stderr().split() == ["raw", "original", "child", *["forked"] * hasattr(os, "fork")]


def test_the_users_own_packages_and_environment_are_used(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SHOP_NAME", "Ann's")
    for name in ("httpx", "requests", "rich", "dotenv", "agno", "queue"):
        (tmp_path / f"{name}.py").write_text("own = True")
    engine = Engine(tmp_path)
    engine.load("""import os, httpx, requests, rich, dotenv, pydantic, agno.agent
def look(): return [httpx.own, requests.own, rich.own, dotenv.own, pydantic.VERSION[0], os.environ["SHOP_NAME"]]""")
    assert engine.call("look") == '[true,true,true,true,"2","Ann\'s"]'
    assert engine.close() == 0


@pytest.mark.parametrize(
    "effect",
    [
        "open('kept', 'w')",
        "os.remove('kept')",
        "os.replace('kept', 'moved')",
        "os.mkdir('new')",
        "sqlite3.connect('new.db')",
        "subprocess.run([sys.executable, '-c', 'open(\"new\", \"w\")'])",
        "socket.socket().connect(('127.0.0.1', PORT))",
    ],
)
def test_a_script_that_is_only_declared_has_no_effects(fresh: Engine, effect: str) -> None:
    (fresh.workspace / "kept").write_text("text")
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = (
            f"import os, socket, sqlite3, subprocess, sys\nPORT = {server.getsockname()[1]}\ndef act(): {effect}\nact()"
        )
        [found] = fresh.declare(source)["diagnostics"]
        assert (found["severity"], found["line"]) == ("warning", 3)
        assert [(path.name, path.read_text()) for path in fresh.workspace.iterdir()] == [("kept", "text")]
        assert fresh.call("act") == "null"


def test_a_declared_script_may_read_and_use_scratch_space(engine: Engine) -> None:
    engine.load(f"""{HEAD}import pathlib, tempfile
os.makedirs(".", exist_ok=True); os.listdir(); open(os.devnull, "w").close(); asyncio.run(later())
with tempfile.TemporaryDirectory() as folder: pathlib.Path(folder, "a").write_text("a")""")


@pytest.mark.parametrize(("rest", "method"), [("", "started"), ("agent.run('Go')", "run"), ("input()", "input")])
def test_it_exits_when_stdin_closes_and_open_files_are_saved(fresh: Engine, rest: str, method: str) -> None:
    script = fresh.execute(f"{HEAD}log = open('log', 'w'); log.write('saved')\n{rest}")
    fresh.asked(method, script)
    assert fresh.close() == 0
    assert ((fresh.workspace / "log").read_text(), fresh.stderr()) == ("saved", "")


def test_it_exits_though_the_script_never_yields(fresh: Engine) -> None:
    fresh.asked("started", fresh.execute("while True: pass"))
    assert fresh.close() == 0
