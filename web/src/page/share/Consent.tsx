import type { Project } from "loupe";
import { originOf } from "../../api/presets";
import { secretsOf } from "../../document/secrets";
import { serviceKeys } from "../../document/service-keys";
import { files, project, trustProject } from "../state/project";
import { session, trace } from "../state/session";
import { counted } from "../ui/format";

const INVALID = "an invalid address";

/** Says what agreeing to a stranger's project would let it do. */
export function Consent() {
  const { mcp_servers: servers } = project.value;
  const fileCount = Object.keys(files.value).length;
  return (
    <section class="consent" aria-label="Shared project">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is long */}
      <div tabIndex={0}>
        <p>
          <b>This project came from elsewhere, and none of its code has run here.</b>{" "}
          {session.value.record.value.recorded &&
            `The trace is ${trace.value.runs[0]?.start?.model.imported ? "the imported log" : "its author's recording"}. `}
          If you allow it, it runs in a sandbox, and its tools ask before they reach a site.
        </p>
        <ul>
          {endpointsOf(project.value).map((origin) => (
            <Endpoint key={origin} origin={origin} />
          ))}
          {servers && servers.length > 0 && (
            <li>
              It names MCP servers at <b>{servers.map(({ url }) => originOf(url) || INVALID).join(", ")}</b>.
            </li>
          )}
          {fileCount > 0 && (
            <li>Its tools can read and change the files that you gave it ({counted(fileCount, "file")}).</li>
          )}
          {Object.values(serviceKeys.value).some(Boolean) && <li>Its toolkits can use your service keys.</li>}
        </ul>
      </div>
      <button type="button" class="primary" onClick={trustProject}>
        Allow it to run
      </button>
    </section>
  );
}

/** The origins of the project's model and of its experiment's. The rest of an address can mimic another host. */
function endpointsOf({ model, experiment }: Project): string[] {
  const models = [model, ...(experiment?.variants ?? []).map((variant) => variant.model)];
  return [...new Set(models.flatMap((each) => (each ? originOf(each.base_url ?? "") : [])))];
}

function Endpoint({ origin }: { origin: string }) {
  const { apiKey, headers } = secretsOf(origin);
  return (
    <li>
      Prompts and results go to <b>{origin || INVALID}</b>
      {apiKey || headers ? ", with the key that you entered for it." : ". You have entered no key for it."}
    </li>
  );
}
