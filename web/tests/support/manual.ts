import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

const PAGES = [
  "README.md",
  ...readdirSync(`${ROOT}docs`).flatMap((name) => (/\.md$/.test(name) ? `docs/${name}` : [])),
];

/** Every fenced block of the manual. A word after its language names the file that a reader would keep it in. */
export const samples = PAGES.flatMap((page) => {
  const text = readFileSync(ROOT + page, "utf8");
  return [...text.matchAll(/^ *(```+|~~~+)(\S*) *(.*)\n([\s\S]*?)^ *\1$/gm)].map((match) => {
    const [, , language, file, code] = match;
    return { page, line: text.slice(0, match.index).split("\n").length, language, file, code };
  });
});

export const sampleIn = (name: string) => samples.find(({ file }) => file === name).code;
