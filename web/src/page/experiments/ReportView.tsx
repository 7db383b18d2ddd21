import type { CaseChange, Score } from "loupe";
import type { ComponentChildren } from "preact";
import { useContext, useState } from "preact/hooks";
import { isBusy } from "./batch";
import { MatrixTable } from "./MatrixTable";
import { Paged } from "./Paged";
import { Plots } from "./Plot";
import { type Results, ShownResults } from "./shown";
import { type Opened, TrialsDialog } from "./TrialsDialog";

export const hasTrials = (score: Score | undefined) => Boolean(score?.matrix.rows);

interface Props {
  results: Results;
  /** Makes the variant at a position the project. */
  onApply?(position: number): void;
  /** It stands below the summary. */
  children?: ComponentChildren;
}

/** The summary of all variants, and the detail of the one that is chosen. */
export function ReportView({ results, onApply, children }: Props) {
  const [chosen, setChosen] = useState<number>();
  const [opened, setOpened] = useState<Opened>();
  const all = results.report.variants.filter(({ fault }) => !fault);
  const shown = all[chosen ?? (hasTrials(all[1]) ? 1 : 0)] ?? all[0];
  if (!shown) return null;
  return (
    <ShownResults.Provider value={results}>
      <Summary all={all} shown={shown} onShow={setChosen} />
      {children}
      <Detail score={shown} onOpen={setOpened} onApply={onApply} />
      <Plots all={all} />
      <small>{results.report.method}</small>
      {opened && <TrialsDialog {...opened} onClose={() => setOpened(undefined)} />}
    </ShownResults.Provider>
  );
}

function Summary({ all, shown, onShow }: { all: Score[]; shown: Score; onShow(position: number): void }) {
  const { headings } = useContext(ShownResults).report;
  return (
    <div class="sideways">
      <table class="summary" aria-label="Summary">
        <thead>
          <tr>
            {["Variant", ...headings].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {all.map((score, i) => (
            <tr key={i} data-verdict={score.comparison?.verdict}>
              <th scope="row">
                <button type="button" class="link" aria-pressed={score === shown} onClick={() => onShow(i)}>
                  {score.name || "(no name)"}
                </button>
              </th>
              {headings.map((heading, column) => (
                <td key={heading}>
                  {heading === "Interval" && <IntervalBar {...score} />}
                  {score.figures[column] || "–"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function IntervalBar({ accuracy, interval }: Score) {
  if (!interval) return null;
  const [low, high] = interval;
  return <span class="interval" style={{ "--low": low, "--high": high, "--share": accuracy }} />;
}

function Detail({ score, onOpen, onApply }: { score: Score; onOpen(opened: Opened): void } & Pick<Props, "onApply">) {
  const { variants } = useContext(ShownResults).report;
  const { name, comparison } = score;
  const position = variants.indexOf(score);
  const openCase = (of: number) => {
    const trials = [...variants.slice(0, 1), score].flatMap((score) => {
      const tally = score.tallies.find((tally) => tally.case === of);
      return tally?.trials?.map((judged) => ({ score, tally, judged })) ?? [];
    });
    onOpen({ title: "One case, before and after", trials });
  };
  return (
    <section class="stack" aria-labelledby="detail-title">
      <div class="row">
        <h3 id="detail-title">{name || "(no name)"}</h3>
        {onApply && position > 0 && (
          <button
            type="button"
            class={comparison?.verdict === "Better" ? "primary" : undefined}
            disabled={isBusy.value}
            onClick={() => onApply(position - 1)}
          >
            Apply to the project
          </button>
        )}
      </div>
      {comparison && (
        <>
          <p class="card verdict" data-verdict={comparison.verdict}>
            <b>{comparison.verdict}.</b> {comparison.grounds}
          </p>
          <div class="columns changes">
            <Changes title="Cases fixed" changes={comparison.fixed} onOpen={openCase} />
            <Changes title="Cases broken" changes={comparison.broken} onOpen={openCase} />
          </div>
        </>
      )}
      {hasTrials(score) && <MatrixTable score={score} onOpen={onOpen} />}
    </section>
  );
}

function Changes({
  title,
  changes = [],
  onOpen,
}: {
  title: string;
  changes?: CaseChange[];
  onOpen(position: number): void;
}) {
  const { cases } = useContext(ShownResults).report;
  return (
    <section aria-label={title}>
      <h4>
        {title}: {changes.length}
      </h4>
      <Paged items={changes}>
        {(change) => (
          <div class="name">
            <button type="button" class="link clipped" onClick={() => onOpen(change.case)}>
              {cases[change.case]?.prompt}
            </button>
            <small>{change.text}</small>
          </div>
        )}
      </Paged>
    </section>
  );
}
