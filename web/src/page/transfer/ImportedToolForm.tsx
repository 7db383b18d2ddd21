import type { ToolDetail } from "loupe";
import { project } from "../state/project";
import { lazy } from "../ui/lazy";

const Fields = lazy(async () => (await import("./ImportedToolFields")).ImportedToolFields);

/** Nothing, for a tool that was not imported. */
export function ImportedToolForm({ tool }: { tool: ToolDetail }) {
  const imported = project.value.imported_tools?.find(({ name }) => name === tool.key);
  return imported ? <Fields imported={imported} shadowed={Boolean(tool.line)} /> : null;
}
