import { type Run, Turn } from "../../trace/model";
import { description } from "../state/description";
import { changeProject, project } from "../state/project";
import { view } from "../state/view";

/** Makes a case of a run's prompt, which expects the tool that the model chose first. */
export function MakeCase({ run }: { run: Run }) {
  const prompt = run.start?.prompt;
  if (!prompt) return null;
  const { experiment } = project.value;
  const cases = Array.isArray(experiment?.cases) ? experiment.cases : [];
  const made = cases.find((other) => other?.prompt === prompt && !other.messages);
  const make = () => {
    const name = run.items.find((item) => item instanceof Turn)?.calls[0]?.name;
    const tool = description.value?.details.find((detail) => detail.name === name)?.key ?? name;
    changeProject({ experiment: { ...experiment, cases: [...cases, { prompt, tool }] } });
  };
  return (
    <button type="button" class="link" onClick={made ? () => (view.value = "experiments") : make}>
      {made
        ? `A case that expects ${made.tool ?? (made.calls?.map(({ tool }) => tool).join(" + ") || "no tool")}`
        : "Make a case"}
    </button>
  );
}
