// Turns a source into JavaScript with every line in its place, loads what it imports, and runs it.
import type * as ast from "@babel/types";
import { transform } from "sucrase";
import { isFunction, nameOf, Source, walk } from "../reader/source";
import { Failed, FILENAME, lineOf, Retry, Stop, summary } from "./errors";
import { script } from "./execution";
import { frameworks } from "./frameworks";
import { host, type Module, type Wrapping } from "./host";
import { READLINE } from "./stdin";
import { currentTask } from "./task";

interface Import {
  specifier: string;
  line: number;
  /** The names that it takes, some of which may be types. */
  names: string[];
  form: "statement" | "require" | "dynamic";
}

const packages = new Map<string, Promise<Module>>([["loupe", Promise.resolve({ Retry, Stop })]]);
for (const name of ["readline", "readline/promises", "node:readline", "node:readline/promises"])
  packages.set(name, Promise.resolve(READLINE));

/** A package's module, as the frameworks' adapters have amended it. */
export function importPackage(specifier: string): Promise<Module> {
  const amended = async () => {
    let module = await host.load(specifier);
    for (const framework of frameworks) module = { ...module, ...(await framework.amend(specifier, module)) };
    return module;
  };
  const module = packages.get(specifier) ?? amended();
  packages.set(specifier, module);
  module.catch(() => packages.delete(specifier)); // so that the next use tries again
  return module;
}

export function parse(code: string): Source {
  try {
    return new Source(code);
  } catch (error) {
    throw syntaxFault(error);
  }
}

/** The parser and the transpiler both end their messages with the position. */
function syntaxFault(error: unknown): Failed {
  const { loc } = error as { loc?: { line: number; column: number } };
  return new Failed(summary(error).replace(/ \(\d+:\d+\)$/, ""), loc?.line, loc && loc.column + 1);
}

/** Runs the source itself, or the file at a path. Files holds the exports of those that have begun. */
export async function run(
  source: Source,
  module: { exports: Module },
  path?: string,
  files = new Map<string, Module>(),
) {
  const code = compile(source);
  const imported = new Map<string, () => unknown>();
  for (const found of importsOf(source)) {
    try {
      const exports = await (/^[./]/.test(found.specifier)
        ? importFile(found.specifier, path, files)
        : importPackage(found.specifier));
      imported.set(found.specifier, () =>
        found.form === "require" ? asRequired(exports) : asImported(exports, found),
      );
    } catch (error) {
      const fault = new Failed(error instanceof Failed ? error.message : summary(error), found.line);
      if (found.form === "statement") throw fault;
      imported.set(found.specifier, () => raise(fault));
    }
  }
  const require = (specifier: string) =>
    imported.get(specifier)?.() ?? raise(new Error(`${specifier} can be imported only by a name that is written out`));
  const [own, filename] = [script, path ?? process.argv[1] ?? ""];
  const dirname = filename.replace(/[\\/][^\\/]*$/, "");
  const helpers = {
    ...host.helpers,
    meta: { url: `file://${encodeURI(filename)}`, filename, dirname, main: !path },
    scope: (evaluate: (name: string) => unknown) => !path && Object.assign(own, { evaluate }),
    await: (line: number, work: unknown) =>
      work instanceof Promise &&
      own.hold(work.catch((error) => currentTask().fail(lineOf(error) ? error : at(line, error)))),
  };
  const given = {
    ...own.timers,
    exports: module.exports,
    module,
    require: Object.assign(require, { main: !path && module }),
    __filename: filename,
    __dirname: dirname,
    __loupe: helpers,
  };
  const wrapped = `(({ ${Object.keys(given)} }) => async () => { "use strict"; __loupe.scope((__name) => eval(__name)); ${code}\n})`;
  // biome-ignore lint/security/noGlobalEval: running the user's code is the runner's job
  await globalThis.eval(`${wrapped}\n//# sourceURL=${path ? encodeURI(path) : FILENAME}`)(given)();
}

const at = (line: number, error: unknown) => (error instanceof Error ? new Failed(summary(error), line) : error);

function raise(error: Error): never {
  throw error;
}

async function importFile(specifier: string, from: string | undefined, files: Map<string, Module>): Promise<Module> {
  const { path, code } = host.read(specifier, from);
  if (path.endsWith(".json")) return { default: JSON.parse(code) };
  const module = { exports: files.get(path) ?? {} };
  try {
    if (!files.has(path)) await run(parse(code), module, path, files.set(path, module.exports));
  } catch (error) {
    throw new Failed(`${specifier}${error instanceof Failed ? `:${error.line}` : ""}: ${summary(error)}`);
  }
  files.set(path, module.exports);
  return module.exports;
}

/** What a CommonJS package exports is the default of its module. */
function asRequired(exports: Module): unknown {
  const whole = exports.default;
  const isClient =
    typeof whole === "function" && Object.keys(exports).some((name) => name !== "default" && !(name in whole));
  if (isClient) return Object.assign(whole, exports);
  return typeof whole === "function" || Object.keys(exports).join() === "default" ? whole : exports;
}

/** A name that the module lacks fails where it is used, since only then is it known not to be a type. */
function asImported(exports: Module, { specifier, names }: Import): Module {
  const get = (_: object, name: string) => {
    if (name === "__esModule") return true;
    if (name in exports || !names.includes(name)) return exports[name];
    return name === "default" ? exports : raise(new SyntaxError(`${specifier} has no export named ${name}`));
  };
  return new Proxy<Module>({ ...exports }, { get });
}

function importsOf(source: Source): Import[] {
  const imports: Import[] = [];
  const add = (from: ast.Node | null | undefined, form: Import["form"], names: string[] = []) => {
    if (from?.type !== "StringLiteral") return;
    const earlier = imports.find(({ specifier }) => specifier === from.value);
    if (earlier) earlier.names.push(...names);
    else imports.push({ specifier: from.value, line: source.line(from), names, form });
  };
  walk(source.program, (node) => {
    if (node.type === "ImportDeclaration" && node.importKind !== "type") {
      const values = node.specifiers.filter((one) => one.type !== "ImportSpecifier" || one.importKind !== "type");
      const names = values.map((one) => (one.type === "ImportSpecifier" && nameOf(one.imported)) || "default");
      if (values.length > 0 || node.specifiers.length === 0) add(node.source, "statement", names);
    }
    if ((node.type === "ExportNamedDeclaration" || node.type === "ExportAllDeclaration") && node.exportKind !== "type")
      add(node.source, "statement");
    if (node.type === "TSExternalModuleReference") add(node.expression, "require");
    if (node.type === "CallExpression" && node.callee.type === "Import") add(node.arguments[0], "dynamic");
    if (node.type === "CallExpression" && nameOf(node.callee) === "require") add(node.arguments[0], "require");
  });
  return imports;
}

function compile(source: Source): string {
  const wrappings: Wrapping[] = [];
  walk(source.program, (node) => {
    const hasValues =
      node.type === "TSModuleDeclaration" &&
      !node.declare &&
      /\b(const|let|var|function|class|enum)\b/.test(source.text(node));
    if (hasValues || node.type === "Decorator")
      throw new Failed(
        `Loupe cannot run ${hasValues ? "a namespace that holds values" : "a decorator"}.`,
        source.line(node),
      );
    // import.meta is allowed only in a real module.
    if (node.type === "MetaProperty" && node.meta.name === "import")
      wrappings.push({ ...node, before: "__loupe.meta/*", after: "*/" });
  });
  // A call such as main() that the top level does not await is still part of the script.
  walk(source.program, (node) => {
    if (node.type === "ExpressionStatement") {
      const call = node.expression.type === "UnaryExpression" ? node.expression.argument : node.expression;
      if (call.type === "CallExpression")
        wrappings.push({ ...call, before: `__loupe.await(${source.line(call)}, `, after: ")" });
    }
    return !isFunction(node) && node.type !== "ClassBody" && node.type !== "ObjectMethod";
  });
  try {
    const code = wrap(source.code, [...(host.instrument?.(source) ?? []), ...wrappings]);
    return transform(code, { transforms: ["typescript", "imports"], disableESTransforms: true }).code;
  } catch (error) {
    throw syntaxFault(error);
  }
}

/** Of two around the same stretch, the first is the outer. */
function wrap(code: string, wrappings: Wrapping[]): string {
  const outermostFirst = wrappings.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0) || (b.end ?? 0) - (a.end ?? 0));
  const insertions = [
    ...outermostFirst.map(({ end, after }) => ({ at: end ?? 0, text: after })).reverse(),
    ...outermostFirst.map(({ start, before }) => ({ at: start ?? 0, text: before })),
  ].sort((a, b) => a.at - b.at);
  const pieces = insertions.map(({ at, text }, i) => code.slice(insertions[i - 1]?.at, at) + text);
  return pieces.join("") + code.slice(insertions.at(-1)?.at);
}
