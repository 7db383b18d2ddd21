import type { Score } from "loupe";
import { counted } from "../ui/format";
import type { Opened } from "./TrialsDialog";

export function MatrixTable({ score, onOpen }: { score: Score; onOpen(opened: Opened): void }) {
  const { rows = [], columns = [], cells } = score.matrix;
  const trialsAt = (places: number[][]) =>
    places.flatMap(([i = 0, j = 0]) => {
      const [tally, judged] = [score.tallies[i], score.tallies[i]?.trials?.[j]];
      return tally && judged ? [{ score, tally, judged }] : [];
    });
  const cell = (row: string, column: string, places: unknown) => {
    if (!Array.isArray(places)) return null; // a tool may be named as something that every object has
    const outcome = trialsAt(places.slice(0, 1))[0]?.judged.outcome;
    const title = `Expected ${row}, ${column === outcome ? column : `chose ${column}`}`;
    return (
      <button
        type="button"
        data-outcome={outcome}
        aria-label={`${title}: ${counted(places.length, "trial")}`}
        title={title}
        onClick={() => onOpen({ title, trials: trialsAt(places) })}
      >
        {places.length}
      </button>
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
                <td key={column}>{cell(row, column, cells[row]?.[column])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
