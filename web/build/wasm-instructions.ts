import { Reader } from "./wasm-module";

export const Op = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  localGet: 0x20,
  localSet: 0x21,
  i32Const: 0x41,
  i32Eqz: 0x45,
} as const;

export interface Instruction {
  op: number;
  /** Its first number, or 0. */
  operand: number;
  /** A br_table's labels, the default last. */
  labels?: number[];
  /** Where it lies in the function's body. */
  start: number;
  end: number;
}

const F32_CONST = 0x43;
const F64_CONST = 0x44;
/** An instruction with this prefix counts here as the prefix plus the number that follows it. */
const PREFIX = 0xfc;

/** How many numbers follow each instruction that Go emits, apart from a br_table's labels. */
const NUMBERS_AFTER = new Int8Array(0x200)
  .fill(-1)
  .fill(0, 0x00, 0x06) // unreachable, nop, else
  .fill(1, Op.block, Op.if + 1)
  .fill(0, Op.end, 0x10) // and return
  .fill(1, Op.br, Op.brIf + 1)
  .fill(1, 0x10, 0x11) // call
  .fill(2, 0x11, 0x12) // call_indirect
  .fill(0, 0x1a, 0x1c) // drop, select
  .fill(1, 0x20, 0x25) // locals and globals
  .fill(2, 0x28, 0x3f) // loads and stores
  .fill(1, 0x3f, 0x43) // memory.size, memory.grow, integer constants
  .fill(0, 0x43, 0xc5) // arithmetic
  .fill(0, PREFIX, PREFIX + 8) // saturating conversions
  .fill(2, PREFIX + 10, PREFIX + 11) // memory.copy
  .fill(1, PREFIX + 11, PREFIX + 12); // memory.fill

/** Reads a function's body, or gives undefined if it holds an instruction that is not known here. */
export function instructionsOf(body: Buffer): Instruction[] | undefined {
  const reader = new Reader(body);
  reader.numbers(2 * reader.number()); // the count and type of each group of locals
  const code: Instruction[] = [];
  while (!reader.done) {
    const start = reader.at;
    const first = reader.byte();
    const op = first === PREFIX ? PREFIX + reader.number() : first;
    const count = NUMBERS_AFTER[op] ?? -1;
    if (first > PREFIX || count < 0) return undefined;
    const operand = count > 0 ? reader.number() : 0;
    if (count > 1) reader.number();
    if (op === F32_CONST) reader.at += 4;
    if (op === F64_CONST) reader.at += 8;
    const labels = op === Op.brTable ? reader.numbers(reader.number() + 1) : undefined;
    code.push({ op, operand, labels, start, end: reader.at });
  }
  return code;
}
