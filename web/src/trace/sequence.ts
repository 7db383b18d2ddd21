// A trace as the messages of a sequence diagram.
import { type Call, type Remark, Run, Turn } from "./model";

export type Party = "you" | "model" | "tools";

export interface Message {
  from: Party;
  to: Party;
  /** What kind of message it is, or the name of the tool that it calls. */
  title: string;
  text: string;
  kind: "prompt" | "call" | "result" | "answer" | "question" | "failure";
  /** The agent whose nested run it belongs to. */
  within?: string;
}

const QUESTIONS: Record<string, string> = {
  confirmation: "asks for approval",
  user_input: "asks for input",
  external_execution: "asks for its result",
  interrupted: "was interrupted",
};

/** A nested run is started by a tool or a script, and answers to it. */
export function messagesOf(run: Run, caller: Party = "you"): Message[] {
  const { start, items, ending } = run;
  const messages: Message[] = [];
  if (start) {
    const title = start.prompt || !start.messages ? "prompt" : "earlier messages";
    messages.push({ from: caller, to: "model", kind: "prompt", title, text: start.prompt });
  }
  for (const item of items) messages.push(...messagesOfItem(item, run, caller));
  if (ending?.type === "RunError") messages.push(...messagesOfItem(ending, run, caller));
  if (ending?.type === "RunCompleted") {
    // A tool's result may be the answer, without the model having seen it.
    const from = run.turn?.calls.length && caller !== "tools" ? "tools" : "model";
    // An imported run may break off after a result, with no answer at all.
    if (from === "model" || ending.content)
      messages.push({ from, to: caller, kind: "answer", title: "answer", text: ending.content });
  }
  const within = start?.parent_run_id && (start.agent || "nested run");
  return within ? messages.map((message) => ({ within, ...message })) : messages;
}

function messagesOfItem(item: Turn | Run | Remark, run: Run, caller: Party): Message[] {
  if (item instanceof Run) return messagesOf(item, caller);
  if (!(item instanceof Turn)) {
    if (item.type !== "RunError") return [];
    return [{ from: "model", to: caller, kind: "failure", title: "the run failed", text: item.message }];
  }
  // The model asks for all the calls of a turn before it gets any result.
  return [
    ...item.calls.map(
      ({ name, written }): Message => ({ from: "model", to: "tools", kind: "call", title: name, text: written }),
    ),
    ...item.calls.flatMap((call) => messagesAfter(call, run, item.calls.length > 1)),
  ];
}

function messagesAfter({ id, name, items, outcome }: Call, run: Run, isOneOfSeveral: boolean): Message[] {
  const messages: Message[] = [];
  const question = QUESTIONS[run.pauses.get(id)?.kind ?? ""];
  if (question) messages.push({ from: "tools", to: "you", kind: "question", title: `${name} ${question}`, text: "" });
  if (question && (outcome || items.length > 0))
    messages.push({ from: "you", to: "tools", kind: "prompt", title: "your decision", text: "" });
  for (const item of items) if (item instanceof Run) messages.push(...messagesOf(item, "tools"));
  if (outcome) {
    const { error, result = "", cached } = outcome;
    const title = `${error ? "error" : cached ? "cached result" : "result"}${isOneOfSeveral ? ` of ${name}` : ""}`;
    messages.push({ from: "tools", to: "model", kind: error ? "failure" : "result", title, text: error || result });
  }
  return messages;
}
