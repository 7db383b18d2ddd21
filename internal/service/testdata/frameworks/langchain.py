from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool


@tool
def book(room: int, runtime: ToolRuntime[dict], hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"{runtime.context['guest']} has room {room} for {hours}"


agent = create_agent("google_genai:gemini", tools=[book], system_prompt="You keep a diary.")
state = agent.invoke({"messages": [("user", "Book room 4.")]}, context={"guest": "Ann"})
print(state["messages"][-2].content, state["messages"][-1].content)
