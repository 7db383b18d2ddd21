from smolagents import InferenceClientModel, ToolCallingAgent, tool


@tool
def book(room: int, hours: int = 1) -> str:
    """Book a room.

    Args:
        room: Its number.
        hours: For how long.
    """
    print("booking")
    return f"Ann has room {room} for {hours}"


agent = ToolCallingAgent([book], InferenceClientModel(), instructions="You keep a diary.", verbosity_level=-1)
answer = agent.run("Book room 4.")
print(agent.memory.steps[-1].observations, answer)
