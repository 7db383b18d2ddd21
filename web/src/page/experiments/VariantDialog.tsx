import { EditorView } from "@codemirror/view";
import type { Model, Source, Variant } from "loupe";
import { useEffect, useRef } from "preact/hooks";
import { LOCAL_KIND } from "../../api/local/kind";
import { originOf } from "../../api/presets";
import { changeSecrets, secretsOf } from "../../document/secrets";
import { patched } from "../../document/values";
import { API_OPTIONS } from "../endpoint/EndpointDialog";
import { isLocal, LOCAL_MODEL } from "../local/model";
import { InstructionsField } from "../settings/AgentForm";
import { editorState } from "../source/editor";
import { agent, code, language, project } from "../state/project";
import { Dialog } from "../ui/Dialog";
import { CheckField, Field, SelectField, TextField } from "../ui/fields";
import { VariantTools } from "./VariantTools";

interface Props {
  variant: Variant;
  onChange(variant: Variant): void;
  onClose(): void;
}

export function VariantDialog({ variant, onChange, onClose }: Props) {
  const change = (changes: Partial<Variant>) => onChange(patched(variant, changes));
  const { instructions, model, source } = variant;
  return (
    <Dialog title="Variant" help="testing" onClose={onClose}>
      <TextField label="Name" value={variant.name || undefined} onChange={(name = "") => change({ name })} />
      <CheckField
        label="Change the instructions"
        checked={instructions !== undefined}
        onChange={(on) => change({ instructions: on ? (agent.value.instructions ?? []) : undefined })}
      />
      {instructions !== undefined && (
        <InstructionsField
          of={{ instructions }}
          onChange={(next) => change({ instructions: next.instructions ?? [] })}
        />
      )}
      <CheckField
        label="Change the model"
        checked={model !== undefined}
        onChange={(on) => change({ model: on ? (project.value.model ?? { base_url: "", id: "" }) : undefined })}
      />
      {model && <ModelFields model={model} onChange={(changes) => change({ model: patched(model, changes) })} />}
      <CheckField
        label="Change the source"
        checked={source !== undefined}
        onChange={(on) => change({ source: on ? { language: language.value, code: code.value } : undefined })}
      />
      {source && <SourceEditor source={source} onChange={(next) => change({ source: next })} />}
      <VariantTools variant={variant} onChange={change} />
    </Dialog>
  );
}

function ModelFields({ model, onChange }: { model: Model; onChange(changes: Partial<Model>): void }) {
  const origin = originOf(model.base_url);
  const id = <TextField label="Model id" value={model.id || undefined} onChange={(id = "") => onChange({ id })} />;
  const api = (
    <SelectField
      label="API"
      options={[...API_OPTIONS, [LOCAL_KIND.api, LOCAL_KIND.label]]}
      value={model.api ?? API_OPTIONS[0]?.[0] ?? ""}
      onChange={(api) => onChange(api === LOCAL_KIND.api ? LOCAL_MODEL : { api })}
    />
  );
  if (isLocal(model))
    return (
      <div class="columns model-fields">
        {id}
        {api}
      </div>
    );
  return (
    <div class="columns model-fields">
      <TextField
        label="Base URL"
        value={model.base_url || undefined}
        onChange={(base_url = "") => onChange({ base_url })}
      />
      {id}
      <Field label="API key" hint={`It goes only to ${origin || "the base URL"}, and is not part of the project.`}>
        {(attributes) => (
          <input
            {...attributes}
            type="password"
            autocomplete="off"
            disabled={!origin}
            value={secretsOf(origin).apiKey}
            onInput={(event) => changeSecrets({ apiKey: event.currentTarget.value }, origin)}
          />
        )}
      </Field>
      {api}
    </div>
  );
}

function SourceEditor({ source, onChange }: { source: Source; onChange(source: Source): void }) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(onChange);
  latest.current = onChange;
  useEffect(() => {
    const state = editorState(source.code, source.language, (code) => latest.current({ ...source, code }));
    const view = new EditorView({ state, parent: parent.current ?? undefined });
    return () => view.destroy();
  }, []);
  return <div class="editor variant-source" ref={parent} />;
}
