// Form fields that are bound to a value. An empty field stands for undefined.

import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { parseExactly } from "../../document/values";

interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

interface Bound<Value> extends Labelled {
  value: Value | undefined;
  onChange(value: Value | undefined): void;
  placeholder?: string;
  rows?: number;
}

interface FieldProps extends Labelled {
  fault?: string;
  children(attributes: { id: string; "aria-describedby": string; "aria-invalid": boolean }): ComponentChildren;
}

export function Field({ label, hint, fault, children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-hint`, "aria-invalid": Boolean(fault) })}
      <small id={`${id}-hint`} class={fault ? "fault" : undefined}>
        {fault ?? hint}
      </small>
    </div>
  );
}

interface Spelled<Value> extends Bound<Value> {
  spell(value: Value): string;
  /** Throws the reason why the text is not a value. */
  parse(text: string): Value;
  code?: boolean;
  /** While the text is no value, the one from before the typing holds, and not the last that the text passed through. */
  reverts?: boolean;
}

/** Keeps the text as it was typed, for as long as it still stands for the value. */
function SpelledField<Value>({
  value,
  onChange,
  spell,
  parse,
  rows,
  placeholder,
  code,
  reverts,
  ...labelled
}: Spelled<Value>) {
  const before = useRef(value);
  const [typed, setTyped] = useState<{ text: string; standsFor: string; fault?: string }>();
  const spelling = (of: Value | undefined) => (of === undefined ? "" : spell(of));
  const draft = typed?.standsFor === spelling(value) ? typed : undefined;
  const onInput = ({ currentTarget: { value: text } }: { currentTarget: { value: string } }) => {
    try {
      const next = text.trim() ? parse(text) : undefined;
      onChange(next);
      setTyped({ text, standsFor: spelling(next) });
    } catch (error) {
      const standing = reverts ? before.current : value;
      if (standing !== value) onChange(standing);
      setTyped({ text, standsFor: spelling(standing), fault: `Not applied: ${messageOf(error)}` });
    }
  };
  const shared = {
    value: draft?.text ?? spelling(value),
    onInput,
    onFocus: () => (before.current = value),
    placeholder,
    spellcheck: false,
    class: code ? "mono" : undefined,
  };
  return (
    <Field {...labelled} fault={draft?.fault}>
      {(attributes) =>
        rows ? <textarea rows={rows} {...shared} {...attributes} /> : <input {...shared} {...attributes} />
      }
    </Field>
  );
}

export function TextField(props: Bound<string>) {
  return <SpelledField {...props} spell={String} parse={String} />;
}

export function NumberField({ whole, ...props }: Bound<number> & { whole?: boolean }) {
  const parse = (text: string) => {
    const number = Number(whole ? text : text.replace(/,(?!\d{3}\s*$)/, ".")); // 1,000 could be either
    if (!(number >= 0) || !Number.isFinite(number) || (whole && !Number.isInteger(number))) {
      throw new Error(`it must be a ${whole ? "whole " : ""}number, 0 or more`);
    }
    return number;
  };
  return <SpelledField {...props} reverts spell={String} parse={parse} />;
}

/** A list with one item a line or, on a single line, between commas. */
export function ListField(props: Bound<string[]>) {
  const parse = (text: string) =>
    text
      .split(props.rows ? "\n" : ",")
      .map((item) => item.trim())
      .filter(Boolean);
  return <SpelledField {...props} spell={(items) => items.join(props.rows ? "\n" : ", ")} parse={parse} />;
}

export function ObjectField<Value extends object>({ check, ...props }: Bound<Value> & { check?(value: Value): void }) {
  const parse = (text: string): Value => {
    const value = parseExactly<Value>(text);
    if (value?.constructor !== Object) throw new Error("it must be a JSON object");
    check?.(value);
    return value;
  };
  return <SpelledField rows={3} {...props} code spell={(value) => JSON.stringify(value, null, 2)} parse={parse} />;
}

interface CheckProps {
  label: ComponentChildren;
  checked: boolean | undefined;
  onChange(checked: boolean): void;
}

export function CheckField({ label, checked, onChange }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked ?? false} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface SelectProps extends Labelled {
  /** Each is a value and its label. */
  options: [string, string][];
  value: string;
  onChange(value: string): void;
}

export function SelectField({ options, value, onChange, ...labelled }: SelectProps) {
  return (
    <Field {...labelled}>
      {(attributes) => (
        <select {...attributes} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** The list with an item added or removed, or undefined if that leaves it empty. */
export function toggled<Item>(list: Item[] | undefined, item: Item, present: boolean): Item[] | undefined {
  const others = (list ?? []).filter((other) => other !== item);
  const next = present ? [...others, item] : others;
  return next.length > 0 ? next : undefined;
}

/** A form's onSubmit. */
export const submitting = (act: () => unknown) => (event: Event) => {
  event.preventDefault();
  act();
};
