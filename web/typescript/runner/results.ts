// Results as the text that the model gets.
import type { Failure, Value } from "../protocol";
import { explain, Failed, Retry, Stop } from "./errors";
import { textOf } from "./task";

const MAX_RESULT_BYTES = 1 << 20;

/** Keeps what JSON.stringify would turn into {} or null, or refuse. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === "string") ? Object.fromEntries(value) : [...value];
  if (value instanceof Set || (ArrayBuffer.isView(value) && !(value instanceof DataView)))
    return [...(value as Iterable<unknown>)];
  if (value instanceof Promise || value instanceof Response)
    throw new TypeError(`it holds a ${value.constructor.name} that was not awaited or read`);
  return value;
}

export function pack(result: unknown): Value {
  let text: string;
  try {
    if (typeof result === "function" || typeof result === "symbol") throw new TypeError(`it is a ${typeof result}`);
    text =
      typeof result === "string" || typeof result === "bigint" ? String(result) : JSON.stringify(result ?? null, plain);
  } catch (error) {
    throw new Failed(
      `JSON cannot carry the result of this call, which did run: ${(error as Error).message.split("\n")[0]}`,
    );
  }
  const bytes = new TextEncoder().encode(text);
  if (bytes.length <= MAX_RESULT_BYTES) return { text, is_json: typeof result !== "string" };
  const mark = `\n[cut: the result has ${bytes.length} bytes, and the limit is 1 MB]`;
  return { text: textOf(bytes, MAX_RESULT_BYTES - mark.length) + mark };
}

export const unpack = (value?: Value): unknown => (value?.is_json ? JSON.parse(value.text) : value?.text);

/** Awaits a result, and drains a generator, whose pieces of text are joined. */
export async function finished(coming: unknown): Promise<unknown> {
  const result = await coming;
  if (!/Generator\]$/.test(Object.prototype.toString.call(result))) return result;
  const pieces: unknown[] = [];
  for await (const piece of result as AsyncIterable<unknown>) {
    if (pieces.push(piece) > MAX_RESULT_BYTES) throw new Failed("the generator goes on past the limit of 1 MB");
  }
  return pieces.every((piece) => typeof piece === "string") ? pieces.join("") : pieces;
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Retry || error instanceof Stop)
    return { message: error.message, kind: error instanceof Stop ? "stop" : "retry" };
  return { message: explain(error).slice(0, MAX_RESULT_BYTES) };
}

export function errorOf({ message, kind }: Failure): Error {
  return new (kind ? { retry: Retry, stop: Stop }[kind] : Failed)(message);
}
