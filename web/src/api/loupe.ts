// dist/loupe.js. Its declarations are types.ts.

import { Assets } from "./assets";
import { clearCache } from "./cache";
import { Connection, type EngineRequest } from "./connection";
import { diagnose } from "./diagnose";
import { messageOf } from "./engine/messages";
import { relayToken } from "./engine/relay";
import { MarkdownRenderer } from "./markdown";
import { servicesFor } from "./services";
import { streamRun } from "./stream";
import type { CallResult, Description, Diagnostic, Loupe, Options, Probe, RunEvent, StartOptions } from "./types";

/** The methods of service.Workbench, which is downloaded when one is first used. */
const WORKBENCH_METHODS = ["import", "export"];

export async function start({ onProgress }: StartOptions = {}): Promise<Loupe> {
  const assets = new Assets(import.meta.url, onProgress);
  const markdown = new MarkdownRenderer(assets);
  const { engine, workbench } = ASSETS;
  const connections = new Map([[engine, new Connection(assets, engine)]]);
  const hasRelay = async () => (await relayToken(import.meta.url)) !== undefined;
  let relayFound: Promise<boolean> | undefined;

  async function ask<Result>(
    method: string,
    params: object,
    given?: Options,
    extra?: Pick<EngineRequest, "signal" | "onEvents">,
  ): Promise<Result> {
    const module = WORKBENCH_METHODS.includes(method) ? workbench : engine;
    let connection = connections.get(module);
    if (!connection || connection.failure) connection = new Connection(assets, module);
    connections.set(module, connection);
    const { apiKey, headers, secrets, history, signal } = given ?? {};
    const { media, sessionState, memories, scope, restart, step } = given ?? {};
    // Toolkits choose their backend by it, so wanting a relay is not enough.
    if (given?.relay) relayFound ??= hasRelay();
    const relay = Boolean(given?.relay && (await relayFound));
    const log = withoutEvidence(history);
    const options = {
      apiKey,
      headers,
      secrets,
      relay,
      history: log,
      media,
      sessionState,
      memories,
      scope,
      restart,
      step,
    };
    const relaySite = given?.relay ? import.meta.url : undefined;
    const services = servicesFor(given ?? {});
    return (await connection.send({
      method,
      params: { ...params, options },
      services,
      signal,
      relaySite,
      ...extra,
    })) as Result;
  }

  const stream = (method: string, params: object, options?: Options, resumed?: string) =>
    streamRun((signal, onEvents) => ask(method, params, options, { signal, onEvents }), options?.signal, resumed);

  return {
    describe: (project, options) =>
      ask<Description>("describe", { project }, options).catch((error) => ({
        tools: [],
        details: [],
        diagnostics: asDiagnostics(error),
      })),
    check: (project, options) => ask<Diagnostic[]>("check", { project }, options).catch(asDiagnostics),
    lint: (project, options) => ask("lint", { project }, options),
    importTools: (text) => ask("import", { text }),
    exportGo: (project, options) => ask("export", { project }, options),
    choose: (project, options) => stream("choose", { project }, options),
    run: (project, options) => stream("run", { project }, options),
    resume: (project, events, decisions, options) =>
      stream("resume", { project, events: withoutEvidence(events), decisions }, options, outermostRun(events)),
    async call(project, name, args, options) {
      try {
        const text = typeof args === "string" ? args : JSON.stringify(args ?? {});
        return await ask<CallResult>("call", { project, name, arguments: text }, options);
      } catch (error) {
        return { error: messageOf(error), events: [] };
      }
    },
    request: (events, options) => ask("request", { events: withoutEvidence(events) }, options),
    models: (project, options) => ask("models", { project }, options),
    async diagnose(project, options) {
      try {
        const probe = await ask<Probe>("probe", { project }, options);
        return await diagnose(probe, Object.keys(options?.headers ?? {}).length > 0);
      } catch (error) {
        return { cause: "other", summary: "The endpoint could not be tested.", evidence: messageOf(error) };
      }
    },
    async catalog() {
      const [json] = await assets.load("Catalog", [ASSETS.catalog]);
      return new Response(json).json();
    },
    async readAgents(file) {
      try {
        const reader: typeof import("../agents-yaml/read") = await import(assets.url(ASSETS.agentsYAML).href);
        return reader.readAgents(file);
      } catch (error) {
        return { diagnostics: asDiagnostics(error) };
      }
    },
    hasRelay,
    markdown: (text) => markdown.render(text),
    clearCache,
    close() {
      for (const connection of connections.values()) connection.close("the engine was closed");
      markdown.close("the engine was closed");
    },
  };
}

function asDiagnostics(error: unknown): Diagnostic[] {
  return [{ severity: "error", message: messageOf(error) }];
}

/** Raw responses are most of a log, and the engine never reads them back. What is not a log is left for it to refuse. */
function withoutEvidence(events: RunEvent[] | undefined): unknown {
  if (!Array.isArray(events)) return events;
  return events.map((event) => (event?.type === "ModelRequestCompleted" ? { ...event, raw: undefined } : event));
}

function outermostRun(events: RunEvent[]): string | undefined {
  return Array.isArray(events) ? events.findLast((event) => !event?.parent_run_id)?.run_id : undefined;
}
