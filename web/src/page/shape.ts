// Checks the form of JSON from elsewhere: links, files and lessons.

/** Throws, naming the path, unless the value has some form. */
export type Shape = (value: unknown, path: string) => void;
type Shapes = Record<string, Shape>;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function must(be: string, test: (value: unknown) => boolean): Shape {
  return (value, path) => {
    if (!test(value)) throw new Error(`${path || "the file"} ${value === undefined ? "is missing" : `must be ${be}`}`);
  };
}

export const text = must("text", (value) => typeof value === "string");
export const number = must("a number", (value) => typeof value === "number");
export const anyObject = must("an object", isObject);

export function listOf(item: Shape): Shape {
  return (value, path) => {
    must("a list", Array.isArray)(value, path);
    for (const [i, each] of (value as unknown[]).entries()) item(each, `${path}[${i}]`);
  };
}

export const texts = listOf(text);

export function mapOf(item: Shape): Shape {
  return (value, path) => {
    for (const [key, each] of Object.entries(membersOf(value, path))) item(each, pathOf(key, path));
  };
}

export function textOr(other: Shape): Shape {
  return (value, path) => (typeof value === "string" ? undefined : other(value, path));
}

/**
 * An object with the required keys, and any others. The engine takes "Model" for "model" and the page does not, so
 * such a spelling is refused: the visitor would be shown one endpoint or source while another was used.
 */
export function object(required: Shapes, optional: Shapes = {}): Shape {
  const known = new Map(Object.entries({ ...required, ...optional }));
  return (value, path) => {
    const given = membersOf(value, path);
    for (const key of Object.keys(given)) {
      const folded = key.toUpperCase().toLowerCase();
      if (folded !== key && known.has(folded)) throw new Error(`${pathOf(key, path)} must be spelled ${folded}`);
    }
    for (const [key, shape] of known) if (key in required || given[key] != null) shape(given[key], pathOf(key, path));
  };
}

/** An object that people write by hand, in which an unknown key or an empty value is a slip. */
export function only(required: Shapes, optional: Shapes = {}): Shape {
  const known = new Map(Object.entries({ ...required, ...optional }));
  return (value, path) => {
    const given = membersOf(value, path);
    const unknown = Object.keys(given).find((key) => !known.has(key));
    if (unknown !== undefined)
      throw new Error(`${pathOf(unknown, path)} is not one of ${[...known.keys()].join(", ")}`);
    for (const [key, shape] of known) {
      if (key in required || given[key] !== undefined) shape(given[key], pathOf(key, path));
    }
  };
}

/** The same shape for each of the keys, which are given between spaces. */
export function each(keys: string, shape: Shape): Shapes {
  return Object.fromEntries(keys.split(" ").map((key) => [key, shape]));
}

function membersOf(value: unknown, path: string): Record<string, unknown> {
  anyObject(value, path);
  return value as Record<string, unknown>;
}

const pathOf = (key: string, path: string) => (path ? `${path}.${key}` : key);
