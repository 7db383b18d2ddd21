"""input(), which pauses the run until the user answers."""

from loupe.runner import execution, host, link, task


def read_line(prompt: object = "") -> str:
    script = execution.current()
    if script.stops and task.current().is_script:
        # Nobody can answer yet. One empty line may get the script as far as its agent.
        if script.last_agent or script.misled:
            raise execution.Stopped
        script.misled = True
        return ""
    answer = host.current.wait(_ask(str(prompt)))
    print(f"{prompt}{answer}")  # as a terminal echoes it
    return answer


async def _ask(prompt: str) -> str:
    await host.current.push()
    try:
        answer: str = await task.current().ask("input", prompt=prompt)
    except link.EngineError as refusal:
        raise EOFError(str(refusal)) from None
    await host.current.pull()
    return answer
