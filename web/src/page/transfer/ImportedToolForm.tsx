import type { ToolDetail } from "loupe";

export function ImportedToolForm(_: { tool: ToolDetail }) {
  return null;
}
