import type { Case } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { patched } from "../../document/values";
import { loupe } from "../state/engine";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { SelectField, TextField } from "../ui/fields";
import { counted } from "../ui/format";
import { cases, changeExperiment } from "./design";
import { Paged } from "./Paged";
import { prepared, report } from "./standing";

const NO_TOOL = "no tool";

const expectationOf = (given: Case) =>
  (given.calls?.length ? given.calls : [given])
    .map((call) => `${call.tool || NO_TOOL}${call.arguments || call.arguments_json ? "(…)" : ""}`)
    .join(" + ");

/** Adds those of a file's cases that are not there yet, and says what it did. */
async function importCases(file: File): Promise<{ message: string; failed?: boolean }> {
  try {
    const found = await loupe.readCases(file);
    const identity = (one: Case) => JSON.stringify([one.messages, one.prompt, one.tool, one.arguments_json, one.calls]);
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
  const listed = all.map((given, i) => ({ given, i, fault: report.value?.cases[i]?.fault }));
  const faulty = listed.filter(({ fault }) => fault).length;
  const removeAll = () => {
    if (!confirm(`Remove ${counted(all.length, "case")}?`)) return;
    changeExperiment({ cases: undefined });
    setImports([]);
  };
  // Those that need attention come first.
  listed.sort((a, b) => Number(!a.fault) - Number(!b.fault));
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
          {({ given, fault, i }) => (
            <>
              <small>{i + 1}</small>
              <div class="name">
                <button type="button" class="link clipped" onClick={() => setEditing(i)}>
                  {given.prompt || "(no prompt)"}
                </button>
                {given.messages && <small>after {counted(given.messages.length, "message")} </small>}
                {fault && <small class="caution">Not asked. {fault}</small>}
              </div>
              <code class="expected">{expectationOf(given)}</code>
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
  const { messages, calls, tool = "" } = current;
  const tools = (prepared.value ?? []).flatMap((variant) => variant.tools ?? []).map(({ key }) => key);
  const fault = report.value?.cases[position]?.fault;
  const noArguments = { arguments: undefined, arguments_json: undefined };
  return (
    <Dialog title={`Case ${position + 1}`} onClose={onClose}>
      {messages && <Fixed title="Earlier messages" value={messages} />}
      <TextField
        label="Prompt"
        rows={3}
        value={current.prompt || undefined}
        onChange={(prompt = "") => change({ prompt })}
      />
      {calls && <Fixed title="Expected calls" value={calls} />}
      {(tool || !calls?.length) && (
        <SelectField
          label="Expected tool"
          options={[...new Set(["", ...tools, tool])].map((name) => [name, name || NO_TOOL])}
          value={tool}
          onChange={(name) => change(name ? { tool: name } : { tool: undefined, ...noArguments })}
        />
      )}
      {tool && (
        <TextField
          label="Expected arguments"
          hint="Optional. The call must have these values, and may have others."
          placeholder='{"order_id": "ORD-123"}'
          rows={2}
          value={current.arguments_json ?? JSON.stringify(current.arguments)}
          onChange={(text) => change({ ...noArguments, arguments_json: text })}
        />
      )}
      {fault && <p class="caution">Not asked. {fault}</p>}
    </Dialog>
  );
}

function Fixed({ title, value }: { title: string; value: unknown }) {
  return (
    <div>
      {title} <small>are edited in the playground, under Project JSON.</small>
      <Code text={JSON.stringify(value)} />
    </div>
  );
}
