from pydantic_ai import Agent, RunContext

agent = Agent("google:gemini", deps_type=str, system_prompt="You keep a diary.")


@agent.tool
def book(context: RunContext[str], room: int, hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"{context.deps} has room {room} for {hours}"


result = agent.run_sync("Book room 4.", deps="Ann")
print(result.all_messages()[-2].parts[0].content, result.output)
