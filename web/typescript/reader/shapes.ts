// What TypeScript's operators and utility types make of types that have been read.
import type { Field, Type } from "../protocol";

export const ANY: Type = { kind: "any" };
export const DATE: Type = { kind: "string", name: "Date", limits: { format: "date-time" } };
export const NOTHING: Type = { kind: "unsupported", name: "undefined", mayLack: true };

export const literal = (value: unknown): Type => (value === null ? { kind: "null" } : { kind: "any", enum: [value] });

/** Literals become one enum, and undefined only a mark. */
export function union(given: Type[]): Type {
  const all = given.filter((part) => part !== NOTHING).flatMap((part) => (part.kind === "union" && part.parts) || part);
  const values = [...new Set(all.flatMap((part) => part.enum ?? []))];
  const parts = all.flatMap((part, i): Type[] => {
    if (!part.enum) return [part];
    return i === all.findIndex((other) => other.enum) ? [{ kind: "any", enum: values }] : [];
  });
  const [only = NOTHING, ...more] = parts;
  const whole: Type = more.length > 0 ? { kind: "union", parts } : only;
  return given.some((part) => part.mayLack) && whole !== NOTHING ? { ...whole, mayLack: true } : whole;
}

/** The named types of one signature. An operator gives undefined for operands that it does not fit. */
export class Shapes {
  constructor(readonly named: Record<string, Type> = Object.create(null)) {}

  /** Looks through names. An alias of itself stays a name. */
  resolve(type: Type, depth = 0): Type {
    const target = type.kind === "named" && depth < 64 && this.named[type.name ?? ""];
    return target ? this.resolve(target, depth + 1) : type;
  }

  alternatives(type: Type, depth = 0): Type[] {
    const { kind, parts = [] } = this.resolve(type);
    return kind === "union" && depth < 8
      ? parts.flatMap((part) => this.alternatives(part, depth + 1))
      : [this.resolve(type)];
  }

  /** The values of a type that has only literals. */
  values(type: Type): unknown[] | undefined {
    const parts = this.alternatives(type);
    return parts.every((part) => part.enum) ? parts.flatMap((part) => part.enum ?? []) : undefined;
  }

  /** A later field replaces an earlier one of its name. A brand on a primitive is dropped. */
  intersection(types: Type[]): Type | undefined {
    const parts = types.map((type) => this.resolve(type));
    const [other, ...more] = parts.filter(({ kind }) => kind !== "object");
    if (other?.kind === "union" && more.length === 0) {
      const arms = this.alternatives(other).map((arm) =>
        this.intersection(parts.map((part) => (part === other ? arm : part))),
      );
      return arms.every((arm) => arm !== undefined) ? union(arms) : undefined;
    }
    if (other) return more.length === 0 && other.kind !== "named" ? other : undefined;
    const fields = new Map(parts.flatMap(({ fields = [] }) => fields.map((field) => [field.name, field] as const)));
    return { kind: "object", fields: [...fields.values()], elem: parts.findLast(({ elem }) => elem)?.elem };
  }

  keyOf(type: Type): Type | undefined {
    const { kind, fields = [], elem } = this.resolve(type);
    if (kind === "object") return elem ? { kind: "string" } : union(fields.map(({ name }) => literal(name)));
  }

  indexed(type: Type, index: Type): Type | undefined {
    const [{ fields, parts, elem }, keys] = [this.resolve(type), this.values(index)];
    if (!keys) return elem ?? (parts && union(parts));
    const found = keys.map((key) => fields?.find(({ name }) => name === key)?.type ?? parts?.[Number(key)] ?? elem);
    return found.every((part) => part !== undefined) ? union(found) : undefined;
  }

  /** One of the standard library's types. Line is where it is used. */
  builtIn(name: string, [first = ANY, second = ANY]: Type[], line: number): Type | undefined {
    const keys = this.values(second);
    const reshaped = (change: (fields: Field[]) => Field[]) => {
      const object = this.resolve(first);
      return object.kind === "object" ? { ...object, fields: change(object.fields ?? []) } : undefined;
    };
    switch (name) {
      case "Date":
        return DATE;
      case "String":
      case "Number":
      case "Boolean":
      case "Object":
        return { kind: name.toLowerCase() as Type["kind"] };
      case "Array":
      case "ReadonlyArray":
        return { kind: "array", elem: first };
      case "Readonly":
        return first;
      case "Record": {
        const fields = this.values(first)?.map((key) => ({ name: String(key), type: second, line }));
        const key: Type = this.resolve(first).kind === "number" ? { kind: "integer" } : first;
        return fields ? { kind: "object", fields } : { kind: "object", key, elem: second };
      }
      case "Partial":
      case "Required":
        return reshaped((fields) => fields.map((field) => ({ ...field, optional: name === "Partial" })));
      case "Pick":
      case "Omit":
        return keys && reshaped((fields) => fields.filter((field) => keys.includes(field.name) === (name === "Pick")));
      case "Extract":
      case "Exclude": {
        const kept = keys && this.values(first)?.filter((value) => keys.includes(value) === (name === "Extract"));
        return kept && union(kept.map(literal));
      }
      case "NonNullable":
        return { ...union(this.alternatives(first).filter(({ kind }) => kind !== "null")), mayLack: false };
    }
  }
}
