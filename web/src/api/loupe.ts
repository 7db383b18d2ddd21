// dist/loupe.js. Its declarations are types.ts.
import { Assets } from "./assets";
import { clearCache } from "./cache";
import { Client, hasRelay } from "./client";
import { LocalConnection } from "./local/connection";
import { MarkdownRenderer } from "./markdown";
import { conversionMethods } from "./methods/conversions";
import { endpointMethods } from "./methods/endpoints";
import { experimentMethods } from "./methods/experiments";
import { localMethods } from "./methods/local";
import { runMethods } from "./methods/runs";
import { sourceMethods } from "./methods/sources";
import type { Loupe, StartOptions } from "./types";

export async function start({ onProgress }: StartOptions = {}): Promise<Loupe> {
  const assets = new Assets(import.meta.url, onProgress);
  const markdown = new MarkdownRenderer(assets);
  const local = new LocalConnection(assets);
  const [engine, workbench] = [new Client(assets, ASSETS.engine, local), new Client(assets, ASSETS.workbench, local)];
  engine.connect();
  return {
    ...sourceMethods(engine),
    ...runMethods(engine),
    ...endpointMethods(engine),
    ...conversionMethods(workbench),
    ...experimentMethods(workbench),
    localModel: localMethods(engine, local),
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
      local.close("the engine was closed");
      markdown.close("the engine was closed");
    },
  };
}
