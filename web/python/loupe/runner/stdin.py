"""input(), which pauses the run until the page answers."""

from loupe.runner import execution, link, task, workspace


def read_line(prompt: object = "") -> str:
    script, caller = execution.current(), task.current.get()
    if script.stops and caller.is_script:
        # Nobody can answer yet. One empty line may get the script as far as its agent.
        if script.agents or script.misled:
            raise execution.Stopped
        script.misled = True
        return ""
    answer = link.wait(_ask(caller, str(prompt)))
    print(f"{prompt}{answer}")  # as a terminal echoes it
    return answer


async def _ask(caller: task.Task, prompt: str) -> str:
    await workspace.push(caller)
    try:
        answer: str = await caller.ask("input", prompt=prompt)
    except link.EngineError as refusal:
        raise EOFError(str(refusal)) from None
    await workspace.pull(caller)
    return answer
