import type { Assets } from "./assets";
import { Connection, type EngineRequest } from "./connection";
import { messageOf } from "./engine/messages";
import { relayToken } from "./engine/relay";
import type { LocalConnection } from "./local/connection";
import type { Options } from "./options";
import { servicesFor } from "./services";
import { streamRun } from "./stream";
import type { Diagnostic, RunEvent } from "./types.gen";

export const hasRelay = async () => (await relayToken(import.meta.url)) !== undefined;

export const asDiagnostics = (error: unknown): Diagnostic[] => [{ severity: "error", message: messageOf(error) }];

/** Raw responses are most of a log, and the engine never reads them back. What is not a log is left for it to refuse. */
export function withoutEvidence(events: RunEvent[] | undefined): unknown {
  if (!Array.isArray(events)) return events;
  return events.map((event) => (event?.type === "ModelRequestCompleted" ? { ...event, raw: undefined } : event));
}

/** Makes requests of one part of the service, which it starts on first use and again after a crash. */
export class Client {
  #connection: Connection | undefined;
  #relayFound: Promise<boolean> | undefined;

  constructor(
    private readonly assets: Assets,
    private readonly module: ServiceModule,
    private readonly local: LocalConnection,
  ) {}

  connect(): Connection {
    if (!this.#connection || this.#connection.failure)
      this.#connection = new Connection(this.assets, this.module, this.local);
    return this.#connection;
  }

  async ask<Result>(
    method: string,
    params: object,
    given?: Options,
    extra?: Pick<EngineRequest, "signal" | "onEvents">,
  ): Promise<Result> {
    const { apiKey, headers, secrets, history, signal, relay: wantsRelay } = given ?? {};
    const { media, sessionState, memories, scope, restart, step } = given ?? {};
    // Toolkits choose their backend by it, so wanting a relay is not enough.
    if (wantsRelay) this.#relayFound ??= hasRelay();
    const access = { apiKey, headers, secrets, relay: Boolean(wantsRelay && (await this.#relayFound)) };
    const conversation = { history: withoutEvidence(history), media, sessionState, memories };
    return (await this.connect().send({
      method,
      params: { ...params, options: { ...access, ...conversation, scope, restart, step } },
      services: servicesFor(given ?? {}, this.assets),
      signal,
      relaySite: wantsRelay ? import.meta.url : undefined,
      ...extra,
    })) as Result;
  }

  /** Yields the events of a run, which is the one of that id if it is being resumed. */
  stream(method: string, params: object, options?: Options, resumed?: string): AsyncGenerator<RunEvent, void> {
    return streamRun(
      (signal, onEvents) => this.ask(method, params, options, { signal, onEvents }),
      options?.signal,
      resumed,
    );
  }

  close(): void {
    this.#connection?.close("the engine was closed");
  }
}
