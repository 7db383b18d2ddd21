import { mayRun } from "../state/project";
import { NumberField } from "../ui/fields";
import { haltedBecause, isBusy, progress, runBatch, stopBatch } from "./batch";
import { changeExperiment, experiment } from "./design";
import { obstacle, report } from "./standing";

function plan(): string {
  if (!mayRun.value) return "Nothing runs until you have agreed, in the playground, to run this project's code.";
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
        <button
          type="button"
          class="primary"
          disabled={!busy && !report.value?.pending}
          onClick={busy ? stopBatch : runBatch}
        >
          {busy ? "Stop" : "Run the experiment"}
        </button>
      </div>
      <p role="status">{busy ? "Running…" : plan()}</p>
      <Progress />
      {fault && (
        <p class="failure" role="alert">
          {fault}
        </p>
      )}
    </div>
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
