import { createHash } from "node:crypto";
import { MANIFEST, piecePath } from "../../src/api/local/sources";
import { builtFile } from "./servers";

export const LOCAL = { base_url: "", id: "granite-4.0-350m", api: "local" };

/** Reads the site as ./build.sh model would leave it, if these were the weights. */
export function siteWith(weights, pieceSize) {
  const manifest = {
    version: 1,
    size: weights.length,
    sha256: createHash("sha256").update(weights).digest("hex"),
    pieceSize,
  };
  const files = { [MANIFEST]: JSON.stringify(manifest) };
  for (let at = 0; at < weights.length; at += pieceSize)
    files[piecePath(manifest, at)] = weights.subarray(at, at + pieceSize);
  return (path) => files[path] ?? builtFile(path);
}

/** Chooses the model in the page, agrees to its download, and waits for that. */
export async function useLocalModel(app) {
  await app.page.getByRole("button", { name: /^Model/ }).click();
  await app.field("Endpoint").selectOption("A real model in this page");
  await app.page
    .getByRole("dialog")
    .getByRole("button", { name: /^Download \d/ })
    .click();
  await app.page.getByRole("region", { name: "Weights", includeHidden: true }).waitFor({ state: "detached" });
  await app.button("Done").click();
}

/** A row of the likelihoods beside the trace's first call, as a list of percentages. */
export async function likelihoodsOf(app, name) {
  const row = app.trace.locator(".call").first().getByRole("row", { name });
  return (await row.getByRole("cell").allInnerTexts()).map((text) => Number(/\d+/.exec(text)?.[0]));
}
