// Usage: tsx python-archives.ts FOLDER
// Divides the locked wheels into archives for the sandbox, by the names under which they are imported.
//
// A package's first archive has its data and the modules that python-imports.txt leads to, with their bytecode.
// "NAME.rest" has its other modules, and ".common" the metadata of all, with bytecode for the standard library.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { loadPyodide } from "pyodide";
import { web } from "./output";
import { ABSENT, COMPILER, IMPORTS, type Packages } from "./python-packages";
import { lockedWheels } from "./python-wheels";

type Files = Record<string, Uint8Array>;

const ROOT = "/packages";

/** What no import reaches. httpx would bring in click and rich for its command line. */
const UNUSED = [
  /\.(pyi|pyx|pxd|c|h|cpp|a|typed)$|-linux-gnu\.so$/,
  /\/(tests|\.agents)\/|^[^/]+\.(libs|data)\//,
  /^httpx2?\/_main\.py$|^numpy\/f2py\//,
];
const isUsed = (path: string) => !path.endsWith("/") && !UNUSED.some((pattern) => pattern.test(path));

async function writeArchives(folder: string): Promise<void> {
  const files: Files = {};
  const licences: Packages["licences"] = {};
  for (const wheel of await lockedWheels()) {
    const content = unzipSync(readFileSync(wheel), { filter: ({ name }) => isUsed(name) });
    licences[basename(wheel).split("-").slice(0, 2).join(" ")] = licenceOf(content);
    for (const [path, data] of Object.entries(content)) {
      if (path.endsWith(".dist-info/METADATA")) files[path] = Buffer.from(headersOf(data));
      else if (!path.includes(".dist-info/") || path.endsWith("/entry_points.txt")) files[path] = data;
    }
  }
  const { needs, bytecode } = await compile(files);
  const archives = Object.entries(divide(files, bytecode)).sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [name] of archives) if (!name.includes(".")) needs[name] = [...new Set([name, ...(needs[name] ?? [])])];

  mkdirSync(folder);
  await Promise.all(
    archives.map(async ([name, content]) => {
      // Compressed as a whole, it is a third smaller than file by file.
      const stored = zipSync(content, { level: 0, mtime: new Date(2000, 0) });
      writeFileSync(join(folder, `${name}.gz`), await promisify(gzip)(stored));
    }),
  );
  writeFileSync(join(folder, "index.json"), JSON.stringify({ names: archives.map(([name]) => name), needs, licences }));
}

const text = (data: Uint8Array) => Buffer.from(data).toString();
const headersOf = (metadata: Uint8Array) => `${text(metadata).split(/\r?\n\r?\n/, 1)[0]}\n`;

/** A wheel that has no notice is represented by what its metadata says of its authors and its licence. */
function licenceOf(wheel: Files): string {
  const matching = (pattern: RegExp) =>
    Object.entries(wheel).flatMap(([path, data]) => (pattern.test(path) ? [data] : []));
  const notices = matching(/\.dist-info\/(licenses\/|licen[cs]e|copying|notice)/i).map(text);
  const stated = matching(/\.dist-info\/METADATA$/).flatMap(
    (metadata) => headersOf(metadata).match(/^(Author|License|Classifier: License).*/gm) ?? [],
  );
  return (notices.length > 0 ? notices : stated).join("\n");
}

async function compile(files: Files): Promise<{ needs: Packages["needs"]; bytecode: Files }> {
  const { FS, runPython } = await loadPyodide();
  const write = (path: string, data: Uint8Array) => {
    FS.mkdirTree(posix.dirname(path));
    FS.writeFile(path, data);
  };
  for (const [path, data] of Object.entries(files)) write(`${ROOT}/${path}`, data);
  write("/build/imports.txt", readFileSync(join(web, IMPORTS)));
  write("/build/absent.py", readFileSync(join(web, ABSENT)));
  write("/build/compiler.py", readFileSync(join(web, COMPILER)));
  try {
    return runPython('import sys; sys.path.append("/build"); import compiler; compiler.result').toJs({
      dict_converter: Object.fromEntries,
    });
  } catch (error) {
    throw new Error(`a line of ${IMPORTS} failed: ${(error as Error).message}`);
  }
}

function divide(files: Files, bytecode: Files): Record<string, Files> {
  const archives: Record<string, Files> = {};
  const put = (archive: string, path: string, data: Uint8Array) => {
    archives[archive] = Object.assign(archives[archive] ?? {}, { [path]: data });
  };
  const leftOut: Record<string, string> = {};
  const compiled = new Set(Object.keys(bytecode).map((path) => path.split(/[/.]/, 1)[0]));
  for (const [path, data] of Object.entries(files)) {
    const [name = ""] = path.split(/[/.]/, 1);
    const cached = path.replace(/([^/]+)\.py$/, "__pycache__/$1.cpython-314.pyc");
    const isCompiled = bytecode[cached] || files[path.replace(/py$/, "cpython-314-wasm32-emscripten.so")];
    // An empty __init__.py may mark a folder of data, as in tzdata.
    const isLeftOut = path.endsWith(".py") && data.length > 0 && compiled.has(name) && !isCompiled;
    if (path.includes(".dist-info/")) put(".common", path, data);
    else put(isLeftOut ? `${name}.rest` : name, path, data);
    if (bytecode[cached]) put(name, cached, bytecode[cached]);
    if (isLeftOut)
      leftOut[name] = `${leftOut[name] ?? ""}${path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".")}\n`;
  }
  for (const [name, modules] of Object.entries(leftOut)) put(name, `.rest/${name}`, Buffer.from(modules));
  for (const [path, data] of Object.entries(bytecode)) if (path.startsWith(".standard/")) put(".common", path, data);
  return archives;
}

await writeArchives(process.argv[2] ?? "");
