import { counted } from "../ui/format";
import { FAILED, WRONG_ARGUMENTS } from "./judge";
import { matrixOf } from "./matrix";
import type { Opened } from "./RunsDialog";
import type { Score } from "./score";

export function MatrixTable({ score, onOpen }: { score: Score; onOpen(opened: Opened): void }) {
  const { rows, columns, runsAt } = matrixOf(score);
  const cell = (row: string, column: string) => {
    const runs = runsAt(row, column);
    const title = `Expected ${row}, ${column === FAILED || column === WRONG_ARGUMENTS ? column : `chose ${column}`}`;
    return (
      runs.length > 0 && (
        <button
          type="button"
          data-outcome={runs[0]?.outcome}
          aria-label={`${title}: ${counted(runs.length, "run")}`}
          title={title}
          onClick={() => onOpen({ title, runs })}
        >
          {runs.length}
        </button>
      )
    );
  };
  return (
    <div class="sideways">
      <table class="matrix" aria-label="Expected against chosen">
        <thead>
          <tr>
            <th scope="col" class="quiet">
              Expected ↓ chosen →
            </th>
            {columns.map((column) => (
              <th key={column} scope="col">
                <span>{column}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row}>
              <th scope="row">{row}</th>
              {columns.map((column) => (
                <td key={column}>{cell(row, column)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
