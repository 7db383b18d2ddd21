import json
import os

import anthropic
import openai

SCHEMA = {"type": "object", "properties": {"room": {"type": "integer"}}}
FUNCTION = {"name": "book", "description": "Book a room.", "parameters": SCHEMA}
SYSTEM, ASKED = "You keep a diary.", {"role": "user", "content": "Book room 4."}
gpt = openai.OpenAI(base_url="https://elsewhere.test/v1", api_key=os.environ["ELSEWHERE_KEY"])


def book(room):
    return f"room {room!r}"


def chat(send):
    messages = [{"role": "system", "content": SYSTEM}, ASKED]
    tools = [{"type": "function", "function": FUNCTION}]
    while (message := send(model="x", messages=messages, tools=tools).choices[0].message).tool_calls:
        messages.append(message)
        for call in message.tool_calls:
            messages.append({"role": "tool", "tool_call_id": call.id, "content": book(**json.loads(call.function.arguments))})
    return message.content


def responses(send):
    given = {"model": "x", "instructions": SYSTEM, "tools": [{"type": "function", **FUNCTION}]}
    response = send(input=[ASKED], **given)
    while calls := [item for item in response.output if item.type == "function_call"]:
        results = [{"type": "function_call_output", "call_id": c.call_id, "output": book(**json.loads(c.arguments))} for c in calls]
        response = send(input=results, previous_response_id=response.id, **given)
    return response.output_text


def messages(send):
    said, tools = [ASKED], [{"name": "book", "description": "Book a room.", "input_schema": SCHEMA}]
    while (reply := send(model="x", max_tokens=99, system=SYSTEM, messages=said, tools=tools)).stop_reason == "tool_use":
        results = [{"type": "tool_result", "tool_use_id": use.id, "content": book(**use.input)} for use in reply.content]
        said += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return reply.content[0].text


def streamed(stream, final):
    def send(**request):
        with stream(**request) as events:
            return getattr(events, final)()

    return send


def chunked(**request):
    from openai.lib.streaming.chat import ChatCompletionStreamState

    state = ChatCompletionStreamState()
    for chunk in gpt.chat.completions.create(stream=True, **request):
        state.handle_chunk(chunk)
    return state.get_final_completion()


claude = anthropic.Anthropic()
