import type { Case } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { current } from "../../document/library";
import { patched } from "../../document/values";
import { loupe } from "../state/engine";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { counted } from "../ui/format";
import { answersOf, CaseForm, choiceOf } from "./CaseForm";
import { DesignPane } from "./DesignPane";
import { cases, changeExperiment, experiment } from "./design";
import { Paged } from "./Paged";
import { DraftButton, draftCases } from "./Proposals";
import { prepared, report } from "./standing";

/** Adds those of a file's cases that are not there yet, and says what it did. */
async function importCases(file: File): Promise<{ message: string; failed?: boolean }> {
  const unanswered = (all: Case[]) => all.filter((given) => given.unanswered).length;
  try {
    const [owner, before] = [current.value, experiment.value.cases];
    const after = await loupe.readCases(file, before);
    if (owner !== current.value || before !== experiment.value.cases)
      throw new Error("the cases were changed meanwhile");
    const [added, answered] = [after.length - cases.value.length, unanswered(cases.value) - unanswered(after)];
    changeExperiment({ cases: after });
    const done = answered > 0 ? `Answered ${counted(answered, "case")}` : `Added ${counted(added, "new case")}`;
    return { message: `${done} from ${file.name}.${answered < 0 ? " Now import its file of possible answers." : ""}` };
  } catch (error) {
    return { message: `${file.name} was not imported: ${messageOf(error)}.`, failed: true };
  }
}

export function CasesPanel() {
  const [editing, setEditing] = useState<number>();
  const [imports, setImports] = useState<Awaited<ReturnType<typeof importCases>>[]>([]);
  const all = cases.value;
  const listed = all.map((given, i) => ({ ...report.value?.cases[i], given, i }));
  const faulty = listed.filter(({ fault }) => fault).length;
  const removeAll = () => {
    if (!confirm(`Remove ${counted(all.length, "case")}?`)) return;
    changeExperiment({ cases: undefined });
    setImports([]);
  };
  const importAll = async (files: File[]) => {
    const outcomes = [];
    for (const file of files) outcomes.push(await importCases(file));
    setImports(outcomes);
  };
  // Those that need attention come first.
  listed.sort((a, b) => Number(!a.fault) - Number(!b.fault));
  return (
    <DesignPane title="Cases" count={counted(all.length, "case") + (faulty > 0 ? `, ${faulty} not asked` : "")}>
      <div class="row">
        <button type="button" onClick={() => setEditing(all.length)}>
          Add a case
        </button>
        <FileButton label="Import cases" onFiles={importAll} />
        <DraftButton label="Draft cases" draft={draftCases} />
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
          A case is a prompt and the tool that it should lead to. Add one, press “Make a case” on a turn in the
          playground, or import BFCL's files, or CSV or JSON Lines with <code>prompt</code>, <code>tool</code> and, if
          you like, <code>arguments</code>.
        </p>
      )}
      <Paged items={listed}>
        {({ given, prompt, expects, fault, i }) => (
          <>
            <small>{i + 1}</small>
            <div class="name">
              <button type="button" class="link clipped" onClick={() => setEditing(i)}>
                {given.prompt || prompt || "(no prompt)"}
              </button>
              {given.messages && <small>after {counted(given.messages.length, "message")} </small>}
              {given.whole_run && <span class="badge">whole run</span>}
              {given.draft && (
                <div class="row">
                  <span class="badge">model-written</span>
                  <button
                    type="button"
                    class="link"
                    aria-label={`Accept case ${i + 1}`}
                    onClick={() => changeExperiment({ cases: all.with(i, patched(given, { draft: undefined })) })}
                  >
                    Accept
                  </button>
                </div>
              )}
              {fault && !given.draft && <small class="caution">Not asked. {fault}</small>}
            </div>
            <code class="expected">{expects ?? answersOf(given).map(choiceOf).join(" or ")}</code>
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
      {editing !== undefined && <CaseDialog position={editing} onClose={() => setEditing(undefined)} />}
    </DesignPane>
  );
}

/** Edits the case at a position, which for a new case is just past the last. */
function CaseDialog({ position, onClose }: { position: number; onClose(): void }) {
  const tools = (prepared.value ?? []).flatMap((variant) => variant.tools ?? []).map(({ key }) => key);
  const fault = report.value?.cases[position]?.fault;
  return (
    <Dialog title={`Case ${position + 1}`} help="testing" onClose={onClose}>
      <CaseForm
        given={cases.value[position] ?? { prompt: "" }}
        offered={[...new Set(tools)]}
        onChange={(next) => changeExperiment({ cases: cases.value.toSpliced(position, 1, next) })}
      />
      {fault && <p class="caution">Not asked. {fault}</p>}
    </Dialog>
  );
}
