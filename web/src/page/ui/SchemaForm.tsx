import type { ComponentChildren, Ref } from "preact";
import { useState } from "preact/hooks";
import { Field, SelectField } from "./fields";
import { isJSON, membersOf } from "./json-text";
import { exampleOf, resolved, type Schema } from "./schema-example";

export function parameterNames(parameters: unknown): string[] {
  return Object.keys((parameters as Schema | undefined)?.properties ?? {});
}

/** Free text is typed as it is, and everything else as JSON. */
const isFreeText = (schema: Schema) => schema.type === "string" && !schema.enum;

interface Props {
  parameters: unknown;
  /** A JSON object of the values to start with. */
  initial?: string;
  /** The parameters to show, if not all. */
  only?: string[];
  /** Gets a JSON object as text, so that large integers stay exact. */
  onSubmit(args: string): void;
  form?: Ref<HTMLFormElement>;
  /** The form's buttons. */
  children: ComponentChildren;
}

/** A form for a tool's arguments. It checks only that they are JSON: the schema is the engine's to enforce. */
export function SchemaForm({ parameters, initial = "{}", only, onSubmit, form, children }: Props) {
  const root = (parameters ?? {}) as Schema;
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [submitted, setSubmitted] = useState(false);
  const given = membersOf(initial);
  const fields = Object.entries(root.properties ?? {})
    .filter(([name]) => !only?.length || only.includes(name))
    .map(([name, property]) => {
      const schema = resolved(property, root);
      const start = given.get(name) ?? "";
      const text = Object.hasOwn(typed, name)
        ? (typed[name] ?? "")
        : isFreeText(schema) && start
          ? (JSON.parse(start) ?? "")
          : start;
      const required = root.required?.includes(name) ?? false;
      const json = isFreeText(schema) && (text || required) ? JSON.stringify(text) : text.trim();
      return { name, schema, text, required, json, broken: json !== "" && !isJSON(json) };
    });

  function submit(event: Event): void {
    event.preventDefault();
    setSubmitted(true);
    if (fields.some(({ broken }) => broken)) return;
    const members = fields.filter(({ json }) => json).map(({ name, json }) => `${JSON.stringify(name)}:${json}`);
    onSubmit(`{${members.join(",")}}`);
  }

  return (
    <form ref={form} class="stack" onSubmit={submit}>
      {fields.map(({ name, schema, text, required, broken }) => {
        const label = required ? name : `${name} (optional)`;
        const onChange = (value: string) => setTyped({ ...typed, [name]: value });
        const choices = (schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined))?.map(
          (choice): [string, string] => [JSON.stringify(choice), String(choice)],
        );
        if (choices) {
          return (
            <SelectField
              key={name}
              label={label}
              hint={schema.description}
              options={[["", "—"], ...choices]}
              value={text}
              onChange={onChange}
            />
          );
        }
        const numeric = schema.type === "integer" || schema.type === "number";
        const expected = numeric ? "a number" : `JSON, such as ${exampleOf(schema, root)}`;
        const placeholder =
          schema.default === undefined ? (isFreeText(schema) ? "" : expected) : JSON.stringify(schema.default);
        return (
          <Field
            key={name}
            label={label}
            hint={schema.description}
            fault={submitted && broken ? `This must be ${expected}.` : undefined}
          >
            {(attributes) => {
              const shared = { ...attributes, class: "mono", value: text, placeholder, spellcheck: false };
              return numeric || (isFreeText(schema) && !text.includes("\n")) ? (
                <input {...shared} autocomplete="off" onInput={(event) => onChange(event.currentTarget.value)} />
              ) : (
                <textarea {...shared} rows={2} onInput={(event) => onChange(event.currentTarget.value)} />
              );
            }}
          </Field>
        );
      })}
      <div class="row">{children}</div>
    </form>
  );
}
