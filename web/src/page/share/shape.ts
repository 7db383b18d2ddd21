/** Throws, naming the path, unless the value has some form. */
export type Shape = (value: unknown, path: string) => void;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function must(be: string, test: (value: unknown) => boolean): Shape {
  return (value, path) => {
    if (!test(value)) throw new Error(`${path} must be ${be}`);
  };
}

export const text = must("a string", (value) => typeof value === "string");
export const number = must("a number", (value) => typeof value === "number");
export const anyObject = must("an object", isObject);

export function listOf(item: Shape): Shape {
  return (value, path) => {
    if (!Array.isArray(value)) throw new Error(`${path} must be a list`);
    for (const [i, each] of value.entries()) item(each, `${path}[${i}]`);
  };
}

export function mapOf(item: Shape): Shape {
  return (value, path) => {
    anyObject(value, path);
    for (const [key, each] of Object.entries(value as object)) item(each, `${path}.${key}`);
  };
}

export function textOr(other: Shape): Shape {
  return (value, path) => (typeof value === "string" ? undefined : other(value, path));
}

/**
 * An object with the required keys, and any others. The engine takes "Model" for "model" and the page does not, so
 * such a spelling is refused: the visitor would be shown one endpoint or source while another was used.
 */
export function object(required: Record<string, Shape>, optional: Record<string, Shape> = {}): Shape {
  const known = new Map(Object.entries({ ...required, ...optional }));
  return (value, path) => {
    anyObject(value, path);
    const given = value as Record<string, unknown>;
    const at = (key: string) => (path ? `${path}.${key}` : key);
    for (const key of Object.keys(given)) {
      const folded = key.toUpperCase().toLowerCase();
      if (folded !== key && known.has(folded)) throw new Error(`${at(key)} must be spelled ${folded}`);
    }
    for (const [key, shape] of known) if (key in required || given[key] != null) shape(given[key], at(key));
  };
}

/** The same shape for each of the keys, which are given between spaces. */
export function each(keys: string, shape: Shape): Record<string, Shape> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, shape]));
}
