import { useState } from "preact/hooks";
import { description, isStale } from "../state/description";
import { Code } from "../ui/Code";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { layOut } from "../ui/json-text";
import { Switch } from "../ui/Switch";
import { saveFile } from "../ui/save-file";
import { GoExport } from "./GoExport";

const FORMS = { schemas: "Schemas as JSON", go: "Go program" };

export function ExportDialog({ onClose }: { onClose(): void }) {
  const [form, setForm] = useState<keyof typeof FORMS>("schemas");
  return (
    <Dialog title="Export" onClose={onClose}>
      <Switch label="What to export" choices={FORMS} chosen={form} onChoose={(next) => setForm(next)} />
      {form === "schemas" ? <Schemas /> : <GoExport />}
    </Dialog>
  );
}

function Schemas() {
  const offered = (description.value?.details ?? []).filter(({ excluded, member }) => !excluded && !member);
  if (offered.length === 0) return <p class="empty">No tool is offered, so there is no schema to export.</p>;
  const json = `[${offered.map(({ function_json }) => `{"type":"function","function":${function_json}}`).join(",")}]`;
  const text = () => `${layOut(json)}\n`;
  return (
    <>
      <p class="quiet">
        {counted(offered.length, "tool")}, as the <code>tools</code> of a Chat Completions request
        {isStale.value && ", from before the source's error"}. A whole request can be copied as curl from the trace.
      </p>
      <div class="row">
        <button type="button" class="primary" onClick={() => saveFile("tools.json", text(), "application/json")}>
          Download tools.json
        </button>
        <CopyButton label="Copy" text={text} />
      </div>
      <div class="card">
        <Code text={json} />
      </div>
    </>
  );
}
