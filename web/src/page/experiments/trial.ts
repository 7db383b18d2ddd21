// A trial is one run of an experiment: one arm, asked one prompt.
import type { Notice, Options, RunEvent, SentRequest } from "loupe";
import { loupe } from "../state/engine";
import { type Arm, type Framing, framingOf } from "./arms";

/** What is stored of a run. Its request is the arm's, with the case's prompt. */
export interface Trial {
  text?: string;
  calls?: { name: string; arguments: string }[];
  /** Sent and received, if the endpoint counted them. */
  tokens?: [number, number];
  /** From the last attempt's start to the reply's end. */
  ms?: number;
  /** Set if the endpoint gave no usable reply. */
  failure?: { message: string; status?: number };
  notices?: Pick<Notice, "message" | "changed">[];
  /** Set if the source framed this request otherwise than the dry run, as by the time of day. */
  framing?: Framing;
}

/** Returns nothing if it was cancelled, and throws if the fault is the project's. OnWait hears of each wait before a retry. */
export async function runTrial(
  arm: Arm,
  prompt: string,
  options: Options,
  onWait: (ms: number) => void,
): Promise<Trial | undefined> {
  const trial: Trial = {};
  let sentAt = 0;
  for await (const event of loupe.choose({ ...arm.project, prompt }, options)) {
    switch (event.type) {
      case "ModelRequestStarted":
        sentAt = event.time;
        if (JSON.stringify(framingOf(event)) !== JSON.stringify(arm.framing)) trial.framing = framingOf(event);
        break;
      case "Notice": {
        const { message, changed, wait_ms } = event;
        if (!sentAt) break; // the arm's warnings hold these
        trial.notices = [...(trial.notices ?? []), { message, ...(changed && { changed }) }];
        if (wait_ms || changed) sentAt = event.time + (wait_ms ?? 0);
        if (wait_ms) onWait(wait_ms);
        break;
      }
      case "ModelRequestCompleted": {
        const { message, usage } = event;
        if (message.text) trial.text = message.text;
        if (message.calls) trial.calls = message.calls.map(({ name, arguments: args }) => ({ name, arguments: args }));
        if (usage.input + usage.output > 0) trial.tokens = [usage.input, usage.output];
        trial.ms = Math.max(0, event.time - sentAt);
        break;
      }
      case "RunError":
        if (!event.model_failed) throw new Error(event.message);
        trial.failure = { message: event.message, status: event.status };
        break;
      case "RunCancelled":
        return undefined;
    }
  }
  return trial;
}

/** Rebuilds a trial's request as it was finally sent. */
export function requestOf(arm: Arm, prompt: string, trial: Trial): Promise<SentRequest> {
  const header = { run_id: "trial", time: 0 };
  const { model = { id: "" } } = arm;
  return loupe.request([
    { type: "RunStarted", ...header, version: 1, model, prompt },
    { type: "ModelRequestStarted", ...header, turn: 1, model, ...(trial.framing ?? arm.framing) },
    ...(trial.notices ?? []).map((notice): RunEvent => ({ type: "Notice", ...header, ...notice })),
  ]);
}
