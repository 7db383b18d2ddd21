// Gathers the licence notices of everything that the site bundles.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { dist, root, web } from "./output";

/** A work's name, and the files that hold its notices. */
type Work = [name: string, files: string[]];

function noticesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /licen[cs]e|copying|notice/i.test(name))
    .map((name) => join(folder, name));
}

function goModules(): Work[] {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}{{end}}";
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  const listed = execFileSync("go", ["list", "-deps", "-f", format, "./wasm/..."], {
    cwd: root,
    env,
    encoding: "utf8",
  });
  return [...new Set(listed.split("\n").filter(Boolean))].sort().map((line) => {
    const [name = "", folder = ""] = line.split("|");
    return [name, noticesIn(folder)];
  });
}

/** Their notices are in build/notices, and that of @ai-sdk/provider covers its utilities. */
const WITHOUT_NOTICES = [
  "pyodide",
  "xz-decompress",
  "js-tiktoken",
  "standardwebhooks",
  "@cfworker/json-schema",
  "@ai-sdk/provider-utils",
];

function npmPackages(): Work[] {
  const lock: { packages: Record<string, { version: string; dev?: boolean; optional?: boolean }> } = JSON.parse(
    readFileSync(join(web, "package-lock.json"), "utf8"),
  );
  return Object.entries(lock.packages)
    .filter(([path, { dev, optional }]) => path && !dev && !optional)
    .filter(([path]) => !WITHOUT_NOTICES.some((name) => path.endsWith(`node_modules/${name}`)))
    .map(([path, { version }]) => [`${path.replace("node_modules/", "")} ${version}`, noticesIn(join(web, path))]);
}

/** Works inside packages that do not carry their notices, and Go, whose notice some systems install apart. */
function embedded(): Work[] {
  const folder = join(web, "build/notices");
  return readdirSync(folder).map((name) => [basename(name, ".txt"), [join(folder, name)]]);
}

/** Wheels has the notices of the Python packages, by their names. */
export function writeLicences(wheels: Record<string, string>): void {
  const works: Work[] = [
    ...goModules(),
    ...npmPackages(),
    ["pdf.js's character maps", noticesIn(join(web, "node_modules/pdfjs-dist/cmaps"))],
    ["Word vectors from all-MiniLM-L6-v2", noticesIn(join(root, "internal/lint/wordvectors"))],
    ...embedded(),
  ];
  const notices = works.map(([name, files]) => [name, files.map((file) => readFileSync(file, "utf8")).join("\n")]);
  const sections = [...notices, ...Object.entries(wheels)].map(([name, text]) => {
    if (!text) throw new Error(`${name} has no licence file; add its notice to web/build/notices`);
    return `${"=".repeat(80)}\n${name}\n\n${text}`;
  });
  writeFileSync(join(dist, "licences.txt"), ["Loupe's site bundles the works below.\n", ...sections].join("\n"));
}
