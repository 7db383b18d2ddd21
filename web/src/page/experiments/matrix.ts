import { FAILED, NO_TOOL, WRONG_ARGUMENTS } from "./judge";
import type { Judged, Score } from "./score";

/** An arm's runs, by the tool that was expected and what came of it. */
export interface Matrix {
  rows: string[];
  /** The rows' tools in the same order, so that right choices lie on the diagonal, and then whatever else happened. */
  columns: string[];
  runsAt(row: string, column: string): Judged[];
}

export function matrixOf({ arm, runs }: Score): Matrix {
  const cells = new Map<string, Map<string, Judged[]>>();
  for (const run of runs) {
    const row = run.expected.tool || NO_TOOL;
    const column = run.outcome === FAILED || run.outcome === WRONG_ARGUMENTS ? run.outcome : run.chosen;
    const inRow = cells.get(row) ?? new Map<string, Judged[]>();
    const inCell = inRow.get(column) ?? [];
    inCell.push(run);
    cells.set(row, inRow.set(column, inCell));
  }
  const order = [...arm.tools.values(), NO_TOOL, WRONG_ARGUMENTS, FAILED];
  const rank = (name: string) => (order.includes(name) ? order.indexOf(name) : arm.tools.size - 0.5);
  const sorted = (names: Iterable<string>) => [...new Set(names)].sort((a, b) => rank(a) - rank(b));
  const rows = sorted(cells.keys());
  const others = sorted([...cells.values()].flatMap((inRow) => [...inRow.keys()]));
  return {
    rows,
    columns: [...new Set([...rows, ...others])],
    runsAt: (row, column) => cells.get(row)?.get(column) ?? [],
  };
}
