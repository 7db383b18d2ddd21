import type { ToolDetail, ToolOptions } from "loupe";
import { agent, changeAgent, changeToolOptions } from "../state/project";
import { CheckField, NumberField, SelectField, TextField, toggled } from "../ui/fields";
import { parameterNames } from "../ui/SchemaForm";

const PAUSES = {
  requires_confirmation: "for approval",
  requires_user_input: "for the user's input",
  external_execution: "for a result from elsewhere",
} as const;

const FLAGS = {
  strict: "strict: every property required",
  show_result: "show_result: add the result to the answer",
  stop_after_tool_call: "stop_after_tool_call: the result is the answer",
  cache_results: "cache_results: reuse the result of an equal call",
} as const;

const keysOf = <Key extends string>(record: Record<Key, unknown>) => Object.keys(record) as Key[];

/** Edits the project's tool_options, which override what the source says. */
export function ToolOptionsForm({ tool }: { tool: ToolDetail }) {
  const overrides = agent.value.tool_options?.[tool.key];
  const current = { ...tool.options, ...overrides };
  const change = (changes: Partial<ToolOptions>) => changeToolOptions(tool.key, changes);
  const pause = keysOf(PAUSES).find((option) => current[option]) ?? "";

  function reset(): void {
    const { [tool.key]: _, ...others } = agent.value.tool_options ?? {};
    changeAgent({ tool_options: Object.keys(others).length > 0 ? others : undefined });
  }

  return (
    <div class="stack">
      <TextField label="Name" value={overrides?.name} placeholder={tool.key} onChange={(name) => change({ name })} />
      <TextField
        label="Description"
        rows={2}
        value={overrides?.description}
        placeholder="From the source"
        onChange={(description) => change({ description })}
      />
      <TextField
        label="Tool instructions"
        hint="They join the system message."
        value={overrides?.instructions}
        placeholder={tool.options.instructions}
        onChange={(instructions) => change({ instructions })}
      />
      <SelectField
        label="Pause"
        options={[["", "never"], ...Object.entries(PAUSES)]}
        value={pause}
        onChange={(chosen) =>
          change({
            ...Object.fromEntries(keysOf(PAUSES).map((option) => [option, option === chosen])),
            user_input_fields: [],
          })
        }
      />
      {pause === "requires_user_input" &&
        parameterNames(tool.parameters).map((name) => (
          <CheckField
            key={name}
            label={`Hide ${name} from the model and ask the user`}
            checked={current.user_input_fields?.includes(name)}
            onChange={(asked) => change({ user_input_fields: toggled(current.user_input_fields, name, asked) ?? [] })}
          />
        ))}
      {keysOf(FLAGS).map((flag) => (
        <CheckField key={flag} label={FLAGS[flag]} checked={current[flag]} onChange={(on) => change({ [flag]: on })} />
      ))}
      {current.cache_results && (
        <div class="columns">
          <NumberField
            label="Cache for (seconds)"
            value={overrides?.cache_ttl}
            placeholder={String(tool.options.cache_ttl || 3600)}
            onChange={(cache_ttl) => change({ cache_ttl })}
          />
          <TextField
            label="Cache store"
            value={overrides?.cache_dir}
            placeholder={tool.options.cache_dir || "default"}
            onChange={(cache_dir) => change({ cache_dir })}
          />
        </div>
      )}
      {overrides && (
        <div class="row">
          <button type="button" onClick={reset}>
            Reset to the source
          </button>
        </div>
      )}
    </div>
  );
}
