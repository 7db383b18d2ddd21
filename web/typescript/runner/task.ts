// The invocation on whose behalf code is running, and what it prints.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Invocation } from "../protocol";
import { post, request } from "./link";

const MAX_OUTPUT_BYTES = 64 << 10;
/** The first pieces go out at once, since the code may never yield again. Later ones are batched. */
const PROMPT_PIECES = 100;
const BATCH_MS = 50;

const own = new AsyncLocalStorage<Task>();
/** Oldest first. */
export const running = new Map<number, Task>();

export class Task {
  readonly isScript: boolean;
  readonly cancellation = new AbortController();
  /** Takes an error that the task's code threw where nothing could catch it. */
  fail: (error: unknown) => void = () => {};
  /** Counts the executions that the runner has begun. A task serves only the code of its own. */
  readonly #era: number;
  static #eras = 0;

  /** The first line of what it printed last, which may be an error that its code has caught. */
  lastPrinted = "";

  #pending = "";
  #printed = 0;
  #sends = 0;
  #sentAt = 0;

  constructor(readonly invocation: Invocation) {
    this.isScript = invocation.role === "top_level";
    this.#era = this.isScript ? ++Task.#eras : Task.#eras;
  }

  /** Rejects with the next error that the task is failed with. */
  failure(): Promise<never> {
    return new Promise((_, reject) => (this.fail = reject));
  }

  /** Code whose own task has ended, such as a queue that the top level set up, works for the oldest. */
  static current(): Task | undefined {
    const task = own.getStore();
    if (task && running.has(task.invocation.task)) return task;
    return !task || task.#era === Task.#eras ? running.values().next().value : undefined;
  }

  async perform<Result>(work: () => Promise<Result>): Promise<Result> {
    const { task } = this.invocation;
    running.set(task, this);
    post({ method: "started", params: { task } });
    try {
      return await own.run(this, work);
    } finally {
      this.#flush();
      running.delete(task);
    }
  }

  ask<Result>(method: string, params: object = {}): Promise<Result> {
    this.#flush();
    return request(method, { ...params, task: this.invocation.task });
  }

  print(text: string): void {
    const room = MAX_OUTPUT_BYTES - this.#printed;
    if (room < 0 || !text) return;
    this.lastPrinted = text.slice(0, 200).trim().split("\n")[0] || this.lastPrinted;
    const [bytes, isFirst] = [new TextEncoder().encode(text.slice(0, room + 1)), !this.#pending];
    this.#printed += bytes.length;
    const isCut = bytes.length > room;
    this.#pending += isCut ? `${textOf(bytes, room)}\n[cut: a call may print 64 KB]\n` : text;
    if (isCut || this.#sends < PROMPT_PIECES || Date.now() - this.#sentAt >= BATCH_MS) this.#flush();
    else if (isFirst) setTimeout(() => this.#flush(), BATCH_MS);
  }

  /** Lets a script print as much again, as it may after each request to the model. */
  renewAllowance(): void {
    this.#printed = this.#sends = 0;
  }

  #flush(): void {
    if (!this.#pending) return;
    post({ method: "output", params: { task: this.invocation.task, text: this.#pending } });
    [this.#pending, this.#sends, this.#sentAt] = ["", this.#sends + 1, Date.now()];
  }
}

/** The whole characters among the first bytes. */
export const textOf = (bytes: Uint8Array, count: number) =>
  new TextDecoder().decode(bytes.subarray(0, count), { stream: true });

export function currentTask(): Task {
  const task = Task.current();
  if (!task) throw new Error("the call that started this has ended");
  return task;
}

/** Fails the task that a stray error came from. One that has ended fails no other. */
export function failOwner(error: unknown): void {
  (own.getStore() ?? (running.size === 1 ? Task.current() : undefined))?.fail(error);
}
