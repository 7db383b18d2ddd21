// What one execution of the source has made so far.
import type { Arguments, Diagnostic, Execution, RunCall } from "../protocol";
import { Directives } from "../reader/directives";
import { Places } from "../reader/places";
import { Source } from "../reader/source";
import { TypeReader } from "../reader/types";
import { callingLine } from "./errors";
import type { Module } from "./host";
import type { Tool } from "./tools";

/** A function that the engine can invoke as a tool. Context gives the run context. */
export type Handle = (given: Arguments, callID: string, context: () => Promise<unknown>) => unknown;

/** A timer that is longer stands for background work, which a script does not wait for. */
const LONGEST_AWAITED_MS = 5000;

export class Script {
  readonly diagnostics: Diagnostic[] = [];
  readonly handles = new Map<string, Handle>();
  readonly module: { exports: Module } = { exports: {} };
  readonly reader: TypeReader;
  readonly directives: Directives;
  /** Evaluates a name at the source's top level, once that has begun. */
  evaluate: (name: string) => unknown = () => undefined;

  /** The agent of the first run call, and the title of its framework. */
  main?: { agent?: object };
  framework = "";
  /** The frameworks' tools that are declared, which a comparison takes. */
  offered: Tool[] = [];
  /** The line of the latest run call. */
  line = 0;
  /** Whether it was refused something while being declared, so that a later failure may not be its own. */
  misled = false;
  /** The run call at which it was stopped. */
  declared?: RunCall;
  readonly stopped: Promise<void>;
  stop!: () => void;

  readonly #work = new Set<Promise<unknown>>();
  /** Each with what ends the wait for it. */
  readonly #timers = new Map<unknown, () => void>();
  #places?: Places;

  constructor(
    readonly request: Execution,
    readonly source: Source,
  ) {
    this.reader = new TypeReader(source, (name, key) => this.lookup(name, key));
    this.directives = new Directives(source);
    this.stopped = new Promise((resolve) => (this.stop = resolve));
  }

  get places(): Places {
    this.#places ??= new Places(this.reader);
    return this.#places;
  }

  get isFaulty(): boolean {
    return this.diagnostics.some(({ severity }) => severity === "error");
  }

  /** Comes once all that can claim a directive has. */
  checkDirectives(): void {
    for (const { message, line } of this.directives.faults()) this.report("error", message, line);
  }

  lookup(dotted: string, key?: string): unknown {
    const [name = "", ...keys] = key === undefined ? dotted.split(".") : [dotted, key];
    let value: unknown;
    try {
      const { exports } = this.module;
      // The transpiler keeps some exported variables only there.
      if (this.source.exported.get(name) === name && Object.hasOwn(exports, name)) value = exports[name];
      else if (/^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(name)) value = this.evaluate(name);
    } catch {
      // There is no such name, or the script has not got that far.
    }
    return keys.reduce((owner, key) => (owner as Module | undefined)?.[key], value);
  }

  /** The values of the top level's variables and functions, by name. */
  topLevel(): [string, unknown][] {
    const named = Array.from(this.source.bindings.keys(), (name): [string, unknown] => [name, this.lookup(name)]);
    return [...named, ["default", this.module.exports.default]];
  }

  mentions(pattern: RegExp): boolean {
    return pattern.test(this.source.code);
  }

  report(severity: Diagnostic["severity"], message: string, line = callingLine(), column = 0): void {
    if (!this.diagnostics.some((known) => known.message === message && known.line === line))
      this.diagnostics.push({ severity, message, line, column });
  }

  /** Takes the first name that is free, which is then the same in a restarted runner. */
  register(name: string, handle: Handle): string {
    let key = name;
    for (let count = 2; this.handles.has(key); count++) key = `${name}#${count}`;
    this.handles.set(key, handle);
    return key;
  }

  /** Keeps the script from ending before the work has, and returns the work. */
  hold<Work>(work: Work): Work {
    if (work instanceof Promise) {
      const release = () => this.#work.delete(held);
      const held: Promise<unknown> = work.then(release, release);
      this.#work.add(held);
    }
    return work;
  }

  /** Resolves when nothing is held, and nothing follows from what was. */
  async idle(): Promise<void> {
    do {
      await Promise.all(this.#work);
      await new Promise((resolve) => setTimeout(resolve));
    } while (this.#work.size > 0);
  }

  /** The timers that the user's code sees. They end with the execution, since a runner may serve many. */
  readonly timers = {
    setTimeout: Object.assign((act: (...given: unknown[]) => void, ms = 0, ...given: unknown[]) => {
      const timer = setTimeout(() => {
        this.timers.clearTimeout(timer);
        act(...given);
      }, ms);
      const waiting = new Promise<void>((resolve) => this.#timers.set(timer, resolve));
      if (ms <= LONGEST_AWAITED_MS) this.hold(waiting);
      return timer;
    }, setTimeout),
    setInterval: (...given: Parameters<typeof setInterval>) => {
      const timer = setInterval(...given);
      this.#timers.set(timer, () => {});
      return timer;
    },
    clearTimeout: (timer: unknown) => {
      clearTimeout(timer as number);
      this.#timers.get(timer)?.();
      this.#timers.delete(timer);
    },
  };

  /** Gives up on all that is under way. */
  close(): void {
    this.#work.clear();
    for (const timer of this.#timers.keys()) this.timers.clearTimeout(timer);
  }
}

export let script = new Script({ code: "", stop: true, prompt: "", through: "" }, new Source(""));

export function begin(request: Execution, source: Source): void {
  script.close();
  script = new Script(request, source);
}
