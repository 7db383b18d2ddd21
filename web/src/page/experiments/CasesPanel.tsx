import type { Case } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { patched } from "../../document/values";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { SelectField, TextField } from "../ui/fields";
import { counted } from "../ui/format";
import { arms } from "./arms";
import { cases, changeExperiment } from "./design";
import { isJSONObject, NO_TOOL } from "./judge";
import { Paged } from "./Paged";
import { readCases } from "./read-cases";
import { reviewed } from "./standing";

/** Adds those of a file's cases that are not there yet, and says what it did. */
async function importCases(file: File): Promise<{ message: string; failed?: boolean }> {
  try {
    const found = readCases(new Uint8Array(await file.arrayBuffer()));
    const identity = ({ prompt, tool, arguments_json }: Case) => JSON.stringify([prompt, tool, arguments_json]);
    const known = new Set(cases.value.map(identity));
    const added = found.filter((one) => !known.has(identity(one)) && known.add(identity(one)));
    changeExperiment({ cases: [...cases.value, ...added] });
    const again = found.length > added.length ? `, and skipped ${found.length - added.length} already here` : "";
    return { message: `Added ${counted(added.length, "case")} from ${file.name}${again}.` };
  } catch (error) {
    return { message: `${file.name} was not imported: ${messageOf(error)}.`, failed: true };
  }
}

export function CasesPanel() {
  const [editing, setEditing] = useState<number>();
  const [imports, setImports] = useState<Awaited<ReturnType<typeof importCases>>[]>([]);
  const all = cases.value;
  const faulty = reviewed.value.filter(({ fault }) => fault).length;
  const removeAll = () => {
    if (!confirm(`Remove ${counted(all.length, "case")}?`)) return;
    changeExperiment({ cases: undefined });
    setImports([]);
  };
  // Those that need attention come first.
  const listed = reviewed.value.map((one, i) => ({ ...one, i })).sort((a, b) => Number(!a.fault) - Number(!b.fault));
  return (
    <section class="pane" aria-labelledby="cases-title">
      <header>
        <h2 id="cases-title">Cases</h2>
        <small>
          {counted(all.length, "case")}
          {faulty > 0 && `, ${faulty} not asked`}
        </small>
      </header>
      <div class="scroll stack">
        <div class="row">
          <button type="button" onClick={() => setEditing(all.length)}>
            Add a case
          </button>
          <FileButton
            label="Import cases"
            onFiles={async (files) => setImports(await Promise.all(files.map(importCases)))}
          />
          {all.length > 0 && (
            <button type="button" onClick={removeAll}>
              Remove all cases
            </button>
          )}
        </div>
        <output class="stack">
          {imports.map(({ message, failed }) => (
            <span key={message} class={failed ? "failure" : "quiet"}>
              {message}
            </span>
          ))}
        </output>
        {all.length === 0 && (
          <p class="quiet">
            A case is a prompt and the tool that it should lead to. Add one, press “Make a case” on a run in the
            playground, or import CSV or JSON Lines with <code>prompt</code>, <code>tool</code> and, if you like,{" "}
            <code>arguments</code>.
          </p>
        )}
        <Paged items={listed}>
          {({ expected, fault, i }) => (
            <>
              <small>{i + 1}</small>
              <div class="name">
                <button type="button" class="link clipped" onClick={() => setEditing(i)}>
                  {expected.prompt || "(no prompt)"}
                </button>
                {fault && <small class="caution">Not asked. {fault}</small>}
              </div>
              <code class="expected">
                {expected.tool || NO_TOOL}
                {expected.arguments_json && "(…)"}
              </code>
              <button
                type="button"
                class="link"
                aria-label={`Remove case ${i + 1}`}
                onClick={() => changeExperiment({ cases: all.toSpliced(i, 1) })}
              >
                ✕
              </button>
            </>
          )}
        </Paged>
      </div>
      {editing !== undefined && <CaseDialog position={editing} onClose={() => setEditing(undefined)} />}
    </section>
  );
}

/** Edits the case at a position, which for a new case is just past the last. */
function CaseDialog({ position, onClose }: { position: number; onClose(): void }) {
  const current = cases.value[position] ?? { prompt: "" };
  const change = (changes: Partial<Case>) =>
    changeExperiment({ cases: cases.value.toSpliced(position, 1, patched(current, changes)) });
  const tools = new Set([...(arms.value ?? []).flatMap((arm) => [...arm.tools.values()]), current.tool ?? ""]);
  const { tool, arguments_json } = current;
  return (
    <Dialog title={`Case ${position + 1}`} onClose={onClose}>
      <TextField
        label="Prompt"
        rows={3}
        value={current.prompt || undefined}
        onChange={(prompt = "") => change({ prompt })}
      />
      <SelectField
        label="Expected tool"
        options={[...new Set(["", ...tools])].map((name) => [name, name || NO_TOOL])}
        value={tool ?? ""}
        onChange={(name) => change(name ? { tool: name } : { tool: undefined, arguments_json: undefined })}
      />
      {tool && (
        <TextField
          label="Expected arguments"
          hint={
            arguments_json && !isJSONObject(arguments_json) ? (
              <span class="fault">This is not a JSON object, so the case is not asked.</span>
            ) : (
              "Optional. The call must have these values, and may have others."
            )
          }
          placeholder='{"order_id": "ORD-123"}'
          rows={2}
          value={arguments_json}
          onChange={(text) => change({ arguments_json: text })}
        />
      )}
    </Dialog>
  );
}
