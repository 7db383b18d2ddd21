// Go's compiler makes each function a loop around a table of its segments, so that a goroutine can resume after any call:
//
//   loop
//     block block block
//       local.get PC; br_table …
//     end  (segment 0)
//     end  (segment 1)
//     end  (segment 2)
//   end
//
// It also sends every jump through that table: `i32.const pc; local.set PC; br loop`. But the block of a later segment
// is still open, so a plain `br` reaches it. This file rewrites those jumps, and keeps what it does not recognise.
import { type Instruction, instructionsOf, Op } from "./wasm-instructions";
import { leb128, SECTION, sized, withSection } from "./wasm-module";

const PC = 0;
/** Stands before the table, which a call that starts at the top need not search. */
const ENTRY = [Op.localGet, PC, Op.i32Eqz, Op.brIf, 0, Op.localGet, PC];

/** Returns a module of Go's that does the same in less time and fewer bytes. */
export function withDirectJumps(module: Buffer): Buffer {
  return withSection(module, SECTION.code, (code) => {
    const count = code.number();
    const bodies = Array.from({ length: count }, () => sized(rewritten(code.sized())));
    return Buffer.concat([Uint8Array.from(leb128(count)), ...bodies.flat()]);
  });
}

/** Bytes that replace the instructions from first to last. */
interface Edit {
  first: Instruction;
  last: Instruction;
  bytes: number[];
}

function rewritten(body: Buffer): Uint8Array {
  const out = Buffer.allocUnsafe(body.length + ENTRY.length); // every other edit shortens it
  let read = 0;
  let written = 0;
  for (const { first, last, bytes } of editsOf(instructionsOf(body) ?? [])) {
    written += body.copy(out, written, read, first.start);
    out.set(bytes, written);
    written += bytes.length;
    read = last.end;
  }
  return out.subarray(0, written + body.copy(out, written, read));
}

function editsOf(code: Instruction[]): Edit[] {
  const tableAt = code.findIndex(({ op }) => op === Op.brTable);
  const [getPC, segmentOf] = [code[tableAt - 1], code[tableAt]?.labels];
  if (!segmentOf || getPC?.op !== Op.localGet || getPC.operand !== PC) return [];
  const lastSegment = segmentOf.at(-1) ?? 0;
  const edits = segmentOf[0] === 0 ? [{ first: getPC, last: getPC, bytes: ENTRY }] : [];
  const loop = code[tableAt - lastSegment - 3];
  if (loop?.op !== Op.loop) return edits;

  let loops = false;
  let segment = -1;
  let nested = 0; // blocks open within the segment
  for (let i = tableAt + 1; segment <= lastSegment; i++) {
    const instruction = code[i];
    if (!instruction) return [];
    const { op, operand } = instruction;
    if (op === Op.block || op === Op.loop || op === Op.if) nested++;
    else if (op === Op.end && nested > 0) nested--;
    else if (op === Op.end) segment++;
    else if (op === Op.br && operand === nested + lastSegment - segment) {
      const [before, pc, setPC, , after] = code.slice(i - 3, i + 2);
      if (pc?.op !== Op.i32Const || setPC?.op !== Op.localSet || setPC.operand !== PC) return [];
      const ahead = (segmentOf[pc.operand] ?? lastSegment) - segment;
      if (ahead < 1) {
        loops = true;
        continue;
      }
      const label = nested + ahead - 1;
      edits.push(
        before?.op === Op.if && after?.op === Op.end
          ? { first: before, last: after, bytes: [Op.brIf, ...leb128(label - 1)] }
          : { first: pc, last: instruction, bytes: [Op.br, ...leb128(label)] },
      );
    }
  }
  return loops ? edits : [{ first: loop, last: loop, bytes: [Op.block, loop.operand] }, ...edits];
}
