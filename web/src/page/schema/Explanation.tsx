const MEANINGS = new Map(
  Object.entries({
    "function.name": "What the model writes to call this tool.",
    "function.description": "What the model reads to decide whether to call this tool. It never sees the code.",
    "function.parameters": "The JSON Schema of the arguments. Each call is checked against it before the tool runs.",
    "function.strict":
      "Asks the endpoint to keep the model to this schema exactly. Every property is then required, and an optional one takes null.",
    type: "The kind of JSON value: string, integer, number, boolean, array, object or null.",
    description: "Tells the model what to put here. Nothing checks it.",
    title: "A short label. Nothing checks it.",
    properties: "The object's fields by name, each with a schema of its own.",
    required: "The fields that the model must give. It may leave out the rest.",
    additionalProperties:
      "Fields that are not listed: false forbids them, true allows any, and a schema says what they hold.",
    propertyNames: "What the object's keys must look like.",
    patternProperties: "Schemas for the fields whose names match a regular expression.",
    minProperties: "The fewest fields that the object may have.",
    maxProperties: "The most fields that the object may have.",
    items: "The schema of each item of the array.",
    prefixItems: "A schema for each position of the array, as in a tuple.",
    minItems: "The fewest items that the array may have.",
    maxItems: "The most items that the array may have.",
    uniqueItems: "If true, no item may appear twice.",
    enum: "The only values that are allowed.",
    const: "The one value that is allowed.",
    default: "What the tool uses if the model leaves this out.",
    examples: "Sample values for the model to go by. Nothing checks them.",
    format:
      "How the text is written, such as date-time or email. It guides the model, and the schema check ignores it.",
    pattern: "A regular expression that must match somewhere in the text. With ^ and $ it must match all of it.",
    minLength: "The fewest characters that the text may have.",
    maxLength: "The most characters that the text may have.",
    minimum: "The number must be at least this.",
    maximum: "The number must be at most this.",
    exclusiveMinimum: "The number must be greater than this.",
    exclusiveMaximum: "The number must be less than this.",
    multipleOf: "The number must be a multiple of this.",
    anyOf: "The value must fit at least one of these schemas. If one is null, the model may send null.",
    oneOf: "The value must fit exactly one of these schemas.",
    allOf: "The value must fit all of these schemas.",
    not: "The value must not fit this schema.",
    if: "A test. A value that fits it must also fit “then”, and any other must fit “else”.",
    else: "The schema for a value that does not fit “if”.",
    nullable: "OpenAPI's way to allow null. JSON Schema ignores it.",
    $ref: "Stands for the schema at this address. That is how a type can contain itself.",
    $defs: "Named schemas for $ref to point to.",
    definitions: "Named schemas for $ref to point to. Newer schemas call this $defs.",
    $schema: "The version of JSON Schema in which this is written.",
  }),
);

/** With less room than this below a keyword, the explanation goes above it. */
const ROOM_PX = 110;

/** Says what a keyword of a SchemaView means, beside it. */
export function Explanation({ id, of }: { id: string; of: HTMLElement }) {
  const keyword = of.dataset.keyword ?? "";
  const meaning = MEANINGS.get(keyword);
  if (!meaning) return null;
  const room = (of.closest(".scroll")?.getBoundingClientRect().bottom ?? 0) - of.getBoundingClientRect().bottom;
  const above = room < ROOM_PX;
  return (
    <p
      id={id}
      role="tooltip"
      class={above ? "explanation above" : "explanation"}
      style={{ top: `${of.offsetTop + (above ? 0 : of.offsetHeight)}px` }}
    >
      <code>{keyword.replace("function.", "")}</code> {meaning}
    </p>
  );
}
