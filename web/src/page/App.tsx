import { computed, effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "../api/engine/messages";
import { alerts, dismiss } from "../document/alerts";
import { current } from "../document/library";
import { KeyOffer } from "./endpoint/KeyOffer";
import { Header } from "./Header";
import { LessonPanel } from "./lessons/LessonPanel";
import { WeightsBanner } from "./local/slots";
import { SchemaPane } from "./schema/SchemaPane";
import { SettingsPane } from "./settings/SettingsPane";
import { revealedLine } from "./source/editor";
import { SourcePane } from "./source/SourcePane";
import { originQuestions } from "./state/access";
import { mayRun, project } from "./state/project";
import { isRunning, run } from "./state/run";
import { session } from "./state/session";
import { PANES, pane, view } from "./state/view";
import { Composer } from "./trace/Composer";
import { layout } from "./trace/layout";
import { TracePane } from "./trace/TracePane";
import { lazy } from "./ui/lazy";
import { Switch } from "./ui/Switch";
import { showsWelcome } from "./welcome/state";
import { Welcome } from "./welcome/Welcome";

const Experiments = lazy(async () => (await import("./experiments/ExperimentsView")).ExperimentsView);
const Consent = lazy(async () => (await import("./share/Consent")).Consent);

const showsRecording = computed(() => session.value.record.value.recorded && session.value);

effect(() => {
  if (isRunning.value || originQuestions.value.length > 0) pane.value = "trace";
});
effect(() => {
  if (showsRecording.value) pane.value = "trace";
});
effect(() => {
  if (revealedLine.value) pane.value = "source";
});

/** Ctrl+Enter submits the form that it is pressed in, does nothing in a dialog or a question, and otherwise runs. */
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  const within = (event.target as Element).closest?.("form, dialog, .question");
  if (within instanceof HTMLFormElement) {
    if (!event.defaultPrevented) within.requestSubmit();
    event.preventDefault();
  } else if (!within && view.value === "playground") void run();
});

export function App() {
  return (
    <>
      <Header />
      <div class="alerts" role="alert">
        {alerts.value.map((alert) => (
          <p key={alert.message}>
            <span>{alert.message}</span>
            {alert.action && (
              <button type="button" class="link" onClick={() => void [dismiss(alert), alert.action?.take()]}>
                {alert.action.label}
              </button>
            )}
            <button type="button" class="link" onClick={() => dismiss(alert)}>
              Dismiss
            </button>
          </p>
        ))}
      </div>
      {mayRun.value ? <KeyOffer /> : <Consent />}
      <WeightsBanner />
      <Contained key={current.value}>{view.value === "experiments" ? <Experiments /> : <Playground />}</Contained>
    </>
  );
}

/** A project or log that cannot be drawn leaves the header standing, from which another can be opened. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  useEffect(() => error && retry(), [project.value, session.value, view.value]);
  if (!error) return <>{children}</>;
  return (
    <p class="empty" role="alert">
      This project or its session cannot be shown ({messageOf(error)}). Open another, or a new one, under Saved.
    </p>
  );
}

function Playground() {
  return (
    <>
      {showsWelcome.value && <Welcome />}
      <LessonPanel />
      <nav class="pane-switch" aria-label="Panes">
        <Switch label="Pane" choices={PANES} chosen={pane.value} onChoose={(next) => (pane.value = next)} />
      </nav>
      <main data-pane={pane.value} data-trace={layout.value}>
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
