import { useState } from "preact/hooks";
import { current } from "../../document/library";
import { CopyButton, DownloadButton } from "../ui/exits";
import { isBusy } from "./batch";
import { MatrixTable } from "./MatrixTable";
import { Paged } from "./Paged";
import { type Opened, RunsDialog } from "./RunsDialog";
import { asCSV, asMarkdown } from "./report";
import { resultsOf } from "./results";
import type { Pair, Score } from "./score";
import { scores } from "./standing";
import { change, FIGURES, grounds, METHOD, SIMULATED, VERDICTS } from "./wording";

export function ResultsPanel() {
  const [chosen, setChosen] = useState<number>();
  const [opened, setOpened] = useState<Opened>();
  const all = scores.value ?? [];
  const shown = all[chosen ?? (all[1]?.runs.length ? 1 : 0)] ?? all[0];
  const hasResults = all.some(({ runs }) => runs.length > 0);
  return (
    <div class="scroll stack">
      {all.some(({ arm }) => arm.model?.simulated) && <p class="notice">{SIMULATED}</p>}
      {hasResults && shown ? (
        <>
          <Summary all={all} shown={shown} onShow={setChosen} />
          <small>{METHOD}</small>
        </>
      ) : (
        <p class="empty">
          No results for these requests. An experiment asks each variant every case, stops at the model's first choice,
          and says whether the variant does better than the baseline.
        </p>
      )}
      <Actions all={hasResults ? all : undefined} />
      {hasResults && shown && <Detail score={shown} onOpen={setOpened} />}
      {opened && <RunsDialog {...opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

function Summary({ all, shown, onShow }: { all: Score[]; shown: Score; onShow(position: number): void }) {
  return (
    <div class="sideways">
      <table class="summary" aria-label="Summary">
        <thead>
          <tr>
            {["Variant", ...Object.keys(FIGURES)].map((heading) => (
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
                  {score.arm.variant.name || "(no name)"}
                </button>
              </th>
              {Object.entries(FIGURES).map(([heading, figure]) => (
                <td key={heading}>
                  {heading === "Interval" && <IntervalBar accuracy={score.accuracy} />}
                  {figure(score) ?? "–"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function IntervalBar({ accuracy }: Pick<Score, "accuracy">) {
  if (!accuracy) return null;
  const [low, high] = accuracy.interval;
  return <span class="interval" style={{ "--low": low, "--high": high, "--share": accuracy.share }} />;
}

function Detail({ score, onOpen }: { score: Score; onOpen(opened: Opened): void }) {
  const { arm, comparison } = score;
  return (
    <section class="stack" aria-labelledby="detail-title">
      <h3 id="detail-title">{arm.variant.name || "(no name)"}</h3>
      {comparison && (
        <>
          <p class="card verdict" data-verdict={comparison.verdict}>
            <b>{VERDICTS[comparison.verdict]}.</b> {grounds(score)}
          </p>
          <div class="columns changes">
            <Changes title="Cases fixed" pairs={comparison.fixed} onOpen={onOpen} />
            <Changes title="Cases broken" pairs={comparison.broken} onOpen={onOpen} />
          </div>
        </>
      )}
      {score.runs.length > 0 && <MatrixTable score={score} onOpen={onOpen} />}
    </section>
  );
}

function Changes({ title, pairs, onOpen }: { title: string; pairs: Pair[]; onOpen(opened: Opened): void }) {
  return (
    <section aria-label={title}>
      <h4>
        {title}: {pairs.length}
      </h4>
      <Paged items={pairs}>
        {(pair) => (
          <div class="name">
            <button
              type="button"
              class="link clipped"
              onClick={() => onOpen({ title: "One case, before and after", runs: pair.flatMap(({ runs }) => runs) })}
            >
              {pair[0].expected.prompt}
            </button>
            <small>{change(pair)}</small>
          </div>
        )}
      </Paged>
    </section>
  );
}

function Actions({ all }: { all: Score[] | undefined }) {
  const remove = (what: string, arms?: string[]) => confirm(`Remove ${what}?`) && resultsOf(current.value).remove(arms);
  return (
    <div class="row">
      {all && (
        <>
          <DownloadButton label="Download CSV" name="results.csv" type="text/csv" text={() => asCSV(all)} />
          <DownloadButton
            label="Download Markdown"
            name="results.md"
            type="text/markdown"
            text={() => asMarkdown(all)}
          />
          <CopyButton label="Copy Markdown" text={() => asMarkdown(all)} />
          <button
            type="button"
            disabled={isBusy.value}
            onClick={() =>
              remove(
                "the results of these variants",
                all.map(({ arm }) => arm.key),
              )
            }
          >
            Remove these results
          </button>
        </>
      )}
      <button
        type="button"
        class="link remove-all"
        disabled={isBusy.value}
        onClick={() => remove("all results of this project, those of its earlier versions included")}
      >
        Remove all stored results
      </button>
    </div>
  );
}
