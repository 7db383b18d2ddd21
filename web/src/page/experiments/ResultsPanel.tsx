import type { CaseChange, Report, Score } from "loupe";
import { useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { keysInText } from "../../document/keys";
import { current } from "../../document/library";
import { enteredKeys } from "../../document/secrets";
import { loupe } from "../state/engine";
import { CopyButton, DownloadButton, download } from "../ui/exits";
import { counted } from "../ui/format";
import { isBusy, runBatch } from "./batch";
import { MatrixTable } from "./MatrixTable";
import { Paged } from "./Paged";
import { Plots } from "./Plot";
import { applyVariant, DraftButton, draftVariant } from "./Proposals";
import { resultsOf } from "./results";
import { isRemembered, report, standing } from "./standing";
import { type Opened, TrialsDialog } from "./TrialsDialog";

const hasTrials = (score: Score | undefined) => Boolean(score?.matrix.rows);

export function ResultsPanel() {
  const [chosen, setChosen] = useState<number>();
  const [opened, setOpened] = useState<Opened>();
  const all = report.value?.variants.filter(({ fault }) => !fault) ?? [];
  const shown = all[chosen ?? (hasTrials(all[1]) ? 1 : 0)] ?? all[0];
  const results = all.some(hasTrials) ? report.value : undefined;
  return (
    <div class="scroll stack">
      {report.value?.caveat && <p class="notice">{report.value.caveat}</p>}
      {results && shown ? (
        <>
          <Summary all={all} shown={shown} onShow={setChosen} />
          <Age results={results} />
        </>
      ) : (
        <p class="empty">
          No results for these requests. An experiment asks each variant every case, stops at the model's first choice,
          and says whether the variant does better than the baseline.
        </p>
      )}
      {results && shown && <Detail score={shown} onOpen={setOpened} />}
      {results && <Plots all={all} />}
      {results && <small>{results.method}</small>}
      <Actions results={results} />
      {opened && <TrialsDialog {...opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

/** The model behind an address may have changed since. */
function Age({ results: { oldest, newest, undated, variants } }: { results: Report }) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const afresh = async () => {
    if (!confirm("Remove these results, and make every trial again?")) return;
    await resultsOf(current.value).remove(variants.map(({ key }) => key));
    await runBatch();
  };
  return (
    <div class="row">
      <small>
        {oldest && newest && `Measured ${format.formatRange(oldest, newest)}. `}
        {undated && `The date of ${counted(undated, "trial")} was not recorded.`}
      </small>
      <button type="button" class="link" disabled={isBusy.value || isRemembered.value} onClick={afresh}>
        Run afresh
      </button>
    </div>
  );
}

function Summary({ all, shown, onShow }: { all: Score[]; shown: Score; onShow(position: number): void }) {
  const headings = report.value?.headings ?? [];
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

function Detail({ score, onOpen }: { score: Score; onOpen(opened: Opened): void }) {
  const { name, comparison } = score;
  const position = report.value?.variants.indexOf(score) ?? 0;
  const openCase = (of: number) => {
    const trials = [...(report.value?.variants.slice(0, 1) ?? []), score].flatMap((score) => {
      const tally = score.tallies.find((tally) => tally.case === of);
      return tally?.trials?.map((judged) => ({ score, tally, judged })) ?? [];
    });
    onOpen({ title: "One case, before and after", trials });
  };
  return (
    <section class="stack" aria-labelledby="detail-title">
      <div class="row">
        <h3 id="detail-title">{name || "(no name)"}</h3>
        {position > 0 && (
          <button
            type="button"
            class={comparison?.verdict === "Better" ? "primary" : undefined}
            disabled={isBusy.value}
            onClick={() => applyVariant(position - 1)}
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
      <div class="row">
        <DraftButton label="Draft a fix" draft={draftVariant} />
        <small>Your model rewords the tools from half of the baseline's cases, and is judged on the other half.</small>
      </div>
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
  return (
    <section aria-label={title}>
      <h4>
        {title}: {changes.length}
      </h4>
      <Paged items={changes}>
        {(change) => (
          <div class="name">
            <button type="button" class="link clipped" onClick={() => onOpen(change.case)}>
              {report.value?.cases[change.case]?.prompt}
            </button>
            <small>{change.text}</small>
          </div>
        )}
      </Paged>
    </section>
  );
}

async function downloadCSV(): Promise<void> {
  const csv = await standing().then(loupe.csv);
  if (keysInText(csv, enteredKeys()).length > 0) throw new Error("there seems to be a key in it.");
  download("results.csv", csv, "text/csv");
}

function Actions({ results }: { results: Report | undefined }) {
  const remove = (what: string, keys?: string[]) => confirm(`Remove ${what}?`) && resultsOf(current.value).remove(keys);
  return (
    <div class="row">
      {results && (
        <>
          <button
            type="button"
            onClick={() => downloadCSV().catch((error) => tell(`No CSV was made: ${messageOf(error)}`))}
          >
            Download CSV
          </button>
          <DownloadButton
            label="Download Markdown"
            name="results.md"
            type="text/markdown"
            text={() => results.markdown}
          />
          <CopyButton label="Copy Markdown" text={() => results.markdown} />
          <button
            type="button"
            disabled={isBusy.value}
            onClick={() =>
              remove(
                "the results of these variants",
                results.variants.map(({ key }) => key),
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
