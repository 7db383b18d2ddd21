import { computed, signal } from "@preact/signals";
import type { CallResult, Decision, Media, Options, Project, RunEvent, RunStarted } from "loupe";
import { accessOptions } from "./access";
import { tell } from "./alerts";
import { mayRun } from "./consent";
import { loupe } from "./engine";
import { modelQuestion, playModel } from "./manual";
import { changeMemories, memories } from "./memories";
import { language, project } from "./project";
import { rewoundTo } from "./rewind";
import { openSession, type Session, session } from "./session";

/** How long text that is still streaming may go unsaved. Every other event is saved at once. */
const SAVE_STREAM_MS = 1000;
const STREAMED = ["RunContent", "ReasoningContent", "ToolCallArguments", "Output"];

const aborter = signal<AbortController | undefined>(undefined);

export const isRunning = computed(() => aborter.value !== undefined);
export const attachments = signal<Media[]>([]);

export function stop(): void {
  aborter.value?.abort();
}

/** Tools see the page's session id unless the project, or a script, gives its own. */
function projectFor({ record }: Session): Project {
  return language.value === "go" ? { session_id: record.id, ...project.value } : project.value;
}

/** Goes on with a run that stands at a step or at a fork, or else sends the prompt. */
export function run({ step = false } = {}): Promise<void> {
  const current = session.value;
  if (isRunning.value) return Promise.resolve();
  current.stepping = step;
  const next = current.trace.nextStep;
  if (next) return resume({ [next.call_id]: { approve: true } });
  return current.standsAtFork ? resume() : send();
}

/** Begins the session's next run. Given the start of another, it begins as that one did. */
export function send(like?: Pick<RunStarted, "prompt" | "media" | "session_state" | "memories">): Promise<void> {
  return exclusively(async (access) => {
    if (await session.value.isBehind()) await openSession(session.value.record.id);
    const current = session.value;
    const media = like ? (like.media ?? []) : attachments.value;
    const events = loupe.run(
      { ...projectFor(current), ...(like && { prompt: like.prompt }) },
      {
        ...access,
        step: current.stepping,
        history: current.events.slice(),
        restart: current.events.length === 0,
        sessionState: like ? like.session_state : current.editedState.value,
        memories: like ? like.memories : memories.value,
        media,
      },
    );
    await record(current, events, () => {
      current.editedState.value = undefined;
      attachments.value = attachments.value.filter((attachment) => !media.includes(attachment));
    });
  });
}

/** Continues the session's last run, which is paused or was cut short. */
export function resume(decisions: Record<string, Decision> = {}): Promise<void> {
  return exclusively(async (access) => {
    const current = session.value;
    if (await current.isBehind()) {
      tell("Another tab has continued this run. This is where it stands now.");
      return openSession(current.record.id);
    }
    await current.save(); // from here on, other tabs see that they are behind
    const options = { ...access, step: current.stepping };
    await record(current, loupe.resume(projectFor(current), current.events.slice(), decisions, options));
  });
}

/** Calls a tool with the session's state and memories, and keeps no change to them. */
export async function callByHand(name: string, args: string, signal: AbortSignal): Promise<CallResult> {
  if (!mayRun.value) return { error: "This project's code runs only once you have agreed to that.", events: [] };
  const current = session.value;
  return loupe.call(projectFor(current), name, args, {
    ...(await accessOptions(signal)),
    history: current.events.slice(),
    sessionState: current.editedState.value,
    memories: memories.value,
    media: attachments.value,
  });
}

async function exclusively(work: (access: Options) => Promise<void>): Promise<void> {
  if (aborter.value || !mayRun.value) return;
  const own = new AbortController();
  aborter.value = own;
  rewoundTo.value = undefined;
  loupe.markdown("").catch(() => {}); // so that the renderer has loaded when the answer comes
  try {
    await work({ ...(await accessOptions(own.signal)), playModel });
  } finally {
    modelQuestion.value = undefined;
    own.abort(); // closes any question that the run left open
    aborter.value = undefined;
  }
}

async function record(current: Session, events: AsyncIterable<RunEvent>, onStarted?: () => void): Promise<void> {
  let savedAt = 0;
  current.record.source = project.value.source;
  for await (const event of events) {
    const notes = current.trace.runOf(event.run_id)?.memories ?? [];
    current.append(event);
    if (event.type === "RunStarted" && !event.parent_run_id) onStarted?.();
    if (event.type === "ToolCallCompleted" && event.changes?.memories)
      void changeMemories(notes, event.changes.memories);
    if (!STREAMED.includes(event.type) || event.time - savedAt > SAVE_STREAM_MS) {
      savedAt = event.time;
      void current.save();
    }
  }
  await current.save();
}
