import { recordedSession } from "../state/guest";
import { project, trustProject } from "../state/project";
import { endpointOrigin, secrets } from "../state/secrets";
import { serviceKeys } from "../state/service-keys";
import { session } from "../state/session";
import { files } from "../state/workspace";
import { counted } from "../ui/format";

/** Says what agreeing to a stranger's project would let it do. */
export function Consent() {
  const { model, mcp_servers: servers } = project.value;
  const fileCount = Object.keys(files.value).length;
  const hasKey = Boolean(secrets.value.apiKey || secrets.value.headers);
  return (
    <section class="consent" aria-label="Shared project">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when it is long */}
      <div tabIndex={0}>
        <p>
          <b>This project came from elsewhere, and none of its code has run here.</b>{" "}
          {recordedSession.value === session.value && "The trace is its author's recording. "}
          If you allow it, it runs in a sandbox, and its tools ask before they reach a site.
        </p>
        <ul>
          {model && (
            <li>
              Prompts and results go to <b>{endpointOrigin.value || "an endpoint that is not a valid address"}</b>
              {hasKey ? ", with the key that you entered for it." : ". You have entered no key for it."}
            </li>
          )}
          {servers && servers.length > 0 && (
            <li>
              It names MCP servers at <b>{servers.map(({ url }) => originOf(url)).join(", ")}</b>.
            </li>
          )}
          {fileCount > 0 && <li>Its tools can read and change your workspace ({counted(fileCount, "file")}).</li>}
          {Object.values(serviceKeys.value).some(Boolean) && <li>Its toolkits can use your service keys.</li>}
        </ul>
      </div>
      <button type="button" class="primary" onClick={trustProject}>
        Allow it to run
      </button>
    </section>
  );
}

/** The origin alone, since the rest of an address can be made to look like another host. */
function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : "an invalid address";
}
