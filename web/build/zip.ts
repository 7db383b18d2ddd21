// Packs dist/ into the zip file that the command line names, as one folder.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { dist } from "./output";

const [target] = process.argv.slice(2);
if (!target) throw new Error("usage: zip.ts <file>");

const entries: Zippable = {};
for (const path of readdirSync(dist, { recursive: true, encoding: "utf8" }).sort()) {
  if (!statSync(join(dist, path)).isFile()) continue;
  const level = /(bin|zip)$/.test(path) ? 0 : 9;
  entries[`loupe/${path.replaceAll(sep, "/")}`] = [readFileSync(join(dist, path)), { level }];
}
writeFileSync(target, zipSync(entries));
console.log(`The site is in ${resolve(target)}`);
