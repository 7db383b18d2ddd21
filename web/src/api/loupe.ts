// dist/loupe.js. Its declarations are types.ts.
import { Assets } from "./assets";
import { clearCache } from "./cache";
import { Client, hasRelay } from "./client";
import { MarkdownRenderer } from "./markdown";
import { conversionMethods } from "./methods/conversions";
import { endpointMethods } from "./methods/endpoints";
import { experimentMethods } from "./methods/experiments";
import { runMethods } from "./methods/runs";
import { sourceMethods } from "./methods/sources";
import type { Loupe, StartOptions } from "./types";

export async function start({ onProgress }: StartOptions = {}): Promise<Loupe> {
  const assets = new Assets(import.meta.url, onProgress);
  const markdown = new MarkdownRenderer(assets);
  const [engine, workbench] = [new Client(assets, ASSETS.engine), new Client(assets, ASSETS.workbench)];
  engine.connect();
  return {
    ...sourceMethods(engine),
    ...runMethods(engine),
    ...endpointMethods(engine),
    ...conversionMethods(workbench),
    ...experimentMethods(workbench),
    async catalog() {
      const [json] = await assets.load("Catalog", [ASSETS.catalog]);
      return new Response(json).json();
    },
    hasRelay,
    markdown: (text) => markdown.render(text),
    clearCache,
    close() {
      engine.close();
      workbench.close();
      markdown.close("the engine was closed");
    },
  };
}
