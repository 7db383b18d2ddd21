import { effect, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "../engine/messages";
import { Header } from "./Header";
import { LessonPanel } from "./lessons/LessonPanel";
import { SchemaPane } from "./schema/SchemaPane";
import { SettingsPane } from "./settings/SettingsPane";
import { revealedLine } from "./source/editor";
import { SourcePane } from "./source/SourcePane";
import { originQuestions } from "./state/access";
import { alerts, dismiss } from "./state/alerts";
import { mayRun } from "./state/consent";
import { recordedSession } from "./state/guest";
import { projectID } from "./state/project";
import { isRunning, run } from "./state/run";
import { session } from "./state/session";
import { view } from "./state/view";
import { Composer } from "./trace/Composer";
import { TracePane } from "./trace/TracePane";
import { lazy } from "./ui/lazy";
import { Switch } from "./ui/Switch";

const Experiments = lazy(async () => (await import("./experiments/ExperimentsView")).ExperimentsView);
const Consent = lazy(async () => (await import("./share/Consent")).Consent);

const PANES = { source: "Source", schema: "Schema", trace: "Trace" };

/** The pane that a narrow screen shows. */
export const pane = signal<keyof typeof PANES>("source");

effect(() => {
  if (isRunning.value || originQuestions.value.length > 0) pane.value = "trace";
});
effect(() => {
  if (recordedSession.value) pane.value = "trace";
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
      {!mayRun.value && <Consent />}
      <Contained>{view.value === "experiments" ? <Experiments /> : <Playground />}</Contained>
    </>
  );
}

/** A project or log that cannot be drawn leaves the header standing, from which another can be opened. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  useEffect(() => error && retry(), [projectID.value, session.value, view.value]);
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
