import { originOf } from "../../api/presets";
import { current } from "../../document/library";
import { mayRun, project } from "../state/project";
import { NumberField } from "../ui/fields";
import { StartButton } from "../ui/StartButton";
import { haltedBecause, isBusy, progress, runBatch, stopBatch } from "./batch";
import { changeExperiment, experiment } from "./design";
import { isRemembered, obstacle, report } from "./standing";

function plan(): string {
  if (!mayRun.value) return "Nothing runs until you have agreed, in the playground, to run this project's code.";
  if (isRemembered.value)
    return "An MCP server cannot be reached, or is not yet allowed. These results are for the tools that it last listed.";
  return report.value?.plan ?? (obstacle.value ? "" : "Reading the variants…");
}

export function RunBar() {
  const busy = isBusy.value;
  const fault = obstacle.value || haltedBecause.value;
  return (
    <div class="run-bar stack">
      <div class="row">
        <fieldset class="row" disabled={busy}>
          <Count label="Repeats" setting="repeats" usual={3} most={100} />
          <Count label="At once" setting="concurrency" usual={4} most={16} />
        </fieldset>
        <StartButton
          label="Run the experiment"
          busy={busy}
          disabled={!busy && (!report.value?.pending || isRemembered.value)}
          onStart={runBatch}
          onStop={stopBatch}
        />
      </div>
      <p role="status">{busy ? "Running…" : plan()}</p>
      {!busy && mayRun.value && <ServersToAllow />}
      <Progress />
      {fault && (
        <p class="failure" role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

function ServersToAllow() {
  const { origins } = current.value;
  const wanted = new Set(project.value.mcp_servers?.map(({ url }) => originOf(url)));
  return [...wanted].map(
    (origin) =>
      origin &&
      !origins.value[origin] && (
        <div key={origin} class="row">
          <button type="button" onClick={() => (origins.value = { ...origins.value, [origin]: true })}>
            Allow tools to reach {origin}
          </button>
        </div>
      ),
  );
}

interface CountProps {
  label: string;
  setting: "repeats" | "concurrency";
  usual: number;
  most: number;
}

function Count({ label, setting, usual, most }: CountProps) {
  const onChange = (count: number | undefined) => {
    if (count === 0 || (count ?? 0) > most) throw new Error(`it must be from 1 to ${most}`); // the field shows this
    changeExperiment({ [setting]: count });
  };
  return (
    <NumberField
      label={label}
      whole
      placeholder={String(usual)}
      value={experiment.value[setting]}
      onChange={onChange}
    />
  );
}

function Progress() {
  if (!progress.value) return null;
  const { done, total, slowed } = progress.value;
  return (
    <div class="row">
      <progress aria-label="Trials made" value={done} max={total} />
      <small>
        {done} of {total}
        {slowed && ", slowed down because the endpoint asked for a wait"}
      </small>
    </div>
  );
}
