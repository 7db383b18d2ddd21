// Checks JSON from elsewhere against the schema that is generated from the project's Go types.
import { type Schema, ValidationError, Validator } from "jsonschema";
import type { Project } from "loupe";
import generated from "../../../public/project.schema.json" with { type: "json" };
import { isObject } from "../../document/values";

const VERSION = 1;

/** People write these by hand, and only the page reads them. An unknown key or an empty value is a slip. */
const LESSON_PARTS = /^(Lesson|Exercise|Quiz)/;

/** A name for the schema, which is never fetched. In a browser the validator can resolve only absolute ones. */
const BASE = "file:///project";
const validator = new Validator();

/**
 * Stands in for additionalProperties. A project may have unknown keys, on which the engine reports, and null for any.
 * The engine takes "Model" for "model" and the page does not, so such a spelling is refused: the visitor would be
 * shown one endpoint or source while another was used.
 */
validator.attributes.keys = (value, schema) => {
  const { properties = {}, keys } = schema as Schema & { keys: "open" | "closed" };
  for (const [key, member] of Object.entries(isObject(value) ? value : {})) {
    const folded = key.toUpperCase().toLowerCase();
    if (Object.hasOwn(properties, key)) {
      if (member === null && keys === "open") delete value[key];
    } else if (keys === "closed") return `.${key} is not one of ${Object.keys(properties).join(", ")}`;
    else if (Object.hasOwn(properties, folded)) return `.${key} must be spelled ${folded}`;
  }
  return "";
};

const withKeys = (keys: string, rule: object) => ({ keys, type: "object", ...rule }) as Schema;

// A project opens although its lesson or its recording has a fault, unless that could mislead the visitor.
const { Project: whole, Lesson, LessonProgress } = generated.$defs;
const { title, text, sources } = Lesson.properties;
const progress = withKeys("open", { properties: { start: LessonProgress.properties.start } });
const lesson = withKeys("open", { properties: { title, text, sources, progress } });
const types = { ...generated.$defs, Project: { ...whole, properties: { ...whole.properties, lesson, recording: {} } } };

const $defs: Record<string, Schema> = { Recording: { type: "array", items: { event: true } as Schema } };
for (const [name, rule] of Object.entries<object>(types)) {
  const { additionalProperties, ...rest }: Schema = rule;
  $defs[name] = additionalProperties === false ? withKeys(LESSON_PARTS.test(name) ? "closed" : "open", rest) : rule;
}
validator.addSchema({ $defs } as Schema, BASE);

/** Picks an event's rule by its type, which is quicker than anyOf and names the fault. An unknown type needs only a header. */
validator.attributes.event = (value, _, options, context) => {
  const rule = $defs[value?.type];
  return validator.validate(value, rule?.properties?.run_id ? rule : ($defs.Header ?? {}), options, context);
};

/** Throws, naming the path and the cause, unless the value is of that type. */
export function check(value: unknown, type: "Project" | "Lesson" | "Recording", path: string): void {
  const copy = JSON.parse(JSON.stringify(value)); // in which exact numbers are plain ones
  try {
    validator.validate(copy, { $ref: `${BASE}#/$defs/${type}` }, { base: `${BASE}/use`, throwError: true });
  } catch (fault) {
    if (!(fault instanceof ValidationError)) throw fault;
    const steps = fault.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`));
    throw new Error(`${path}${steps.join("")}${causeOf(fault)}`.replace(/^\./, ""));
  }
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

function causeOf({ name = "keys", argument, message }: ValidationError): string {
  const causes: Record<string, string> = {
    keys: message,
    type: ` must be ${[argument]
      .flat()
      .map((type) => KINDS[type])
      .join(" or ")}`,
    required: `.${argument} is missing`,
    const: ` must be ${argument} for this Loupe to show it`,
    minItems: " must not be empty",
  };
  return causes[name] ?? ` ${message}`;
}

/** Throws, with the reason, unless the page can open the value as a project. */
export function checkProject(value: unknown): asserts value is Project {
  if (!isObject(value) || typeof value.version !== "number" || value.version < 1) {
    throw new Error('a project is a JSON object with "version": 1');
  }
  if (value.version > VERSION)
    throw new Error(`it has version ${value.version}, which is newer than this Loupe can open`);
  check(value, "Project", "");
}
