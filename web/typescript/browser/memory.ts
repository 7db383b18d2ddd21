// Holds the user's code to the runner's memory limit.
//
// A browser neither limits nor reports a worker's heap, and ends the whole process when that is full. So each loop of
// the source now and then has what it can reach weighed, which stops the runaway growth that loops cause. It is an
// estimate, and errs on the low side.
import { isFunction, type Source, walk } from "../reader/source";
import { script } from "../runner/execution";
import type { Wrapping } from "../runner/host";

const MAX_BYTES = 512 << 20;
const OUT_OF_MEMORY = "out of memory (a runner may use 512 MB)";
const [SLOT_BYTES, OBJECT_BYTES, SMALL_RECORD_BYTES] = [4, 16, 44];
/** Past this many values, the rest of a collection is taken to hold small records. */
const MAX_VISITS = 200_000;
/** Weighing takes at most about this share of the time. */
const SHARE = 0.15;
const MIN_PAUSE_MS = 10;

function weigh(roots: unknown[]): number {
  const [seen, pending] = [new Set<unknown>([globalThis]), [...roots]];
  let bytes = 0;
  while (pending.length > 0 && bytes <= MAX_BYTES) {
    const value = pending.pop();
    if (!isHeavy(value) || seen.has(value)) continue;
    seen.add(value);
    if (typeof value === "string") bytes += value.length;
    else if (value instanceof ArrayBuffer) bytes += value.byteLength;
    else if (ArrayBuffer.isView(value)) pending.push(value.buffer);
    else {
      const [count, members] = membersOf(value);
      let left = count;
      for (const member of members) {
        if (seen.size + pending.length >= MAX_VISITS) break;
        pending.push(member);
        left--;
      }
      bytes +=
        OBJECT_BYTES +
        (Array.isArray(value) && 0 in value ? value.length : count) * SLOT_BYTES +
        left * SMALL_RECORD_BYTES;
    }
  }
  return bytes;
}

const isHeavy = (value: unknown): value is object | string =>
  typeof value === "string" || (typeof value === "object" && value !== null);

/** Those that may weigh more than their slots. It runs no getter of the user's. */
function membersOf(value: object): [count: number, members: Iterable<unknown>] {
  if (Array.isArray(value)) {
    // A long list of numbers, or of one value, is not worth going through.
    const isUniform = value.length > 8 && (value.at(-1) === value.at(-2) || !isHeavy(value.at(-1)));
    return isUniform ? [0, []] : [value.length, value];
  }
  if (value instanceof Map || value instanceof Set) return [value.size, value.values()];
  const members = Object.values(Object.getOwnPropertyDescriptors(value))
    .map(({ value }) => value)
    .filter(isHeavy);
  return [members.length, members];
}

/** Died is told once the limit is passed. */
export function memoryHelpers(died: (reason: string) => void) {
  for (const name of Object.getOwnPropertyNames(globalThis).filter((name) =>
    /^(\w+\d+(Clamped)?Array|ArrayBuffer)$/.test(name),
  )) {
    const construct: ProxyHandler<Uint8ArrayConstructor>["construct"] = (Kind, given, target) => {
      if (typeof given[0] === "number" && given[0] * (Kind.BYTES_PER_ELEMENT ?? 1) > MAX_BYTES)
        throw new RangeError(OUT_OF_MEMORY);
      return Reflect.construct(Kind, given, target);
    };
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), { construct }));
  }

  /** By loop: how many turns it has made. A loop that has made many looks at the clock less often. */
  const turns: number[] = [];
  let dueAt = 0;
  return {
    isDue(loop: number): boolean {
      const count = (turns[loop] ?? 0) + 1;
      turns[loop] = count;
      return (count < 1024 || count % 64 === 0) && Date.now() >= dueAt;
    },
    weigh(variables: (() => unknown)[]): void {
      const began = Date.now();
      const values = variables.map((read) => {
        try {
          return read();
        } catch {
          return undefined; // it is not in scope at the start of the loop's body
        }
      });
      const bytes = weigh([...values, ...script.topLevel().map(([, value]) => value)]);
      dueAt = Date.now() + Math.max(MIN_PAUSE_MS, (Date.now() - began) / SHARE);
      if (bytes <= MAX_BYTES) return;
      died(OUT_OF_MEMORY);
      throw new RangeError(OUT_OF_MEMORY);
    },
  };
}

export function memoryWrappings({ program }: Source): Wrapping[] {
  const wrappings: Wrapping[] = [];
  walk(program, (loop) => {
    if (
      !/^(For(In|Of)?|(Do)?While)Statement$/.test(loop.type) ||
      !("body" in loop) ||
      !loop.body ||
      Array.isArray(loop.body)
    )
      return;
    // What grows is assigned to, has a method called, or is handed to a function.
    const names = new Set<string>();
    walk(loop, (node) => {
      const used = [
        ...(node.type === "MemberExpression" ? [node.object] : []),
        ...(node.type === "AssignmentExpression" ? [node.left] : []),
        ...(node.type === "CallExpression" ? node.arguments : []),
      ];
      for (const one of used)
        if (one.type === "Identifier" || one.type === "ThisExpression") names.add("name" in one ? one.name : "this");
      return !isFunction(node);
    });
    const variables = Array.from(names, (name) => `() => ${name}`);
    wrappings.push({
      ...loop.body,
      before: `{ if (__loupe.isDue(${wrappings.length})) __loupe.weigh([${variables}]); `,
      after: "}",
    });
  });
  return wrappings;
}
