import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import type { ExampleGroup } from "../src/page/examples/format";
import { dist, web } from "./output";

/** Writes the gallery: a group for each file of web/examples, in the order of their names. */
export function buildExamples(): void {
  const folder = join(web, "examples");
  const groups: ExampleGroup[] = readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .sort()
    .map((file): ExampleGroup => parse(readFileSync(join(folder, file), "utf8")))
    .map(({ title, examples }) => ({
      title,
      examples: examples.map(({ title, about, project }) => ({ title, about, project })),
    }));
  writeFileSync(join(dist, "examples.json"), JSON.stringify(groups));
}
