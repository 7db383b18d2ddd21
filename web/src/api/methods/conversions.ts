import { asDiagnostics, type Client } from "../client";
import type { Options } from "../options";
import type { AgentsFile, Conversation, Conversations, GoProgram, Imported, Project, RunEvent } from "../types.gen";

export interface ConversionMethods {
  /** Reads the tools of an OpenAI or Anthropic request, a curl command or an MCP list. Any key is dropped. */
  importTools(text: string): Promise<Imported>;
  /** Finds the conversations in a log, each as a project that sends its last request. Any key is dropped. */
  importConversation(log: string | Uint8Array | Blob): Promise<Conversations>;
  /** The events that a conversation would have left here. They can be shown, forked, resumed and given as history. */
  conversationEvents(conversation: Conversation): Promise<RunEvent[]>;
  /** The files of a program on core/ that does what a Go project does. */
  exportGo(project: Project, options?: Options): Promise<GoProgram>;
  /** Reads PraisonAI's agents.yaml as the agent and the prompt of a project. */
  readAgents(file: string | Uint8Array): Promise<AgentsFile>;
}

export type { AgentsFile };

/** One byte more than this is enough for the engine to refuse a log. */
const MOST_LOG_BYTES = 16 << 20;

/** @internal */
export const conversionMethods = (workbench: Client): ConversionMethods => ({
  importTools: (text) => workbench.ask("import", { text }),
  async importConversation(log) {
    try {
      const file = new Blob([log as BlobPart]);
      const files = { log: new Uint8Array(await file.slice(0, MOST_LOG_BYTES + 1).arrayBuffer()) };
      return await workbench.ask<Conversations>("importConversation", { path: "log" }, { files });
    } catch (error) {
      return { conversations: [], diagnostics: asDiagnostics(error) };
    }
  },
  conversationEvents: ({ project, reply, problems }) =>
    workbench.ask("conversationEvents", { project, conversation: { reply, problems } }),
  exportGo: (project, options) => workbench.ask("export", { project }, options),
  readAgents(file) {
    const path = "agents.yaml";
    const files = { [path]: typeof file === "string" ? new TextEncoder().encode(file) : file };
    return workbench
      .ask<AgentsFile>("readAgents", { path }, { files })
      .catch((error) => ({ diagnostics: asDiagnostics(error) }));
  },
});
