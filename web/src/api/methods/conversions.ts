import { asDiagnostics, type Client } from "../client";
import type { Options } from "../options";
import type { AgentsFile, GoProgram, Imported, Project } from "../types.gen";

export interface ConversionMethods {
  /** Reads the tools of an OpenAI or Anthropic request, a curl command or an MCP list. Any key is dropped. */
  importTools(text: string): Promise<Imported>;
  /** The files of a program on core/ that does what a Go project does. */
  exportGo(project: Project, options?: Options): Promise<GoProgram>;
  /** Reads PraisonAI's agents.yaml as the agent and the prompt of a project. */
  readAgents(file: string | Uint8Array): Promise<AgentsFile>;
}

export type { AgentsFile };

/** @internal */
export const conversionMethods = (workbench: Client): ConversionMethods => ({
  importTools: (text) => workbench.ask("import", { text }),
  exportGo: (project, options) => workbench.ask("export", { project }, options),
  readAgents(file) {
    const path = "agents.yaml";
    const files = { [path]: typeof file === "string" ? new TextEncoder().encode(file) : file };
    return workbench
      .ask<AgentsFile>("readAgents", { path }, { files })
      .catch((error) => ({ diagnostics: asDiagnostics(error) }));
  },
});
