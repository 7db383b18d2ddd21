import asyncio

from langchain_anthropic import ChatAnthropic
from langgraph.prebuilt import create_react_agent


async def book(room: int, hours: int = 1) -> str:
    """Book a room."""
    print("booking")
    return f"Ann has room {room} for {hours}"


async def main():
    agent = create_react_agent(ChatAnthropic(model="claude-sonnet-4-5"), [book], prompt="You keep a diary.")
    said = [message.text async for message, _ in agent.astream({"messages": "Book room 4."}, stream_mode="messages")]
    print(*filter(None, said))


asyncio.run(main())
