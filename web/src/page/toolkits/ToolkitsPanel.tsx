import { signal } from "@preact/signals";
import type { Catalog } from "loupe";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { loupe } from "../state/engine";
import { changeProject, project } from "../state/project";
import { Disclosure } from "../ui/Disclosure";
import { CheckField } from "../ui/fields";
import { CatalogList } from "./CatalogList";
import { MCPServers } from "./MCPServers";

/** The catalog, or why it could not be loaded. */
const catalog = signal<Catalog | string | undefined>(undefined);

async function loadCatalog(): Promise<void> {
  catalog.value = await loupe.catalog().catch(messageOf);
}

export function ToolkitsPanel() {
  useEffect(() => void loadCatalog(), []);
  const { sample_data, mcp_servers } = project.value;
  return (
    <>
      <CheckField
        label="Sample data: searches, quotes and news come from a small made-up set, with no network"
        checked={sample_data}
        onChange={(on) => changeProject({ sample_data: on || undefined })}
      />
      <Disclosure summary="MCP servers" startsOpen={Boolean(mcp_servers?.length)}>
        <MCPServers />
      </Disclosure>
      {typeof catalog.value === "object" && <CatalogList catalog={catalog.value} />}
      {typeof catalog.value === "string" && (
        <p class="failure">
          {catalog.value}{" "}
          <button type="button" class="link" onClick={loadCatalog}>
            Try again
          </button>
        </p>
      )}
    </>
  );
}
