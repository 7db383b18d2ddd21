import { computed, effect, signal } from "@preact/signals";
import type { CallResult, Decision, Options, Project, RunEvent, RunStarted } from "loupe";
import { tell } from "../../document/alerts";
import { current } from "../../document/library";
import type { Session } from "../../document/session";
import { languageNamed } from "../../document/starters";
import { stateAsJSON, stateOf, traceOf } from "../../trace/model";
import { accessOptions } from "./access";
import { loupe } from "./engine";
import { modelQuestion, playModel } from "./manual";
import { mayRun, project } from "./project";
import { changeMemories, memories, rewoundTo, session, standsAtFork, trace } from "./session";

/** How long text that is still streaming may go unsaved. Every other event is saved at once. */
const SAVE_STREAM_MS = 1000;
const STREAMED = ["RunContent", "ReasoningContent", "ToolCallArguments", "Output"];

const aborter = signal<AbortController | undefined>(undefined);

export const isRunning = computed(() => aborter.value !== undefined);

export function stop(): void {
  aborter.peek()?.abort();
}

effect(() => {
  void current.value;
  stop();
});

/** Tools see the page's session id unless the project, or a script, gives its own. */
function projectToRun(source = project.value.source): Project {
  const own = { ...project.value, source };
  return languageNamed(source?.language).executes ? own : { session_id: session.value.root, ...own };
}

/** A run goes on with the source that it stopped in. Only a new branch, or a run that failed, takes up changes. */
export function sourceToResume(): Project["source"] {
  const takesChanges = standsAtFork() || trace.value.latest?.ending?.type === "RunError";
  return (!takesChanges && session.value.record.value.source) || project.value.source;
}

/** Whether a run would go on from the project's messages, with nothing added. */
export const sendsMessagesAlone = () =>
  Boolean(project.value.messages?.length) &&
  !project.value.prompt?.trim() &&
  current.value.attachments.value.length === 0;

/** Whether the prompt has been changed since the session last sent one. */
export function hasNewPrompt(): boolean {
  const { prompt } = project.value;
  return Boolean(prompt?.trim()) && prompt !== (session.value.record.value.prompt ?? trace.value.latest?.start?.prompt);
}

/**
 * Goes on with a run that stands at a step or at a fork, or else sends the prompt. A newly typed prompt is sent in
 * any case, except by a step of a run that is being stepped through.
 */
export function run({ step = false } = {}): Promise<void> {
  if (isRunning.value) return Promise.resolve();
  session.value.stepping = step;
  const { nextStep, latest } = trace.value;
  if (nextStep && (step || !hasNewPrompt())) return resume({ [nextStep.call_id]: { approve: true } });
  if (standsAtFork() && !hasNewPrompt()) return resume();
  if (sendsMessagesAlone() && session.value.events.length > 0) {
    // They begin a conversation, so each try is a branch of its own.
    branchAt(0, "sent again").stepping = step;
  } else if ((nextStep || standsAtFork()) && latest?.start && !latest.turns.some(({ reply }) => reply)) {
    // The model has not answered the old prompt, so the new one takes its place.
    const { prompt = "" } = project.value;
    Object.assign(branchAt(latest.startAt, "prompt edited"), { stepping: step }).change({ prompt });
    return send({ ...latest.start, prompt });
  }
  return send();
}

function branchAt(at: number, label: string): Session {
  const { root, events } = session.value;
  return current.value.newSession({ fork: { root, at, label, created: Date.now() } }, events.slice(0, at));
}

/** Begins the session's next run. Given the start of another, it begins as that one did. */
export function send(like?: RunStarted): Promise<void> {
  return exclusively(async (access) => {
    const { attachments } = current.value;
    if (await session.value.isBehind()) await current.value.openSession(session.value.id);
    access.signal?.throwIfAborted();
    const own = session.value;
    const media = like ? (like.media ?? []) : attachments.value;
    const sent = { ...projectToRun(), ...(like && { prompt: like.prompt }) };
    if (like?.model.imported) sent.messages = undefined; // its history holds those before it
    const events = loupe.run(sent, {
      ...access,
      step: own.stepping,
      history: own.events.slice(),
      restart: own.events.length === 0,
      sessionState: like ? stateAsJSON(stateOf(like.session_state, like.exact)) : own.record.value.editedState,
      memories: like ? like.memories : memories.value,
      media,
    });
    await record(sent, events, () => {
      own.change({ editedState: undefined, ...(!like && { prompt: sent.prompt ?? "" }) });
      attachments.value = attachments.value.filter((attachment) => !media.includes(attachment));
    });
  });
}

/** Continues the session's last run, which is paused or was cut short. */
export function resume(decisions: Record<string, Decision> = {}): Promise<void> {
  return exclusively(async (access) => {
    const [document, own] = [current.value, session.value];
    if (await own.isBehind()) {
      tell("Another tab has continued this run. This is where it stands now.");
      return document.openSession(own.id);
    }
    await own.save(); // from here on, other tabs see that they are behind
    access.signal?.throwIfAborted();
    const sent = projectToRun(sourceToResume());
    const step = own.stepping ?? trace.value.nextStep !== undefined;
    await record(sent, loupe.resume(sent, own.events.slice(), decisions, { ...access, step }));
  });
}

/** Calls a tool with the session's state and memories, and keeps no change to them. */
export async function callByHand(name: string, args: string, signal: AbortSignal): Promise<CallResult> {
  if (!mayRun.value) return { error: "This project's code runs only once you have agreed to that.", events: [] };
  const [sent, { events, record }] = [projectToRun(), session.value];
  const given = {
    sessionState: record.value.editedState,
    memories: memories.value,
    media: current.value.attachments.value,
  };
  return loupe.call(sent, name, args, { ...given, history: events.slice(), ...(await accessOptions(signal)) });
}

/** Opening another document stops the work, which must look at its signal after each wait. */
async function exclusively(work: (access: Options) => Promise<void>): Promise<void> {
  if (aborter.value || !mayRun.value) return;
  const own = new AbortController();
  aborter.value = own;
  rewoundTo.value = undefined;
  loupe.markdown("").catch(() => {}); // so that the renderer has loaded when the answer comes
  try {
    await work({ ...(await accessOptions(own.signal)), playModel });
  } catch (error) {
    if (error !== own.signal.reason) throw error;
  } finally {
    modelQuestion.value = undefined;
    own.abort(); // closes any question that the run left open
    aborter.value = undefined;
  }
}

async function record(sent: Project, events: AsyncIterable<RunEvent>, onStarted?: () => void): Promise<void> {
  const [document, own] = [current.value, session.value];
  const folded = traceOf(own.events);
  let savedAt = 0;
  for await (const event of events) {
    const notes = folded.runOf(event.run_id)?.memories ?? [];
    own.events.push(event);
    folded.add(event);
    const begins = !event.parent_run_id && (event.type === "RunStarted" || event.type === "RunContinued");
    if (begins) own.change({ source: sent.source });
    if (begins) onStarted?.();
    if (event.type === "ToolCallCompleted" && event.changes?.memories)
      changeMemories(document, sent.user_id ?? "", notes, event.changes.memories);
    if (STREAMED.includes(event.type) && event.time - savedAt < SAVE_STREAM_MS) continue;
    savedAt = event.time;
    const saved = own.save();
    // The engine holds back what these announce until the next event is asked for, so no reload can repeat it unseen.
    if (event.type === "ToolCallStarted" || (event.type === "Recorded" && !event.answer)) await saved;
  }
  await Promise.all([own.save(), document.settled()]);
}
