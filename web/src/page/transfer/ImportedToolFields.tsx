import type { ImportedTool } from "loupe";
import { useState } from "preact/hooks";
import { agent } from "../state/project";
import { TextField } from "../ui/fields";
import { layOut } from "../ui/json-text";
import { changeImported, removeImported, schemaText, storedSchema } from "./imported";

/** A shadowed tool is not offered, because the source has one of its name. */
export function ImportedToolFields({ imported, shadowed }: { imported: ImportedTool; shadowed: boolean }) {
  const { name } = imported;
  const overrides = agent.value.tool_options?.[name];
  return (
    <fieldset class="card stack imported">
      <legend>Imported</legend>
      {shadowed ? (
        <p class="quiet">An imported tool has this name too. The source's is offered in its place.</p>
      ) : (
        <>
          <TextField
            label="Fixed result"
            hint="It answers every call. With none, a call pauses for you to give its result."
            rows={2}
            value={imported.result}
            onChange={(result) => changeImported(name, { result })}
          />
          <TextField
            label="Imported description"
            hint={overrides?.description !== undefined && "The description below is sent in its place."}
            rows={3}
            value={imported.description}
            onChange={(description) => changeImported(name, { description })}
          />
          <SchemaField imported={imported} />
        </>
      )}
      <div class="row">
        <button type="button" onClick={() => removeImported(name, shadowed)}>
          Remove the imported tool
        </button>
      </div>
    </fieldset>
  );
}

function SchemaField({ imported }: { imported: ImportedTool }) {
  const [typed, setTyped] = useState<{ text?: string; stored: string | undefined }>();
  const stored = schemaText(imported.parameters);
  return (
    <div class="schema-text">
      <TextField
        label="Parameters (JSON Schema)"
        rows={8}
        placeholder="None"
        value={typed && typed.stored === stored ? typed.text : stored && layOut(stored)}
        onChange={(text) => {
          const parameters = storedSchema(text);
          setTyped({ text, stored: schemaText(parameters) });
          changeImported(imported.name, { parameters });
        }}
      />
    </div>
  );
}
