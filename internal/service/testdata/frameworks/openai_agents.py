from agents import Agent, RunContextWrapper, Runner, function_tool


@function_tool
def book(context: RunContextWrapper[str], room: int, hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"{context.context} has room {room} for {hours}"


agent = Agent(name="Clerk", instructions="You keep a diary.", tools=[book])
result = Runner.run_sync(agent, "Book room 4.", context="Ann")
print(result.new_items[-2].output, result.final_output)
