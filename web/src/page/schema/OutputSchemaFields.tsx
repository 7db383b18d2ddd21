import { description } from "../state/description";
import { agent, changeAgent } from "../state/project";
import { ObjectField, SelectField } from "../ui/fields";

/** Sets agent.output_schema, to a type of the source or to a JSON Schema. */
export function OutputSchemaFields() {
  const setting = agent.value.output_schema ?? undefined;
  const named = typeof setting === "string" ? setting : "";
  const types = new Set([...(description.value?.types ?? []), ...(named ? [named] : [])]);
  return (
    <>
      {types.size > 0 && (
        <SelectField
          label="Output type"
          hint="A type of the source, which the answer must fit."
          options={[["", "not set"], ...[...types].map((name): [string, string] => [name, name])]}
          value={named}
          onChange={(name) => changeAgent({ output_schema: name || undefined })}
        />
      )}
      {!named && (
        <ObjectField
          label="Output schema"
          hint="A JSON Schema, which the answer must fit."
          placeholder='{"type": "object", "properties": {"total": {"type": "integer"}}}'
          value={typeof setting === "object" ? setting : undefined}
          onChange={(output_schema) => changeAgent({ output_schema })}
        />
      )}
    </>
  );
}
