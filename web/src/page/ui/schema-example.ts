import { isObject } from "../../document/values";

/** The parts of a JSON Schema that a form reads. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

/** The schema that a value is edited by: references are followed, and a nullable value is edited as the value. */
export function resolved(schema: Schema, root: Schema): Schema {
  const followed = (own: Schema) => ({
    ...(own.$ref === "#" ? root : root.$defs?.[own.$ref?.replace("#/$defs/", "") ?? ""]),
    ...own,
  });
  const choices = schema.anyOf?.filter(({ type }) => type !== "null");
  const whole = { ...(choices?.length === 1 && followed(choices[0] ?? {})), ...followed(schema) };
  const types = [whole.type ?? []].flat().filter((type) => type !== "null");
  return types.length === 1 ? { ...whole, type: types[0] } : whole;
}

/** Deep enough to show a list of objects that hold lists, and an end for a type that contains itself. */
const DEEPEST = 4;

/** JSON in the shape that a schema asks for. The second item of a list of plain values differs from the first. */
export function exampleOf(given: Schema, root: Schema, depth = 0, second = false): string {
  const schema = resolved(given, root);
  const inner = (part: Schema = {}, isSecond = false) => exampleOf(part, root, depth + 1, isSecond);
  const listed = schema.const === undefined ? schema.enum : [schema.const];
  if (listed?.length) return JSON.stringify(listed[second && listed.length > 1 ? 1 : 0]);
  const choice = (schema.anyOf ?? schema.oneOf)?.[0];
  if (!schema.type && choice && depth < DEEPEST) return inner(choice, second);
  switch ([schema.type ?? (schema.properties && "object")].flat()[0]) {
    case "integer":
    case "number":
      return second ? "2" : "1";
    case "boolean":
      return second ? "false" : "true";
    case "array": {
      if (depth >= DEEPEST) return "[]";
      if (schema.prefixItems) return `[${schema.prefixItems.map((item) => inner(item)).join(", ")}]`;
      const first = inner(schema.items);
      return /^[[{]/.test(first) ? `[${first}]` : `[${first}, ${inner(schema.items, true)}]`;
    }
    case "object": {
      if (depth >= DEEPEST) return "{}";
      const { additionalProperties: other } = schema;
      const members = Object.entries<Schema>(schema.properties ?? { key: isObject(other) ? other : {} });
      return `{${members.map(([name, member]) => `${JSON.stringify(name)}: ${inner(member)}`).join(", ")}}`;
    }
    default:
      return second ? '"b"' : '"a"';
  }
}
