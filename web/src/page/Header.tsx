import { useState } from "preact/hooks";
import { EndpointDialog, endpointDialogOpen } from "./endpoint/EndpointDialog";
import { LessonMenu } from "./lessons/LessonMenu";
import { SavedDialog } from "./SavedDialog";
import { relayAvailable, relayed, relayWanted } from "./state/access";
import { downloads } from "./state/engine";
import { project } from "./state/project";
import { theme, toggleTheme } from "./state/theme";
import { VIEWS, view } from "./state/view";
import { Switch } from "./ui/Switch";

export function Header() {
  const [showSaved, setShowSaved] = useState(false);
  const { model } = project.value;
  return (
    <header class="top">
      <h1>
        <img src="icon.svg" alt="" width="20" height="20" /> Loupe
      </h1>
      <Switch label="View" choices={VIEWS} chosen={view.value} onChoose={(next) => (view.value = next)} />
      <LessonMenu />
      <Downloads />
      <RelayBadge />
      {project.value.sample_data && <span class="badge sample">sample data</span>}
      <button type="button" class="model" aria-haspopup="dialog" onClick={() => (endpointDialogOpen.value = true)}>
        <span class="quiet">Model</span> {model ? model.id || "(none chosen)" : "Demo (simulated)"}
      </button>
      <button type="button" aria-haspopup="dialog" onClick={() => setShowSaved(true)}>
        Saved
      </button>
      <button
        type="button"
        aria-label={`Switch to the ${theme.value === "dark" ? "light" : "dark"} theme`}
        onClick={toggleTheme}
      >
        ◐
      </button>
      {endpointDialogOpen.value && <EndpointDialog />}
      {showSaved && <SavedDialog onClose={() => setShowSaved(false)} />}
    </header>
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
