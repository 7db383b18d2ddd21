"""Plays the engine's side of the protocol to `python -m loupe`."""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from loupe.runner.typesystem import exact

Json = dict[str, Any]

PACKAGE = Path(__file__).parent.parent / "loupe"
# Only a test that would otherwise hang waits this long.
PATIENCE_SECONDS = 30


class Engine:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.printed = ""
        self.state: Json = {}
        self._numbers = itertools.count(1)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread: list[Json] = []
        self._errors = workspace.with_suffix(".stderr")
        with self._errors.open("wb") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "loupe"],
                cwd=workspace,
                env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(b"")

    def close(self) -> int:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def stderr(self) -> str:
        return self._errors.read_text()

    def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{exact.dumps(message)}\n".encode())
        self.process.stdin.flush()

    def answer(self, request: Json, result: Any) -> None:
        self.send({"id": request["id"], "result": result})

    def _take(self, wanted: Callable[[Json], bool]) -> Json:
        while (found := next(filter(wanted, self._unread), None)) is None:
            line = self._lines.get(timeout=PATIENCE_SECONDS)
            assert line, f"the runner has exited: {self.stderr()}"
            message = json.loads(line, parse_float=Decimal)
            if message.get("method") == "output":
                self.printed += message["params"]["text"]
            if message.get("method") == "context":
                self._give_context(message)
            else:
                self._unread.append(message)
        self._unread.remove(found)
        return found

    def _give_context(self, request: Json) -> None:
        empty = dict.fromkeys(("dependencies", "metadata", "media", "session_id"))
        known = {"run_id": "r", "user_id": "ann", "session_state": self.state, "agent": {"memories": None}}
        self.answer(request, empty | known)

    def asked(self, method: str, task: int | None = None) -> Json:
        """The runner's next message of that method."""
        return self._take(lambda sent: sent.get("method") == method and task in (None, sent["params"]["task"]))

    def invoke(self, role: str, function: str = "", **fields: Any) -> int:
        task = next(self._numbers)
        params = {"task": task, "role": role, "function": function, "name": function, "call_id": f"c{task}", **fields}
        self.send({"id": task, "method": "invoke", "params": params})
        return task

    def outcome(self, task: int) -> Json:
        outcome: Json = self._take(lambda sent: "method" not in sent and sent["id"] == task)["result"]
        return outcome

    def text(self, task: int) -> str:
        """What the model would get."""
        outcome = self.outcome(task)
        self.state = (outcome.get("session") or {}).get("state", self.state)
        return f"Error: {outcome['failure']['message']}" if "failure" in outcome else str(outcome["value"]["text"])

    def call(self, function: str, arguments: str = "{}") -> str:
        return self.text(self.invoke("tool", function, arguments=json.loads(arguments, parse_float=Decimal)))

    def execute(self, code: str, stop: bool = False) -> int:
        self.printed, self.state = "", {}
        return self.invoke("top_level", execution={"code": code, "model_id": "m", "built_in": [], "stop": stop})

    def declare(self, code: str) -> Json:
        declaration: Json = self.outcome(self.execute(code, stop=True))["declared"]["declaration"]
        return declaration

    def load(self, code: str) -> Json:
        declaration = self.declare(code)
        assert [found for found in declaration["diagnostics"] if found["severity"] != "hint"] == []
        return declaration

    def diagnostics(self, script: int) -> list[Json]:
        """Waits for a script to end."""
        diagnostics: list[Json] = self.outcome(script)["declared"]["declaration"]["diagnostics"]
        return diagnostics

    def tell(self, run: Json, **event: Any) -> None:
        told = {"listener": run["params"]["listener"], "event": {"run_id": "r", **event}, "replayed": False}
        self.send({"method": "event", "params": told})

    def begin_run(self) -> Json:
        run = self.asked("run")
        self.tell(run, type="RunStarted", model={"id": "m"}, prompt=run["params"]["prompt"])
        return run

    def end_run(self, run: Json, *pending: Json) -> None:
        end = {"content": "Done.", "usage": {"input": 1, "output": 1}, "pending": pending}
        self.answer(run, {"end": end, "session": {}})

    def pass_on(self, hook: int, function: str) -> None:
        """Serves a hook's next by invoking the tool."""
        request = self.asked("next", hook)
        inner = self.invoke("tool", function, arguments=request["params"]["arguments"], call_id=f"c{hook}")
        self.answer(request, self.outcome(inner))
