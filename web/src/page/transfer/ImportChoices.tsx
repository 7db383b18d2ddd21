import type { Imported } from "loupe";
import { useState } from "preact/hooks";
import { STARTER_PROMPT } from "../../document/starters";
import { description } from "../state/description";
import { project, replaceProject } from "../state/project";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { counted } from "../ui/format";
import { arrivals, type Choices, isStarter, merged, type OnClash, takenNames } from "./merge";
import { Notes } from "./Notes";

const KEY_DROPPED = "The request's key was dropped, and is stored nowhere. Enter it under Model to use it.";

const ON_CLASH: [OnClash, string][] = [
  ["rename", "Keep both, and number the new ones"],
  ["replace", "Replace those that were imported before"],
  ["skip", "Skip the new ones"],
];

/** What would overwrite the user's own work, or send requests somewhere new, starts unticked. */
function initialChoices(): Choices {
  const { agent, prompt } = project.value;
  return {
    onClash: "rename",
    alone: isStarter(project.value) && !project.value.imported_tools && !agent?.tools,
    system: !agent?.instructions?.length,
    prompt: !prompt || prompt === STARTER_PROMPT,
    endpoint: false,
    modelID: false,
  };
}

interface Props {
  found: Imported;
  /** False while newer text is being read. */
  ready: boolean;
}

export function ImportChoices({ found, ready }: Props) {
  const [choices, setChoices] = useState(initialChoices);
  const choose = (changes: Partial<Choices>) => setChoices({ ...choices, ...changes });
  const details = description.value?.details ?? [];
  const taken = takenNames(project.value, details, choices);
  const clashes = found.tools.filter(({ name }) => taken.has(name));
  const added = arrivals(found, project.value, taken, choices);

  const offer = (key: "system" | "prompt" | "endpoint" | "modelID", label: string, value: string | undefined) =>
    value && (
      <CheckField
        label={
          <>
            {label} <span class="quiet">{value.slice(0, 200)}</span>
          </>
        }
        checked={choices[key]}
        onChange={(on) => choose(key === "endpoint" ? { endpoint: on, modelID: on } : { [key]: on })}
      />
    );
  const hasEndpoint = project.value.model || (choices.endpoint && found.base_url);
  const onlyStarter = isStarter(project.value) && details.every(({ line }) => line);

  return (
    <div class="stack import-choices">
      <ul class="badges" aria-label="Tools to add">
        {added.map(({ name }) => (
          <li key={name} class="badge">
            {name}
          </li>
        ))}
      </ul>
      <Notes notes={[...(found.key_dropped ? [KEY_DROPPED] : []), ...(found.notes ?? [])]} />
      {clashes.length > 0 && (
        <SelectField
          label={`${counted(clashes.length, "name")} already in use`}
          hint={clashes.map(({ name }) => name).join(", ")}
          options={ON_CLASH}
          value={choices.onClash}
          onChange={(onClash) => choose({ onClash: onClash as OnClash })}
        />
      )}
      {details.length > 0 && (
        <CheckField
          label={onlyStarter ? "Remove the starter's example" : "Stop offering the project's other tools"}
          checked={choices.alone}
          onChange={(alone) => choose({ alone })}
        />
      )}
      {offer("system", "Use its system text as the instructions", found.system)}
      {offer("prompt", "Use its last prompt", found.prompt)}
      {offer("endpoint", "Use its endpoint", found.base_url)}
      {hasEndpoint
        ? offer("modelID", "Use its model", found.model_id)
        : found.model_id &&
          !found.base_url && (
            <p class="quiet">Its model is {found.model_id}. Choose an endpoint under Model to use it.</p>
          )}
      <TextField
        label="Result of every call"
        hint="Imported tools have no body. With no result, a call pauses for you to give one. Each tool's Options can change it."
        value={choices.result}
        onChange={(result) => choose({ result })}
      />
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={!ready || added.length === 0}
          onClick={({ currentTarget }) => {
            replaceProject(merged(project.value, details, found, choices));
            currentTarget.closest("dialog")?.close(); // which gives the focus back
          }}
        >
          Add {counted(added.length, "tool")}
        </button>
      </div>
    </div>
  );
}
