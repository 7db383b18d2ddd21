import type { Project } from "loupe";
import { useState } from "preact/hooks";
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
      hint="Everything on this page but the key, the files and the sessions."
      rows={14}
      value={project.value}
      check={checkShapes}
      onChange={(next) => next && replaceProject(next)}
    />
  );
}

const TEXTS = ["language", "code", "base_url", "id", "prompt", "user_id", "session_id", "name", "role", "description"];
const LISTS = ["tools", "include_tools", "exclude_tools", "members", "user_input_fields", "tasks", "mcp_servers"];

/** Refuses what the page's own forms could not show. The engine reports on everything else. */
function checkShapes(value: Project): void {
  const { source, model, agent } = value;
  const members = Array.isArray(agent?.members) ? agent.members : [];
  for (const part of [value, source, model, agent, ...members, ...Object.values(agent?.tool_options ?? {})]) {
    if (part !== undefined && part?.constructor !== Object)
      throw new Error(`${JSON.stringify(part)} must be an object`);
    for (const [key, item] of Object.entries(part ?? {})) {
      if (TEXTS.includes(key) && typeof item !== "string") throw new Error(`${key} must be a string`);
      if (LISTS.includes(key) && !Array.isArray(item)) throw new Error(`${key} must be a list`);
    }
  }
}
