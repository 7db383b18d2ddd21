import type { Agent, ToolRef } from "loupe";
import { useState } from "preact/hooks";
import { current } from "../../document/library";
import { OutputSchemaFields } from "../schema/OutputSchemaFields";
import { description } from "../state/description";
import { agent, changeAgent } from "../state/project";
import { CheckField, ListField, NumberField, ObjectField, SelectField, TextField } from "../ui/fields";
import { counted } from "../ui/format";

/** The value and the change handler of one key of the project's agent. */
export function bind<Key extends keyof Agent>(key: Key) {
  return { value: agent.value[key], onChange: (value: Agent[Key]) => changeAgent({ [key]: value }) };
}

function flag(key: "markdown" | "read_chat_history" | "debug_mode") {
  return { checked: agent.value[key], onChange: (on: boolean) => changeAgent({ [key]: on || undefined }) };
}

interface PartProps {
  of: Agent;
  onChange(changes: Partial<Agent>): void;
}

export function InstructionsField({ of, onChange }: PartProps) {
  return (
    <ListField
      label="Instructions"
      hint="One a line. {key} stands for that key of the session state."
      rows={3}
      value={of.instructions === undefined ? undefined : [of.instructions].flat()}
      onChange={(instructions) => onChange({ instructions })}
    />
  );
}

/** Edits the names in agent.tools, and keeps the options of those that stay. */
export function ToolNamesField({ of, onChange, label, hint }: PartProps & { label: string; hint: string }) {
  const nameOf = (ref: string | ToolRef) => (typeof ref === "string" ? ref : ref?.toolkit);
  const refOf = (name: string) => of.tools?.find((ref) => nameOf(ref) === name) ?? name;
  return (
    <ListField
      label={label}
      hint={hint}
      value={of.tools?.map(nameOf)}
      onChange={(names) => onChange({ tools: names?.map(refOf) })}
    />
  );
}

export function AgentForm() {
  const offered = description.value?.details.filter((tool) => !tool.excluded && !tool.member) ?? [];
  const choice = agent.value.tool_choice;
  const choices = new Set([
    "auto",
    "none",
    "required",
    ...offered.map(({ name }) => name),
    ...(typeof choice === "string" ? [choice] : []),
  ]);
  return (
    <>
      <InstructionsField of={agent.value} onChange={changeAgent} />
      <TextField label="Description" hint="It opens the system message." {...bind("description")} />
      <ToolNamesField
        of={agent.value}
        onChange={changeAgent}
        label="More tools"
        hint="Names between commas, such as CalculatorTools."
      />
      <OutputSchemaFields />
      <CheckField label="markdown: ask for answers in Markdown" {...flag("markdown")} />
      <CheckField label="read_chat_history: offer get_chat_history" {...flag("read_chat_history")} />
      <CheckField label="debug_mode: log each step in the trace" {...flag("debug_mode")} />
      <div class="columns">
        <NumberField label="Tool call limit" whole placeholder="none" {...bind("tool_call_limit")} />
        <NumberField label="Most turns" whole placeholder="25" {...bind("max_turns")} />
        <NumberField label="Tool timeout (seconds)" placeholder="30" {...bind("tool_timeout_seconds")} />
        <NumberField label="Earlier runs to send" whole placeholder="all" {...bind("num_history_runs")} />
        <NumberField label="Temperature" placeholder="not sent" {...bind("temperature")} />
        <NumberField label="Output limit (tokens)" whole placeholder="not sent" {...bind("max_tokens")} />
        <SelectField
          label="Tool choice"
          options={[["", "not sent"], ...[...choices].map((name): [string, string] => [name, name])]}
          value={choice ?? ""}
          onChange={(chosen) => changeAgent({ tool_choice: chosen || undefined })}
        />
      </div>
      <ObjectField
        label="Extra body fields"
        hint="Laid over each request. A null removes a field."
        placeholder='{"seed": 1}'
        {...bind("extra_body")}
      />
      <ClearCache />
    </>
  );
}

function ClearCache() {
  const [report, setReport] = useState("");
  const clear = async () => setReport(`Cleared ${counted(await current.value.cached.remove(), "result")}.`);
  return (
    <div class="row">
      <button type="button" onClick={clear}>
        Clear cached results
      </button>
      <output class="quiet">{report}</output>
    </div>
  );
}
