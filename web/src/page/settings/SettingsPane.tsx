import { useState } from "preact/hooks";
import { ToolkitsPanel } from "../toolkits/ToolkitsPanel";
import { lazy } from "../ui/lazy";
import { ManualLink } from "../ui/ManualLink";
import { Switch } from "../ui/Switch";
import { AgentForm } from "./AgentForm";
import { FilesPanel } from "./FilesPanel";
import { SessionForm } from "./SessionForm";
import { TasksForm } from "./TasksForm";
import { TeamForm } from "./TeamForm";

const ProjectJSON = lazy(async () => (await import("./ProjectJSON")).ProjectJSON);

const TABS = {
  agent: "Agent",
  toolkits: "Toolkits",
  team: "Team",
  session: "Session",
  files: "Files",
  project: "Project JSON",
};

export function SettingsPane() {
  const [tab, setTab] = useState<keyof typeof TABS>();
  return (
    <section class={tab ? "pane settings open" : "pane settings"} aria-label="Settings">
      <header>
        <Switch
          label="Settings"
          choices={TABS}
          chosen={tab}
          onChoose={(next) => setTab(next === tab ? undefined : next)}
        />
      </header>
      {tab && (
        <div class="scroll stack">
          {tab === "agent" && <AgentForm />}
          {tab === "toolkits" && <ToolkitsPanel />}
          {tab === "team" && <TasksForm />}
          {tab === "team" && <TeamForm />}
          {tab === "session" && <SessionForm />}
          {tab === "files" && <FilesPanel />}
          {tab === "project" && <ProjectJSON />}
          <small>
            <ManualLink to={tab === "toolkits" || tab === "files" ? "toolkits" : "project"}>
              These settings in the manual
            </ManualLink>
          </small>
        </div>
      )}
    </section>
  );
}
