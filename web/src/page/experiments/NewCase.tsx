import type { Case, RunEvent } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import type { Turn } from "../../trace/model";
import { description } from "../state/description";
import { loupe } from "../state/engine";
import { Dialog } from "../ui/Dialog";
import { answersOf, CaseForm, choiceOf, withAnswers } from "./CaseForm";
import { cases, changeExperiment } from "./design";

interface Props {
  turn: Turn;
  events(): RunEvent[];
  /** Told what the case expects, if one was added. */
  onClose(expects?: string): void;
}

const questionOf = ({ messages, prompt, whole_run }: Case) => JSON.stringify([messages, prompt, whole_run]);

/** Makes a case of a turn, once the user has said what should have happened there. */
export function NewCase({ turn, events, onClose }: Props) {
  const [draft, setDraft] = useState<Case | string>();
  useEffect(() => void loupe.caseAt(events()).catch(messageOf).then(setDraft), []);
  const details = description.value?.details.filter(({ member }) => !member) ?? [];
  const keyOf = (name: string) => details.find((detail) => detail.name === name)?.key ?? name;
  const sent: { name: string }[] = JSON.parse(turn.sent.tools_json || "[]");
  const offered = [...details.filter(({ excluded }) => !excluded), ...sent].map(({ name }) => keyOf(name));
  const chosen = turn.calls.map(({ name, written }) => ({ tool: keyOf(name), arguments_json: written }));
  const form = (given: Case) => {
    const same = cases.value.findIndex((other) => questionOf(other) === questionOf(given));
    const add = () => {
      changeExperiment({ cases: same < 0 ? [...cases.value, given] : cases.value.with(same, given) });
      const choice = answersOf(given).map(choiceOf).join(" or ");
      onClose(given.forbidden && choice === choiceOf([]) ? `anything but ${given.forbidden.join(" or ")}` : choice);
    };
    return (
      <>
        {turn.reply && (
          <div class="row">
            <span>
              Here the model chose <code>{choiceOf(chosen)}</code>.
            </span>
            <button type="button" class="link" onClick={() => setDraft(withAnswers(given, [chosen]))}>
              That was right
            </button>
          </div>
        )}
        <CaseForm given={given} offered={[...new Set(offered)]} onChange={setDraft} />
        <div class="row">
          <button type="button" class="primary" disabled={given.unanswered} onClick={add}>
            {same < 0 ? "Add the case" : `Replace case ${same + 1}`}
          </button>
          {given.unanswered && <small>First say what should have happened.</small>}
        </div>
      </>
    );
  };
  return (
    <Dialog title="Make a case" help="testing" onClose={() => onClose()}>
      {typeof draft === "object" ? (
        form(draft)
      ) : (
        <p class={draft ? "failure" : "quiet"}>{draft ?? "Reading the turn…"}</p>
      )}
    </Dialog>
  );
}
