import type { Project } from "loupe";
import { useState } from "preact/hooks";
import { checkProject } from "../share/project-shape";
import { project, replaceProject } from "../state/project";
import { ToolkitsPanel } from "../toolkits/ToolkitsPanel";
import { ObjectField } from "../ui/fields";
import { Switch } from "../ui/Switch";
import { AgentForm } from "./AgentForm";
import { FilesPanel } from "./FilesPanel";
import { SessionForm } from "./SessionForm";
import { TasksForm } from "./TasksForm";
import { TeamForm } from "./TeamForm";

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
        </div>
      )}
    </section>
  );
}

function ProjectJSON() {
  return (
    <ObjectField<Project>
      label="The project file"
      hint="Everything on this page but the key, the files and the sessions. Undo, above, takes a change back."
      rows={14}
      value={project.value}
      check={checkProject}
      onChange={(next) => next && replaceProject(next)}
    />
  );
}
