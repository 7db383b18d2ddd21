// What the user's model drafts, and making a variant the project.
import type { Options, Project } from "loupe";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { current } from "../../document/library";
import { parseExactly } from "../../document/values";
import { accessOptions } from "../state/access";
import { loupe } from "../state/engine";
import { changeProject, project } from "../state/project";
import { counted } from "../ui/format";
import { isBusy } from "./batch";
import { cases, changeExperiment, variants, withVariant } from "./design";
import { quietAccess, report, standing } from "./standing";

/** An answer refers to the project that it was asked about, so it is dropped if that has changed. */
async function unlessEdited<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  const asked = project.value;
  const answer = await ask();
  if (asked !== project.value) throw new Error("the project was changed meanwhile");
  return answer;
}

export async function draftCases(options: Options): Promise<string> {
  const drafts = await unlessEdited(async () => loupe.draftCases(await standing(), options));
  changeExperiment({ cases: [...cases.value, ...drafts] });
  return `The model wrote ${counted(drafts.length, "case")}. Each is left out until you accept it.`;
}

export async function draftVariant(options: Options): Promise<string> {
  const { variant, shown } = await unlessEdited(async () => loupe.draftVariant(await standing(), options));
  changeExperiment({
    variants: [...variants.value, variant],
    cases: cases.value.map((given, i) =>
      shown.includes(i) ? { ...given, shown_to: [...(given.shown_to ?? []), variant.name] } : given,
    ),
  });
  return `“${variant.name}” was written from ${counted(shown.length, "case")}. Run the experiment for its verdict on the others.`;
}

export function DraftButton({ label, draft }: { label: string; draft(options: Options): Promise<string> }) {
  const [said, setSaid] = useState<{ message: string; failed?: boolean }>();
  const aborter = useRef<AbortController | undefined>(undefined);
  const start = async () => {
    aborter.current = new AbortController();
    const { signal } = aborter.current;
    setSaid({ message: "The model is writing…" });
    const outcome = await accessOptions(signal)
      .then(async (options) => ({ message: await draft(options) }))
      .catch((error) => (signal.aborted ? undefined : { message: `No draft: ${messageOf(error)}.`, failed: true }));
    aborter.current = undefined;
    setSaid(outcome);
  };
  return (
    <>
      <button
        type="button"
        disabled={isBusy.value || !report.value}
        onClick={() => (aborter.current ? aborter.current.abort() : start())}
      >
        {aborter.current ? "Stop drafting" : label}
      </button>
      {said && <output class={`said ${said.failed ? "failure" : "quiet"}`}>{said.message}</output>}
    </>
  );
}

/** Makes the variant at a position the project, in one step that can be undone. */
export async function applyVariant(position: number): Promise<void> {
  const variant = variants.value[position];
  if (!variant) return;
  try {
    const { changes_json, notes } = await unlessEdited(() =>
      loupe.applyVariant({ ...project.value, recording: undefined }, variant, quietAccess.value),
    );
    changeProject({ ...parseExactly<Partial<Project>>(changes_json), experiment: withVariant(position, undefined) });
    const [document, applied] = [current.value, project.value];
    const take = () => (project.value === applied ? document.travel("undo") : tell("Use Undo at the top of the page."));
    tell([`“${variant.name}” is now the baseline.`, ...notes].join(" "), { label: "Take it back", take });
  } catch (error) {
    tell(`“${variant.name}” was not applied: ${messageOf(error)}`);
  }
}
