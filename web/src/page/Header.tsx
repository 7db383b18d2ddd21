import { useState } from "preact/hooks";
import { nameOf } from "../document/document";
import { embedded } from "../document/embedded";
import { current } from "../document/library";
import { EndpointDialog, endpointDialogOpen } from "./endpoint/EndpointDialog";
import { LessonMenu } from "./lessons/LessonMenu";
import { SavedDialog } from "./SavedDialog";
import { relayAvailable, relayed, relayWanted } from "./state/access";
import { downloads } from "./state/engine";
import { project, record } from "./state/project";
import { theme, toggleTheme } from "./state/theme";
import { VIEWS, view } from "./state/view";
import { logDialog } from "./transfer/log";
import { lazy } from "./ui/lazy";
import { Switch } from "./ui/Switch";

const LogDialog = lazy(async () => (await import("./transfer/LogDialog")).LogDialog);
const ShareDialog = lazy(async () => (await import("./share/ShareDialog")).ShareDialog);

export function Header() {
  const [dialog, setDialog] = useState<"saved" | "share">();
  const close = () => setDialog(undefined);
  const { model } = project.value;
  return (
    <header class="top">
      <div class="places">
        <h1>
          <img src="icon.svg" alt="" width="20" height="20" /> <span>Loupe</span>
        </h1>
        {(!embedded || view.value !== "playground") && (
          <Switch label="View" choices={VIEWS} chosen={view.value} onChoose={(next) => (view.value = next)} />
        )}
        {!embedded && <LessonMenu />}
        {!embedded && <ProjectName />}
      </div>
      <Downloads />
      <div class="actions">
        <Travel direction="undo" />
        <Travel direction="redo" />
        <RelayBadge />
        {project.value.sample_data && <span class="badge sample">sample data</span>}
        <button type="button" class="model" aria-haspopup="dialog" onClick={() => (endpointDialogOpen.value = true)}>
          <span class="quiet">Model</span> {model ? model.id || "(none chosen)" : "Demo (simulated)"}
        </button>
        {!embedded && (
          <button type="button" aria-haspopup="dialog" onClick={() => setDialog("saved")}>
            Saved
          </button>
        )}
        <button type="button" aria-haspopup="dialog" onClick={() => setDialog("share")}>
          Share
        </button>
        {embedded ? <Reset /> : <ThemeButton />}
      </div>
      {endpointDialogOpen.value && <EndpointDialog />}
      {logDialog.value && <LogDialog key={logDialog.value} />}
      {dialog === "saved" && <SavedDialog onClose={close} />}
      {dialog === "share" && <ShareDialog onClose={close} />}
    </header>
  );
}

function ProjectName() {
  return (
    <input
      class="project-name"
      aria-label="Project name"
      title="The project's name under Saved"
      placeholder={nameOf(record.value)}
      value={record.value.name ?? ""}
      onInput={(event) => current.value.amend({ name: event.currentTarget.value || undefined })}
    />
  );
}

const TRAVEL = { undo: { word: "Undo", sign: "↶" }, redo: { word: "Redo", sign: "↷" } };

function Travel({ direction }: { direction: keyof typeof TRAVEL }) {
  const { word, sign } = TRAVEL[direction];
  const changed = current.value.history.labelOf(direction);
  return (
    <button
      type="button"
      aria-label={word}
      title={changed ? `${word} the change to ${changed}` : `Nothing to ${direction}`}
      aria-disabled={!changed}
      onClick={() => changed && current.value.travel(direction)}
    >
      {sign}
    </button>
  );
}

/** An embed stores nothing, and its host hands it the example whenever it loads. */
function Reset() {
  return (
    <button type="button" onClick={() => location.reload()}>
      Reset
    </button>
  );
}

function ThemeButton() {
  const other = theme.value === "dark" ? "light" : "dark";
  return (
    <button type="button" aria-label={`Switch to the ${other} theme`} onClick={toggleTheme}>
      ◐
    </button>
  );
}

function Downloads() {
  return (
    <div class="downloads">
      {Object.values(downloads.value).map(({ label, loaded, total }) => (
        <label key={label}>
          <span>{label}</span> <progress value={loaded} max={total} />
        </label>
      ))}
    </div>
  );
}

function RelayBadge() {
  if (!relayAvailable.value || !relayWanted.value) return null;
  const hosts = relayed.value.map((origin) => new URL(origin).host).join(", ");
  return <span class="badge relay">{hosts ? `relay in use: ${hosts}` : "relay ready"}</span>;
}
