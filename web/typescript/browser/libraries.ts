// Loads the site's bundles of the frameworks into the sandbox, which can import nothing by its address.
import { gunzip } from "../../src/api/gunzip";
import type { EngineLink } from "../../src/sandbox/serve";
import { FAMILIES, familyOf, packageOf } from "../libraries";
import { Failed } from "../runner/errors";
import type { Module } from "../runner/host";

/** What the build says of its bundles. Each family has a file of its name, which may need others. */
export interface Index {
  archives: Record<string, Asset>;
  needs: Record<string, string[]>;
  versions: Record<string, string>;
}

export class Libraries {
  readonly #bundles = new Map<string, Promise<Module>>();

  constructor(
    private readonly index: Index,
    private readonly download: EngineLink["download"],
  ) {}

  async load(specifier: string): Promise<Module> {
    if (packageOf(specifier) === "dotenv") return withoutDotenv();
    const family = familyOf(specifier);
    if (!family || !FAMILIES[family]?.includes(specifier)) {
      const offered = "zod, the AI SDK, the MCP SDK, OpenAI Agents, LangChain and the clients of OpenAI and Anthropic";
      const has = family
        ? `of ${packageOf(specifier)} it has ${siblingsOf(specifier).join(", ")}`
        : `it has ${offered}`;
      throw new Failed(`The page cannot import ${specifier}: ${has}; the command line has all of Node.`);
    }
    const { default: modules } = await this.#import(`./${family}.js`);
    return (modules as Record<string, Module>)[specifier] as Module;
  }

  #import(file: string): Promise<Module> {
    const exports = this.#bundles.get(file) ?? this.#evaluate(file);
    this.#bundles.set(file, exports);
    exports.catch(() => this.#bundles.delete(file)); // so that the next use tries again
    return exports;
  }

  /** A file is CommonJS, and what it requires is loaded first. */
  async #evaluate(file: string): Promise<Module> {
    const needs = this.index.needs[file] ?? [];
    const [[gzipped], ...needed] = await Promise.all([
      this.download([file]),
      ...needs.map((need) => this.#import(need)),
    ]);
    const code = await gunzip(gzipped ?? new ArrayBuffer(0)).text();
    const module = { exports: {} };
    const run = new Function("module", "require", "importLater", `"use strict";${code}`);
    run(
      module,
      (need: string) => needed[needs.indexOf(need)],
      (later: string) => this.#import(later),
    );
    return module.exports;
  }
}

const siblingsOf = (specifier: string) =>
  Object.values(FAMILIES)
    .flat()
    .filter((known) => packageOf(known) === packageOf(specifier));

/** Quick-starts import it only for the model's key, which stays with Loupe. */
function withoutDotenv(): Module {
  return { config: () => ({ parsed: {} }) };
}
