// The errors that steer a run, and how any other is described: by the user's own frames.

/** The name of the source in a stack trace. */
export const FILENAME = "loupe-source.ts";
const MAX_FRAMES = 5;

/** Asks the model for another attempt. */
export class Retry extends Error {}

/** Ends the run, with the message as its answer. */
export class Stop extends Error {}

/** A failure whose message is all that there is to tell. */
export class Failed extends Error {
  constructor(
    message: string,
    readonly line = 0,
    readonly column = 0,
  ) {
    super(message);
  }
}

/** What process.exit throws. */
export class Exit extends Error {
  constructor(readonly status: number) {
    super(`the code called process.exit(${status})`);
  }
}

/** Innermost first. V8 writes "at name (file:line", and other engines "name@file:line". */
function framesOf(error: unknown): { name: string; line: number }[] {
  const frame = /^(?:\s+at (?:async )?(?:(.*) \()?|(.*)@)loupe-source\.ts:(\d+)/gm;
  const found = Array.from((error instanceof Error && error.stack?.matchAll(frame)) || [], ([, name, other, line]) => ({
    name: (name ?? other ?? "").replace(/^(Object|exports)\.| \[as .*|\b(eval|<anonymous>)$/g, ""),
    line: Number(line),
  }));
  return found.length === 0 && error instanceof Error && error.cause !== error ? framesOf(error.cause) : found;
}

/** The line of the source at which an error arose, or 0. */
export const lineOf = (error: unknown) => (error instanceof Failed ? error.line : (framesOf(error)[0]?.line ?? 0));

/** The line of the source from which the caller was reached, or 0. */
export const callingLine = () => lineOf(new Error());

export function summary(error: unknown): string {
  if (error instanceof Failed || error instanceof Exit) return error.message;
  if (error instanceof Error) return (error.name === "Error" && error.message) || String(error);
  try {
    return (typeof error === "object" ? JSON.stringify(error) : String(error)) || "it failed without a reason";
  } catch {
    return "it threw a value that is no Error";
  }
}

/** The summary, followed by the lines that the error passed through. */
export function explain(error: unknown): string {
  const frames = error instanceof Failed ? [] : framesOf(error);
  const places = [...new Set(frames.map(({ name, line }) => `line ${line}${name ? ` in ${name}` : ""}`))];
  return summary(error) + (places.length > 0 ? ` (${places.slice(0, MAX_FRAMES).join(", called from ")})` : "");
}
