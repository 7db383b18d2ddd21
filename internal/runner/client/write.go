package client

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

// reply is a model's reply on its way to a client.
type reply struct {
	chat.Reply
	id, model string
}

// formats write a reply whole, and as the events of a stream, by the end of the request's path.
var formats = map[string]func(reply) (whole object, events []object){
	"/chat/completions": reply.completion, "/responses": reply.response, "/messages": reply.message,
}

// ending picks among a format's words for a reply that was cut off, calls tools, or is an answer.
func (r reply) ending(cut, calls, answer string) string {
	switch {
	case r.FinishReason == "length":
		return cut
	case len(r.Message.Calls) > 0:
		return calls
	}
	return answer
}

func with(base, changes object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, changes)
	return changed
}

// completion is the Chat Completions format.
func (r reply) completion() (object, []object) {
	message := object{"role": "assistant", "content": r.Message.Text}
	var calls, pieces []object
	for i, call := range r.Message.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
		pieces = append(pieces, with(calls[i], object{"index": i}))
	}
	if calls != nil && r.Message.Text == "" {
		message["content"] = nil
	}
	head := object{"id": r.id, "object": "chat.completion.chunk", "created": 1, "model": r.model}
	end := object{"index": 0, "finish_reason": r.ending("length", "tool_calls", "stop")}
	usage := object{"prompt_tokens": r.Usage.Input, "completion_tokens": r.Usage.Output, "total_tokens": r.Usage.Input + r.Usage.Output}
	whole := with(head, object{"object": "chat.completion", "usage": usage, "choices": []object{with(end, object{"message": with(message, object{"tool_calls": calls})})}})
	events := []object{with(head, object{"choices": []object{{"index": 0, "delta": message}}})}
	for _, piece := range pieces {
		events = append(events, with(head, object{"choices": []object{{"index": 0, "delta": object{"tool_calls": []object{piece}}}}}))
	}
	return whole, append(events, with(head, object{"usage": usage, "choices": []object{with(end, object{"delta": object{}})}}))
}

// response is the Responses format.
func (r reply) response() (object, []object) {
	whole := object{
		"id": r.id, "object": "response", "created_at": 1, "model": r.model, "status": "in_progress",
		"output": []object{}, "tools": []object{}, "tool_choice": "auto", "parallel_tool_calls": true,
	}
	events, output := []object{}, []object{}
	emit := func(kind string, fields object) {
		events = append(events, with(fields, object{"type": "response." + kind, "sequence_number": len(events)}))
	}
	emit("created", object{"response": whole})
	// add streams an item that begins as empty says, and that fill completes.
	add := func(item, empty object, fill func(at object)) {
		item = with(item, object{"id": fmt.Sprint(r.id, "_", len(output)), "status": "completed"})
		emit("output_item.added", object{"output_index": len(output), "item": with(item, empty)})
		fill(object{"output_index": len(output), "item_id": item["id"]})
		emit("output_item.done", object{"output_index": len(output), "item": item})
		output = append(output, item)
	}
	if text := r.Message.Text; text != "" || len(r.Message.Calls) == 0 {
		part := object{"type": "output_text", "text": text, "annotations": []object{}}
		add(object{"type": "message", "role": "assistant", "content": []object{part}}, object{"content": []object{}}, func(at object) {
			at["content_index"], at["logprobs"] = 0, []object{}
			emit("content_part.added", with(at, object{"part": with(part, object{"text": ""})}))
			emit("output_text.delta", with(at, object{"delta": text}))
			emit("output_text.done", with(at, object{"text": text}))
			emit("content_part.done", with(at, object{"part": part}))
		})
	}
	for _, call := range r.Message.Calls {
		add(object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments}, object{"arguments": ""}, func(at object) {
			emit("function_call_arguments.delta", with(at, object{"delta": call.Arguments}))
			emit("function_call_arguments.done", with(at, object{"name": call.Name, "arguments": call.Arguments}))
		})
	}
	status := r.ending("incomplete", "completed", "completed")
	whole = with(whole, object{"status": status, "output": output, "usage": object{
		"input_tokens": r.Usage.Input, "output_tokens": r.Usage.Output, "total_tokens": r.Usage.Input + r.Usage.Output,
		"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
	}})
	emit(status, object{"response": whole})
	return whole, events
}

// message is Anthropic's Messages format.
func (r reply) message() (object, []object) {
	usage := object{"input_tokens": r.Usage.Input, "output_tokens": r.Usage.Output}
	whole := object{"id": r.id, "type": "message", "role": "assistant", "model": r.model, "content": []object{}, "usage": usage}
	events, blocks := []object{{"type": "message_start", "message": whole}}, []object{}
	add := func(block, empty, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": len(blocks), "content_block": with(block, empty)},
			object{"type": "content_block_delta", "index": len(blocks), "delta": delta},
			object{"type": "content_block_stop", "index": len(blocks)})
		blocks = append(blocks, block)
	}
	if text := r.Message.Text; text != "" || len(r.Message.Calls) == 0 {
		add(object{"type": "text", "text": text}, object{"text": ""}, object{"type": "text_delta", "text": text})
	}
	for _, call := range r.Message.Calls {
		input := json.RawMessage(call.Arguments)
		if strings.TrimSpace(call.Arguments) == "" {
			input = json.RawMessage("{}")
		} else if !json.Valid(input) { // as text, on which the script fails rather than run its tool with nothing
			input = jsonutil.Must(call.Arguments)
		}
		add(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": input}, object{"input": object{}}, object{"type": "input_json_delta", "partial_json": string(input)})
	}
	end := object{"stop_reason": r.ending("max_tokens", "tool_use", "end_turn")}
	events = append(events, object{"type": "message_delta", "delta": end, "usage": usage}, object{"type": "message_stop"})
	return with(with(whole, end), object{"content": blocks}), events
}

// stream writes server-sent events. Only Chat Completions has no names for them, and a last mark.
func stream(events []object) string {
	var out strings.Builder
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(&out, "event: %s\n", kind)
		}
		fmt.Fprintf(&out, "data: %s\n\n", jsonutil.Must(event))
	}
	if events[0]["type"] == nil {
		out.WriteString("data: [DONE]\n\n")
	}
	return out.String()
}
