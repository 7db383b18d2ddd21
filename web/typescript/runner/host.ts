import type * as ast from "@babel/types";
import type { Source } from "../reader/source";

export type Module = Record<string, unknown>;

/** Text to put around a stretch of the source. It has no line break, so that every line stays where it was typed. */
export interface Wrapping extends Pick<ast.Node, "start" | "end"> {
  before: string;
  after: string;
}

/** What differs between the sandbox and the user's Node. */
export interface Host {
  send(message: string): void;
  /** Imports a package's module. An error's message is a sentence for the line of the import. */
  load(specifier: string): Promise<Module>;
  versionOf(name: string): Promise<string>;
  /** Reads a file that the source imports, or that the file at the path from does. */
  read(specifier: string, from?: string): { path: string; code: string };
  /** Amends the user's code, in which each of the helpers is a member of __loupe. */
  instrument?(source: Source): Wrapping[];
  helpers?: object;
}

export let host: Host;

export function setHost(given: Host): void {
  host = given;
}

/** Imports a module whose type is known. */
export const load = <Known>(specifier: string) => host.load(specifier) as Promise<Known>;
