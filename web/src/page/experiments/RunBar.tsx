import { computed } from "@preact/signals";
import { originOf } from "../../api/presets";
import { mayRun } from "../state/project";
import { NumberField } from "../ui/fields";
import { counted } from "../ui/format";
import { haltedBecause, isBusy, progress, runBatch, stopBatch } from "./batch";
import { CONCURRENCY, changeExperiment, experiment, REPEATS } from "./design";
import { type Job, jobsOf } from "./score";
import { obstacle, scores } from "./standing";

const jobs = computed(() => (isBusy.value || !scores.value ? [] : jobsOf(scores.value)));

function plan(): string {
  if (!mayRun.value) return "Nothing runs until you have agreed, in the playground, to run this project's code.";
  const [baseline] = scores.value ?? [];
  if (!baseline) return obstacle.value ? "" : "Reading the variants…";
  if (baseline.tallies.size === 0) return "There is no case to ask yet.";
  if (jobs.value.length === 0)
    return "Every run has been made. Add cases or repeats, or remove the results to ask again.";
  const hostOf = ({ arm }: Job) => (arm.project.model ? originOf(arm.project.model.base_url) : "the demo model");
  const oneForEachArm = new Map(jobs.value.map((job) => [job.arm, job])).values();
  const hosts = [...new Set([...oneForEachArm].map(hostOf))].join(" and ");
  const again = jobs.value.filter((job) => "trial" in job).length;
  const retries = again > 0 ? `, ${again} of them for runs that failed` : "";
  return `This takes ${counted(jobs.value.length, "request")} to ${hosts}${retries}. No tool runs.`;
}

export function RunBar() {
  const busy = isBusy.value;
  const fault = obstacle.value || haltedBecause.value;
  return (
    <div class="run-bar stack">
      <div class="row">
        <fieldset class="row" disabled={busy}>
          <Count label="Repeats" setting="repeats" limits={REPEATS} />
          <Count label="At once" setting="concurrency" limits={CONCURRENCY} />
        </fieldset>
        <button
          type="button"
          class="primary"
          disabled={!busy && jobs.value.length === 0}
          onClick={() => (busy ? stopBatch() : runBatch(jobs.value))}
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
  limits: typeof REPEATS;
}

function Count({ label, setting, limits: { usual, most } }: CountProps) {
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
      <progress aria-label="Runs made" value={done} max={total} />
      <small>
        {done} of {total}
        {slowed && ", slowed down because the endpoint asked for a wait"}
      </small>
    </div>
  );
}
