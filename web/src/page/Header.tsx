import { useRef } from "preact/hooks";
import { nameOf } from "../document/document";
import { embedded } from "../document/embedded";
import { current } from "../document/library";
import { EndpointDialog, endpointDialogOpen } from "./endpoint/EndpointDialog";
import { isLocal, LOCAL_MODEL } from "./local/model";
import { relayAvailable, relayed, relayWanted } from "./state/access";
import { dialog } from "./state/dialog";
import { downloads } from "./state/engine";
import { project, record } from "./state/project";
import { theme, toggleTheme } from "./state/theme";
import { VIEWS, view } from "./state/view";
import { logDialog } from "./transfer/log";
import { lazy } from "./ui/lazy";
import { ManualLink } from "./ui/ManualLink";
import { Switch } from "./ui/Switch";

const LogDialog = lazy(async () => (await import("./transfer/LogDialog")).LogDialog);

const DIALOGS = {
  examples: lazy(async () => (await import("./examples/Gallery")).Gallery),
  lessons: lazy(async () => (await import("./lessons/LessonList")).LessonList),
  paste: lazy(async () => (await import("./welcome/PasteDialog")).PasteDialog),
  saved: lazy(async () => (await import("./SavedDialog")).SavedDialog),
  share: lazy(async () => (await import("./share/ShareDialog")).ShareDialog),
};

export function Header() {
  const { model } = project.value;
  const modelName = model ? model.id || (isLocal(model) ? LOCAL_MODEL.id : "(none chosen)") : "Demo (simulated)";
  const OpenDialog = dialog.value && DIALOGS[dialog.value];
  return (
    <header class="top">
      <div class="places">
        <h1>
          <img src="icon.svg" alt="" width="20" height="20" /> Loupe
        </h1>
        {(!embedded || view.value !== "playground") && (
          <Switch label="View" choices={VIEWS} chosen={view.value} onChoose={(next) => (view.value = next)} />
        )}
      </div>
      <div class="actions">
        {!embedded && <ProjectName />}
        <Travel direction="undo" />
        <Travel direction="redo" />
        <RelayBadge />
        {project.value.sample_data && <span class="badge sample">sample data</span>}
        <button
          type="button"
          class="model"
          title={modelName}
          aria-haspopup="dialog"
          onClick={() => (endpointDialogOpen.value = true)}
        >
          <span class="quiet">Model</span> {modelName}
        </button>
        {embedded && <Opener of="share">Share</Opener>}
        {embedded && <Reset />}
      </div>
      {!embedded && <Menu />}
      <Downloads />
      {endpointDialogOpen.value && <EndpointDialog />}
      {logDialog.value && <LogDialog key={logDialog.value} />}
      {OpenDialog && <OpenDialog onClose={() => (dialog.value = undefined)} />}
    </header>
  );
}

/** A row of the header or, on a phone, a list behind one button. */
function Menu() {
  const menu = useRef<HTMLElement>(null);
  return (
    <>
      <button type="button" class="plain menu-button" aria-label="Menu" popovertarget="menu">
        ☰
      </button>
      <nav
        id="menu"
        ref={menu}
        aria-label="Site"
        popover="auto"
        onClickCapture={() => menu.current?.togglePopover(false)}
      >
        <Opener of="examples">Examples</Opener>
        <Opener of="lessons">Lessons</Opener>
        <ManualLink to="index">Manual</ManualLink>
        <Opener of="saved">Saved</Opener>
        <Opener of="share">Share</Opener>
        <ThemeButton />
      </nav>
    </>
  );
}

function Opener({ of, children }: { of: keyof typeof DIALOGS; children: string }) {
  return (
    <button type="button" aria-haspopup="dialog" onClick={() => (dialog.value = of)}>
      {children}
    </button>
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
      class="plain"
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
      ◐ <span class="in-menu">Switch to the {other} theme</span>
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
