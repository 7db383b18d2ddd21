// Small things that every part of the page does with values.

/** crypto.randomUUID is absent on plain http. */
export function newID(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newestFirst<Item extends { updated: number }>(records: Iterable<Item>): Item[] {
  return [...records].sort((a, b) => b.updated - a.updated);
}

/** Lays changes over an object, dropping the keys that they set to undefined. */
export function patched<Value extends object>(value: Value | undefined, changes: Partial<Value>): Value {
  return Object.fromEntries(Object.entries({ ...value, ...changes }).filter(([, item]) => item !== undefined)) as Value;
}

/** Returns a function that runs work, never twice at once, and once more if it was asked for meanwhile. */
export function oneAtATime(work: () => Promise<unknown>): () => Promise<unknown> {
  let running: Promise<unknown> = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) {
      waiting = true;
      running = running.then(() => {
        waiting = false;
        return work();
      });
    }
    return running;
  };
}

/** Like JSON.parse, but an integer that a number would round stays as written, for JSON.stringify to write again. */
export function parseExactly<Value>(text: string): Value {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, context?: { source: string }) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    if (!context && !text.includes(String(value))) throw new Error(`this browser rounds a number to ${value}`);
    if (!context || String(value) === context.source || !/^-?\d+$/.test(context.source)) return value;
    return (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(context.source);
  });
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
