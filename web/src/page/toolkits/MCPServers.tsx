import type { MCPServer } from "loupe";
import { useState } from "preact/hooks";
import { parseHeaders } from "../../document/secrets";
import { serviceKeys } from "../../document/service-keys";
import { accessOptions } from "../state/access";
import { describeAgain } from "../state/description";
import { loupe } from "../state/engine";
import { changeProject, project } from "../state/project";
import { CheckField, TextField } from "../ui/fields";
import { counted } from "../ui/format";
import { optionsOf, setOptions } from "./refs";
import { SecretField } from "./SecretField";

const originOf = (url = "") => (/^https?:/i.test(url) && URL.canParse(url) ? new URL(url).origin : "");
const servers = () => project.value.mcp_servers ?? [];
const setServers = (next: MCPServer[]) => changeProject({ mcp_servers: next.length > 0 ? next : undefined });

export function MCPServers() {
  return (
    <div class="stack">
      <p class="quiet">A server must speak Streamable HTTP, and allow this page by CORS unless the relay reaches it.</p>
      {servers().map((server) => server && <Server key={server.name} server={server} />)}
      <NewServer />
    </div>
  );
}

function Server({ server }: { server: MCPServer }) {
  const [report, setReport] = useState("");
  const origin = originOf(server.url);
  const { badLine } = parseHeaders(serviceKeys.value[origin] ?? "");

  async function list(): Promise<void> {
    setReport(`Asking ${origin}…`);
    const { tools, details, diagnostics } = await loupe.describe(
      { version: 1, mcp_servers: [server], agent: { tools: [server.name] } },
      { ...(await accessOptions()), restart: true },
    );
    const found = `${counted(tools.length, "tool")}: ${details.map(({ name }) => name).join(", ")}`;
    setReport(diagnostics.map(({ message }) => message).join(" ") || found);
    void describeAgain();
  }

  function remove(): void {
    setOptions(server.name, undefined);
    setServers(servers().filter((other) => other !== server));
  }

  return (
    <fieldset class="stack card">
      <legend>{server.name}</legend>
      <code>{server.url}</code>
      <CheckField
        label="Offer all its tools"
        checked={Boolean(optionsOf(server.name))}
        onChange={(on) => setOptions(server.name, on ? {} : undefined)}
      />
      <SecretField
        name={origin}
        label="Headers"
        hint={`Sent only to ${origin}, and kept out of the project.`}
        example="Authorization: Bearer …"
        fault={badLine ? `Line ${badLine} must have the form Name: value.` : undefined}
      />
      <div class="row">
        <button type="button" onClick={list}>
          List its tools
        </button>
        <button type="button" onClick={remove}>
          Remove {server.name}
        </button>
      </div>
      <output class="quiet">{report}</output>
    </fieldset>
  );
}

/** A server joins the project only when it is complete, so that no half-typed address is contacted. */
function NewServer() {
  const [{ name, url }, setDraft] = useState<Partial<MCPServer>>({});
  const [fault, setFault] = useState("");

  function add(event: Event): void {
    event.preventDefault();
    const server = { name: name?.trim() ?? "", url: url?.trim() ?? "" };
    if (!server.name || servers().some((other) => other?.name === server.name)) {
      setFault("Give the server a name that no other has.");
    } else if (!originOf(server.url)) {
      setFault("The address must start with http:// or https://.");
    } else {
      setServers([...servers(), server]);
      setOptions(server.name, {});
      setDraft({});
      setFault("");
    }
  }

  return (
    <form class="stack" onSubmit={add}>
      <div class="columns">
        <TextField label="Server name" value={name} onChange={(next) => setDraft({ name: next, url })} />
        <TextField
          label="Server address"
          placeholder="http://127.0.0.1:8000/mcp"
          value={url}
          onChange={(next) => setDraft({ name, url: next })}
        />
      </div>
      <div class="row">
        <button type="submit">Add the server</button>
        <output class="quiet">{fault}</output>
      </div>
    </form>
  );
}
