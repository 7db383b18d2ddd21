// Where in the loop a run is, after each event that moves it on.
import type { RunEvent } from "loupe";

export const PHASES = ["Send", "Choose", "Execute", "Feed back", "Answer"] as const;

export interface Position {
  phase?: (typeof PHASES)[number];
  caption: string;
}

/** A point to which a session can be wound back. */
export interface Moment extends Position {
  /** How many events lead up to it. */
  end: number;
}

/** Returns nothing for an event that leaves the run where it was. */
export function positionAfter(event: RunEvent): Position | undefined {
  switch (event.type) {
    case "RunStarted":
      return { caption: event.parent_run_id ? "A nested run begins." : "The prompt begins a run." };
    case "ModelRequestStarted":
      return {
        phase: "Send",
        caption:
          event.turn === 1
            ? "The conversation and the schemas go to the model."
            : "Round again: the whole conversation goes to the model, results included.",
      };
    case "ModelRequestCompleted": {
      const names = event.message.calls?.map(({ name }) => name).join(", ");
      return { phase: "Choose", caption: names ? `The model asks for ${names}.` : "The model asks for no tool." };
    }
    case "ToolCallStarted":
      return { phase: "Execute", caption: `The arguments fit the schema, so ${event.name} runs.` };
    case "ToolCallCompleted":
      return {
        phase: "Feed back",
        caption: `The ${event.error ? "error" : "result"} of ${event.name} joins the conversation.`,
      };
    case "RunCompleted":
      return { phase: "Answer", caption: "The loop ends with an answer." };
    case "RunError":
      return { caption: "The run failed." };
    default:
      return undefined;
  }
}

/** Like positionAfter, but also for the states that pass without being a moment. */
export function presentAfter(event: RunEvent): Position | undefined {
  switch (event.type) {
    case "ReasoningContent":
    case "ToolCallArguments":
    case "RunContent":
      return "call_id" in event ? undefined : REPLYING;
    case "RunPaused": {
      const name = event.pending[0]?.name;
      return name
        ? { phase: "Execute", caption: `Paused before ${name} runs.` }
        : { phase: "Send", caption: "Paused before the request is sent." };
    }
    case "RunCancelled":
      return { caption: "The run was stopped." };
    default:
      return positionAfter(event);
  }
}

const REPLYING: Position = { phase: "Choose", caption: "The model is replying." };
