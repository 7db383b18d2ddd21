import type { Diagnostic } from "loupe";
import { project, replaceProject } from "../state/project";
import { revealedLine } from "./editor";
import { respelledSetting, respelledSource } from "./respell";

export function LineLink({ line }: { line: number }) {
  return (
    <button type="button" class="link" onClick={() => (revealedLine.value = { line })}>
      line {line}
    </button>
  );
}

export function Problems({ list }: { list: Diagnostic[] }) {
  return (
    <ul class="problems" aria-live="polite">
      {list.map((problem) => {
        const { severity, message, line, fix } = problem;
        return (
          <li key={`${line} ${message}`} class={severity}>
            <b>{severity}</b> {line && <LineLink line={line} />} {message} {fix && <Fixes problem={problem} />}
          </li>
        );
      })}
    </ul>
  );
}

function Fixes({ problem }: { problem: Diagnostic }) {
  const to = problem.fix?.to;
  const inSettings = (name?: string) => (problem.line ? undefined : respelledSetting(project.value, problem, name));
  const fixes = {
    [`Change it to ${to}`]: to && (inSettings(to) ?? respelledSource(project.value, problem)),
    "Remove it": inSettings(),
  };
  return Object.entries(fixes).map(
    ([label, fixed]) =>
      fixed && (
        <button key={label} type="button" onClick={() => replaceProject(fixed)}>
          {label}
        </button>
      ),
  );
}
