import type { Assets } from "../assets";
import { asDiagnostics, type Client } from "../client";
import type { Options } from "../options";
import type { Agent, Diagnostic, GoProgram, Imported, Project } from "../types.gen";

export interface ConversionMethods {
  /** Reads the tools of an OpenAI or Anthropic request, a curl command or an MCP list. Any key is dropped. */
  importTools(text: string): Promise<Imported>;
  /** The files of a program on core/ that does what a Go project does. */
  exportGo(project: Project, options?: Options): Promise<GoProgram>;
  /** Reads PraisonAI's agents.yaml as the agent and the prompt of a project. */
  readAgents(file: string | Uint8Array): Promise<AgentsFile>;
}

/** With an error among the diagnostics, there is no agent. */
export interface AgentsFile {
  agent?: Agent;
  prompt?: string;
  diagnostics: Diagnostic[];
}

/** @internal */
export const conversionMethods = (workbench: Client, assets: Assets): ConversionMethods => ({
  importTools: (text) => workbench.ask("import", { text }),
  exportGo: (project, options) => workbench.ask("export", { project }, options),
  async readAgents(file) {
    try {
      const reader: { readAgents(file: string | Uint8Array): AgentsFile } = await import(
        assets.url(ASSETS.agentsYAML).href
      );
      return reader.readAgents(file);
    } catch (error) {
      return { diagnostics: asDiagnostics(error) };
    }
  },
});
