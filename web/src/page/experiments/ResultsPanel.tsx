import type { Report } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { keysInText } from "../../document/keys";
import { current } from "../../document/library";
import { enteredKeys } from "../../document/secrets";
import { loupe } from "../state/engine";
import { CopyButton, DownloadButton, download } from "../ui/exits";
import { counted } from "../ui/format";
import { lazy } from "../ui/lazy";
import { ManualLink } from "../ui/ManualLink";
import { isBusy, runBatch } from "./batch";
import { cases, variants } from "./design";
import { applyVariant, DraftButton, draftVariant } from "./Proposals";
import { hasTrials, ReportView } from "./ReportView";
import { resultsOf } from "./results";
import { isRemembered, report, standing } from "./standing";

const ExampleResults = lazy(async () => (await import("./ExampleResults")).ExampleResults);

export function ResultsPanel() {
  const results = report.value?.variants.some((score) => !score.fault && hasTrials(score)) ? report.value : undefined;
  const isBlank = cases.value.length + variants.value.length === 0;
  const kept = resultsOf(current.value);
  return (
    <div class="scroll stack">
      {isBlank ? <ExampleResults /> : report.value?.caveat && <p class="notice">{report.value.caveat}</p>}
      {results ? (
        <ReportView results={{ report: results, standing, trialAt: (slot) => kept.at(slot) }} onApply={applyVariant}>
          <Age results={results} />
          <div class="row">
            <DraftButton label="Draft a fix" draft={draftVariant} />
            <small>
              Your model rewords the tools from half of the baseline's cases, and is judged on the other half.
            </small>
          </div>
        </ReportView>
      ) : (
        !isBlank && (
          <p class="empty">
            <span>
              No results for these requests. An experiment asks each variant every case, stops at the model's first
              choice, and says whether the variant does better than the baseline.{" "}
              <ManualLink to="testing">How to test tools</ManualLink>
            </span>
          </p>
        )
      )}
      <Actions results={results} />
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
