// Finds what a source imports: in the user's project first, and else among the packages that the site has.
import { existsSync, readFileSync, statSync } from "node:fs";
import Module, { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { FAMILIES, familyOf, packageOf } from "../libraries";
import { Failed } from "../runner/errors";
import type { Host } from "../runner/host";
import { install } from "./install.cjs";

const EXTENSIONS = ["", ".ts", ".js", ".mts", ".mjs", "/index.ts", "/index.js"];

/** Folder is that of the user's file. */
export function packagesIn(folder: string): Pick<Host, "load" | "versionOf" | "read"> {
  const manifestOf = (name: string, from: string) =>
    createRequire(join(from, "source.js"))
      .resolve.paths(name)
      ?.map((modules) => join(modules, name, "package.json"))
      .find(existsSync);

  /** The folder from which a module is to be imported. */
  function homeOf(specifier: string): string {
    const [name, family] = [packageOf(specifier), familyOf(specifier)];
    if (isBuiltin(specifier) || specifier.startsWith("#") || manifestOf(name, folder)) return folder;
    if (!family) throw new Failed(`${name} is not installed for ${folder}; install it there with npm.`);
    return install(family, [...new Set([...(FAMILIES[family] ?? []).map(packageOf), "zod"])]);
  }

  return {
    load: async (specifier) => importerIn(homeOf(specifier))(specifier),
    versionOf: async (name) => JSON.parse(readFileSync(manifestOf(name, homeOf(name)) ?? "", "utf8")).version,
    read(specifier, from) {
      const written = resolve(from ? dirname(from) : folder, specifier);
      // TypeScript has a file imported by the name of what it compiles to.
      const candidates = [...EXTENSIONS.map((extension) => written + extension), written.replace(/\.(m?)js$/, ".$1ts")];
      const path = candidates.find((candidate) => existsSync(candidate) && statSync(candidate).isFile());
      if (!path) throw new Failed(`There is no file ${specifier}.`);
      return { path, code: readFileSync(path, "utf8") };
    },
  };
}

/** Node 20 resolves an import() from another folder only for a module that is compiled as if it stood there. */
function importerIn(folder: string): Host["load"] {
  const path = join(folder, "source.cjs");
  const module = new Module(path) as Module & { _compile(code: string, path: string): void };
  module._compile("module.exports = (specifier) => import(specifier)", path);
  return module.exports;
}
