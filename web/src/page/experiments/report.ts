// Results as files.
import Papa from "papaparse";
import { NO_TOOL } from "./judge";
import { matrixOf } from "./matrix";
import type { Judged, Pair, Score } from "./score";
import { change, FIGURES, grounds, METHOD, SIMULATED, VERDICTS } from "./wording";

const COLUMNS: Record<string, (run: Judged) => string | number | undefined> = {
  variant: ({ arm }) => arm.variant.name,
  model: ({ arm }) => (arm.model?.simulated ? `${arm.model.id} (simulated)` : arm.model?.id),
  prompt: ({ prompt }) => prompt,
  repeat: ({ repeat }) => repeat + 1,
  expected_tool: ({ expected }) => expected.tool || NO_TOOL,
  expected_arguments: ({ expected }) => expected.arguments_json,
  outcome: ({ outcome }) => outcome,
  chosen_tool: ({ chosen }) => chosen,
  chosen_arguments: ({ trial }) => trial.calls?.[0]?.arguments,
  reply: ({ trial }) => trial.text,
  error: ({ trial }) => trial.failure?.message,
  input_tokens: ({ trial }) => trial.tokens?.[0],
  output_tokens: ({ trial }) => trial.tokens?.[1],
  milliseconds: ({ trial }) => trial.ms,
};

/** One row a run. Text is written as it is, but for an apostrophe before what a spreadsheet would take for a formula. */
export function asCSV(scores: Score[]): string {
  const data = scores.flatMap(({ runs }) => runs.map((run) => Object.values(COLUMNS).map((cell) => cell(run))));
  const table = Papa.unparse(
    { fields: Object.keys(COLUMNS), data },
    { quotes: (cell) => typeof cell === "string", escapeFormulae: /^(\s*[=+\-@]|[\t\r])/ },
  );
  return `\ufeff${table}\r\n`; // without the mark, Excel does not read it as UTF-8
}

/** Text on one line, which Markdown shows as it is. An underscore inside a word is no markup. */
const plain = (text: string) =>
  text.replace(/\s+/g, " ").replace(/[\\`*[\]<>|&~#$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map(plain).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function listed(title: string, pairs: Pair[] = []): string[] {
  const items = pairs.map((pair) => `- “${plain(pair[0].expected.prompt)}” (${plain(change(pair))})`);
  return items.length > 0 ? [`${title}:`, items.join("\n")] : [];
}

function section(score: Score): string[] {
  const { arm, comparison } = score;
  const { rows, columns, runsAt } = matrixOf(score);
  return [
    `## ${plain(arm.variant.name)}`,
    ...(comparison ? [`**${VERDICTS[comparison.verdict]}.** ${plain(grounds(score))}`] : []),
    ...listed("Cases fixed", comparison?.fixed),
    ...listed("Cases broken", comparison?.broken),
    table(
      ["Expected ↓ chosen →", ...columns],
      rows.map((row) => [row, ...columns.map((column) => String(runsAt(row, column).length || ""))]),
    ),
  ];
}

export function asMarkdown(scores: Score[]): string {
  const summary = table(
    ["Variant", "Model", ...Object.keys(FIGURES)],
    scores.map((score) => [
      score.arm.variant.name,
      score.arm.model?.id ?? "",
      ...Object.values(FIGURES).map((figure) => figure(score) ?? ""),
    ]),
  );
  const caveats = scores.some(({ arm }) => arm.model?.simulated) ? [`**${SIMULATED}**`] : [];
  return `${["# Experiment results", ...caveats, summary, METHOD, ...scores.flatMap(section)].join("\n\n")}\n`;
}
