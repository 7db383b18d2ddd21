import { signal } from "@preact/signals";
import type { Model } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { LOCAL_KIND } from "../../api/local/kind";
import { ENDPOINT_KINDS, OTHER_KINDS, PRESETS, presetOf } from "../../api/presets";
import { current } from "../../document/library";
import type { Secrets } from "../../document/secrets";
import { changeSecrets, parseHeaders } from "../../document/secrets";
import { patched } from "../../document/values";
import { isLocal, LOCAL_MODEL } from "../local/model";
import { LocalModelForm } from "../local/slots";
import { accessOptions, endpointOrigin, relayAvailable, relayWanted, secrets } from "../state/access";
import { description } from "../state/description";
import { loupe } from "../state/engine";
import { MANUAL_MODEL } from "../state/manual";
import { changeProject, project, record } from "../state/project";
import { Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { CheckField, Field, NumberField, SelectField, TextField } from "../ui/fields";
import { ConnectionTest } from "./ConnectionTest";

export const endpointDialogOpen = signal(false);

export const API_OPTIONS = ENDPOINT_KINDS.map(({ api, label }): [string, string] => [api, label]);

const labelOf = (api = "") => OTHER_KINDS.find((kind) => kind.api === api)?.label;
const [DEMO = "", MANUAL = "", LOCAL] = [labelOf(), labelOf(MANUAL_MODEL.api), LOCAL_KIND.label];
const OTHER = "Another endpoint";

const HINTS: Record<string, string> = {
  [DEMO]: "A few rules pick a tool by the prompt's words and report its result. It says nothing about real models.",
  [LOCAL]: "llama.cpp runs a small model in this tab, with no key. It is slower than a hosted one, and errs more.",
  [MANUAL]: "Each request is shown to you in the trace, and you answer it or call tools.",
};

export function EndpointDialog() {
  const { model } = project.value;
  const withoutEndpoint = model ? model.api && labelOf(model.api) : DEMO;
  const endpoint = withoutEndpoint ? undefined : model;
  const scripted = description.value?.script?.model;
  const presets: Record<string, Model | undefined> = {
    [DEMO]: undefined,
    [LOCAL]: LOCAL_MODEL,
    [MANUAL]: MANUAL_MODEL,
    ...(scripted && { [`From the script: ${scripted.id}`]: scripted }),
    ...Object.fromEntries(PRESETS.map(({ name, baseURL, api }) => [name, { base_url: baseURL, id: "", api }])),
    [OTHER]: { base_url: "", id: "" },
  };
  const preset = endpoint && presetOf(endpoint.base_url);
  const chosen = withoutEndpoint || (preset?.name ?? OTHER);
  /** What was set for the entry that is left is shelved, and is there again on return. */
  function choose(name: string): void {
    const { models } = record.value.shelf;
    const next = models?.[name] ?? presets[name];
    current.value.change(patched(project.value, { model: next }), {
      models: patched(models, model ? { [chosen]: model } : {}),
    });
  }
  return (
    <Dialog title="Model" help="models" onClose={() => (endpointDialogOpen.value = false)}>
      <SelectField
        label="Endpoint"
        hint={HINTS[chosen] ?? preset?.hint}
        options={Object.keys(presets).map((name) => [name, name])}
        value={chosen}
        onChange={choose}
      />
      {endpoint && <EndpointForm model={endpoint} />}
      {isLocal(model) && <LocalModelForm />}
      {relayAvailable.value && (
        <CheckField
          label="Send requests through this server's relay, for hosts that refuse browsers"
          checked={relayWanted.value}
          onChange={(wanted) => (relayWanted.value = wanted)}
        />
      )}
      {endpoint && (
        <div class="row">
          <ConnectionTest label="Test connection" />
        </div>
      )}
    </Dialog>
  );
}

function EndpointForm({ model }: { model: Model }) {
  const change = (changes: Partial<Model>) => changeProject({ model: patched(model, changes) });
  const enter = (changes: Partial<Secrets>) => changeSecrets(changes, endpointOrigin.value);
  const { apiKey, headers, remember } = secrets.value;
  const { badLine } = parseHeaders(headers);
  return (
    <>
      <TextField
        label="Base URL"
        placeholder="https://example.com/v1"
        value={model.base_url || undefined}
        onChange={(base_url = "") => change({ base_url })}
      />
      <Field
        label="API key"
        hint={`It goes only to ${endpointOrigin.value || "the base URL"}. Local servers mostly need none.`}
      >
        {(attributes) => (
          <input
            {...attributes}
            type="password"
            autocomplete="off"
            disabled={!endpointOrigin.value}
            value={apiKey}
            onInput={(event) => enter({ apiKey: event.currentTarget.value })}
          />
        )}
      </Field>
      <CheckField
        label="Remember the key and headers in this browser"
        checked={remember}
        onChange={(remember) => enter({ remember })}
      />
      <ModelField key={model.base_url} id={model.id} onChange={(id) => change({ id })} />
      <SelectField
        label="API"
        options={API_OPTIONS}
        value={model.api ?? API_OPTIONS[0]?.[0] ?? ""}
        onChange={(api) => change({ api })}
      />
      <Disclosure summary="Headers, embeddings and timeout" startsOpen={headers !== ""}>
        <div class="stack">
          <Field
            label="Headers"
            hint="One “Name: value” a line. They are kept as secret as the key."
            fault={badLine ? `Line ${badLine} is not “Name: value”, and is not sent.` : undefined}
          >
            {(attributes) => (
              <textarea
                {...attributes}
                class="mono"
                rows={2}
                spellcheck={false}
                value={headers}
                onInput={(event) => enter({ headers: event.currentTarget.value })}
              />
            )}
          </Field>
          <div class="columns">
            <TextField
              label="Embedding model"
              hint="Without one, knowledge is searched by its words."
              value={model.embedding_model}
              onChange={(embedding_model) => change({ embedding_model })}
            />
            <NumberField
              label="Give up on silence (seconds)"
              placeholder="120"
              value={model.stall_timeout_seconds}
              onChange={(stall_timeout_seconds) => change({ stall_timeout_seconds })}
            />
          </div>
        </div>
      </Disclosure>
    </>
  );
}

function ModelField({ id, onChange }: { id: string; onChange(id: string): void }) {
  const [listing, setListing] = useState<{ models?: string[]; note?: string }>({});

  async function list(): Promise<void> {
    setListing({ note: "Asking…" });
    try {
      const models = await loupe.models(project.value, await accessOptions());
      setListing(models.length > 0 ? { models } : { note: "The endpoint lists no models." });
      if (!id && models.length === 1 && models[0]) onChange(models[0]);
    } catch (error) {
      setListing({ note: `No list: ${messageOf(error)}. Test connection can say why.` });
    }
  }

  return (
    <div class="columns">
      <TextField label="Model id" value={id || undefined} onChange={(next = "") => onChange(next)} />
      {listing.models ? (
        <SelectField
          label="Models at this endpoint"
          options={[["", "Choose…"], ...listing.models.map((model): [string, string] => [model, model])]}
          value={listing.models.includes(id) ? id : ""}
          onChange={onChange}
        />
      ) : (
        <div class="field beside">
          <button type="button" onClick={list}>
            List models
          </button>
          <small role="status">{listing.note}</small>
        </div>
      )}
    </div>
  );
}
