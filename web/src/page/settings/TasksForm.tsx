import type { Diagnostic, Task } from "loupe";
import { useState } from "preact/hooks";
import { newDocument } from "../../document/library";
import { patched } from "../../document/values";
import { loupe } from "../state/engine";
import { agent, changeAgent, changeProject, project } from "../state/project";
import { FileButton } from "../ui/FileButton";
import { SelectField, TextField } from "../ui/fields";

/** Opens an agents.yaml, and edits the tasks that it became. */
export function TasksForm() {
  const [problems, setProblems] = useState<Diagnostic[]>([]);
  const tasks = agent.value.tasks ?? [];
  const setTasks = (next: Task[]) => changeAgent({ tasks: next.length > 0 ? next : undefined });

  /** It becomes a new project with the same source, imported tools and servers, which the file may name. */
  async function open([file]: File[]): Promise<void> {
    if (!file) return;
    const { diagnostics, ...read } = await loupe.readAgents(new Uint8Array(await file.arrayBuffer()));
    const located = ({ line, message }: Diagnostic) => `${file.name}${line ? `, line ${line}` : ""}: ${message}`;
    setProblems(diagnostics.map((problem) => ({ ...problem, message: located(problem) })));
    if (!read.agent) return;
    const { source, imported_tools, mcp_servers, sample_data } = project.value;
    await newDocument();
    changeProject({ ...read, source, imported_tools, mcp_servers, sample_data });
  }

  return (
    <>
      <div class="row">
        <FileButton label="Open agents.yaml" onFiles={open} />
        <small>It opens as a new project.</small>
      </div>
      <output class="stack">
        {problems.map(({ severity, message }) => (
          <p key={message} class={severity === "error" ? "failure" : "notice"}>
            {message}
          </p>
        ))}
      </output>
      {tasks.length > 0 && (
        <p class="quiet">The members do these tasks in order. In them, {"{topic}"} stands for the prompt.</p>
      )}
      {tasks.map((task, i) => (
        <TaskCard
          key={i}
          title={`Task ${i + 1}`}
          task={task ?? {}}
          onChange={(changes) => setTasks(tasks.with(i, patched(task, changes)))}
          onRemove={() => setTasks(tasks.toSpliced(i, 1))}
        />
      ))}
    </>
  );
}

interface CardProps {
  title: string;
  task: Task;
  onChange(changes: Partial<Task>): void;
  onRemove(): void;
}

function TaskCard({ title, task, onChange, onRemove }: CardProps) {
  const members = new Set([task.member, ...(agent.value.members ?? []).flatMap(({ name }) => name ?? [])]);
  return (
    <fieldset class="stack card">
      <legend>{task.name ? `${title}: ${task.name}` : title}</legend>
      <SelectField
        label="Done by"
        options={[...members].map((name) => [name, name])}
        value={task.member}
        onChange={(member) => onChange({ member })}
      />
      <TextField
        label="What to do"
        rows={2}
        value={task.description}
        onChange={(description) => onChange({ description })}
      />
      <TextField
        label="Expected output"
        value={task.expected_output}
        onChange={(expected_output) => onChange({ expected_output })}
      />
      <div class="row">
        <button type="button" onClick={onRemove}>
          Remove {title.toLowerCase()}
        </button>
      </div>
    </fieldset>
  );
}
