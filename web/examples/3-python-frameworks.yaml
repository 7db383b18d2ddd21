title: Python frameworks
examples:
  - title: Agno
    about: An Agent whose print_response call gives the prompt.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from agno.agent import Agent


          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          agent = Agent(tools=[track_parcel], instructions="Be brief.")
          agent.print_response("Where is parcel P-17?")

  - title: PraisonAI
    about: An Agent that is started with a task.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from praisonaiagents import Agent, tool


          @tool
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          agent = Agent(instructions="You track parcels.", tools=[track_parcel])
          agent.start("Where is parcel P-17?")

  - title: LangChain
    about: create_agent, with the schema that the real package makes.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from langchain.agents import create_agent
          from langchain.tools import tool


          @tool(parse_docstring=True)
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          agent = create_agent("openai:gpt-4o", tools=[track_parcel])
          state = agent.invoke({"messages": "Where is parcel P-17?"})
          print(state["messages"][-1].content)

  - title: LangGraph
    about: A graph built by hand, in which a ToolNode makes the calls.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from langchain.chat_models import init_chat_model
          from langgraph.graph import START, MessagesState, StateGraph
          from langgraph.prebuilt import ToolNode, tools_condition


          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          model = init_chat_model("openai:gpt-4o").bind_tools([track_parcel])

          graph = StateGraph(MessagesState)
          graph.add_node("model", lambda state: {"messages": model.invoke(state["messages"])})
          graph.add_node("tools", ToolNode([track_parcel]))
          graph.add_edge(START, "model")
          graph.add_conditional_edges("model", tools_condition)
          graph.add_edge("tools", "model")

          state = graph.compile().invoke({"messages": "Where is parcel P-17?"})
          print(state["messages"][-1].content)

  - title: OpenAI Agents SDK
    about: function_tool makes a strict schema, and Runner runs the agent.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from agents import Agent, Runner, function_tool


          @function_tool
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          agent = Agent(name="Tracker", instructions="Be brief.", tools=[track_parcel])
          print(Runner.run_sync(agent, "Where is parcel P-17?").final_output)

  - title: Pydantic AI
    about: A tool registered on the agent with a decorator.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from pydantic_ai import Agent

          agent = Agent("openai:gpt-4o", instructions="Be brief.")


          @agent.tool_plain
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          print(agent.run_sync("Where is parcel P-17?").output)

  - title: smolagents
    about: A ToolCallingAgent, which is also offered final_answer.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from smolagents import OpenAIServerModel, ToolCallingAgent, tool


          @tool
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data


          agent = ToolCallingAgent(tools=[track_parcel], model=OpenAIServerModel("gpt-4o"))
          print(agent.run("Where is parcel P-17?"))

  - title: FastMCP
    about: A server whose tools are listed and called in memory.
    shows: P-17 is in Oslo
    project:
      version: 1
      prompt: Where is parcel P-17?
      source:
        language: python
        code: |
          from fastmcp import FastMCP

          server = FastMCP("Parcels")


          @server.tool
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data

  - title: MCP SDK
    about: A server made with the protocol's own Python package.
    shows: P-17 is in Oslo
    project:
      version: 1
      prompt: Where is parcel P-17?
      source:
        language: python
        code: |
          from mcp.server.mcpserver import MCPServer

          server = MCPServer("Parcels")


          @server.tool()
          def track_parcel(parcel_id: str) -> str:
              """Find where a parcel is now.

              Args:
                  parcel_id: The number on the label, such as P-17.
              """
              return f"{parcel_id} is in Oslo"  # sample data

  - title: OpenAI client
    about: The whole loop, written by hand around Chat Completions.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          import json

          from openai import OpenAI

          TOOLS = [{
              "type": "function",
              "function": {
                  "name": "track_parcel",
                  "description": "Find where a parcel is now.",
                  "parameters": {
                      "type": "object",
                      "properties": {"parcel_id": {"type": "string", "description": "Such as P-17."}},
                      "required": ["parcel_id"],
                  },
              },
          }]


          def track_parcel(parcel_id):
              return f"{parcel_id} is in Oslo"  # sample data


          client = OpenAI()
          messages = [{"role": "user", "content": "Where is parcel P-17?"}]
          while True:
              reply = client.chat.completions.create(model="gpt-4o", messages=messages, tools=TOOLS)
              message = reply.choices[0].message
              if not message.tool_calls:
                  break
              messages.append(message)
              for call in message.tool_calls:
                  result = track_parcel(**json.loads(call.function.arguments))
                  messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
          print(message.content)

  - title: Anthropic client
    about: The whole loop, written by hand around Messages.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: python
        code: |
          from anthropic import Anthropic

          TOOLS = [{
              "name": "track_parcel",
              "description": "Find where a parcel is now.",
              "input_schema": {
                  "type": "object",
                  "properties": {"parcel_id": {"type": "string", "description": "Such as P-17."}},
                  "required": ["parcel_id"],
              },
          }]


          def track_parcel(parcel_id):
              return f"{parcel_id} is in Oslo"  # sample data


          client = Anthropic()
          messages = [{"role": "user", "content": "Where is parcel P-17?"}]
          while True:
              reply = client.messages.create(model="claude-sonnet-4-5", max_tokens=500, messages=messages, tools=TOOLS)
              if reply.stop_reason != "tool_use":
                  break
              results = [
                  {"type": "tool_result", "tool_use_id": block.id, "content": track_parcel(**block.input)}
                  for block in reply.content
                  if block.type == "tool_use"
              ]
              messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
          print(reply.content[0].text)
