import { useState } from "preact/hooks";
import { description, isStale } from "../state/description";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { CopyButton, DownloadButton } from "../ui/exits";
import { counted } from "../ui/format";
import { layOut } from "../ui/json-text";
import { Switch } from "../ui/Switch";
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
        <DownloadButton primary label="Download tools.json" name="tools.json" type="application/json" text={text} />
        <CopyButton label="Copy" text={text} />
      </div>
      <div class="card">
        <Code text={json} />
      </div>
    </>
  );
}
