import type { CatalogOption } from "loupe";
import { patched } from "../../document/values";
import { CheckField, ListField, NumberField, ObjectField, TextField } from "../ui/fields";

interface Props {
  options: CatalogOption[];
  values: Record<string, unknown>;
  onChange(values: Record<string, unknown>): void;
}

/** A field for each option. One that is left empty is not written into the project. */
export function OptionsForm({ options, values, onChange }: Props) {
  return (
    <div class="columns">
      {options.map((option) => (
        <OptionField
          key={option.name}
          option={option}
          value={values[option.name] ?? undefined}
          onChange={(value) => onChange(patched(values, { [option.name]: value }))}
        />
      ))}
    </div>
  );
}

interface FieldProps {
  option: CatalogOption;
  /** It may be of any type, since the project's JSON can be edited. The engine reports a wrong one. */
  value: unknown;
  onChange(value: unknown): void;
}

function OptionField({ option: { name, type, description, default: usual }, value, onChange }: FieldProps) {
  const shared = { label: name, hint: description, placeholder: usual === undefined ? "" : String(usual), onChange };
  switch (type) {
    case "boolean":
      return (
        <CheckField
          label={`${name}: ${description}`}
          checked={Boolean(value ?? usual)}
          onChange={(on) => onChange(on === Boolean(usual) ? undefined : on)}
        />
      );
    case "integer":
    case "number":
      return <NumberField {...shared} whole={type === "integer"} value={value as number | undefined} />;
    case "array":
      return <ListField {...shared} value={value === undefined ? undefined : [value].flat().map(String)} />;
    case "object":
      return <ObjectField {...shared} value={value as object | undefined} />;
    default:
      return <TextField {...shared} value={value as string | undefined} />;
  }
}
