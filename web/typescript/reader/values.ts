// Between types and values: what a default is, what type a constant has, and what an argument becomes.
import type * as ast from "@babel/types";
import type { Type } from "../protocol";
import { DATE, literal, type Shapes, union } from "./shapes";
import { bare, nameOf, type Source } from "./source";

/** Gives the value of a dotted name at the source's top level, or of a key of that. It gives undefined for none. */
export type Lookup = (name: string, key?: string) => unknown;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

const isScalar = (value: unknown) =>
  value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

/** The JSON value of an expression that is written out, or else undefined. What is computed may change, or be a secret. */
export function constantOf(expression: ast.Node, scope: { source: Source; lookup: Lookup }): unknown {
  const node = bare(expression);
  const scalar = (value: unknown) => (isScalar(value) ? value : undefined);
  switch (node.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return scalar(node.value);
    case "NullLiteral":
      return null;
    case "TemplateLiteral":
      return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
    case "UnaryExpression":
      return node.operator === "-" && node.argument.type === "NumericLiteral"
        ? scalar(-node.argument.value)
        : undefined;
    case "Identifier": {
      const { statement, value } = scope.source.bindings.get(node.name) ?? {};
      const isConstant = statement && /^(export\s+)?const\b/.test(scope.source.text(statement));
      return isConstant && value ? constantOf(value, scope) : undefined;
    }
    case "MemberExpression": {
      const [owner = "", key = ""] = [nameOf(node.object), nameOf(node.property)];
      if (node.computed) return;
      return scope.source.types.has(owner)
        ? scalar(scope.lookup(owner, key))
        : Object(constantOf(node.object, scope))[key];
    }
    case "ArrayExpression": {
      const items = node.elements.map((item) => (item ? constantOf(item, scope) : undefined));
      return items.includes(undefined) ? undefined : items;
    }
    case "ObjectExpression": {
      const entries = node.properties.map((part) =>
        part.type === "ObjectProperty" && !part.computed ? [nameOf(part.key), constantOf(part.value, scope)] : [],
      );
      return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
    }
  }
}

/** The type that TypeScript infers for a value: with isExact, as it does after "as const". */
export function typeOfValue(value: unknown, line: number, isExact: boolean, depth = 0): Type | undefined {
  if (isScalar(value)) return isExact || value === null ? literal(value) : { kind: typeof value as Type["kind"] };
  if (value instanceof Date) return DATE;
  const inner = (item: unknown): Type =>
    (depth < 8 && typeOfValue(item, line, isExact, depth + 1)) || { kind: "unsupported", name: `a ${typeof item}` };
  if (Array.isArray(value)) {
    if (isExact) return { kind: "array", parts: value.map(inner) };
    const kinds = new Map(value.map(inner).map((type) => [type.kind, type]));
    return { kind: "array", elem: kinds.size > 0 ? union([...kinds.values()]) : undefined };
  }
  if (!isRecord(value)) return;
  // A numeric enum also maps each value back to its name.
  const entries = Object.entries(value).filter(
    ([key, name]) => !(typeof name === "string" && value[name] === Number(key)),
  );
  return { kind: "object", fields: entries.map(([name, item]) => ({ name, type: inner(item), line })) };
}

/** Turns the text of each Date in an argument, which the schema has accepted, into one. */
export function revive(value: unknown, type: Type, shapes: Shapes, path: string): unknown {
  const arms = shapes.alternatives(type);
  if (typeof value === "string") {
    const isDate = (arm: Type) => arm.name === DATE.name && arm.kind === "string";
    const staysText = arms.some(
      (arm) => arm.enum?.includes(value) ?? (["string", "any"].includes(arm.kind) && !isDate(arm)),
    );
    return arms.some(isDate) && !staysText ? dateOf(value, path) : value;
  }
  if (Array.isArray(value)) {
    const { parts, elem } = arms.find(({ kind }) => kind === "array") ?? {};
    return value.map((item, i) => revive(item, parts?.[i] ?? elem ?? { kind: "any" }, shapes, `${path}[${i}]`));
  }
  if (!isRecord(value)) return value;
  const fits = ({ kind, fields = [] }: Type) =>
    kind === "object" &&
    fields.every(({ name, type, optional }) =>
      name in value ? (shapes.values(type)?.includes(value[name]) ?? true) : optional,
    );
  const { fields, elem } = arms.find(fits) ?? arms.find(({ kind }) => kind === "object") ?? {};
  const typeOf = (key: string): Type => fields?.find(({ name }) => name === key)?.type ?? elem ?? { kind: "any" };
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, revive(item, typeOf(key), shapes, path ? `${path}.${key}` : key)]),
  );
}

/** Date's own parser takes almost any text, and rolls 30 February over into March. */
function dateOf(text: string, path: string): Date {
  const [date, day] = [new Date(text), /^\d{4}-\d\d-\d\d/.exec(text)?.[0]];
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toJSON()?.startsWith(day)) return date;
  throw new RangeError(`${path} must be a date and time such as 2031-05-17T09:30:00Z, not ${JSON.stringify(text)}`);
}
