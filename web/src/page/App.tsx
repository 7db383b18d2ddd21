import { effect, signal } from "@preact/signals";
import { Header } from "./Header";
import { LessonPanel } from "./lessons/LessonPanel";
import { SchemaPane } from "./schema/SchemaPane";
import { SettingsPane } from "./settings/SettingsPane";
import { revealedLine } from "./source/editor";
import { SourcePane } from "./source/SourcePane";
import { originQuestions } from "./state/access";
import { alerts, dismiss } from "./state/alerts";
import { isRunning, run } from "./state/run";
import { view } from "./state/view";
import { Composer } from "./trace/Composer";
import { TracePane } from "./trace/TracePane";
import { lazy } from "./ui/lazy";
import { Switch } from "./ui/Switch";

const Experiments = lazy(async () => (await import("./experiments/ExperimentsView")).ExperimentsView);

const PANES = { source: "Source", schema: "Schema", trace: "Trace" };

/** The pane that a narrow screen shows. */
const pane = signal<keyof typeof PANES>("source");

effect(() => {
  if (isRunning.value || originQuestions.value.length > 0) pane.value = "trace";
});
effect(() => {
  if (revealedLine.value) pane.value = "source";
});

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && view.value === "playground") void run();
});

export function App() {
  return (
    <>
      <Header />
      <div class="alerts" role="alert">
        {alerts.value.map((message) => (
          <p key={message}>
            {message}
            <button type="button" class="link" onClick={() => dismiss(message)}>
              Dismiss
            </button>
          </p>
        ))}
      </div>
      {view.value === "experiments" ? <Experiments /> : <Playground />}
    </>
  );
}

function Playground() {
  return (
    <>
      <LessonPanel />
      <nav class="pane-switch">
        <Switch label="Pane" choices={PANES} chosen={pane.value} onChoose={(next) => (pane.value = next)} />
      </nav>
      <main data-pane={pane.value}>
        <div class="source-column">
          <SourcePane />
          <SettingsPane />
        </div>
        <SchemaPane />
        <TracePane />
        <Composer />
      </main>
    </>
  );
}
