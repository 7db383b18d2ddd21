// Node's AsyncLocalStorage, which browsers lack. It tells which call a print or a fetch belongs to, and LangGraph needs it.
//
// No script can watch an await. So the build turns those of the runner and the frameworks into calls of then, which is
// patched here, and those of the user's code get the wrappings below.
import { type Source, walk } from "../reader/source";
import type { Wrapping } from "../runner/host";

type Context = ReadonlyMap<object, unknown>;

const NONE: Context = new Map();
let current = NONE;
const soon = queueMicrotask;

function within<Result>(context: Context, work: () => Result): Result {
  const outer = current;
  current = context;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** Returns anything but a function as it is. */
function bound<Callback>(callback: Callback, self?: object): Callback {
  const context = current;
  if (typeof callback !== "function") return callback;
  return ((...given: unknown[]) => within(context, () => callback.apply(self, given))) as Callback;
}

export class AsyncLocalStorage<Store> {
  getStore(): Store | undefined {
    return current.get(this) as Store | undefined;
  }

  run<Given extends unknown[], Result>(store: Store, work: (...given: Given) => Result, ...given: Given): Result {
    return within(new Map(current).set(this, store), () => work(...given));
  }

  enterWith(store: Store): void {
    current = new Map(current).set(this, store);
  }
}

/** Has every callback run in the context in which it was handed over. */
export function carryContext(): void {
  const { then } = Promise.prototype;
  // biome-ignore lint/suspicious/noThenProperty: this is the promise's own
  Promise.prototype.then = function (this: Promise<unknown>, fulfilled, rejected) {
    return then.call(this, bound(fulfilled), bound(rejected));
  } as typeof then;
  for (const name of ["setTimeout", "setInterval", "queueMicrotask"]) {
    const schedule = Reflect.get(globalThis, name);
    Reflect.set(globalThis, name, (callback: unknown, ...rest: unknown[]) => schedule(bound(callback), ...rest));
  }
  for (const name of ["ReadableStream", "WritableStream", "TransformStream"]) {
    const construct: ProxyHandler<new () => object>["construct"] = (Stream, [callbacks, ...rest], target) => {
      const carried = callbacks && new Proxy({}, { get: (_, key) => bound(callbacks[key], callbacks) });
      return Reflect.construct(Stream, [carried, ...rest], target);
    };
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), { construct }));
  }
  Object.assign(globalThis, { AsyncLocalStorage }); // for the frameworks' bundles
}

/** Sets the context for the rest of the user's code that is now running. */
function enter(context: Context): void {
  current = context;
  soon(() => (current = NONE));
}

/** Fulfils with what puts the context back, and then gives the value or throws the error. */
function suspend<Value>(coming: Value): Promise<() => Awaited<Value>> {
  const context = current;
  return Promise.resolve(coming).then(
    (value) => () => {
      enter(context);
      return value;
    },
    (error) => () => {
      enter(context);
      throw error;
    },
  );
}

/** A loop reads "done" first thing after its await. */
function each(items: AsyncIterable<unknown> & Iterable<unknown>): AsyncIterable<unknown> {
  const context = current;
  const iterator = items[Symbol.asyncIterator]?.() ?? items[Symbol.iterator]();
  const step = async (method: "next" | "return") => {
    const { done = false, value } = (await within(context, () => iterator[method]?.())) ?? {};
    return Object.defineProperty({ value: await value }, "done", {
      get() {
        enter(context);
        return done;
      },
    });
  };
  return { [Symbol.asyncIterator]: () => ({ next: () => step("next"), return: () => step("return") }) };
}

export const contextHelpers = { suspend, each, resume: (settle: () => unknown) => settle() };

export function contextWrappings({ program }: Source): Wrapping[] {
  const wrappings: Wrapping[] = [];
  walk(program, (node) => {
    if (node.type === "ForOfStatement" && node.await)
      wrappings.push({ ...node.right, before: " __loupe.each((", after: "))" });
    if (node.type !== "AwaitExpression") return;
    wrappings.push({ ...node, before: " __loupe.resume(", after: ")" });
    wrappings.push({
      start: (node.start ?? 0) + "await".length,
      end: node.end,
      before: " __loupe.suspend(",
      after: ")",
    });
  });
  return wrappings;
}
