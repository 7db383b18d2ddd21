import type { Project } from "loupe";
import { checkProject } from "../share/schema";
import { project, replaceProject } from "../state/project";
import { ObjectField } from "../ui/fields";

export function ProjectJSON() {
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
