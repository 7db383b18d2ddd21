// Packs dist/ into the zip file that the command line names, as one folder.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { dist, siteFiles } from "./output";

const [target] = process.argv.slice(2);
if (!target) throw new Error("usage: zip.ts <file>");

const entries: Zippable = {};
for (const path of siteFiles()) {
  const level = /(bin|zip)$/.test(path) ? 0 : 9;
  entries[`loupe/${path}`] = [readFileSync(join(dist, path)), { level }];
}
writeFileSync(target, zipSync(entries));
console.log(`The site is in ${resolve(target)}`);
