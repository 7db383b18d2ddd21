import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { CasesPanel } from "./CasesPanel";
import { ResultsPanel } from "./ResultsPanel";
import { RunBar } from "./RunBar";
import { followExperiment } from "./standing";
import { VariantsPanel } from "./VariantsPanel";

export function ExperimentsView() {
  useEffect(followExperiment, []);
  const [fault] = useErrorBoundary();
  if (fault) {
    return (
      <p class="failure" role="alert">
        The project's experiment cannot be shown ({messageOf(fault)}). Correct it in the playground, under Project JSON.
      </p>
    );
  }
  return (
    <main class="experiments">
      <div class="design">
        <CasesPanel />
        <VariantsPanel />
      </div>
      <section class="pane results" aria-labelledby="results-title">
        <header>
          <h2 id="results-title">Results</h2>
        </header>
        <RunBar />
        <ResultsPanel />
      </section>
    </main>
  );
}
